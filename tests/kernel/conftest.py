"""A small untidy problem, and slow twins of the kernel and the fit that use whole matrices."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from coverleaf import LinearKernel, RBFKernel
from coverleaf.kernel.covariance import Covariance, Parameters, TermRows
from coverleaf.kernel.operators.base import Storage
from coverleaf.kernel.prior import build_prior
from coverleaf.taxonomy import Taxonomy


@pytest.fixture
def tree():
    """Unequal depths, a repeated name, a chain, and labels in another order than their nodes."""
    return Taxonomy.from_paths(
        {
            "a": ("y", "other", "a"),
            "b": ("x", "b"),
            "c": ("c",),
            "d": ("x", "other", "d"),
            "e": ("x", "other", "e"),
        }
    )


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    index = np.arange(45) % 5
    X = rng.normal(size=(5, 4))[index] + 0.8 * rng.normal(size=(45, 4))
    return X * (rng.random(X.shape) < 0.8), np.array(list("abcde"))[index]


def _covariance(tree, structure, sharing, variance_of):
    """Add each node's variance to every pair of classes under it."""
    paths = [tree.path(leaf) for leaf in tree.leaves(tree.labels)]
    nodes = {path[:end] for path in paths for end in range(1, len(path) + 1)}
    total = np.zeros((len(paths), len(paths)))
    for node in paths if structure == "flat" else nodes:
        under = np.array([path[: len(node)] == node for path in paths])
        name = {"shared": "all", "level": f"level {len(node)}", "subtree": node[0]}
        total += variance_of[name.get(sharing, " > ".join(node))] * np.outer(under, under)
    return total


def _matrix(X, Z, covariance, widths, intercept):
    """K between the (row, class) pairs of X and of Z."""
    classes = len(covariance)
    K = np.kron(np.ones((len(X), len(Z))), intercept * np.eye(classes))
    for c in range(classes):
        base = X @ Z.T
        if len(widths):
            base = np.exp(-widths[c % len(widths)] * cdist(X, Z, "sqeuclidean") / 2)
        K += np.kron(base, covariance * (np.arange(classes) == c))
    return K


def _solve(K, Y, weights):
    """α and Φ by damped Newton steps with a dense solver."""

    def objective(alpha):
        u = (K @ alpha).reshape(Y.shape)
        return weights @ (logsumexp(u, axis=1) - (Y * u).sum(axis=1)) + alpha @ u.ravel() / 2

    alpha = np.zeros(Y.size)
    for _ in range(25):
        proba = softmax((K @ alpha).reshape(Y.shape), axis=1)
        W = block_diag(
            *(w * (np.diag(p) - np.outer(p, p)) for w, p in zip(weights, proba, strict=True))
        )
        residual = (weights[:, None] * (Y - proba)).ravel() - alpha
        step = np.linalg.solve(np.eye(Y.size) + W @ K, residual)
        while objective(alpha + step) > objective(alpha) + 1e-10:
            step /= 2
        alpha += step
    return alpha, objective(alpha)


@pytest.fixture
def twin():
    return SimpleNamespace(covariance=_covariance, matrix=_matrix, solve=_solve)


@pytest.fixture
def make_kernel(rows, tree):
    """A kernel on `rows` with unequal parameters.

    `bases` joins any of dense, sparse, rbf and lowrank with "+". `whole` suits the row solver.
    """

    def make(bases, structure="tree", sharing="level", widths=1, dtype=np.float64, whole=False):
        rng, views = np.random.default_rng(1), []
        prior = build_prior(tree, tree.labels, structure, sharing)
        for k, base in enumerate(bases.split("+")):
            term = RBFKernel() if base in ("rbf", "lowrank") else LinearKernel()
            X = sparse.csr_array(rows[0][:, k:]) if base == "sparse" else rows[0][:, k:]
            views.append(TermRows(term, None, X, term.diagonal(X)))
        landmarks = np.arange(0, len(rows[0]), 3) if "lowrank" in bases else None
        kernel = Covariance(views, prior, 0.7, Storage(np.dtype(dtype), landmarks, whole))
        width = rng.uniform(0.1, 0.5, (sum(view.term.has_width for view in views), widths))
        weight = np.linspace(1, 0.4, len(views))
        kernel.set(Parameters(rng.uniform(0.5, 3, len(prior.names)), weight, width))
        return kernel

    return make
