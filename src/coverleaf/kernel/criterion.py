"""Ψ, the negative log likelihood of held-out rows, and its gradient in the kernel's parameters.

With g = π − y on a fold's held-out rows, and f the solution of (I + WK) f = g, the derivative
is Σ_folds f·(dK α). Its cost does not grow with the number of parameters.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel import passes
from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.newton import Solution, conjugate_gradients, dot, minimise
from coverleaf.kernel.threads import available, each, over_rows

Folds = list[tuple[Array, Array]]  # training rows and held-out rows

WIDE = 1024  # columns beyond which more folds in one product only cost memory
SIDE_BY_SIDE = 6_000_000  # entries in a batch, up to which each thread takes a batch of its own


@dataclass(frozen=True)
class Evaluation:
    """Ψ at one setting of the kernel."""

    value: float
    gradient: Array  # in the logarithms of the variances, the weights and the widths
    noise: float  # the standard error of `value`
    mass: Array  # |d(α·Kα)|: how much of the fit each parameter governs


def fold_weights(weights: Array, folds: Folds) -> tuple[Array, Array]:
    """The rows' weights in each fold's fit and in its score, both as (rows, folds).

    A fold is a weight of zero on the rows it holds out, so all folds share one kernel.
    """
    train, test = (
        np.column_stack([weights * np.bincount(fold[k], minlength=len(weights)) for fold in folds])
        for k in (0, 1)
    )
    if not test.any():
        raise ValueError("cv holds out no row with a positive weight.")
    return train, test


def total(parts: list[tuple[float, Array, Array]], weights: Array) -> Evaluation:
    """Add up the folds' values and slopes. Their held-out rows' losses give the noise."""
    values, slopes, losses = zip(*parts, strict=True)
    loss, (gradient, mass) = np.concatenate(losses), np.sum(slopes, axis=0)
    noise = np.sqrt(weights @ (loss - np.average(loss, weights=weights)) ** 2)
    return Evaluation(float(sum(values)), gradient, float(noise), np.abs(mass))


class Criterion:
    """Evaluates Ψ by Newton's method, starting each fold where it last ended."""

    longest_step, patience = 1.5, np.inf

    def __init__(
        self, kernel: Covariance, labels: Labels, weights: Array, folds: Folds, max_steps: int
    ) -> None:
        self.kernel, self.targets, self.max_steps = kernel, labels.targets, max_steps
        self.weights, self.folds, classes = weights, len(folds), kernel.prior.classes
        self.has_width = any(view.term.has_width for view in kernel.views)
        train, test = fold_weights(weights, folds)
        together = max(1, (WIDE if self.has_width else 64) // classes)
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

    def __call__(self, tol: float) -> Evaluation:
        """Ψ and its gradient, from fits and linear systems solved to the relative `tol`."""
        if not self.alpha[0].any():
            self._start(tol)
        self._follow_variance()
        return total(self._each_batch(lambda k: self._batch(k, tol)), self.held_weights)

    def predictions(self, tol: float) -> tuple[Array, Array, bool]:
        """The held-out rows, their logits, and whether every fold converged."""

        def predict(k: int) -> tuple[Array, bool]:
            fit = self._fit(k, tol)
            return fit.u[self.held[k]], fit.fit.converged

        self._follow_variance()
        logits, converged = zip(*self._each_batch(predict), strict=True)
        rows = np.concatenate([np.nonzero(held)[0] for held in self.held])
        return rows, np.concatenate(logits), all(converged)

    def mean_alpha(self) -> Array:
        """The folds' mean, a start for the fit to all rows."""
        return (
            sum(part.sum(axis=1, keepdims=True) for part in self.alpha) / self.uses[:, None, None]
        )

    def _each_batch(self, task: Callable[[int], Any]) -> list[Any]:
        """Short passes share out badly, so threads take whole batches, and share the rest."""
        count = len(self.alpha)
        whole = count - count % available() if self.alpha[0].size <= SIDE_BY_SIDE else 0
        return each(task, range(whole)) + [task(k) for k in range(whole, count)]

    def _start(self, tol: float) -> None:
        """Far from the minimum Newton's steps are poor: take them once, for all rows together."""
        weights = self.weights[:, None].copy()
        start = np.zeros_like(self.alpha[0][:, :1], order="C")
        fit = minimise(self.kernel.multiply, self.targets, weights, start, 10 * tol, self.max_steps)
        for alpha, train in zip(self.alpha, self.train, strict=True):
            np.multiply(fit.alpha, (train > 0)[:, :, None], out=alpha)

    def _follow_variance(self) -> None:
        """A fit's functions move far less than its α when the variances move apart."""
        old, self.variance = self.variance, self.kernel.variance
        if len(old) and not np.array_equal(old, self.variance):
            for x in (*self.alpha, *self.adjoint):
                self.kernel.prior.carry(x, old, self.variance)

    def _fit(self, k: int, tol: float) -> Solution:
        # A width's derivative is the more sensitive to errors in f, a variance's to errors in α.
        tol *= 4 if self.has_width else 1
        start, steps = self.alpha[k], self.max_steps
        fit = minimise(self.kernel.multiply, self.targets, self.train[k], start, tol, steps)
        self.alpha[k] = fit.alpha
        return fit

    def _batch(self, k: int, tol: float) -> tuple[float, Array, Array]:
        kernel, train, test = self.kernel, self.train[k], self.test[k]
        fit = self._fit(k, tol)
        res = np.empty_like(fit.alpha)
        over_rows(passes.misfit, fit.proba, -test, self.targets, res)
        Kres = kernel.multiply(res, np.empty_like(res))
        goal = (tol / 5 if self.has_width else tol) * dot(res, Kres)
        f = self.adjoint[k]
        Kf = np.zeros_like(f)
        if f.any():
            kernel.multiply(f, Kf)
            curved = fit.proba * (Kf - np.einsum("ibc,ibc->ib", fit.proba, Kf)[:, :, None])
            curved *= train[:, :, None].astype(f.dtype)
            res -= np.add(curved, f, out=curved)
            kernel.multiply(res, Kres)
        step, Kstep = conjugate_gradients(kernel.multiply, fit.proba, train, res, Kres, goal)
        f += step
        Kf += Kstep
        # Kf·r is what the Newton step that was not taken would have added to Ψ.
        value = float(np.sum(test * fit.losses) + dot(Kf, fit.residual).sum())
        return value, kernel.slopes(f, fit.alpha), fit.losses[self.held[k]]
