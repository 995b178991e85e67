import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("unrendered")
NOISE = np.array([-0.1, 0, 0.1, 0, 0])


def claim(gathered, start):
    return next(
        row for row in gathered.tables()["claims-verdicts"] if row["Claim"].startswith(start)
    )


@pytest.mark.parametrize(
    ("gap", "noise", "verdict"),
    [(1, 1, "holds"), (3, 1, "does not hold"), (-3, 1, "does not hold"), (1, 30, "cannot tell")],
)
def test_the_verdict_follows_the_interval(gathered, gap, noise, verdict):
    gathered.fit("covering", "bupa", "svm", [30] * 5)
    gathered.fit("covering", "bupa", "scm", 30 + gap + noise * NOISE)
    gathered.about("bupa", published="bupa")
    row = claim(gathered, "SCM is about as accurate")
    assert (row["Verdict"], row["Tested on"]) == (verdict, "bupa")
    assert row["In the paper"] == "−2.29"  # (62 − 66) errors in 175 rows


def test_a_claim_about_each_data_set_fails_with_one(gathered):
    for dataset, balls in (("glass", 0), ("heart", 60)):
        gathered.fit("covering", dataset, "svm", 9, support_vectors=[50] * 5)
        gathered.fit("covering", dataset, "scm", 9, balls=balls + NOISE)
    row = claim(gathered, "Covering machines are far sparser")
    assert (row["Verdict"], row["Our estimate"]) == ("does not hold", "1.200")
    assert row["Tested on"].startswith("heart, the least favourable of 2")


def test_a_users_data_set_does_not_move_the_papers_verdict(gathered):
    for dataset, error in (("glass", 10), ("mine", 40)):
        gathered.fit("covering", dataset, "svm", [10] * 5)
        gathered.fit("covering", dataset, "scm", error + NOISE)
    gathered.about("glass", published="glass")
    assert claim(gathered, "SCM is about")["Verdict"] == "holds"
    rows = gathered.tables()["covering-claims"]
    assert [row["Verdict"] for row in rows if row["Data set"] == "mine"] == ["does not hold"]


def test_a_ratio_on_stand_in_data_with_an_unconverged_fit(gathered):
    gathered.fit("hierarchy", "soc", "F1", 9, final_fit_seconds=[1, 2, 4])
    gathered.fit("hierarchy", "soc", "H1", 9, final_fit_seconds=[3, 6, 12], converged=[1, 0, 1])
    row = claim(gathered, "The hierarchy costs")
    assert (row["Verdict"], row["Our estimate"]) == ("does not hold", "3.00")
    assert row["Tested on"] == "soc; stand-in data; H1 not converged on soc"
    assert claim(gathered, "More variances")["Verdict"] == "cannot tell"
