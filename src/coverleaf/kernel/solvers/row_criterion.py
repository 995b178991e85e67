"""Ψ and its gradient by the row solver."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy import ndarray as Array
from scipy.special import log_softmax

from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import row_loops as loops
from coverleaf.kernel.solvers.base import Batch, Criterion, Score, total
from coverleaf.kernel.solvers.rows import SWEEPS_A_STEP, Logits, RowFit
from coverleaf.kernel.threads import each

ENOUGH = 1500  # held-out rows: once two folds or more have that many, further ones change nothing
SHRINK = 0.7  # α falls as about this power of a variance that grows
TRUSTED = 0.01  # a larger correction, as a share of a fold's loss, calls for a closer fit
LOOSER = 10  # the gradient's system needs this much less precision than the fit


class RowCriterion(Criterion):
    """Evaluates Ψ on the first folds, a thread for each, starting each where it last ended."""

    longest_step = 3.0  # sweeps cost no more under a large variance
    patience = 2.0

    def __init__(self, problem: Problem, max_steps: int, slots: int = 0) -> None:
        self.problem, self.kernel, self.max_steps = problem, problem.kernel, max_steps
        self.slots, self.outcomes, folds = slots, [], problem.folds
        self.train, test = problem.fold_weights()
        held = np.cumsum(np.count_nonzero(test, axis=0))
        used = range(min(len(folds), max(2, int(np.searchsorted(held, ENOUGH)) + 1)))
        self.fits: list[RowFit] = []
        self.guess: Array | None = None
        self.folds, self.test = len(used), [test[:, k].copy() for k in used]
        self.held_weights = np.concatenate([test[test > 0] for test in self.test])
        self.size = 0.0  # the prior variance of a logit, when the fits were last solved

    def __call__(self, tol: float) -> Score:
        if not self.fits:
            known = self.kernel, self.problem.labels
            self.fits = [RowFit(*known, self.train[:, k].copy()) for k in range(self.folds)]
            self.adjoint = [np.zeros_like(fit.proba) for fit in self.fits]
        old, self.size = self.size, self.kernel.prior.diagonal(self.kernel.variance).mean()
        shrink = min(1, old / self.size) ** SHRINK
        return total(
            each(lambda k: self._fold(k, tol, shrink), range(len(self.fits))), self.held_weights
        )

    def answers(self, tol: float) -> Iterator[Batch]:
        self.guess, starts = self._starts() if self.fits else (None, [])
        problem, step = self.problem, max(1, 2**20 // self.kernel.prior.classes)
        for k, (_, held) in enumerate(problem.folds):
            begin = starts.pop(0) if starts else self.guess
            fit = RowFit(self.kernel, problem.labels, self.train[:, k].copy(), self.slots, begin)
            outcome, logits = fit.solve(tol, self.max_steps)
            self.outcomes.append(outcome)
            for start in range(0, len(held), step):
                rows = held[start : start + step]
                yield problem.rows[rows], logits.read(rows, fit.alpha)
            del fit, logits

    def start(self, rows: int) -> Array | None:
        return self.guess if len(self.problem.rows) == rows else None

    def _starts(self) -> tuple[Array, list[Array]]:
        """Each row's mean π over the folds that fit it, and the π of each fold."""
        uses = np.array([fit.weights > 0 for fit in self.fits], np.float32)
        uses[0, ~uses.any(axis=0)] = 1
        uses /= uses.sum(axis=0)
        own = [fit.proba for fit in self.fits]
        parts = (proba * use[:, None] for proba, use in zip(own, uses, strict=True))
        return reduce(np.add, parts), own

    def _fold(self, k: int, tol: float, shrink: float) -> tuple[float, Array, Array]:
        if 0 < shrink < 1:
            self.fits[k].shrink(shrink)
            self.adjoint[k] *= np.float32(shrink)
        for closer in 1, 4, 16:
            loss, undone, slopes, losses = self._measure(k, tol / closer)
            if abs(undone) <= TRUSTED * loss:
                break
        return loss + undone, slopes, losses

    def _measure(self, k: int, tol: float) -> tuple[float, float, Array, Array]:
        """A fold's loss, what further sweeps would add to it, its slopes, and each row's loss."""
        fit, test, f = self.fits[k], self.test[k], self.adjoint[k]
        held = np.flatnonzero(test)
        log_proba = log_softmax(fit.solve(tol, self.max_steps)[1].read(held, fit.alpha), axis=1)
        shares = fit.own_shares[held].toarray()
        losses = -np.einsum("ic,ic->i", shares, log_proba).astype(np.float64)
        g = test[held, None].astype(np.float32) * (np.exp(log_proba) - shares)
        self._solve(fit, f, held, g, tol * LOOSER)
        f[held] += g
        u = np.empty_like(f)
        slopes = self.kernel.slopes(f[:, None], fit.alpha(slice(None))[:, None], u[:, None])
        f[held] -= g
        return test[held] @ losses, loops.undone(f, u, fit.proba), slopes, losses

    def _solve(self, fit: RowFit, f: Array, held: Array, g: Array, tol: float) -> None:
        logits = Logits(self.kernel)
        logits.add(held, lambda rows: g[np.searchsorted(held, rows)])
        logits.add(np.flatnonzero(f.any(axis=1)), f.__getitem__)
        for _ in range(SWEEPS_A_STEP * self.max_steps):
            sizes = np.zeros(2)
            for block in logits.blocks(fit.random.permutation(fit.rows)):
                sizes += loops.adjoint_rows(logits.state, block, fit.weights, fit.proba, f)
            self.kernel.seconds.append(0)
            if sizes[0] <= tol * abs(sizes[1]):
                break
