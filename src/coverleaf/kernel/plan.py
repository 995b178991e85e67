"""Before a fit: which solver, how its arrays are held, and whether they fit in memory."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import psutil
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils import check_random_state

from coverleaf.kernel.covariance import Parameters, View, term_widths
from coverleaf.kernel.matrix import Storage

MAX_RANK = 4096  # of a low-rank kernel, whose set-up grows with the cube of it
MIN_RANK = 16
MIN_CLASSES = 8  # with fewer, a row is too little work for a step of its own
MIN_DIMENSION = 40  # of the rows under the kernel: with less, they are too alike for sweeps
PROBE = 256  # rows from which that is estimated
SLOTS = 64  # classes that a row keeps, where all would take too much memory
NEWTON_ARRAYS = 12  # of rows by classes, in one fit


@dataclass(frozen=True)
class Plan:
    storage: Storage
    by_rows: bool  # the row solver, or else Newton's method
    slots: int  # 0 if the coefficients are dense
    room: float  # `memory_mb`, in bytes
    side_by_side: bool  # whether there is room for two fits at once

    def for_sample(self, size: int, rows: int) -> "Plan":
        """The plan for `size` of the rows, within the memory that all of them may take."""
        landmarks = self.storage.landmarks
        if landmarks is not None:
            exact = size * size / (1 if self.by_rows else 2) <= rows * len(landmarks)
            landmarks = None if exact else np.arange(min(size, len(landmarks)))
        return replace(self, storage=replace(self.storage, landmarks=landmarks))


def make_plan(
    model: Any, views: list[View], start: Parameters, weights: Array, classes: int, size: float
) -> Plan:
    """Choose from the problem. `size` bounds the kernel's entries, times the rows' weights."""
    # float32, unless `tol` asks for more digits or the kernel's size would swamp them.
    dtype = np.dtype(np.float32 if model.tol >= 1e-8 and size <= 3e5 else np.float64)
    rows, room, stored = len(weights), model.memory_mb * 2**20, start.width.size
    entries = room / dtype.itemsize / max(1, stored)  # for each matrix of rows by rows
    array = rows * classes * dtype.itemsize

    by_rows = dtype == np.float32 and classes >= MIN_CLASSES and start.width.shape[1] == 1
    if model.solver == "rows" and not (dtype == np.float32 and start.width.shape[1] == 1):
        raise ValueError(
            'solver="rows" needs one width for all classes, tol from 1e-8, and scaled features.'
        )
    if model.solver != "auto":
        by_rows = model.solver == "rows"
    elif by_rows and NEWTON_ARRAYS * array <= room:
        # Newton's method stores half a matrix, and so may stay exact where the rows could not.
        stays_exact = len(views) == stored == 1 and entries < rows * rows <= 2 * entries
        by_rows = not stays_exact and _dimension(views, start) >= MIN_DIMENSION

    exact = rows * rows / (1 if by_rows else 2)
    landmarks = None
    if stored and exact > entries:
        landmarks = _landmarks(weights, entries, model.random_state)
    slots = SLOTS if by_rows and classes > 2 * SLOTS and array > room / 8 else 0

    kernels = stored * (exact if landmarks is None else rows * len(landmarks)) * dtype.itemsize
    kernels += 3 * sum(
        12 * view.X.nnz if sparse.issparse(view.X) else view.X.nbytes for view in views
    )
    if by_rows:
        depth = stored * (rows if landmarks is None else len(landmarks))
        depth += sum(_shared_columns(view.X) for view in views if not view.term.has_width)
        fit = 4 * depth * classes + (3 * 8 * rows * slots if slots else array)
    else:
        fit = NEWTON_ARRAYS * array
    free = psutil.virtual_memory().available
    if kernels + fit > free:
        raise ValueError(
            f"Fitting {rows} rows of {classes} classes needs about {(kernels + fit) / 2**30:.1f} "
            f"GB of memory, and {free / 2**30:.1f} GB is free. Use fewer features, classes or rows"
            + (", or a lower memory_mb" if stored else "")
            + ("." if by_rows else ", or scale the features and keep the default tol and solver.")
        )
    side_by_side = fit <= room and kernels + 2 * fit <= free
    return Plan(Storage(dtype, landmarks, by_rows), bool(by_rows), slots, room, side_by_side)


def _dimension(views: list[View], start: Parameters) -> float:
    """One over the mean squared correlation of two rows, once the mean row is taken away."""
    rows = np.random.default_rng(0).permutation(len(views[0].diagonal))[:PROBE]
    terms = zip(views, start.weight, term_widths(views, start), strict=True)
    gram = np.sum([w * view.term.among(view.X[rows], width) for view, w, width in terms], axis=0)
    gram = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    own = np.diag(gram)
    apart = np.sum(gram**2) - own @ own
    return own.sum() ** 2 / apart if apart > 0 else 0.0


def _shared_columns(X: Any) -> int:
    return int(np.sum(np.bincount(X.indices) > 1)) if sparse.issparse(X) else X.shape[1]


def _landmarks(weights: Array, entries: float, random_state: Any) -> Array:
    """As many rows as a low-rank kernel of that many entries can go through."""
    rows = len(weights)
    # The rows by landmarks, and three times as much room for landmarks by landmarks.
    rank = int((np.sqrt(rows * rows + 12 * entries) - rows) / 6)
    if rank < MIN_RANK:
        raise ValueError(
            f"memory_mb is too small for an RBF kernel on {rows} rows. "
            'Raise it, share one width, or use kernel="linear".'
        )
    candidates = check_random_state(random_state).permutation(np.flatnonzero(weights))
    return np.sort(candidates[: min(rank, MAX_RANK)])
