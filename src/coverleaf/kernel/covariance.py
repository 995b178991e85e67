"""K over rows and classes: a sum of base kernels over rows, mixed by the prior over classes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel import operators
from coverleaf.kernel.fitted import Expansion, Part
from coverleaf.kernel.kernels import Kernel, join
from coverleaf.kernel.operators.base import Matrix, Storage
from coverleaf.kernel.prior import Prior


@dataclass(frozen=True)
class TermRows:
    """A term of the kernel with its columns of the training rows."""

    term: Any
    columns: Array | None
    X: Any
    diagonal: Array
    reading: dict[str, Array] = field(default_factory=dict)  # as `Term.prepare` gave it

    def take(self, rows: Array) -> "TermRows":
        return replace(self, X=self.X[rows], diagonal=self.diagonal[rows])


@dataclass(frozen=True)
class Parameters:
    """What learning moves."""

    variance: Array  # for each group of nodes
    weight: Array  # for each term
    width: Array  # (terms that have one, 1 or classes)


class Covariance:
    """Multiplies arrays whose rows sum to zero over the classes, as all the solvers' do."""

    def __init__(
        self, views: list[TermRows], prior: Prior, intercept: float, storage: Storage
    ) -> None:
        self.views, self.prior, self.intercept, self.storage = views, prior, intercept, storage
        self.dtype = storage.dtype
        self.has_width = any(view.term.has_width for view in views)
        self.sizes = np.array([view.diagonal.mean() for view in views])
        self.matrices: list[Any] = [None] * len(views)
        self.widths = [np.empty(0)] * len(views)
        self.seconds: list[float] = []  # of each product, and of each sweep of the row solver

    def set(self, parameters: Parameters) -> None:
        """Take new parameters, and build whatever depends on those that changed."""
        self.parameters, self.variance = parameters, parameters.variance
        for k, width in enumerate(term_widths(self.views, parameters)):
            if self.matrices[k] is None or not np.array_equal(width, self.widths[k]):
                self.matrices[k] = None  # first, so that old and new are never in memory together
                self.matrices[k] = self.views[k].term.matrix(self.views[k].X, width, self.storage)
                self.widths[k] = width

    @property
    def terms(self) -> list[tuple[float, Matrix]]:
        return list(zip(self.parameters.weight.tolist(), self.matrices, strict=True))

    @property
    def shares(self) -> Array:
        """Each term's share of the prior variance at an average row."""
        sizes = self.parameters.weight * self.sizes
        return sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))

    @cached_property
    def leaders(self) -> Array:
        """For each row, the first row that equals it. Two random projections tell rows apart."""
        random = np.random.default_rng(0)
        keys = [
            view.X @ way if sparse.issparse(view.X) else np.einsum("ij,j->i", view.X, way)
            for view in self.views
            for way in random.normal(size=(2, view.X.shape[1]))
        ]
        _, first, kind = np.unique(np.c_[*keys], axis=0, return_index=True, return_inverse=True)
        return first[kind.ravel()]

    def multiply(self, a: Array, out: Array) -> Array:
        """Fill `out` with Ka."""
        began = perf_counter()
        (first, matrix), *others = self.terms
        matrix.multiply(a, out)
        for weight, matrix in others:
            matrix.multiply(a, more := np.empty_like(a))
            out += np.multiply(more, weight / first, out=more)
        self.prior.mix(out, first * self.variance, self.intercept * operators.tree.column_sums(a))
        self.seconds.append(perf_counter() - began)
        return out

    def class_diagonal(self, c: int) -> Array:
        """The diagonal of one class's kernel, in a flat model."""
        base = self.parameters.weight @ np.array([view.diagonal for view in self.views])
        return self.prior.diagonal(self.variance)[c] * base + self.intercept

    def class_rows(self, c: int, rows: Array) -> Array:
        """A few rows of that kernel, as it would be if it were stored exactly."""
        base = sum(
            weight * view.term.between(view.X[rows], view.X, np.roll(width, -c))
            for view, (weight, _), width in zip(self.views, self.terms, self.widths, strict=True)
        )
        return self.prior.diagonal(self.variance)[c] * base + self.intercept

    def slopes(self, f: Array, alpha: Array, u: Array | None = None) -> Array:
        """The derivatives of f·Kα and of α·Kα, as two rows. `u` is filled with Kα on the way.

        They are in the logarithms of the variances, then the weights, then the widths.
        """
        moved, by_width = np.empty_like(alpha), []
        by_term: list[Array] = []
        for (weight, matrix), width in zip(self.terms, self.widths, strict=True):
            matrix.multiply(alpha, moved)
            variance = weight * self.variance
            if u is not None and by_term:
                u += weight * moved
            elif u is not None:
                np.multiply(moved, weight, out=u)
            by_term.append(self.prior.slopes(f, alpha, moved, variance))
            if len(width):
                matrix.slope(alpha, moved)
                self.prior.mix(moved, variance, np.zeros(alpha.shape[1:]))
                by_class = np.array([operators.tree.column_sums(x * moved) for x in (f, alpha)])
                by_width.append(by_class.reshape(2, -1, len(width)).sum(axis=1))
        if u is not None:
            self.prior.mix(u, self.variance, self.intercept * operators.tree.column_sums(alpha))
        return np.hstack([np.sum(by_term, axis=0), np.sum(by_term, axis=2).T, *by_width])

    def kernel(self) -> Kernel:
        """The terms with their present weights and widths."""
        terms = []
        for view, (weight, _), width in zip(self.views, self.terms, self.widths, strict=True):
            changes = {"width": plain(width)} if len(width) else {}
            terms.append(replace(view.term, weight=weight, **changes))
        return join(terms)

    def expansion(self, alpha: Array) -> Expansion:
        """The functions that α, of (rows, classes), stands for. It is overwritten.

        They are held by the rows' coefficients, unless weights for each column are fewer.
        """
        intercept = self.intercept * alpha.sum(axis=0, dtype=np.float64)
        self.prior.mix(alpha[:, None], self.variance, 0 * intercept[None])
        is_narrow = not self.has_width and sum(v.X.shape[1] for v in self.views) < len(alpha)
        parts = []
        for view, (weight, matrix), width in zip(self.views, self.terms, self.widths, strict=True):
            fields = view.reading | matrix.expansion(alpha)
            if is_narrow and "coef" not in fields:
                fields["coef"] = operators.linear.by_column(view.X, alpha)
            parts.append(Part(view.term.name, view.columns, weight, width, **fields))
        shared = alpha if any(part.coef is None for part in parts) else None
        return Expansion(parts, shared, intercept)


def term_widths(views: list[TermRows], parameters: Parameters) -> list[Array]:
    """Each term's widths, which are none for a term that has none."""
    widths = iter(parameters.width)
    return [next(widths) if view.term.has_width else np.empty(0) for view in views]


def plain(values: Array) -> float | Array:
    return float(values[0]) if len(values) == 1 else values
