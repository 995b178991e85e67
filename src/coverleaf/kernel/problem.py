"""The rows to fit or to learn a kernel on."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array
from sklearn.utils import check_random_state

from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.labels import Labels

Folds = list[tuple[Array, Array]]  # training rows and held-out rows


@dataclass(frozen=True)
class Problem:
    """`rows` gives the place of each row in the user's X."""

    kernel: Covariance
    labels: Labels
    weights: Array
    rows: Array
    folds: Folds = field(default_factory=list)

    def fold_weights(self) -> tuple[Array, Array]:
        """The rows' weights in each fold's fit and in its score, both as (rows, folds).

        A fold is a weight of zero on the rows it holds out, so all folds share one kernel.
        """
        count = len(self.rows)
        train, test = (
            np.column_stack([self.weights * np.bincount(part, minlength=count) for part in parts])
            for parts in zip(*self.folds, strict=True)
        )
        if not test.any():
            raise ValueError("cv holds out no row with a positive weight.")
        return train, test

    def folds_holding(self, rows: int) -> int:
        """How many of the first folds hold out that many rows of some weight; all, if none do."""
        held = np.cumsum([np.count_nonzero(self.weights[held]) for _, held in self.folds])
        return min(len(self.folds), int(np.searchsorted(held, rows)) + 1)

    def sample(self, size: int, random_state: Any) -> Self:
        """The same problem on `size` of the rows, each in the folds that it was in.

        Rows that no fold holds out, such as a code book's titles, come first, up to half of it.
        """
        count, kernel = len(self.rows), self.kernel
        if size >= count:
            return self
        order = check_random_state(random_state).permutation(count)
        fixed = ~np.isin(order, np.concatenate([held for _, held in self.folds]))
        first = order[fixed][: max(size // 2, size - np.sum(~fixed))]
        # Taken at a stride: the head of this order is the first fold that the same seed draws.
        rest = size - len(first)
        rows = np.append(order[~fixed][np.arange(rest) * np.sum(~fixed) // rest], first)
        folds = [
            (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, test)))
            for train, test in self.folds
        ]
        storage = kernel.storage.for_sample(size, count)
        views = [view.take(rows) for view in kernel.views]
        small = Covariance(views, kernel.prior, kernel.intercept, storage)
        labels = replace(self.labels, shares=self.labels.shares[rows])
        return type(self)(small, labels, self.weights[rows], self.rows[rows], folds)
