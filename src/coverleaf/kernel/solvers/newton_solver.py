"""Newton's method as a solver: for smooth kernels, few classes, or many digits."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers.base import Outcome, Report, Solver
from coverleaf.kernel.solvers.newton import minimise
from coverleaf.kernel.solvers.newton_criterion import NewtonCriterion
from coverleaf.kernel.solvers.preconditioner import systems_for

PILOT_ROWS = 500, 5000  # the fewest and the most
PILOT_WORK = 16_000  # rows times parameters: with less, a pilot saves no evaluations


@dataclass(frozen=True)
class NewtonSolver(Solver):
    name, step = "newton", "Newton step"
    arrays = 12  # of rows by classes, in one fit

    max_steps: int

    def bytes_needed(self, problem: Problem) -> float:
        return self.arrays * np.prod(problem.labels.shares.shape) * problem.kernel.dtype.itemsize

    def fit(
        self, problem: Problem, tol: float, report: Report, start: Array | None = None
    ) -> tuple[Array, Outcome]:
        if start is None:
            start = np.zeros(problem.labels.shares.shape, problem.kernel.dtype)
        known = systems_for(problem), problem.labels.targets, problem.weights[:, None].copy()
        solution = minimise(*known, start[:, None].copy(), tol, self.max_steps, report)
        return solution.alpha[:, 0], solution.outcome

    def criterion(self, problem: Problem) -> NewtonCriterion:
        return NewtonCriterion(problem, self.max_steps)

    def learning_sizes(self, problem: Problem, parameters: int) -> list[int]:
        """An RBF kernel's start is learned on a quarter of the rows or fewer, if that pays."""
        count = len(problem.rows)
        size = min(count // 4, PILOT_ROWS[1])
        pays = problem.kernel.has_width and size >= PILOT_ROWS[0]
        return [size, count] if pays and count * parameters >= PILOT_WORK else [count]
