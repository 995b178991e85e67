"""Newton's system in few products, for a flat model whose kernel is smooth.

The solution of (I + WK) s = res is s = res − Wg, where g = Ks. That is a symmetric system in Wg,
with the matrix W⁺ + K. For K ≈ LLᵀ + diag(d), let V = (W⁺ + d)⁻¹, which has the same form as W.
Woodbury's identity then gives that matrix's inverse as V − VL (I + LᵀVL)⁻¹ LᵀV, which serves
conjugate gradients as their preconditioner.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import ndarray as Array
from scipy import linalg

from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.labels import Targets
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import newton_loops as loops
from coverleaf.kernel.solvers.systems import Solve, Systems, curved, dot, ratio, weighted
from coverleaf.kernel.threads import each, over_rows

MIN_ROWS = 1000  # with fewer, a product costs less than the preconditioner's own passes
SET_UP = 4  # products' worth of work in each small matrix; 2 and 8 were both slower on satimage
PATIENCE = 100  # steps; a sound preconditioner needs about ten, so by then rounding has broken it


def systems_for(problem: Problem) -> Systems:
    """Preconditioned, if the products cost enough to pay for that."""
    kernel, rows = problem.kernel, len(problem.rows)
    if not (kernel.has_width and kernel.prior.is_flat and rows >= MIN_ROWS):
        return Systems(kernel.multiply)
    # A product takes rows · depth · classes steps, and the small matrix rows · (rank · classes)².
    depth = 2 * kernel.storage.entries(rows) / rows
    rank = int(np.sqrt(SET_UP * depth / kernel.prior.classes))
    return PreconditionedSystems(kernel, min(max(rank, 1), rows // 2))


class PreconditionedSystems(Systems):
    """For the kernel as it is now. Each class's L has `rank` columns, and is made at first use."""

    def __init__(self, kernel: Covariance, rank: int) -> None:
        super().__init__(kernel.multiply)
        self.kernel, self.rank = kernel, rank
        self.factors: list[tuple[Array, Array]] = []

    def newton(self, proba: Array, weights: Array, res: Array) -> tuple[Array, Solve]:
        """The bound is the duality gap at the distributions π(1 + g), for a g with Wg near res.

        The plain one is that at g = 0, and a hundred times too large when K is smooth.
        """
        W, s = weighted(proba, weights), res.copy()
        g, entropies = np.empty_like(s), np.empty(weights.shape)
        over_rows(loops.tilt, W, s, g, entropies)
        Ks = self.multiply(s, np.empty_like(s))
        gap = np.abs(dot(s, Ks)) / 2 + entropies.sum(axis=0)

        def solve(share: Array, enough: Array) -> tuple[Array, Array]:
            if self._refine(W, res, s, Ks, Ks - g, np.minimum(share, 0.1), enough.sum() / 2):
                return s, Ks
            return Systems.newton(self, proba, weights, res)[1](share, enough)

        return gap, solve

    def restart(
        self, targets: Targets, weights: Array, alpha: Array, u: Array, tol: float
    ) -> Array:
        """Newton's step from the old logits. They move little, where the old α would be far off."""
        proba, s, losses = np.empty_like(u), np.empty_like(u), np.empty((3, *weights.shape))
        over_rows(loops.likelihood, u, u, np.zeros(u.shape[1]), targets, proba, losses)
        over_rows(loops.misfit, proba, weights, targets, s)
        W, Ks = weighted(proba, weights), self.multiply(s, np.empty_like(s))
        enough = tol * np.sum(weights * losses[0])
        solved = self._refine(W, s + curved(W, u), s, Ks, Ks - u, np.zeros(u.shape[1]), enough)
        return s if solved else alpha

    def adjoint(self, proba: Array, weights: Array, g: Array, f: Array, tol: float) -> Array:
        f[:] = g
        Kf, share = self.multiply(f, np.empty_like(f)), np.full(f.shape[1], tol)
        if self._refine(weighted(proba, weights), g, f, Kf, Kf.copy(), share, 0.0):
            return Kf
        f[:] = 0
        return super().adjoint(proba, weights, g, f, tol)

    def _refine(
        self, W: Array, res: Array, s: Array, Ks: Array, miss: Array, share: Array, enough: float
    ) -> bool:
        """Improve s = res − Wg and Ks in place, where miss = Ks − g. Says whether that succeeded.

        The test is on Newton's own quadratic model: miss·W miss bounds what is left to gain there.
        """
        precondition = self._preconditioner(W)
        p, lifted, Kp = (np.zeros_like(res) for _ in range(3))  # lifted is W⁺p
        size = np.zeros(res.shape[1])
        for _ in range(PATIENCE):
            z, lifted_z = precondition(miss)
            previous, size = size, dot(miss, z)
            keep = ratio(size, previous)
            over_rows(loops.add_scaled, z, keep, p)
            over_rows(loops.add_scaled, lifted_z, keep, lifted)
            p, lifted = z, lifted_z
            moved = lifted + self.multiply(p, Kp)
            length = -ratio(size, dot(p, moved))
            for x, way in (s, p), (Ks, Kp), (miss, moved):
                over_rows(loops.add_scaled, x, length, way)
            gained = dot(Ks, 2 * res - s - curved(W, Ks))
            left = dot(miss, curved(W, miss)).sum()
            if left <= max(share @ gained, min(enough, gained.sum())):
                return True
        return False

    def _preconditioner(self, W: Array) -> Callable[[Array], tuple[Array, Array]]:
        """The function from a residual to z and W⁺z."""
        _, folds, classes = W.shape
        if not self.factors:
            doubt = np.einsum(
                "ibc->ci", W * (1 - W / np.maximum(W.sum(axis=2, keepdims=True), 1e-30))
            )
            self.factors = each(partial(self._factor, doubt), range(classes))
        L, rests = map(np.array, zip(*self.factors, strict=True))  # (classes, rank, rows)
        d = np.ascontiguousarray(np.broadcast_to(rests.T[:, None], W.shape))
        V = W / (1 + d * W)
        inverses = np.array(each(lambda b: _small_inverse(L, V[:, b]), range(folds)))

        def apply(miss: Array) -> tuple[Array, Array]:
            sums = L @ np.ascontiguousarray(curved(V, miss).transpose(2, 0, 1))
            sums = inverses @ sums.reshape(-1, folds).T[:, :, None]
            sums = sums.reshape(folds, classes, -1).transpose(1, 0, 2).astype(L.dtype)
            t = np.subtract(miss, (sums @ L).T, order="C")
            z = curved(V, t)
            return z, t - d * z

        return apply

    def _factor(self, doubt: Array, c: int) -> tuple[Array, Array]:
        """Lᵀ and d for one class, from a few rows of its kernel.

        A row's chance is its diagonal times how far the class is in doubt there.
        """
        diagonal = self.kernel.class_diagonal(c)
        chances = diagonal * doubt[c] / np.random.default_rng(c).exponential(size=len(diagonal))
        pivots = np.argpartition(-chances, self.rank)[: self.rank]
        block = self.kernel.class_rows(c, pivots)
        among = block[:, pivots] + 1e-6 * diagonal.max() * np.eye(self.rank)
        L = linalg.inv(linalg.cholesky(among, lower=True)) @ block
        rest = np.maximum(diagonal - np.einsum("ki,ki->i", L, L), 0)
        return L.astype(self.kernel.dtype), rest.astype(self.kernel.dtype)


def _small_inverse(L: Array, e: Array) -> Array:
    """(I + LᵀVL)⁻¹ for one fold, whose V is diag e − e eᵀ / Σe."""
    e = np.ascontiguousarray(e.T)
    shares = e / np.maximum(e.sum(axis=0), 1e-30)
    scaled = L * np.sqrt(e)[:, None]
    own = linalg.block_diag(*(part @ part.T for part in scaled))
    scaled *= np.sqrt(shares)[:, None]
    scaled = scaled.reshape(-1, e.shape[1])
    return np.linalg.inv(np.eye(len(own)) + own - scaled @ scaled.T)
