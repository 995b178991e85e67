import csv
import re
import shutil

import numpy as np
import pytest

from coverleaf import files
from coverleaf.bench.report.build import build
from coverleaf.pages.formats.markdown import to_markdown

pytestmark = pytest.mark.usefixtures("unrendered")
NOISE = np.array([-0.1, 0, 0.1, 0, 0])


def one_test(gathered, start):
    return next(row for row in gathered.tables()["claims-tests"] if row["Test"].startswith(start))


def verdicts(folder, section):
    file = folder / f"tables/claims-verdicts-{section}.csv"
    return {row["Claim"]: row for row in csv.DictReader(file.read_text("utf-8").splitlines())}


def blocks(gathered, name):
    return next(section.blocks for section in gathered.document().sections if section.name == name)


def sentences(gathered, name="findings"):
    return [item for block in blocks(gathered, name) for item in getattr(block, "items", ())]


@pytest.mark.parametrize(
    ("gap", "noise", "verdict"), [(1, 1, "holds"), (3, 1, "does not hold"), (1, 30, "undecided")]
)
def test_our_reading_follows_the_results_and_comes_after_the_papers_claims(
    gathered, gap, noise, verdict
):
    gathered.fit("covering", "heart", "svm", [30] * 5)
    gathered.fit("covering", "heart", "scm", 30 + gap + noise * NOISE)
    gathered.about("heart", published="heart")
    row = one_test(gathered, "SCM is about as accurate")
    assert (row["Outcome"], row["In the paper"]) == (verdict, "−2.04")  # 23 − 26 errors in 147 rows
    theirs, heading, ours = blocks(gathered, "findings")
    assert "as accurate" not in str(theirs)
    assert heading.startswith("Our own readings")
    verb = verdict.replace("does not hold", "fails")
    assert re.fullmatch(f"SCM is .*: this (is )?{verb} on the paper's data.", ours.items[0])


def test_a_renamed_method_is_named_beside_the_verdicts(gathered):
    gathered.fit("covering", "bupa", "svm", [30] * 5)
    gathered.fit("covering", "bupa", "my-scm", 30 + NOISE)
    assert one_test(gathered, "SCM is about")["Outcome"] == "not tested"
    assert "3 not tested" in sentences(gathered)[0]
    assert "scm was not run" in sentences(gathered, "verdicts")[0]


def test_a_claim_about_each_data_set_fails_with_one(gathered):
    for dataset, balls in (("glass", 0), ("heart", 20)):
        gathered.fit("covering", dataset, "svm", 9, support_vectors=50 + NOISE)
        gathered.fit("covering", dataset, "scm", 9, balls=[balls] * 5)
    row = one_test(gathered, "SCM is far sparser")
    assert (row["Outcome"], row["Our estimate"]) == ("does not hold", "0.4")
    assert row["From"].startswith("heart, the least favourable of 2")
    assert "not hold that SCM is far sparser than the SVM: scm's balls" in sentences(gathered)[0]


def test_doubtful_and_added_data_sets_are_kept_apart(gathered):
    for dataset, error in (("glass", 16), ("bupa", 12), ("heart", 11), ("mine", 40)):
        gathered.fit("covering", dataset, "svm", [10] * 5)
        gathered.fit("covering", dataset, "scm", error + NOISE)
        gathered.about(dataset, published=dataset != "mine" and dataset)
    rows = [r for r in gathered.tables()["claims-tests"] if "about as" in r["Test"]]
    assert [r["Our estimate"] for r in rows] == ["+3.00", "+1.00"]
    assert [r["Outcome"] for r in rows] == ["does not hold", "holds"]
    assert "89% comes from bupa" in str(blocks(gathered, "covering"))


@pytest.mark.parametrize(
    ("prec", "verdict"), [(3, "holds"), (-3, "does not hold"), (10 * NOISE, "undecided")]
)
def test_a_claim_of_four_scores_has_one_verdict(gathered, prec, verdict):
    gathered.fit("hierarchy", "d", "H1-v1", 9, accuracy=[30] * 5, prec=40, taxo=2, pacc=50)
    better = {"accuracy": 33 + NOISE, "taxo": 1 + NOISE, "pacc": 53 + NOISE}
    gathered.fit("hierarchy", "d", "H1", 9, prec=40 + prec + NOISE, **better)
    (row,) = [r for r in gathered.tables()["claims-verdicts-hierarchy"] if "v = 1" in r["Claim"]]
    assert row["On other data"] == verdict


def test_each_stand_in_for_the_patents_gets_its_own_verdict(gathered):
    for name, gain in (("titles", 3), ("features", -3)):
        gathered.fit(name, name, "F1", 9, pacc=[70] * 5, taxo=5)
        gathered.fit(name, name, "H1", 9, pacc=70 + gain + NOISE, taxo=5 - gain + NOISE)
        gathered.run["experiments"][name]["section"] = "hierarchy"
        gathered.about(name, published="D", kind="text", stand_in=f"some {name}")
    tables = gathered.tables()
    row = tables["claims-verdicts-hierarchy"][0]
    assert (row["On some titles"], row["On some features"]) == ("holds", "does not hold")
    assert [row["From"] for row in tables["titles-table-1a"]] == ["paper", "ours (stand-in)"]
    assert "titles-compatible" not in tables


def test_the_time_is_given_at_the_papers_settings_and_at_ours(gathered):
    for method, seconds in (("H1", 5), ("H1-ours", 0.5), ("linear-svc", 10)):
        spread = NOISE * (method != "linear-svc") / 10
        cost = {"fit_cpu_seconds": seconds * (1 + spread), "taxo": 1 + seconds + spread}
        gathered.fit("hierarchy", "d", method, 9, **cost)
    (row,) = gathered.tables()["claims-times"]
    assert row["The paper's settings: time"].startswith("0.5 (")
    assert row["Our settings: time"].startswith("0.05 (")
    assert "is 0.50 and 0.05 on other data." in sentences(gathered)[-1]


def test_a_ratio_with_an_unconverged_fit(gathered):
    gathered.fit("hierarchy", "soc", "F1", 9, final_fit_seconds=[1, 2, 4])
    gathered.fit("hierarchy", "soc", "H1", 9, final_fit_seconds=[3, 6.1, 11.8], converged=[1, 0, 1])
    row = one_test(gathered, "The hierarchy takes")
    assert (row["Outcome"], row["Our estimate"]) == ("does not hold", "3")
    assert (row["On"], row["From"]) == ("other data", "soc; 3 repeats; H1 not converged on soc")


def test_the_range_of_our_runs_is_told_from_an_extrapolated_interval(gathered):
    gathered.fit("covering", "b", "scm", 3, errors=[13, 14, 15], balls=[7, 8, 9])
    gathered.about("b", published="breastw")
    rows = gathered.tables()["covering-compatible"]
    assert [(r["Paper"], r["Compatible"]) for r in rows] == [("12", "yes"), ("1", "no")]
    assert rows[0]["Our runs' range"] == "13.0 to 15.0"
    assert (
        "Of 2 published results, 0 lie in our runs' range, and 1 in the 95% prediction interval "
        "for one run."
    ) in sentences(gathered)


def test_the_reference_answers_for_other_data_whatever_ran_before(
    new_gathered, tmp_path, monkeypatch
):
    paper, wider = new_gathered(), new_gathered()
    for method in ("mc-sep", "1rest"):
        paper.learner("satimage", "satimage", method)
    rng = np.random.default_rng(0)
    for table in "abcdef":
        sure = rng.random((1, 200))
        right = sure > 0.2 * rng.random()
        for method, confidence in (("mc-sep", sure), ("1rest", 1 - sure)):
            error = wider.predictions("kernels", table, method, right, confidence)
            wider.fit("kernels", table, method, error)
    wider.run["experiments"]["kernels"]["section"] = "generic"
    wider.run |= {"suite": "generalise", "provenance": {"commit": "fed9876"}}
    title = "mc-sep ranks its confidence better than 1rest"

    build(wider.write(), tmp_path / "reports/reference/generalise")
    monkeypatch.setattr(files, "SHIPPED", tmp_path)
    build(wider.folder, tmp_path / "generalise")  # the user's own run, which no other report reads
    paper.run["suite"] = "mine"
    build(paper.write(), tmp_path / "paper")
    alone = verdicts(tmp_path / "paper", "satimage")[title]
    assert "On 6 other tables" not in alone
    assert "coverleaf run generalise" in (tmp_path / "paper/README.md").read_text("utf-8")

    paper.run["suite"] = "paper"
    build(paper.write(), tmp_path / "paper")
    page = (tmp_path / "paper/README.md").read_text("utf-8")
    assert "suite generalise at commit fed9876" in page
    assert verdicts(tmp_path / "paper", "satimage")[title] == alone | {"On 6 other tables": "holds"}


def test_other_corpora_are_never_taken_for_the_papers_data(gathered):
    for corpus, gain in zip("abcd", (3, 3.2, 2.9, 3.1), strict=True):
        gathered.fit("corpora", corpus, "F1", 9, pacc=70)
        gathered.fit("corpora", corpus, "H1", 9, pacc=70 + gain)
    gathered.run["experiments"]["corpora"]["section"] = "hierarchy"
    (row,) = [r for r in gathered.tables()["claims-tests"] if "milder: parent" in r["Test"]]
    assert (row["On"], row["Outcome"]) == ("4 other corpora", "holds")


def test_the_trade_off_is_two_shares_for_each_table_and_no_verdict(gathered):
    fits = {"least_inside": [1, 1, 1, 0], "balls": [1, 1, 3, 2]}
    gathered.fit("covering", "heart", "scm-pb-surface", 9, beats_empty=1, **fits)
    rare = {"beats_empty": [1, 0, 0], "least_inside": [0, np.nan, np.nan], "balls": [1, 0, 0]}
    gathered.fit("covering", "bupa", "scm-pb-surface", 9, **rare)
    tables = gathered.tables()
    heart, bupa, mean = (list(row.values()) for row in tables["covering-trade-off"])
    assert heart == ["heart", "4 of 4", "75", "50", "25"]
    assert bupa == ["bupa", "1 of 3", "0", "100", "0"]
    assert mean[0] == "Mean of 1"
    margin, both = sentences(gathered)[:2]
    assert "has one in 75%" in margin and "more than one ball in 25%" in both
    assert "trade-off" not in str(tables["claims-verdicts-covering"])


def test_a_bound_says_something_only_under_the_majoritys_error(gathered):
    for dataset, bound in (("a", 23.11), ("b", 60)):
        facts = {"beats_empty": 1, "bound_paper": bound, "majority_error": 35}
        gathered.fit("covering", dataset, "scm-pb-surface", 9, **facts)
    (said,) = [said for said in sentences(gathered) if "says something" in said]
    assert said.endswith("on 1 of the 2 tables where it is valid: a (23.2% against 35.0%).")


def test_a_lead_of_a_few_rows_is_undecided_with_the_noise_of_the_rows(gathered):
    rows = np.arange(2000)
    for method, wrong in (("mc-sep", rows < 160), ("mc-tied", (rows >= 60) & (rows < 226))):
        error = gathered.predictions("satimage", "d", method, [~wrong] * 6, [rows / 2000] * 6)
        gathered.fit("satimage", "d", method, error, train_rows=4435, test_rows=2000)
    gathered.about("d", published="satimage", fixed_test=True)
    assert gathered.tables()["claims-verdicts-satimage"][0]["On the paper's data"] == "holds*"
    assert "1 by less than the noise of the test rows" in sentences(gathered)[0]
    assert "the methods are 6 of 2000 rows apart" in str(sentences(gathered, "verdicts"))


def test_the_svms_lead_is_traced_to_the_method_that_differs_from_the_paper(gathered):
    for dataset, scm, svm in (("heart", 23 / 1.47, 12), ("haberman", 26, 26)):
        gathered.fit("covering", dataset, "scm", scm + NOISE)
        gathered.fit("covering", dataset, "svm", svm + NOISE)
        gathered.about(dataset, published=dataset)
    (said,) = [s for s in sentences(gathered, "verdicts") if s.startswith("Why SCM trails")]
    assert "on 2 of 2 tables, while our SVM beats the paper's in every run on heart." in said


def test_a_test_that_the_papers_figure_fails_is_named_with_the_row_solver(gathered):
    gathered.fit("hierarchy", "wipo-d", "F1", 9, final_fit_seconds=1 + NOISE, row_solver=0)
    gathered.fit("hierarchy", "wipo-d", "H1", 9, final_fit_seconds=1 - NOISE, row_solver=1)
    gathered.about("wipo-d", published="D")
    said = " ".join(sentences(gathered, "verdicts"))
    assert "twice the time: the paper's own figures fail this test on 4 of 8 sections" in said
    assert "On wipo-d, fits of H1 ran on our row solver" in said


def test_no_other_data_repeat_the_test_without_bupa_and_glass(gathered):
    for dataset in "abc":
        gathered.learner("machines", dataset, "svm")
        gathered.learner("machines", dataset, "scm")
    gathered.run["experiments"]["machines"]["section"] = "wider"
    tables = gathered.tables()
    assert sum("about as accurate" in row["Test"] for row in tables["claims-tests"]) == 1
    assert [row["Data set"] for row in tables["machines-errors"]] == list("abc")


def test_a_preview_stands_beside_the_shipped_reference(new_gathered, tmp_path, monkeypatch):
    paper, quick = new_gathered(), new_gathered()
    for run, suite, gap in ((paper, "paper", -1), (quick, "quick", 1)):
        run.fit("satimage", "satimage", "mc-sep", 8 + gap + NOISE)
        run.fit("satimage", "satimage", "mc-tied", [8] * 5)
        run.run["suite"] = suite
    # A wheel holds just these two files of a reference.
    for suite in ("paper", "generalise"):
        (home := tmp_path / "reports/reference" / suite).mkdir(parents=True)
        for name in ("results.csv", "run.json"):
            shutil.copy(paper.write() / name, home)
    monkeypatch.setattr(files, "SHIPPED", tmp_path)
    build(quick.write(), tmp_path / "quick")
    row = verdicts(tmp_path / "quick", "satimage")["A kernel per class beats a shared one"]
    assert (row["On this preview"], row["On other data"]) == ("does not hold", "holds")
    page = (tmp_path / "quick/README.md").read_text("utf-8")
    assert "This is a preview" in page
    assert "contradicts the reference, which is the one to trust, on: a kernel per class" in page


def test_the_test_rows_never_narrow_the_interval_of_two_repeats(gathered):
    rows = np.arange(2000)
    for method, wrong in (("mc-sep", [rows < 150, rows < 154]), ("mc-tied", [rows < 170] * 2)):
        error = gathered.predictions("satimage", "d", method, ~np.array(wrong), [rows] * 2)
        gathered.fit("satimage", "d", method, error)
    row = one_test(gathered, "A kernel per class")
    assert (row["95% interval"], row["With test rows"]) == ("−2.17 to +0.37", "−2.23 to +0.43")


def test_quotation_marks_hold_only_the_papers_titles(gathered):
    for section, methods in (("covering", "svm scm scm-pb"), ("hierarchy", "F1 H1 H1-v1")):
        for method in methods.split():
            gathered.learner(section, "d", method)
            gathered.run["methods"][method] |= {"title": f"{method}, at length", "notes": ["Odd."]}
    assert re.findall("“(.*?)”", to_markdown(gathered.document())) == [
        "A PAC-Bayes approach to the Set Covering Machine",
        "Cross-Validation Optimization for Large Scale Hierarchical Classification Kernel Methods",
    ]
