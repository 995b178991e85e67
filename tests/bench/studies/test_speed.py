import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from coverleaf import Taxonomy
from coverleaf.bench.studies import growth, limits, objective
from coverleaf.pipeline.split import Split

LABELS = ["11", "12", "21", "22"]


def split(form):
    y = np.resize(LABELS, 80)
    X = form(np.random.default_rng(0).random((80, 4)) + (y[:, None] == LABELS))
    return Split(0, None, None, X, y, X, y, [None] * 5, Taxonomy.from_prefixes(LABELS))


def table(rows):
    return {(method, point, metric): value for _, method, point, metric, value in rows}


def test_the_race_ends_at_one_objective():
    found = table(objective.race("d", [split(sparse.csr_matrix)], 3, ["lbfgs"]))
    ours, theirs = found["flat-fit", 0, "objective"], found["lbfgs", 0, "objective"]
    assert ours <= theirs
    assert ours == pytest.approx(theirs, rel=1e-3)


def test_a_solver_that_stops_short_is_tightened_unless_it_has_lost(monkeypatch):
    monkeypatch.setattr(
        objective, "isolated_fit", lambda m, X, y: (m.fit(X, y), {"fit_seconds": 1})
    )
    data = split(np.asarray)
    X, y = data.X_train, data.y_train
    goal = objective.objective(LogisticRegression(fit_intercept=False, tol=1e-9).fit(X, y), X, y)
    goal *= 1 + objective.SLACK
    loose = LogisticRegression(fit_intercept=False, tol=0.1).fit(X, y)
    start = loose, {"objective": objective.objective(loose, X, y), "fit_seconds": 1}
    assert objective.tightened(start, X, y, goal, seconds=2)[1]["objective"] <= goal
    assert objective.tightened(start, X, y, goal, seconds=0.5)[1]["objective"] > goal


def test_merged_leaves_keep_their_rows_and_their_place():
    y, tree = growth.merge_neighbours(Taxonomy.from_prefixes(LABELS), np.array(["12", "22"]), 2)
    assert y.tolist() == ["11", "21"]
    assert tree == Taxonomy.from_prefixes(["11", "21"])


def test_growth_varies_one_size_at_a_time():
    found = table(growth.curves("d", [split(sparse.csr_matrix)], [0.5]))
    assert (found["rows", 0, "size"], found["classes", 0, "size"]) == (40, 2)


def test_products_are_a_part_of_a_fit():
    found = table(limits.product_rate("d", [split(np.asarray)]))
    assert 0 < found["rbf kernel", 0, "outside_products_percent"] < 100
    assert ("rbf kernel", 0, "sgemm_gflops") in found
