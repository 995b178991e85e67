"""The kernel K over rows and classes: a base kernel over rows, mixed by the prior over classes."""

from time import perf_counter
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.expansion import Expansion
from coverleaf.kernel.linear import DenseLinear, SparseLinear
from coverleaf.kernel.lowrank import LowRankRBF
from coverleaf.kernel.prior import Prior
from coverleaf.kernel.rbf import ExactRBF
from coverleaf.kernel.sweeps import column_sums
from coverleaf.kernel.threads import each


class Kernel:
    """Multiplies arrays whose rows sum to zero over the classes, as all the solver's do.

    `width` is empty for the linear kernel, and otherwise has one entry, or one for each class.
    """

    def __init__(
        self, X: Any, prior: Prior, intercept: float, dtype: np.dtype, landmarks: Array | None
    ) -> None:
        self.X, self.prior, self.intercept = X, prior, intercept
        self.dtype, self.landmarks = dtype, landmarks
        self.variance = self.width = np.empty(0)
        self.linear: DenseLinear | SparseLinear | None = None
        self.bases: list[ExactRBF | LowRankRBF] = []
        self.origin = np.empty(0)
        self.seconds: list[float] = []  # of each product

    def set(self, variance: Array, width: Array) -> None:
        """Take new parameters, and build whatever depends on those that changed."""
        if not len(width) and self.linear is None:
            self.linear = (SparseLinear if sparse.issparse(self.X) else DenseLinear)(
                self.X, self.dtype
            )
        if not np.array_equal(width, self.width):
            X = self.X
            if not sparse.issparse(X):  # distances lose digits far from the origin
                self.origin = X.mean(axis=0)
                X = X - self.origin
            self.bases = []  # first, so that old and new are never in memory together
            self.bases = [
                ExactRBF(X, w, self.dtype)
                if self.landmarks is None
                else LowRankRBF(X, self.landmarks, w, self.dtype)
                for w in width
            ]
        self.variance, self.width = variance, width

    def multiply(self, a: Array, out: Array) -> Array:
        """Fill `out` with Ka."""
        began = perf_counter()
        self.prior.mix(self._base(a, out), self.variance, self.intercept * column_sums(a))
        self.seconds.append(perf_counter() - began)
        return out

    def slopes(self, f: Array, alpha: Array) -> tuple[Array, Array]:
        """The derivatives of f·Kα and of α·Kα in the log variances and then the log widths."""
        moved = self._base(alpha, np.empty_like(alpha))
        slopes = [self.prior.slopes(x, moved, self.variance) for x in (f, alpha)]
        if self.bases:
            self._rbf("slope", alpha, moved)
            self.prior.mix(moved, self.variance, np.zeros(alpha.shape[1:]))
            for k, x in enumerate((f, alpha)):
                by_class = column_sums(x * moved).reshape(-1, len(self.bases)).sum(axis=0)
                slopes[k] = np.append(slopes[k], by_class)
        return slopes[0], slopes[1]

    def expansion(self, alpha: Array) -> Expansion:
        """The functions that a single fit's α stands for, ready for new rows."""
        intercept = self.intercept * column_sums(alpha)[0]
        coef = self.prior.mix(alpha.copy(), self.variance, np.zeros(alpha.shape[1:]))[:, 0]
        if isinstance(self.linear, DenseLinear):
            return Expansion(None, self.X.T @ coef, intercept, self.width, self.origin)
        if self.linear:
            return Expansion(self.X.copy(), coef, intercept, self.width, self.origin)
        columns = np.split(coef, len(self.bases), axis=1)
        parts = [base.expansion(a) for base, a in zip(self.bases, columns, strict=True)]
        coef = np.hstack([part for _, part in parts])
        return Expansion(parts[0][0].copy(), coef, intercept, self.width, self.origin)

    def _base(self, a: Array, out: Array) -> Array:
        if self.linear:
            self.linear.multiply(a, out)
        else:
            self._rbf("multiply", a, out)
        return out

    def _rbf(self, method: str, a: Array, out: Array) -> None:
        rows, folds, classes = a.shape
        if len(self.bases) > 1:

            def one_class(c: int) -> None:
                out[:, :, c] = getattr(self.bases[c], method)(np.ascontiguousarray(a[:, :, c]))

            each(one_class, range(classes))
            return
        # The last class follows from the zero sum, which halves the work for two classes.
        result = getattr(self.bases[0], method)(a[:, :, :-1].reshape(rows, -1))
        out[:, :, :-1] = result.reshape(rows, folds, classes - 1)
        out[:, :, -1] = -np.einsum("ibc->ib", out[:, :, :-1])
