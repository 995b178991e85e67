import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from coverleaf import KernelLogistic
from coverleaf.kernel import weights


def test_the_product_in_parts_is_the_plain_one(monkeypatch):
    monkeypatch.setattr(weights, "AT_ONCE", 12)
    X = sparse.random_array((9, 30), density=0.2, rng=0, format="csr")
    coef = np.random.default_rng(0).integers(-99, 99, (30, 4), np.int8)
    assert_allclose(weights.product(X, coef), X.toarray() @ coef, atol=1e-12)


def test_a_pool_shares_its_mean():
    coef = np.arange(10.0).reshape(5, 2)
    weights.share(coef, np.array([7, 0, 7, 3, 0]))
    assert coef.tolist() == [[2, 3], [2, 3], [2, 3], [6, 7], [8, 9]]


@pytest.mark.parametrize("largest", [127, 128, -128, 40_000])
def test_no_number_of_steps_overflows(largest):
    assert weights.in_steps(np.array([[0, 0, largest / 4]]), 1 / 4).tolist() == [[0, 0, largest]]


@pytest.mark.parametrize(("columns", "size"), [(20, 1), (200, 1), (200, 30)])
def test_weights_give_the_probabilities_of_the_rows_in_any_units(columns, size):
    X = size * sparse.random_array((60, columns), density=0.1, rng=0, format="csr")
    model = KernelLogistic("linear", variance=10 / size**2).fit(X, np.arange(60) % 4)
    before = model.predict_proba(X)
    model._forget_rows(np.zeros(columns, int))
    assert not model._expansion.parts[0].holds_rows
    assert_allclose(model.predict_proba(X), before, atol=0.015)
