import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold

from coverleaf import KernelLogistic
from coverleaf.kernel.covariance import Parameters
from coverleaf.kernel.labels import read_labels
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import preconditioner
from coverleaf.kernel.solvers.newton_criterion import NewtonCriterion

WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, 45) * (np.arange(45) % 9 > 0)
FOLDS = list(KFold(3, shuffle=True, random_state=0).split(WEIGHTS))


@pytest.fixture
def smooth():
    return make_classification(300, 6, n_informative=4, n_classes=3, flip_y=0.1, random_state=0)


def test_it_reaches_the_same_minimum_in_fewer_products(smooth, monkeypatch):
    model = KernelLogistic(variance=300, width=0.02, tol=1e-10, solver="newton")
    plain = model.fit(*smooth).predict_proba(smooth[0]), model.objective_, model.n_products_
    monkeypatch.setattr(preconditioner, "MIN_ROWS", 0)
    model.fit(*smooth)
    assert_allclose(model.predict_proba(smooth[0]), plain[0], atol=1e-4)
    assert model.objective_ == pytest.approx(plain[1], rel=1e-9)
    assert model.n_products_ < plain[2] / 2


@pytest.mark.parametrize("tol", [1e-1, 1e-2, 1e-4])
def test_its_bound_on_the_gap_is_true(smooth, monkeypatch, tol):
    least = KernelLogistic(variance=300, tol=1e-12, solver="newton").fit(*smooth).objective_
    monkeypatch.setattr(preconditioner, "MIN_ROWS", 0)
    found = KernelLogistic(variance=300, tol=tol, solver="newton").fit(*smooth).objective_
    assert found - least <= tol * found


@pytest.mark.parametrize("patience", [preconditioner.PATIENCE, 1], ids=["sound", "giving up"])
@pytest.mark.parametrize(("bases", "widths"), [("rbf", 1), ("rbf", 5), ("sparse+lowrank", 1)])
def test_the_criterion_is_the_same_before_and_after_a_move(
    make_kernel, rows, tree, monkeypatch, bases, widths, patience
):
    def scores():
        kernel = make_kernel(bases, "flat", "class", widths)
        problem = Problem(kernel, read_labels(rows[1], tree), WEIGHTS, np.arange(45), FOLDS)
        criterion, at = NewtonCriterion(problem, 100), kernel.parameters
        first = criterion(1e-13)
        kernel.set(Parameters(3 * at.variance, at.weight, at.width / 2))
        return first, criterion(1e-13)

    plain = scores()
    monkeypatch.setattr(preconditioner, "MIN_ROWS", 0)
    monkeypatch.setattr(preconditioner, "PATIENCE", patience)
    for found, expected in zip(scores(), plain, strict=True):
        assert found.value == pytest.approx(expected.value, rel=1e-6)
        assert_allclose(found.gradient, expected.gradient, atol=1e-4)
