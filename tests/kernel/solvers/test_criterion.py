import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.model_selection import KFold

from coverleaf.kernel.covariance import Parameters
from coverleaf.kernel.labels import read_labels
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers.newton_criterion import NewtonCriterion
from coverleaf.kernel.solvers.row_criterion import RowCriterion

WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, 45)
FOLDS = list(KFold(3, shuffle=True, random_state=0).split(WEIGHTS))
SCHEMES = [
    *(
        (base, structure, sharing, 1)
        for base in ("sparse", "rbf")
        for structure in ("tree", "flat")
        for sharing in ("shared", "level", "subtree", "class")
    ),
    ("rbf", "flat", "class", 5),
    ("rbf", "flat", "shared", 5),
    ("dense", "tree", "level", 0),
    ("lowrank", "tree", "level", 1),
    ("lowrank", "flat", "class", 5),
    ("sparse+rbf", "flat", "class", 5),
    *((bases, "tree", "level", 1) for bases in ("sparse+rbf+dense+rbf", "sparse+lowrank+sparse")),
]


@pytest.fixture
def problem(rows, tree):
    labels = read_labels(rows[1], tree)
    return lambda kernel: Problem(kernel, labels, WEIGHTS, np.arange(45), FOLDS)


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_gradient_equals_finite_differences(make_kernel, problem, scheme):
    kernel = make_kernel(*scheme)
    criterion = NewtonCriterion(problem(kernel), 100)
    start = kernel.parameters
    point = np.log(np.concatenate([start.variance, start.weight, start.width.ravel()]))
    gradient = criterion(1e-14).gradient

    def value(at):
        ends = np.cumsum([len(start.variance), len(start.weight)])
        variance, weight, width = np.split(np.exp(at), ends)
        kernel.set(Parameters(variance, weight, width.reshape(start.width.shape)))
        return criterion(1e-14).value

    slopes = [(value(point + h) - value(point - h)) / 2e-4 for h in 1e-4 * np.eye(len(point))]
    np.testing.assert_allclose(gradient, slopes, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("scheme", [s for s in SCHEMES if s[3] <= 1], ids=str)
def test_the_row_solver_gives_newtons_value_and_gradient(make_kernel, problem, scheme):
    exact = NewtonCriterion(problem(make_kernel(*scheme)), 100)(1e-14)
    kernel = make_kernel(*scheme, np.float32, whole=True)
    found = RowCriterion(problem(kernel), 100)(1e-8)
    assert (found.value, found.noise) == pytest.approx((exact.value, exact.noise), rel=1e-3)
    np.testing.assert_allclose(found.gradient, exact.gradient, atol=0.01)


def test_value_equals_separate_dense_fits(make_kernel, problem, twin, rows, tree):
    kernel = make_kernel("rbf")
    variances = dict(zip(kernel.prior.names, kernel.variance, strict=True))
    prior = twin.covariance(tree, "tree", "level", variances), kernel.widths[0], 0.7
    X, Y, expected = rows[0], rows[1][:, None] == tree.labels, 0
    for train, test in FOLDS:
        alpha, _ = twin.solve(twin.matrix(X[train], X[train], *prior), Y[train], WEIGHTS[train])
        u = (twin.matrix(X[test], X[train], *prior) @ alpha).reshape(-1, 5)
        expected -= WEIGHTS[test] @ log_softmax(u, axis=1)[Y[test]]
    assert NewtonCriterion(problem(kernel), 100)(1e-12).value == pytest.approx(expected)
    loose = NewtonCriterion(problem(make_kernel("rbf", dtype=np.float32)), 100)(1e-3)
    assert loose.value == pytest.approx(expected, rel=1e-3)


def test_folds_one_by_one_equal_folds_together(make_kernel, problem, monkeypatch):
    together = NewtonCriterion(problem(make_kernel("rbf")), 100)(1e-13)
    monkeypatch.setattr("coverleaf.kernel.solvers.newton_criterion.WIDE", 1)
    apart = NewtonCriterion(problem(make_kernel("rbf")), 100)(1e-13)
    np.testing.assert_allclose(apart.gradient, together.gradient, atol=1e-4)
    assert apart.noise == pytest.approx(together.noise, rel=1e-4)
