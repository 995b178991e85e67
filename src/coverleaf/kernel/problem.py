"""The rows on which a kernel is learned, and samples of them, on which it is far cheaper."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray as Array
from sklearn.utils import check_random_state

from coverleaf.kernel.criterion import Criterion, Folds
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.product import Kernel

PILOT_ROWS = 500, 5000  # the fewest and the most
PILOT_WORK = 16_000  # rows times parameters: with less, a pilot saves no evaluations


@dataclass(frozen=True)
class Problem:
    """`rows` gives the place of each row in the user's X."""

    kernel: Kernel
    labels: Labels
    weights: Array
    folds: Folds
    rows: Array

    def criterion(self, max_steps: int) -> Criterion:
        return Criterion(self.kernel, self.labels.targets, self.weights, self.folds, max_steps)

    def sample(self, size: int, random_state: Any) -> "Problem":
        """The same problem on `size` of the rows, each in the folds that it was in."""
        count, kernel = len(self.rows), self.kernel
        # Taken at a stride: the head of this order is the first fold that the same seed draws.
        rows = check_random_state(random_state).permutation(count)[np.arange(size) * count // size]
        folds = [
            (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, test)))
            for train, test in self.folds
        ]
        landmarks = kernel.landmarks
        if landmarks is not None:  # keep to the memory that all rows may take
            landmarks = (
                None if size * size / 2 <= count * len(landmarks) else np.arange(len(landmarks))
            )
        small = Kernel(kernel.X[rows], kernel.prior, kernel.intercept, kernel.dtype, landmarks)
        labels = Labels(self.labels.classes, self.labels.shares[rows], self.labels.taxonomy)
        return Problem(small, labels, self.weights[rows], folds, self.rows[rows])

    def pilot(self, parameters: int, random_state: Any) -> "Problem | None":
        """A quarter of the rows or fewer, to learn an RBF kernel's start on, if that pays."""
        size = min(len(self.rows) // 4, PILOT_ROWS[1])
        if size < PILOT_ROWS[0] or len(self.rows) * parameters < PILOT_WORK:
            return None
        small = self.sample(size, random_state)
        return (
            small
            if all(small.weights[part].any() for fold in small.folds for part in fold)
            else None
        )
