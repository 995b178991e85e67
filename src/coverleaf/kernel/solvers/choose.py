"""Before a fit: which solver, which float type, how the kernel is held, and whether all fits."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils import check_random_state

from coverleaf.kernel.covariance import Parameters, TermRows, term_widths
from coverleaf.kernel.memory import free_memory
from coverleaf.kernel.operators.base import Storage
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers.base import Solver
from coverleaf.kernel.solvers.newton_solver import NewtonSolver
from coverleaf.kernel.solvers.row_solver import RowSolver

MAX_RANK = 4096  # of a low-rank kernel, whose set-up grows with the cube of it
MIN_RANK = 16  # with less room than that, the fit is refused
MIN_CLASSES = 8  # with fewer, a row is too little work for a step of its own
# The rows' dimension under the kernel, times the classes. With less, rows pull at each other too
# much for sweeps: they took 1.8 times Newton's time on digits (340), and 0.3 times on letter (490).
MIN_SPREAD = 400
PROBE = 256  # rows from which the dimension is estimated
SWEEPS_A_STEP = 10  # how many sweeps count as one of `max_iter`


def choose(
    model: Any, views: list[TermRows], start: Parameters, weights: Array, classes: int, size: float
) -> tuple[Solver, Storage]:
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
    elif by_rows and NewtonSolver.arrays * array <= room:
        # Newton's method stores half a matrix, and so may stay exact where the rows could not.
        stays_exact = len(views) == stored == 1 and entries < rows * rows <= 2 * entries
        by_rows = not stays_exact and _dimension(views, start) * classes >= MIN_SPREAD

    landmarks = None
    if stored and rows * rows / (1 if by_rows else 2) > entries:
        landmarks = _landmarks(weights, entries, model.random_state)
    solver = (
        RowSolver(SWEEPS_A_STEP * model.max_iter, room) if by_rows else NewtonSolver(model.max_iter)
    )
    return solver, Storage(dtype, landmarks, whole=bool(by_rows))


def check_memory(solver: Solver, problem: Problem, stored: int) -> None:
    """Refuse a fit, with `stored` RBF matrices, that needs more memory than is free."""
    kernel, rows = problem.kernel, len(problem.rows)
    needed = solver.bytes_needed(problem)
    needed += stored * kernel.storage.entries(rows) * kernel.dtype.itemsize
    for view in kernel.views:  # the columns as given, as taken, and as the solver holds them
        needed += 3 * (12 * view.X.nnz if sparse.issparse(view.X) else view.X.nbytes)
    if needed > (free := free_memory()):
        raise ValueError(
            f"Fitting {rows} rows of {kernel.prior.classes} classes needs about "
            f"{needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB is free. "
            "Use fewer features, classes or rows" + (", or a lower memory_mb." if stored else ".")
        )


def _dimension(views: list[TermRows], start: Parameters) -> float:
    """One over the mean squared correlation of two rows, once the mean row is taken away."""
    rows = np.random.default_rng(0).permutation(len(views[0].diagonal))[:PROBE]
    terms = zip(views, start.weight, term_widths(views, start), strict=True)
    gram = np.sum(
        [w * view.term.between(view.X[rows], view.X[rows], width) for view, w, width in terms],
        axis=0,
    )
    gram = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    own = np.diag(gram)
    apart = np.sum(gram**2) - own @ own
    return own.sum() ** 2 / apart if apart > 0 else 0.0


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
