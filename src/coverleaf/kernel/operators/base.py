"""What the solvers may ask of a base kernel M over the training rows, whatever its kind."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array


@dataclass(frozen=True)
class Storage:
    """How kernels of rows by rows are held."""

    dtype: np.dtype
    landmarks: Array | None = None  # the rows through which a kernel of low rank goes
    whole: bool = False  # both halves of an exact matrix, so that any row of it can be read

    def entries(self, rows: int) -> float:
        """How many one kernel has."""
        if self.landmarks is not None:
            return rows * len(self.landmarks)
        return rows * rows / (1 if self.whole else 2)

    def for_sample(self, size: int, rows: int) -> Self:
        """The storage for `size` of the rows, within the memory that all of them may take."""
        exact = replace(self, landmarks=None)
        if self.landmarks is None or exact.entries(size) <= self.entries(rows):
            return exact
        return replace(self, landmarks=np.arange(min(size, len(self.landmarks))))


class Matrix:
    """Newton's method multiplies by M. The row solver reads and writes a few rows at a time.

    For that, M = words · wordsᵀ + diag(alone) + a dense rest. The solver serves the first two
    itself, and keeps `depth` rows of sums for the rest, which `read` and `write` use.
    """

    diagonal: Array
    words: Any = None
    alone: Array | float = 0.0
    depth = 0

    def multiply(self, a: Array, out: Array) -> None:
        """out = Ma, for arrays of (rows, folds, classes) that sum to zero over the classes."""
        raise NotImplementedError

    def slope(self, a: Array, out: Array) -> None:
        """out = ∂(Ma)/∂log(width), for a kernel that has a width."""
        raise NotImplementedError

    def read(self, rows: Array, sums: Array) -> Array:
        """The dense rest times a, at these rows, for the a written to `sums` so far."""
        raise NotImplementedError

    def among(self, rows: Array) -> Array:
        """The dense rest among these rows."""
        raise NotImplementedError

    def write(self, rows: Array, sums: Array, change: Array) -> None:
        """Note in `sums` that a[rows] has grown by `change`."""
        raise NotImplementedError

    def expansion(self, a: Any) -> dict[str, Any]:
        """The fields of the `Part` whose values at the rows are Ma, for a of (rows, classes)."""
        raise NotImplementedError
