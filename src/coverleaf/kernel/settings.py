"""From an estimator's parameters and rows to a kernel and its starting values."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.extmath import row_norms

MAX_RANK = 4096  # of the low-rank kernel, whose set-up grows with the cube of it
MIN_RANK = 16


def positive(name: str, value: Any, count: int) -> Array:
    """One positive number, or `count` of them, as an array of `count`."""
    try:
        values = np.broadcast_to(np.asarray(value, dtype=np.float64), count).copy()
    except (TypeError, ValueError):
        values = np.zeros(1)
    if not (np.isfinite(values) & (values > 0)).all():
        several = f", or {count} of them" if count > 1 else ""
        raise ValueError(f"{name} must be a positive number{several}, not {value!r}.")
    return values


def default_width(X: Any, weights: Array) -> float:
    """One over the sum of the features' variances, or 1 if the rows are all alike."""
    share = weights / weights.sum()
    if sparse.issparse(X):
        square = share @ row_norms(X, squared=True)
        spread = square - np.sum((share @ X) ** 2)
        return 1 / spread if spread > 1e-12 * square else 1.0
    X = X - X[share.argmax()]
    spread = share @ row_norms(X - share @ X, squared=True)
    return 1 / spread if spread > 0 else 1.0


def storage_type(X: Any, kernel: str, variance: float, tol: float) -> np.dtype:
    """float32, unless `tol` asks for more digits or the kernel's size would swamp them."""
    longest = row_norms(X, squared=True).max()
    if not np.isfinite(longest):
        raise ValueError("X has values so large that their squares overflow: scale the features.")
    size = variance * (longest if kernel == "linear" else 1)
    return np.dtype(np.float32 if tol >= 1e-8 and size <= 3e5 else np.float64)


def choose_landmarks(weights: Array, entries: float, random_state: Any) -> Array | None:
    """None if half a matrix of rows by rows fits in `entries`; else rows for a low-rank kernel."""
    rows = len(weights)
    if rows * rows / 2 <= entries:
        return None
    # The rows by landmarks, and three times as much room for landmarks by landmarks.
    rank = int((np.sqrt(rows * rows + 12 * entries) - rows) / 6)
    if rank < MIN_RANK:
        raise ValueError(
            f"memory_mb is too small for an RBF kernel on {rows} rows. "
            'Raise it, share one width, or use kernel="linear".'
        )
    candidates = check_random_state(random_state).permutation(np.flatnonzero(weights))
    return np.sort(candidates[: min(rank, MAX_RANK)])
