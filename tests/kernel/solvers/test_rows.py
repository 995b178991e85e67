"""The row solver against the dense solution and Newton's method, and the choice between them."""

import numpy as np
import psutil
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from coverleaf import KernelLogistic, KernelLogisticCV, LinearKernel, RBFKernel, Taxonomy


def corpus(rows, branches, seed=0):
    """Ten words a text, some of them from a node on its path. Labels have three digits."""
    random, classes = np.random.default_rng(seed), branches**3
    y = random.integers(classes, size=rows)
    about = np.where(random.random(rows) < 0.03, random.integers(classes, size=rows), y)
    paths = np.c_[about, classes + about // branches, 2 * classes - 1 - about // branches**2]
    nodes = np.take_along_axis(paths, random.integers(3, size=(rows, 10)), axis=1)
    topical = random.integers(1000, size=(2 * classes, 6))[
        nodes, random.integers(6, size=nodes.shape)
    ]
    words = np.where(
        random.random(nodes.shape) < 0.35, topical, random.zipf(1.3, nodes.shape) % 3000
    )
    X = sparse.csr_array((np.ones(words.size), (np.arange(words.size) // 10, words.ravel())))
    labels = np.array([np.base_repr(label, branches).zfill(3) for label in y])
    return normalize(X), labels, Taxonomy.from_prefixes(labels)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("structure", ["tree", "flat"])
def test_a_sum_with_soft_targets_and_weights_equals_the_dense_solution(
    rows, tree, twin, structure, form
):
    random, X = np.random.default_rng(0), rows[0]
    Y, weights = random.dirichlet(np.full(5, 0.2), 45), random.integers(0, 4, 45) / 2
    prior = twin.covariance(tree, structure, "shared", {"all": 2})
    K = twin.matrix(X[:, :2], X[:, :2], prior, [], 1.0)
    K += 0.5 * twin.matrix(X[:, 2:], X[:, 2:], prior, [0.7], 0.0)
    alpha, objective = twin.solve(K, Y, weights)

    kernel = LinearKernel(columns=slice(0, 2)) + RBFKernel(columns=[2, 3], weight=0.5, width=0.7)
    for solver in "rows", "newton":
        model = KernelLogistic(
            kernel, variance=2, taxonomy=tree, structure=structure, solver=solver
        )
        model.fit(form(X), Y, weights)
        assert model.objective_ == pytest.approx(objective, rel=1e-5)
        expected = softmax((K @ alpha).reshape(Y.shape), axis=1)
        np.testing.assert_allclose(model.predict_proba(form(X)), expected, atol=3e-3)


@pytest.mark.parametrize("variance", [[1e4, 1e4, 10], [1e4, 1, 1], [1, 1e4, 0.1], [1e4] * 3])
def test_very_unequal_variances_reach_newtons_minimum(variance):
    X, y, tree = corpus(800, 3, seed=1)
    model = KernelLogistic("linear", taxonomy=tree, variances="level", variance=variance, tol=1e-3)
    model.set_params(intercept_variance=0.01, solver="rows", max_iter=10).fit(X, y)
    assert model.converged_
    found = model.objective_
    least = model.set_params(solver="newton", max_iter=200).fit(X, y).objective_
    assert found == pytest.approx(least, rel=3e-3)


def test_equal_rows_with_other_labels_reach_newtons_minimum_in_few_sweeps():
    X, y, tree = corpus(600, 6, seed=2)
    random = np.random.default_rng(0)
    X, weights = X[np.r_[:500, random.integers(20, size=100)]], random.integers(0, 3, 600)
    model = KernelLogistic("linear", taxonomy=tree, variance=300, tol=1e-5)
    model.set_params(intercept_variance=0.01, solver="rows", max_iter=10).fit(X, y, weights)
    assert model.converged_
    found = model.predict_proba(X)
    model.set_params(solver="newton", max_iter=200, tol=1e-6).fit(X, y, weights)
    np.testing.assert_allclose(found[weights > 0], model.predict_proba(X[weights > 0]), atol=0.03)


def test_both_solvers_learn_about_the_same_model():
    X, y, tree = corpus(900, 3)
    model = KernelLogisticCV("linear", taxonomy=tree, variances="level", intercept_variance=0.01)
    by_rows, newton = (
        model.set_params(solver=s).fit(X, y).cv_log_loss_ for s in ("rows", "newton")
    )
    assert by_rows == pytest.approx(newton, rel=0.01)


def test_text_goes_to_the_row_solver_and_a_smooth_kernel_to_newton(rows):
    X, y, _ = corpus(400, 3)
    for kernel, data, solver in ("linear", (X, y), "rows"), ("rbf", rows, "newton"):
        chosen, named = (KernelLogistic(kernel, solver=s).fit(*data) for s in ("auto", solver))
        assert (chosen.objective_, chosen.n_iter_) == (named.objective_, named.n_iter_)


def test_a_fit_that_memory_cannot_hold_is_refused_with_the_figure(monkeypatch):
    memory = psutil.virtual_memory()._replace(available=2**16)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    with pytest.raises(ValueError, match=r"400 rows of 27 classes needs about .* GB.*Use fewer"):
        KernelLogisticCV("linear").fit(*corpus(400, 3)[:2])
