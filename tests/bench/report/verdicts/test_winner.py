import pytest

from coverleaf.bench.report.verdicts.winner import winner

pytestmark = pytest.mark.usefixtures("unrendered")


def said(gathered):
    return " ".join(winner(gathered.experiments()[0]))


@pytest.mark.parametrize("error", [5, 6, 3])  # of 100 rows, where the commonest class errs on 5
def test_no_method_wins_by_matching_the_commonest_class(gathered, error):
    gathered.fit("generic", "d", "a", error, majority_error=5, recall=0)
    gathered.fit("generic", "d", "b", 9, majority_error=5, recall=0.25)
    gathered.about("d", positive="fraud")
    assert said(gathered).startswith("No method beats the commonest class")
    assert "“fraud”, the share of its rows that were found, is 0.0% for a and 25.0%" in said(
        gathered
    )
    rows = gathered.tables()["ranking-ranking"]
    assert [(row.get("Rank"), row["Recall"]) for row in rows] == [(None, "0.000"), (None, "0.250")]
    assert {row["Reading"] for row in rows} == {"no better than the commonest class"}


def test_a_method_that_beats_it_wins(gathered):
    gathered.fit("generic", "d", "a", 5, majority_error=5)
    gathered.fit("generic", "d", "b", 1, majority_error=5)
    assert said(gathered).startswith(
        "b errs least, at 1.00%, against 5.00% for the commonest class"
    )
    rows = gathered.tables()["ranking-ranking"]
    assert [(row["Method"], row["Rank"]) for row in rows] == [("b", "1"), ("a", "")]


def test_a_data_set_on_which_nothing_is_learned_is_named(gathered):
    gathered.fit("generic", "easy", "a", 10, majority_error=40)
    gathered.fit("generic", "hard", "a", 5, majority_error=5)
    assert said(gathered).endswith("On hard, no method beats the commonest class.")


def test_with_class_weights_the_weighted_error_decides(gathered):
    constant = {"majority_error": 5, "majority_weighted_error": 50}
    gathered.fit("generic", "d", "idle", 5, weighted_error=50, **constant)
    gathered.fit("generic", "d", "finder", 20, weighted_error=22, **constant)
    assert said(gathered).startswith("finder errs least, at 22.00% by the classes' weights")
    assert [row["Rank"] for row in gathered.tables()["ranking-ranking"]] == ["1", ""]
