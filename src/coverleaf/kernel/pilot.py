"""A sample of a long table, on which an RBF kernel is learned first and far more cheaply."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy import ndarray as Array
from sklearn.utils import check_random_state

from coverleaf.kernel.criterion import Folds
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.product import Kernel

MIN_ROWS = 2000
MIN_WORK = 16_000  # rows times parameters: with fewer, the sample saves no evaluations
MAX_SAMPLE = 5000


def pilot_problem(
    kernel: Kernel, labels: Labels, weights: Array, folds: Folds, parameters: int, random_state: Any
) -> tuple[Kernel, Labels, Array, Folds] | None:
    """The same problem on a quarter of the rows or fewer; None if that would not help."""
    count = len(weights)
    if count < MIN_ROWS or count * parameters < MIN_WORK:
        return None
    # Taken at a stride: the head of this order is the first fold that the same seed draws.
    rows = check_random_state(random_state).permutation(count)[:: max(4, -(-count // MAX_SAMPLE))]
    if kernel.landmarks is not None and len(rows) ** 2 / 2 > count * len(kernel.landmarks):
        return None  # its exact kernel would not fit in the memory budget
    folds = [
        (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, test)))
        for train, test in folds
    ]
    if not all(weights[rows[part]].any() for fold in folds for part in fold):
        return None
    small = Kernel(kernel.X[rows], kernel.prior, kernel.intercept, kernel.dtype, None)
    return small, replace(labels, shares=labels.shares[rows]), weights[rows], folds
