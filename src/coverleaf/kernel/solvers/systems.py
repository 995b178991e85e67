"""Newton's linear system (I + WK) s = res, with K known only as a function that multiplies.

W is the likelihood's Hessian. Every fold is a system of its own, and they share only the products.
"""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.labels import Targets
from coverleaf.kernel.solvers import newton_loops as loops
from coverleaf.kernel.threads import over_rows

Product = Callable[[Array, Array], Array]  # (a, out) -> out, filled with Ka
# From (share, enough) to s and Ks. It may leave `share` of its error, or `enough` to end the fit.
Solve = Callable[[Array, Array], tuple[Array, Array]]

MAX_STEPS = 500  # of conjugate gradients, after which the next Newton step goes on from there


def dot(x: Array, y: Array) -> Array:
    """x·y for each fold."""
    rows = np.empty(x.shape[:2])
    over_rows(loops.inner, x, y, rows)
    return np.einsum("ib->b", rows)


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, or 0 for a fold that has nothing left to solve."""
    return np.divide(top, bottom, out=np.zeros_like(top), where=(top > 0) & (bottom > 0))


def curved(e: Array, x: Array) -> Array:
    """(diag e − e eᵀ / Σe) x, for each row and fold. That is Wx for e = ωπ."""
    out = np.empty_like(e)
    over_rows(loops.curve, e, x, out)
    return out


def weighted(proba: Array, weights: Array) -> Array:
    return proba * weights[:, :, None].astype(proba.dtype)


class Systems:
    """Solves by conjugate gradients in the inner product aᵀKb.

    There the operator is symmetric and positive. A step costs one product, and every truncated
    solution is a direction of descent.
    """

    def __init__(self, multiply: Product) -> None:
        self.multiply = multiply

    def newton(self, proba: Array, weights: Array, res: Array) -> tuple[Array, Solve]:
        """For res = ω(y − π) − α: each fold's bound on Φ − min Φ, and the way to its step."""
        Kres = self.multiply(res, np.empty_like(res))
        gap = np.abs(dot(res, Kres)) / 2

        def solve(share: Array, enough: Array) -> tuple[Array, Array]:
            # This norm is ruled by K's few largest directions, so it must fall further.
            goal = np.maximum(2 * np.minimum(0.04, share / 10) * gap, enough)
            return self._descend(proba, weights, res, Kres, goal)

        return gap, solve

    def restart(
        self, targets: Targets, weights: Array, alpha: Array, u: Array, tol: float
    ) -> Array:
        """Where to start from, given a fit under a nearby kernel or nearby weights."""
        return alpha

    def adjoint(self, proba: Array, weights: Array, g: Array, f: Array, tol: float) -> Array:
        """Move f to the solution for res = g, within the relative `tol`. Gives Kf."""
        Kres, Kf = self.multiply(g, np.empty_like(g)), np.zeros_like(f)
        goal = tol * dot(g, Kres)
        if f.any():
            g = g - f - curved(weighted(proba, weights), self.multiply(f, Kf))
            self.multiply(g, Kres)
        step, Kstep = self._descend(proba, weights, g, Kres, goal)
        f += step
        return Kf + Kstep

    def _descend(
        self, proba: Array, weights: Array, res: Array, Kres: Array, goal: Array
    ) -> tuple[Array, Array]:
        """s and Ks, once the residual has res·Kres ≤ goal. Overwrites res and Kres."""
        s, Ks, p, Kp = (np.zeros(res.shape, res.dtype) for _ in range(4))
        means, rows = np.empty(weights.shape, res.dtype), np.empty(weights.shape)
        size = dot(res, Kres)
        keep = np.zeros_like(size)
        for _ in range(MAX_STEPS):
            if size.sum() <= goal.sum():
                break
            over_rows(loops.turn, p, Kp, res, Kres, keep, proba, weights, means, rows)
            length = ratio(size, np.einsum("ib->b", rows))
            over_rows(loops.advance, s, Ks, res, p, Kp, length, proba, weights, means)
            previous, size = size, dot(res, self.multiply(res, Kres))
            keep = ratio(size, previous)
        return s, Ks
