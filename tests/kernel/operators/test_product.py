import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from coverleaf.kernel.operators.base import Storage
from coverleaf.kernel.operators.linear import DenseLinear, SparseLinear
from coverleaf.kernel.operators.rbf import JITTER, rbf_matrix
from coverleaf.kernel.vectors import LINE, aligned

rng = np.random.default_rng(0)


def applied(method, a):
    out = np.empty((*a.shape, 1))
    method(a[:, :, None], out)
    return out[:, :, 0]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("sharing", ["shared", "level", "subtree", "class"])
@pytest.mark.parametrize(
    ("base", "structure", "widths"),
    [("sparse", "tree", 0), ("dense", "flat", 0), ("rbf", "tree", 1), ("rbf", "flat", 5)],
)
def test_product_equals_the_explicit_tree_matrix(
    make_kernel, twin, rows, tree, base, structure, widths, sharing, dtype
):
    kernel = make_kernel(base, structure, sharing, widths, dtype)
    variances = dict(zip(kernel.prior.names, kernel.variance, strict=True))
    covariance = twin.covariance(tree, structure, sharing, variances)
    K = twin.matrix(rows[0], rows[0], covariance, kernel.widths[0], 0.7)
    a = rng.normal(size=(45, 3, 5))
    a = (a - a.mean(axis=2, keepdims=True)).astype(dtype)
    product = kernel.multiply(a, np.empty_like(a))
    for fold in range(3):
        expected = K @ a[:, fold].ravel()
        slack = 50 * np.finfo(dtype).eps * np.abs(expected).max()
        np.testing.assert_allclose(product[:, fold].ravel(), expected, atol=slack)


@pytest.mark.parametrize("sharing", ["shared", "level", "subtree", "class"])
@pytest.mark.parametrize("structure", ["tree", "flat"])
def test_carried_coefficients_keep_their_probabilities(make_kernel, twin, tree, structure, sharing):
    prior = make_kernel("dense", structure, sharing, 0, np.float64).prior
    variances = np.exp(2 * rng.normal(size=(2, len(prior.names))))
    old, new = (
        twin.covariance(tree, structure, sharing, dict(zip(prior.names, v, strict=True)))
        for v in variances
    )
    before = rng.normal(size=(45, 3, 5))
    after = before.copy()
    prior.carry(after, *variances)
    np.testing.assert_allclose(after.sum(axis=2), 0, atol=1e-9)
    np.testing.assert_allclose(np.ptp(after @ new - before @ old, axis=2), 0, atol=1e-9)


@pytest.mark.parametrize("n", [1, 7, 128, 643])
@pytest.mark.parametrize("columns", [1, 5, 25])
@pytest.mark.parametrize("whole", [False, True])
def test_stored_rbf_equals_the_plain_matrix(n, columns, whole):
    X, a = rng.normal(size=(n, 3)), rng.normal(size=(n, columns))
    exponent = -0.4 * cdist(X, X, "sqeuclidean") / 2
    base = rbf_matrix(X, [0.4], Storage(X.dtype, whole=whole))
    np.testing.assert_allclose(applied(base.multiply, a), np.exp(exponent) @ a, atol=1e-10)
    np.testing.assert_allclose(
        applied(base.slope, a), (exponent * np.exp(exponent)) @ a, atol=1e-10
    )


def test_far_rows_leave_no_denormals():
    base = rbf_matrix(np.arange(200.0)[:, None], [1.0], Storage(np.dtype(np.float32)))
    assert min(strip.min() for strip in base.strips) > 1e-20


def test_low_rank_product_equals_the_nystrom_matrix():
    X, a, landmarks = rng.normal(size=(5000, 3)), rng.normal(size=(5000, 2)), np.arange(30)
    B = np.exp(-0.4 * cdist(X, X[landmarks], "sqeuclidean") / 2)
    expected = B @ np.linalg.solve(B[landmarks] + JITTER * np.eye(30), B.T @ a)
    product = applied(rbf_matrix(X, [0.4], Storage(X.dtype, landmarks)).multiply, a)
    np.testing.assert_allclose(product, expected, atol=1e-7)


@pytest.mark.parametrize("density", [0, 0.005, 0.2])
@pytest.mark.parametrize("classes", [2, 64, 333])
@pytest.mark.parametrize("cached", [0, 1000])
def test_linear_products_equal_the_gram_matrix(density, classes, cached, monkeypatch):
    monkeypatch.setattr("coverleaf.kernel.operators.linear.CACHED", cached)
    X = sparse.random_array((200, 300), density=density, rng=rng).toarray()
    a = rng.normal(size=(200, 1, classes))
    for base in SparseLinear(sparse.csr_array(X), a.dtype), DenseLinear(X, a.dtype):
        out = np.full_like(a, np.nan)
        base.multiply(a, out)
        np.testing.assert_allclose(out[:, 0], X @ X.T @ a[:, 0], atol=1e-10)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_aligned_matrices_start_on_a_line_of_the_cache(dtype):
    for rows in range(1, 40):
        matrix = aligned(rows, 3, np.dtype(dtype))
        assert (matrix.ctypes.data % LINE, matrix.shape, matrix.dtype) == (0, (rows, 3), dtype)
