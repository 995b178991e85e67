import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import LogisticRegression

from coverleaf import KernelLogistic, Taxonomy

rng = np.random.default_rng(0)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("tol", "slack"), [(1e-14, 1e-6), (1e-6, 3e-3)])
def test_fit_equals_the_dense_solution(rows, tree, twin, kernel, form, tol, slack):
    X, new = rows[0], rng.normal(size=(9, 4))
    Y, weights = rng.dirichlet(np.full(5, 0.2), 45), rng.integers(0, 4, 45) / 2
    variances = {"level 1": 2, "level 2": 0.5, "level 3": 4}
    prior = twin.covariance(tree, "tree", "level", variances), [0.3] * (kernel == "rbf"), 1.0
    alpha, objective = twin.solve(twin.matrix(X, X, *prior), Y, weights)
    expected = softmax((twin.matrix(new, X, *prior) @ alpha).reshape(9, 5), axis=1)

    model = KernelLogistic(kernel, variances="level", variance=[2, 0.5, 4], width=0.3, tol=tol)
    model.set_params(taxonomy=tree).fit(form(X), Y, weights)
    assert model.converged_
    assert model.objective_ == pytest.approx(objective, rel=max(2 * tol, 1e-11))
    for rows_as in np.asarray, sparse.csr_array:
        np.testing.assert_allclose(model.predict_proba(rows_as(new)), expected, atol=slack)


@pytest.mark.parametrize(("classes", "factor"), [(5, 1), (2, 2)])
def test_linear_fit_equals_scikit_learn(rows, classes, factor):
    X, y = rows[0], np.arange(45) % 5 % classes
    padded = np.column_stack([X, np.full(45, np.sqrt(0.5 / 3))])
    peer = LogisticRegression(C=3 * factor, fit_intercept=False, solver="newton-cg", tol=1e-10)
    ours = KernelLogistic("linear", variance=3, intercept_variance=0.5, tol=1e-14).fit(X, y)
    expected = peer.fit(padded, y).decision_function(padded)
    np.testing.assert_allclose(ours.decision_function(X), expected, atol=1e-5)


@pytest.mark.parametrize("tol", [1e-1, 1e-2, 1e-4])
def test_tol_bounds_the_distance_from_the_minimum(rows, tol):
    hard = {"variance": 1000, "intercept_variance": 16, "width": 0.02}
    least = KernelLogistic(**hard, tol=1e-13).fit(*rows).objective_
    objective = KernelLogistic(**hard, tol=tol).fit(*rows).objective_
    assert objective - least <= tol * objective


def test_unscaled_features_converge(rows):
    X = rows[0] * [1, 30, 1000, 0.01] + 500
    assert KernelLogistic("linear").fit(X, rows[1]).converged_


def test_a_distant_origin_changes_no_rbf_model(rows):
    X, y = rows
    moved = KernelLogistic(tol=1e-12).fit(X + 1e8, y).predict_proba(X + 1e8)
    np.testing.assert_allclose(moved, KernelLogistic(tol=1e-12).fit(X, y).predict_proba(X), 0, 1e-5)


def test_stopping_early_warns(rows):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = KernelLogistic(max_iter=1).fit(*rows)
    assert not model.converged_
    assert "did not converge" in model.describe()


def test_inner_labels_get_a_leaf_and_empty_classes_borrow_from_siblings():
    tree = Taxonomy.from_prefixes(["11", "12", "21", "22"])
    X, y = np.repeat([[0.0], [3.0], [6.0]], 5, axis=0), np.repeat(["11", "21", "2"], 5)
    model = KernelLogistic(taxonomy=tree, width=1).fit(X, y)
    assert list(model.classes_) == ["11", "12", "2", "21", "22"]
    assert list(model.predict(X)) == list(y)
    proba = model.predict_proba([[0.0]])[0]
    assert proba[1] > 1.5 * proba[4] > 0


def test_soft_targets_are_matched_by_column_name(rows):
    X, y = rows
    soft = KernelLogistic().fit(X, pd.get_dummies(y)[list("dbeac")])
    np.testing.assert_allclose(soft.predict_proba(X), KernelLogistic().fit(X, y).predict_proba(X))
    assert list(soft.classes_) == list("abcde")


def test_past_the_memory_budget_the_kernel_has_low_rank_and_says_so():
    X = rng.normal(size=(800, 2))
    y = np.hypot(*X.T) + 0.2 * rng.normal(size=800) > 1.2
    with pytest.warns(UserWarning, match="memory_mb"):
        small = KernelLogistic(memory_mb=0.4).fit(X, y)
    exact = KernelLogistic().fit(X, y)
    assert exact.rank_ is None
    assert small.rank_ * 800 * 4 < 0.4 * 2**20
    assert f"rank {small.rank_}" in small.describe()
    assert np.abs(small.predict_proba(X) - exact.predict_proba(X)).max() < 0.02


@pytest.mark.parametrize(
    ("params", "y", "message"),
    [
        ({"variance": -1}, None, "variance must be a positive"),
        ({"variance": [1, 2], "variances": "class"}, None, "or 5 of them"),
        ({"width": "wide"}, None, "width must be a positive"),
        ({"kernel": "poly"}, None, "kernel must be 'rbf' or"),
        ({"memory_mb": 0.001}, None, "memory_mb is too small"),
        ({"taxonomy": "prefixes"}, None, "must be a Taxonomy"),
        ({"taxonomy": Taxonomy.flat("abcd")}, None, "'e'"),
        ({}, np.ones((45, 3)), "row 0"),
        ({}, np.array(["a", None, "b"] * 15), "missing labels"),
        ({}, pd.Series(["a", pd.NA, "b"] * 15, dtype="string"), "missing labels"),
        ({}, ["a"] * 45, "one class"),
    ],
)
def test_bad_input_is_named_and_leaves_no_model(rows, params, y, message):
    model = KernelLogistic().fit(*rows).set_params(**params)
    with pytest.raises(ValueError, match=message):
        model.fit(rows[0], rows[1] if y is None else y)
    with pytest.raises(NotFittedError):
        model.predict(rows[0])
