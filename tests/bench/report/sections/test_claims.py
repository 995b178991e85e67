import csv
import shutil

import numpy as np
import pytest

from coverleaf import files
from coverleaf.bench.report.build import build

pytestmark = pytest.mark.usefixtures("unrendered")
NOISE = np.array([-0.1, 0, 0.1, 0, 0])


def claim(gathered, start):
    rows = gathered.tables()["claims-replicates"]
    return next(row for row in rows if row["Claim"].startswith(start))


def verdicts(folder):
    rows = csv.DictReader((folder / "tables/claims-verdicts.csv").read_text("utf-8").splitlines())
    return {row["Claim"]: row for row in rows}


def sentences(gathered):
    blocks = gathered.document().sections[0].blocks
    return [item for block in blocks for item in getattr(block, "items", ())]


@pytest.mark.parametrize(
    ("gap", "noise", "verdict", "tally"),
    [
        (1, 1, "holds", "2 passed"),
        (3, 1, "does not hold", "2 failed"),
        (1, 30, "undecided", "2 undecided"),
    ],
)
def test_the_table_and_the_sentences_follow_the_results(gathered, gap, noise, verdict, tally):
    gathered.fit("covering", "heart", "svm", [30] * 5)
    gathered.fit("covering", "heart", "scm", 30 + gap + noise * NOISE)
    gathered.about("heart", published="heart")
    row = claim(gathered, "SCM is about as accurate")
    assert row["Verdict"] == verdict
    assert row["In the paper"] == "−2.04"  # (23 − 26) errors in 147 rows
    said = sentences(gathered)[0]
    assert said.startswith(f"On its data: {tally}, 5 not tested.")
    assert ("Failed: “SCM is about as accurate as the SVM (our reading)" in said) == (gap == 3)


def test_a_renamed_method_is_named_on_the_first_screen(gathered):
    gathered.fit("covering", "bupa", "svm", [30] * 5)
    gathered.fit("covering", "bupa", "my-scm", 30 + NOISE)
    assert claim(gathered, "SCM is about")["Verdict"] == "not tested"
    assert "scm was not run" in sentences(gathered)[0]


def test_a_claim_about_each_data_set_fails_with_one(gathered):
    for dataset, balls in (("glass", 0), ("heart", 20)):
        gathered.fit("covering", dataset, "svm", 9, support_vectors=50 + NOISE)
        gathered.fit("covering", dataset, "scm", 9, balls=[balls] * 5)
    row = claim(gathered, "SCM is far sparser")
    assert (row["Verdict"], row["Our estimate"]) == ("does not hold", "0.4")
    assert row["Tested on"].startswith("heart, the least favourable of 2")


def test_doubtful_and_added_data_sets_are_kept_apart(gathered):
    for dataset, error in (("glass", 16), ("bupa", 12), ("heart", 11), ("mine", 40)):
        gathered.fit("covering", dataset, "svm", [10] * 5)
        gathered.fit("covering", dataset, "scm", error + NOISE)
        gathered.about(dataset, published=dataset != "mine" and dataset)
    rows = [r for r in gathered.tables()["claims-replicates"] if "about as" in r["Claim"]]
    assert [r["Our estimate"] for r in rows] == ["+3.00", "+1.00"]
    assert [r["Verdict"] for r in rows] == ["does not hold", "holds"]
    assert any("89% comes from bupa" in str(b) for b in gathered.document().sections[2].blocks)


def test_a_ratio_on_stand_in_data_with_an_unconverged_fit(gathered):
    gathered.fit("hierarchy", "soc", "F1", 9, final_fit_seconds=[1, 2, 4])
    gathered.fit("hierarchy", "soc", "H1", 9, final_fit_seconds=[3, 6.1, 11.8], converged=[1, 0, 1])
    row = claim(gathered, "The hierarchy takes")
    assert (row["Verdict"], row["Our estimate"]) == ("does not hold", "3")
    assert row["Tested on"] == "soc; 3 repeats; stand-in data; H1 not converged on soc"


def test_a_published_number_is_set_against_our_runs(gathered):
    gathered.fit("covering", "b", "scm", 3, errors=[10, 12, 14], balls=[7, 8, 9])
    gathered.about("b", published="breastw")
    rows = gathered.tables()["covering-compatible"]
    assert [(r["Paper"], r["Compatible"]) for r in rows] == [("12", "yes"), ("1", "no")]
    assert "1 of 2 published results lie in our runs' range." in sentences(gathered)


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
    alone = verdicts(tmp_path / "paper")[title]
    assert alone["Generalises"] == "not tested"
    assert "coverleaf run generalise" in (tmp_path / "paper/README.md").read_text("utf-8")
    assert list(alone)[:11] == [
        "Claim", "Verdict", "Our estimate", "95% interval low", "95% interval high", "In the paper",
        "Holds when", "Tested on", "Paper", "Replicates", "Generalises",
    ]  # fmt: skip

    paper.run["suite"] = "paper"
    build(paper.write(), tmp_path / "paper")
    assert "come from the reference run" in (tmp_path / "paper/README.md").read_text("utf-8")
    both = verdicts(tmp_path / "paper")[title]
    assert (both["Replicates"], both["Generalises"]) == (alone["Replicates"], "holds")
    assert both["Other data: Source"] == "suite generalise at commit fed9876"
    assert list(both) == list(alone)


def test_other_corpora_are_never_taken_for_the_papers_data(gathered):
    for corpus, gain in zip("abcd", (3, 3.2, 2.9, 3.1), strict=True):
        gathered.fit("corpora", corpus, "F1", 9, pacc=70)
        gathered.fit("corpora", corpus, "H1", 9, pacc=70 + gain)
    gathered.run["experiments"]["corpora"]["section"] = "hierarchy"
    (row,) = [r for r in gathered.tables()["claims-verdicts"] if "helps: parent" in r["Claim"]]
    assert row["Generalises"] == "holds"
    assert "Replicates" not in row


def test_tables_on_which_the_bound_says_nothing_are_no_failures(gathered):
    gathered.fit("covering", "heart", "scm-pb-surface", 9, beats_empty=1, least_inside=0.9 + NOISE)
    gathered.fit("covering", "bupa", "scm-pb-surface", 9, beats_empty=[1, 0, 0], least_inside=0)
    assert claim(gathered, "The bound")["Our estimate"] == "0.90"
    assert "holds on a stand-in" in sentences(gathered)[0]
    assert any(said.startswith("On bupa, the bound says nothing") for said in sentences(gathered))


def test_a_lead_of_a_few_rows_is_undecided_with_the_noise_of_the_rows(gathered):
    rows = np.arange(2000)
    for method, wrong in (("mc-sep", rows < 160), ("mc-tied", (rows >= 60) & (rows < 226))):
        error = gathered.predictions("satimage", "d", method, [~wrong] * 6, [rows / 2000] * 6)
        gathered.fit("satimage", "d", method, error, train_rows=4435, test_rows=2000)
    gathered.about("d", published="satimage", fixed_test=True)
    row = gathered.tables()["claims-verdicts"][0]
    assert (row["Replicates"], row["With test rows"]) == ("holds", "undecided")
    assert "the methods are 6 of 2000 rows apart" in sentences(gathered)[1]


def test_the_svms_lead_is_traced_to_the_method_that_differs_from_the_paper(gathered):
    for dataset, scm, svm in (("heart", 23 / 1.47, 12), ("haberman", 26, 26)):
        gathered.fit("covering", dataset, "scm", scm + NOISE)
        gathered.fit("covering", dataset, "svm", svm + NOISE)
        gathered.about(dataset, published=dataset)
    (said,) = [said for said in sentences(gathered) if said.startswith("Why SCM trails")]
    assert "on 2 of 2 tables, while our SVM beats the paper's beyond that range on heart." in said


def test_a_test_that_the_papers_figure_fails_is_named_with_the_row_solver(gathered):
    gathered.fit("hierarchy", "wipo-d", "F1", 9, final_fit_seconds=1 + NOISE, row_solver=0)
    gathered.fit("hierarchy", "wipo-d", "H1", 9, final_fit_seconds=1 - NOISE, row_solver=1)
    gathered.about("wipo-d", published="D")
    said = " ".join(sentences(gathered))
    assert "twice the time (our reading)” (it passes on 4 of 8 sections)" in said
    assert "On wipo-d, fits of H1 ran on our row solver" in said


def test_no_other_data_repeat_the_claim_without_bupa_and_glass(gathered):
    for dataset in "abc":
        gathered.learner("machines", dataset, "svm")
        gathered.learner("machines", dataset, "scm")
    gathered.run["experiments"]["machines"]["section"] = "wider"
    tables = gathered.tables()
    assert sum("about as accurate" in row["Claim"] for row in tables["claims-verdicts"]) == 1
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
    row = verdicts(tmp_path / "quick")["A kernel per class beats a shared one"]
    assert (row["Verdict"], row["Reference: replicates"]) == ("does not hold", "holds")
    page = (tmp_path / "quick/README.md").read_text("utf-8")
    assert "This is a preview" in page
    assert "contradicts the reference, which is the one to trust, on “A kernel per class" in page


def test_the_test_rows_never_narrow_the_interval_of_two_repeats(gathered):
    rows = np.arange(2000)
    for method, wrong in (("mc-sep", [rows < 150, rows < 154]), ("mc-tied", [rows < 170] * 2)):
        error = gathered.predictions("satimage", "d", method, ~np.array(wrong), [rows] * 2)
        gathered.fit("satimage", "d", method, error)
    row = claim(gathered, "A kernel per class")
    assert (row["95% interval"], row["With test rows"]) == ("−2.17 to +0.37", "−2.23 to +0.43")
