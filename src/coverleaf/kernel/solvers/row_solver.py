"""Coordinate ascent on the dual as a solver: for many classes."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers.base import Outcome, Report, Solver
from coverleaf.kernel.solvers.row_criterion import RowCriterion
from coverleaf.kernel.solvers.rows import RowFit

LEARNING_ARRAYS = 16  # of rows by classes, that the row solver holds while it learns
LEARNING_ROWS = 2000, 8000  # the fewest that it learns on, and the most if a kernel is stored


@dataclass(frozen=True)
class RowSolver(Solver):
    name, step = "rows", "sweep"

    max_sweeps: int
    room: float  # `memory_mb`, in bytes

    def bytes_needed(self, problem: Problem) -> float:
        rows, classes = problem.labels.shares.shape
        landmarks, sums = problem.kernel.storage.landmarks, 0
        for view in problem.kernel.views:
            if view.term.has_width:
                sums += rows if landmarks is None else len(landmarks)
            elif sparse.issparse(view.X):
                sums += int(np.count_nonzero(np.bincount(view.X.indices) > 1))
            else:
                sums += view.X.shape[1]
        return 4 * (sums + rows) * classes

    def fit(
        self, problem: Problem, tol: float, report: Report, start: Array | None = None
    ) -> tuple[Array, Outcome]:
        fit = RowFit(problem, problem.weights, start)
        return fit.alpha, fit.solve(tol, self.max_sweeps, report)[0]

    def criterion(self, problem: Problem) -> RowCriterion:
        at_once = 2 if 2 * self.bytes_needed(problem) <= self.room else 1
        return RowCriterion(problem, self.max_sweeps, at_once)

    def learning_sizes(self, problem: Problem, parameters: int) -> list[int]:
        size = int(self.room / LEARNING_ARRAYS / 4 / len(problem.labels.classes))
        most = LEARNING_ROWS[1] if problem.kernel.has_width else size
        return [max(LEARNING_ROWS[0], min(size, most))]
