import csv

import numpy as np
import pytest

from coverleaf.report.build import build

pytestmark = pytest.mark.usefixtures("unrendered")
NOISE = np.array([-0.1, 0, 0.1, 0, 0])


def claim(gathered, start):
    rows = gathered.tables()["claims-replicates"]
    return next(row for row in rows if row["Claim"].startswith(start))


def verdicts(folder):
    rows = csv.DictReader((folder / "tables/findings-verdicts.csv").read_text("utf-8").splitlines())
    return {row["Claim"]: row for row in rows}


def sentences(gathered):
    return gathered.document().sections[0].blocks[0].items


@pytest.mark.parametrize(
    ("gap", "noise", "verdict", "opener"),
    [
        (1, 1, "holds", "Replicates"),
        (3, 1, "does not hold", "Does not"),
        (1, 30, "undecided", "Un"),
    ],
)
def test_the_table_and_the_sentences_follow_the_results(gathered, gap, noise, verdict, opener):
    gathered.fit("covering", "heart", "svm", [30] * 5)
    gathered.fit("covering", "heart", "scm", 30 + gap + noise * NOISE)
    gathered.about("heart", published="heart")
    row = claim(gathered, "SCM is about as accurate")
    assert row["Verdict"] == verdict
    assert row["In the paper"] == "−2.04"  # (23 − 26) errors in 147 rows
    assert sentences(gathered)[0].startswith(opener)
    assert sentences(gathered)[0].endswith("as accurate as the SVM, as we read the paper.")


def test_a_renamed_method_is_named_on_the_first_screen(gathered):
    gathered.fit("covering", "bupa", "svm", [30] * 5)
    gathered.fit("covering", "bupa", "my-scm", 30 + NOISE)
    assert claim(gathered, "SCM is about")["Verdict"] == "not tested"
    assert "sparser than the SVM (scm was not run)" in sentences(gathered)[0]


def test_a_claim_about_each_data_set_fails_with_one(gathered):
    for dataset, balls in (("glass", 0), ("heart", 60)):
        gathered.fit("covering", dataset, "svm", 9, support_vectors=50 + NOISE)
        gathered.fit("covering", dataset, "scm", 9, balls=[balls] * 5)
    row = claim(gathered, "SCM is far sparser")
    assert (row["Verdict"], row["Our estimate"]) == ("does not hold", "1.2")
    assert row["Tested on"].startswith("heart, the least favourable of 2")


def test_doubtful_and_added_data_sets_are_kept_apart(gathered):
    for dataset, error in (("glass", 16), ("bupa", 12), ("heart", 11), ("mine", 40)):
        gathered.fit("covering", dataset, "svm", [10] * 5)
        gathered.fit("covering", dataset, "scm", error + NOISE)
        gathered.about(dataset, published=dataset != "mine" and dataset)
    rows = [r for r in gathered.tables()["claims-replicates"] if "about as" in r["Claim"]]
    assert [r["Our estimate"] for r in rows] == ["+3.00", "+1.00"]
    assert sentences(gathered)[0].startswith("Mixed: SCM is about")
    assert "(all tables: does not hold, without bupa and glass: holds)" in sentences(gathered)[0]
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


def test_a_wider_suite_beside_the_report_answers_for_other_data(new_gathered, tmp_path):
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

    build(paper.write(), tmp_path / "paper")
    alone = verdicts(tmp_path / "paper")[title]
    assert alone["Generalises"] == "not tested"
    assert "coverleaf run generalise" in (tmp_path / "paper/README.md").read_text("utf-8")
    assert list(alone)[:11] == [
        "Claim", "Verdict", "Our estimate", "95% interval low", "95% interval high", "In the paper",
        "Holds when", "Tested on", "Paper", "Replicates", "Generalises",
    ]  # fmt: skip

    build(wider.write(), tmp_path / "generalise")
    build(paper.folder, tmp_path / "paper")
    both = verdicts(tmp_path / "paper")[title]
    assert (both["Replicates"], both["Generalises"]) == (alone["Replicates"], "holds")
    assert both["Other data: Source"] == "suite generalise at commit fed9876"
    assert list(both) == list(alone)


def test_other_corpora_are_never_taken_for_the_papers_data(gathered):
    for corpus, gain in zip("abcd", (3, 3.2, 2.9, 3.1), strict=True):
        gathered.fit("text-claims", corpus, "F1", 9, pacc=70)
        gathered.fit("text-claims", corpus, "H1", 9, pacc=70 + gain)
    gathered.run["experiments"]["text-claims"]["section"] = "hierarchy"
    (row,) = [r for r in gathered.tables()["findings-verdicts"] if "helps: parent" in r["Claim"]]
    assert (row["Replicates"], row["Generalises"]) == ("not tested", "holds")
