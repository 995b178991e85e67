"""One step of the row solver on many rows at once, by Newton's method.

Nearly equal rows with different labels can move far only together. One at a time, they take about
as many sweeps as the variance is large.
"""

import numpy as np
from numpy import ndarray as Array
from scipy import linalg
from scipy.special import xlogy

from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.operators.tree import column_sums
from coverleaf.kernel.solvers.newton import minimise
from coverleaf.kernel.solvers.systems import Systems


def joint_step(
    kernel: Covariance,
    gram: Array,
    labels: Labels,
    weights: Array,
    alpha: Array,
    u: Array,
    tol: float,
    max_steps: int,
) -> Array:
    """A better α for some rows, with all others held still; or `alpha`, if none was found.

    The arguments are those rows' own: the base kernel among them, and their present α and logits.
    """
    values, vectors = linalg.eigh(gram.astype(np.float64))
    gram = (vectors * np.maximum(values, 0)) @ vectors.T  # rounding may have left it indefinite

    def multiply(a: Array, out: Array) -> Array:
        np.matmul(gram, a[:, 0], out=out[:, 0])
        return kernel.prior.mix(out, kernel.variance, kernel.intercept * column_sums(a))

    y, weight, old = (
        labels.shares.toarray()[:, None],
        weights[:, None],
        alpha[:, None].astype(float),
    )
    others = u[:, None] - multiply(old, np.empty_like(old))

    def dual(a: Array) -> float:
        proba = np.maximum(y - a / weight[:, None], 0)
        prior = np.sum(a * (others + multiply(a, np.empty_like(a)) / 2))
        return -np.sum(weight[:, None] * xlogy(proba, proba)) - prior

    found = minimise(Systems(multiply), labels.targets, weight, old, tol, max_steps, offset=others)
    new = found.alpha + found.residual  # ω(y − π), as the dual needs
    return new[:, 0].astype(alpha.dtype) if dual(new) > dual(old) else alpha
