import pytest

pytestmark = pytest.mark.usefixtures("unrendered")


def test_a_users_experiment_opens_with_a_ranking(gathered):
    gathered.fit("generic", "d", "worse", [20, 20.1, 20.2])
    gathered.fit("generic", "d", "best", [10, 10, 10])
    gathered.fit("generic", "d", "near", [9, 11, 13])
    gathered.cell("generic", "d", "broken", status="failed")
    (said,) = gathered.document().sections[0].blocks[0].items
    assert said.startswith("best errs least, at 10.00%. The test error of best less that of near")
    assert [
        (r["Rank"], r["Method"], r["Reading"]) for r in gathered.tables()["ranking-ranking"]
    ] == [
        ("1", "best", ""),
        ("2", "near", "cannot tell"),
        ("3", "worse", "best errs less"),
        ("", "broken (failed)", ""),
    ]


def test_mean_ranks_count_complete_data_sets_and_pairs_count_shared_ones(gathered):
    for dataset, errors in {"x": (1, 2, 3), "y": (2, 2, 1), "z": (1, 5)}.items():
        for method, error in zip("abc", errors, strict=False):
            gathered.fit("generic", dataset, method, [error] * 2)
    tables = gathered.tables()
    ranks = {row["Method"]: row["Mean rank"] for row in tables["generic-mean-ranks"]}
    assert ranks == {"a": "1.75", "b": "2.25", "c": "2.00"}
    pair = next(
        row for row in tables["generic-paired"] if (row["First"], row["Second"]) == ("a", "b")
    )
    assert (pair["Wins, ties, losses"], pair["Error, first − second"]) == ("2, 1, 0", "−1.67")
