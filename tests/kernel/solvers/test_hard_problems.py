"""The row solver on thousands of small problems that are made to break it."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import xlogy

from coverleaf import LinearKernel, RBFKernel, Taxonomy
from coverleaf.kernel.covariance import Covariance, Parameters, TermRows
from coverleaf.kernel.labels import read_labels
from coverleaf.kernel.operators.base import Storage
from coverleaf.kernel.prior import build_prior
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers.logits import Logits
from coverleaf.kernel.solvers.newton_solver import NewtonSolver
from coverleaf.kernel.solvers.row_solver import RowSolver
from coverleaf.kernel.solvers.rows import RowFit
from coverleaf.kernel.threads import computing

TREES = [
    Taxonomy.from_prefixes(codes.split())
    for codes in (
        "a b",
        "a b c d e f g h i",
        "a1 a2 b1 b2 c1 c2",
        "a11 a12 a21 a22 a23 b11 b12 b2 c d11 d12 d13 d21 d22 d31 d32 e1 e2",
    )
]


def hard_problem(seed):
    """The same problem in float32 for the row solver, and in float64 for Newton's method."""
    random = np.random.default_rng(seed)
    tree, count = TREES[random.integers(len(TREES))], random.integers(2, 16)
    kinds = random.random((random.integers(1, 6), 6)) * (random.random(6) < 0.7)
    X = kinds[random.integers(len(kinds), size=count)]
    X += random.choice([0, 0, 1e-6, 1e-3, 0.1], (count, 1)) * random.random(X.shape)
    classes = len(tree.labels)
    y = np.eye(classes)[random.integers(classes, size=count)]
    if random.random() < 0.3:
        y = random.dirichlet(np.full(classes, 0.2), count)
    weights = random.choice([0, 0.01, 1, 1, 1, 5], count) if seed % 2 else np.ones(count)
    weights[0] = 1
    term = RBFKernel() if seed % 5 == 0 else LinearKernel()
    X = sparse.csr_array(X) if seed % 5 > 1 else X
    prior = build_prior(tree, tree.labels, "tree", random.choice(["level", "subtree", "class"]))
    parameters = Parameters(
        10 ** random.uniform(-1, 4, len(prior.names)), np.ones(1), np.ones((int(term.has_width), 1))
    )
    views, intercept = [TermRows(term, None, X, term.diagonal(X))], random.choice([0, 0.01, 1])
    problems = []
    for dtype in np.float32, np.float64:
        kernel = Covariance(views, prior, intercept, Storage(np.dtype(dtype), whole=True))
        kernel.set(parameters)
        problems.append(Problem(kernel, read_labels(y, tree), weights, np.arange(count)))
    return problems


def dual(exact, fit):
    """Σ ω H(π) − ½ α·Kα, in float64."""
    pointers, labels, shares = fit.targets
    y = sparse.csr_array((shares, labels, pointers), fit.alpha.shape).toarray()[fit.rows]
    alpha, weights = fit.alpha.astype(float)[:, None], fit.weights[fit.rows]
    proba = y - alpha[fit.rows, 0] / weights[:, None]
    assert proba.min() > -1e-6
    np.testing.assert_allclose(proba.sum(axis=1), 1, atol=1e-5)
    proba = np.maximum(proba, 0)
    penalty = np.sum(alpha * exact.kernel.multiply(alpha, np.empty_like(alpha))) / 2
    return -weights @ xlogy(proba, proba).sum(axis=1) - penalty


@pytest.mark.parametrize("first", range(0, 2000, 500))
def test_it_converges_to_newtons_minimum(first):
    with computing():
        for seed in range(first, first + 500):
            rough, exact = hard_problem(seed)
            least = NewtonSolver(200).fit(exact, 1e-9, lambda _: None)[1]
            found = RowSolver(1000, 2**30).fit(rough, 1e-4, lambda _: None)[1]
            assert least.converged and found.converged, seed
            # Under the largest variances, float32's rounding adds to the gap.
            assert found.objective == pytest.approx(least.objective, rel=4e-4, abs=1e-5), seed


def test_no_step_lowers_the_dual():
    for seed in range(300):
        rough, exact = hard_problem(seed)
        fit, logits, before = RowFit(rough, rough.weights), Logits(rough.kernel), None
        for row in np.tile(fit.rows, 3):
            before = dual(exact, fit) if before is None else before
            fit.visit(logits, np.array([row]), True)
            after = dual(exact, fit)
            assert after >= before - 1e-5 * abs(before) - 1e-6, seed
            before = after
