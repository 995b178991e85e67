"""Ψ and its gradient by the row solver, with a thread for each fold."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray as Array
from scipy.special import log_softmax

from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import row_loops as loops
from coverleaf.kernel.solvers.base import Batch, Criterion, Outcome, Score, total
from coverleaf.kernel.solvers.logits import Logits
from coverleaf.kernel.solvers.rows import RowFit
from coverleaf.kernel.threads import each

ENOUGH = 1500  # held-out rows: once two folds or more have that many, further ones change nothing
SHRINK = 0.7  # α falls as this power of a growing variance; at 0, receipts took twice the sweeps
TRUSTED = 0.01  # a larger correction, as a share of a fold's loss, calls for a closer fit
LOOSER = 10  # times the fit's tol, for the gradient's system; 1 took a tenth more sweeps in vain


class RowCriterion(Criterion):
    """Ψ sums over the first folds alone. `answers` finishes `at_once` folds at a time."""

    longest_step = 3.0  # sweeps cost no more under a large variance
    patience = 2.0

    def __init__(self, problem: Problem, max_sweeps: int, at_once: int = 2) -> None:
        self.problem, self.kernel = problem, problem.kernel
        self.max_sweeps, self.at_once, self.outcomes = max_sweeps, at_once, []
        self.train, self.test = (np.ascontiguousarray(w.T) for w in problem.fold_weights())
        self.folds = max(min(2, len(self.test)), problem.folds_holding(ENOUGH))
        self.held_weights = np.concatenate([test[test > 0] for test in self.test[: self.folds]])
        self.fits: list[RowFit] = []
        self.adjoint: list[Array] = []
        self.size = 0.0  # the prior variance of a logit, when the fits were last solved
        self.mean: Array | None = None  # each row's α, over the finished folds that fitted it
        self.uses = np.zeros(len(problem.rows), np.float32)  # how many those are

    def __call__(self, tol: float) -> Score:
        if not self.fits:
            self.fits = [RowFit(self.problem, train) for train in self.train[: self.folds]]
            self.adjoint = [np.zeros_like(fit.alpha) for fit in self.fits]
        self._follow_variance()
        return total(each(lambda k: self._fold(k, tol), range(self.folds)), self.held_weights)

    def answers(self, tol: float) -> Iterator[Batch]:
        """Folds that Ψ left out start from the mean of those before them."""
        self._follow_variance()
        self.adjoint, waiting = [], list(range(len(self.train)))
        while waiting:
            if not self.fits:
                self.fits = [self._from_mean(k) for k in waiting[: self.at_once]]
            solved = each(lambda fit: fit.solve(tol, self.max_sweeps), self.fits)
            while self.fits:
                yield from self._finish(waiting.pop(0), self.fits.pop(0), *solved.pop(0))

    def start(self, rows: int) -> Array | None:
        return self.mean if len(self.problem.rows) == rows else None

    def _from_mean(self, k: int) -> RowFit:
        return RowFit(self.problem, self.train[k], None if self.mean is None else self.mean.copy())

    def _finish(self, k: int, fit: RowFit, outcome: Outcome, logits: Logits) -> Iterator[Batch]:
        held = self.problem.folds[k][1]
        for start in range(0, len(held), logits.step):
            rows = held[start : start + logits.step]
            yield self.problem.rows[rows], logits.read(rows, fit.alpha)
        self.outcomes.append(outcome)
        self.uses[fit.rows] += 1
        if self.mean is None:
            self.mean = fit.alpha
        else:  # in place, since these are the largest arrays
            fit.alpha -= self.mean
            fit.alpha *= ((fit.weights > 0) / np.maximum(self.uses, 1))[:, None]
            self.mean += fit.alpha

    def _follow_variance(self) -> None:
        old, self.size = self.size, self.kernel.prior.diagonal(self.kernel.variance).mean()
        if 0 < old < self.size:
            for x in (*(fit.alpha for fit in self.fits), *self.adjoint):
                x *= np.float32((old / self.size) ** SHRINK)

    def _fold(self, k: int, tol: float) -> tuple[float, Array, Array]:
        for closer in 1, 4, 16:
            loss, undone, slopes, losses = self._measure(k, tol / closer)
            if abs(undone) <= TRUSTED * loss:
                break
        return loss + undone, slopes, losses

    def _measure(self, k: int, tol: float) -> tuple[float, float, Array, Array]:
        """A fold's loss, what further sweeps would add to it, its slopes, and each row's loss."""
        fit, test, f = self.fits[k], self.test[k], self.adjoint[k]
        held = np.flatnonzero(test)
        log_proba = log_softmax(fit.solve(tol, self.max_sweeps)[1].read(held, fit.alpha), axis=1)
        shares = self.problem.labels.shares[held].astype(np.float32).toarray()
        losses = -np.einsum("ic,ic->i", shares, log_proba).astype(np.float64)
        g = test[held, None].astype(np.float32) * (np.exp(log_proba) - shares)

        logits, known = Logits(self.kernel), (fit.targets, fit.weights, fit.alpha, f)
        f[held] += g
        logits.add(np.flatnonzero(f.any(axis=1)), f)
        f[held] -= g
        for _ in range(self.max_sweeps):
            sizes = np.zeros(2)
            for block in logits.blocks(fit.random.permutation(fit.rows)):
                sizes += loops.adjoint_rows(logits.state, block, *known)
            self.kernel.seconds.append(0)
            if sizes[0] <= LOOSER * tol * abs(sizes[1]):
                break
        f[held] += g
        u = np.empty_like(f)
        slopes = self.kernel.slopes(f[:, None], fit.alpha[:, None], u[:, None])
        f[held] -= g
        undone = loops.undone(logits.state.tree, fit.rows, *known, u)
        return test[held] @ losses, undone, slopes, losses
