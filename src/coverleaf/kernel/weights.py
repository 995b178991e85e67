"""A linear term as a weight for each column and class. This needs only NumPy and SciPy."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

AT_ONCE = 1 << 21  # weights that are turned into floats at a time


def product(X: Any, weights: Array) -> Array:
    """X · weights in float64. Only the weights of the columns that a sparse X uses are read."""
    if not sparse.issparse(X):
        return X @ weights
    total = np.zeros((X.shape[0], weights.shape[1]))
    used, step = np.unique(X.indices), max(1, AT_ONCE // weights.shape[1])
    for start in range(0, len(used), step):
        columns = used[start : start + step]
        total += X[:, columns] @ weights[columns].astype(np.float64)
    return total


def share(weights: Array, pools: Array) -> None:
    """Give the columns of each pool the mean of their weights. Those of pool 0 keep their own."""
    columns = np.flatnonzero(pools)
    _, pool, sizes = np.unique(pools[columns], return_inverse=True, return_counts=True)
    mean = sparse.csr_array((1 / sizes[pool], (pool, columns)), (len(sizes), len(weights)))
    weights[columns] = (mean.astype(weights.dtype) @ weights)[pool]


def in_steps(weights: Array, step: float) -> Array:
    """The weights as whole numbers of steps, most of them 0, which a file compresses well.

    Each column's median is taken off first, which changes no probability. `weights` is overwritten.
    """
    rows = max(1, AT_ONCE // weights.shape[1])
    for start in range(0, len(weights), rows):
        some = weights[start : start + rows]
        some[:] = np.round((some - np.median(some, axis=1, keepdims=True)) / step)
    largest = int(max(weights.max(), -weights.min()))
    return weights.astype(np.min_scalar_type(-largest - 1))
