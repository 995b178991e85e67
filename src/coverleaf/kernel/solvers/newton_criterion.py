"""Ψ and its gradient by Newton's method, with several folds in each product."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.covariance import Parameters
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import newton_loops as loops
from coverleaf.kernel.solvers.base import Batch, Criterion, Outcome, Score, total
from coverleaf.kernel.solvers.newton import Solution, minimise
from coverleaf.kernel.solvers.preconditioner import systems_for
from coverleaf.kernel.solvers.systems import dot
from coverleaf.kernel.threads import available, each, over_rows

WIDE = 1024  # columns beyond which more folds in one product only cost memory
SIDE_BY_SIDE = 6_000_000  # entries in a batch, up to which each thread takes a batch of its own


class NewtonCriterion(Criterion):
    longest_step, patience = 1.5, np.inf

    def __init__(self, problem: Problem, max_steps: int) -> None:
        kernel, folds = problem.kernel, problem.folds
        self.problem, self.kernel, self.targets = problem, kernel, problem.labels.targets
        self.max_steps, self.folds, classes = max_steps, len(folds), kernel.prior.classes
        train, test = problem.fold_weights()
        together = max(1, (WIDE if self.kernel.has_width else 64) // classes)
        batches = [slice(k, k + together) for k in range(0, len(folds), together)]
        self.train = [np.ascontiguousarray(train[:, batch]) for batch in batches]
        self.test = [np.ascontiguousarray(test[:, batch]) for batch in batches]
        self.held = [np.zeros(part.shape, bool) for part in self.test]
        for k, (_, held_rows) in enumerate(folds):
            self.held[k // together][held_rows, k % together] = True
        self.held_weights = np.concatenate(
            [part[mask] for part, mask in zip(self.test, self.held, strict=True)]
        )
        self.uses = np.maximum(np.count_nonzero(train, axis=1), 1)
        self.alpha = [np.zeros((*part.shape, classes), kernel.dtype) for part in self.train]
        self.adjoint = [np.zeros_like(alpha) for alpha in self.alpha]
        self.variance = np.empty(0)  # under which those two were found
        self.last: dict[int, tuple[Array, Parameters | None]] = {}  # a batch's logits, and kernel

    def __call__(self, tol: float) -> Score:
        if not self.alpha[0].any():
            self._start(tol)
        self._follow_variance()
        return total(self._each_batch(lambda k: self._batch(k, tol)), self.held_weights)

    def answers(self, tol: float) -> Iterator[Batch]:
        def finish(k: int) -> tuple[Array, Outcome]:
            fit = self._fit(k, tol)
            return fit.u[self.held[k]], fit.outcome

        self._follow_variance()
        logits, outcomes = zip(*self._each_batch(finish), strict=True)
        self.outcomes = list(outcomes)
        rows = np.concatenate([np.nonzero(held)[0] for held in self.held])
        yield self.problem.rows[rows], np.concatenate(logits)

    def start(self, rows: int) -> Array:
        """The folds' mean α."""
        start = np.zeros((rows, self.kernel.prior.classes), self.kernel.dtype)
        start[self.problem.rows] = sum(part.sum(axis=1) for part in self.alpha) / self.uses[:, None]
        return start

    def _each_batch(self, task: Callable[[int], Any]) -> list[Any]:
        """Short passes share out badly, so threads take whole batches, and share the rest."""
        count = len(self.alpha)
        whole = count - count % available() if self.alpha[0].size <= SIDE_BY_SIDE else 0
        return each(task, range(whole)) + [task(k) for k in range(whole, count)]

    def _start(self, tol: float) -> None:
        """Far from the minimum Newton's steps are poor: take them once, for all rows together."""
        weights = self.problem.weights[:, None].copy()
        start = np.zeros_like(self.alpha[0][:, :1], order="C")
        fit = minimise(
            systems_for(self.problem), self.targets, weights, start, 10 * tol, self.max_steps
        )
        for k, (alpha, train) in enumerate(zip(self.alpha, self.train, strict=True)):
            np.multiply(fit.alpha, (train > 0)[:, :, None], out=alpha)
            self.last[k] = np.repeat(fit.u, train.shape[1], axis=1), None

    def _follow_variance(self) -> None:
        """A fit's functions move far less than its α when the variances move apart."""
        self.systems = systems_for(self.problem)
        old, self.variance = self.variance, self.kernel.variance
        if len(old) and not np.array_equal(old, self.variance):
            for x in (*self.alpha, *self.adjoint):
                self.kernel.prior.carry(x, old, self.variance)

    def _fit(self, k: int, tol: float) -> Solution:
        # A width's derivative is the more sensitive to errors in f, a variance's to errors in α.
        tol *= 4 if self.kernel.has_width else 1
        start, steps = self.alpha[k], self.max_steps
        if k in self.last and self.last[k][1] is not self.kernel.parameters:
            start = self.systems.restart(self.targets, self.train[k], start, self.last[k][0], tol)
        fit = minimise(self.systems, self.targets, self.train[k], start, tol, steps)
        self.alpha[k], self.last[k] = fit.alpha, (fit.u, self.kernel.parameters)
        return fit

    def _batch(self, k: int, tol: float) -> tuple[float, Array, Array]:
        kernel, train, test = self.kernel, self.train[k], self.test[k]
        fit = self._fit(k, tol)
        g, f = np.empty_like(fit.alpha), self.adjoint[k]
        over_rows(loops.misfit, fit.proba, -test, self.targets, g)
        Kf = self.systems.adjoint(fit.proba, train, g, f, tol / 5 if kernel.has_width else tol)
        # Kf·r is what the Newton step that was not taken would have added to Ψ.
        value = float(np.sum(test * fit.losses) + dot(Kf, fit.residual).sum())
        return value, kernel.slopes(f, fit.alpha), fit.losses[self.held[k]]
