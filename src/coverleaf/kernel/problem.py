"""The rows to fit or to learn a kernel on, behind one face for both solvers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy import ndarray as Array
from sklearn.utils import check_random_state

from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.criterion import Criterion, Folds, fold_weights
from coverleaf.kernel.held_out import Batch
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.newton import Fit, minimise
from coverleaf.kernel.plan import Plan
from coverleaf.kernel.row_criterion import RowCriterion
from coverleaf.kernel.rows import RowFit

PILOT_ROWS = 500, 5000  # the fewest and the most
PILOT_WORK = 16_000  # rows times parameters: with less, a pilot saves no evaluations
LEARNING_ARRAYS = 16  # of rows by classes, that the row solver holds while it learns
LEARNING_ROWS = 2000, 8000  # the fewest that it learns on, and the most if a kernel is stored
BATCH = 1 << 20  # held-out logits at a time


@dataclass(frozen=True)
class Problem:
    """`rows` gives the place of each row in the user's X."""

    kernel: Covariance
    plan: Plan
    labels: Labels
    weights: Array
    rows: Array
    folds: Folds = field(default_factory=list)

    def fit(
        self, tol: float, max_steps: int, report: Callable[[str, Fit], None], start: Any = None
    ) -> tuple[Any, Fit]:
        """α for all rows, as (rows, classes). `start` is a guess: α, or the row solver's π."""
        if self.plan.by_rows:
            solver = RowFit(self.kernel, self.labels, self.weights, self.plan.slots, start)
            fit = solver.solve(tol, max_steps, report)[0]
            return solver.coefficients(), fit
        if start is None:
            start = np.zeros((len(self.rows), 1, len(self.labels.classes)), self.kernel.dtype)
        known = self.kernel.multiply, self.labels.targets, self.weights[:, None].copy()
        solution = minimise(*known, start, tol, max_steps, report)
        return solution.alpha[:, 0], solution.fit

    def criterion(self, max_steps: int) -> Any:
        kind = RowCriterion if self.plan.by_rows else Criterion
        return kind(self.kernel, self.labels, self.weights, self.folds, max_steps)

    def held_out(
        self,
        tol: float,
        max_steps: int,
        ended: list[bool],
        guess: Array | None,
        starts: list[Array],
    ) -> Iterator[Batch]:
        """The row solver's held-out logits, a fold at a time. `ended` notes which converged.

        The first folds begin at `starts`, and the others at `guess`.
        """
        step = max(1, BATCH // len(self.labels.classes))
        train, _ = fold_weights(self.weights, self.folds)
        for k, (_, held) in enumerate(self.folds):
            begin = starts.pop(0) if starts else guess
            solver = RowFit(self.kernel, self.labels, train[:, k].copy(), self.plan.slots, begin)
            fit, logits = solver.solve(tol, max_steps)
            ended.append(fit.converged)
            for start in range(0, len(held), step):
                rows = held[start : start + step]
                yield self.rows[rows], logits.read(rows, solver.alpha)
            del solver, logits

    def stages(self, parameters: int, stored: bool, random_state: Any) -> list["Problem"]:
        """The problems on which to learn, each starting where the last one ended."""
        count = len(self.rows)
        if self.plan.by_rows:
            size = int(self.plan.room / LEARNING_ARRAYS / 4 / len(self.labels.classes))
            size = max(LEARNING_ROWS[0], min(size, LEARNING_ROWS[1] if stored else size))
            return [self.sample(size, random_state)]
        # An RBF kernel's start is learned on a quarter of the rows or fewer, if that pays.
        size = min(count // 4, PILOT_ROWS[1])
        if not stored or size < PILOT_ROWS[0] or count * parameters < PILOT_WORK:
            return [self]
        small = self.sample(size, random_state)
        sound = all(small.weights[part].any() for fold in small.folds for part in fold)
        return [small, self] if sound else [self]

    def sample(self, size: int, random_state: Any) -> "Problem":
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
        plan = self.plan.for_sample(size, count)
        views = [view.take(rows) for view in kernel.views]
        small = Covariance(views, kernel.prior, kernel.intercept, plan.storage)
        labels = replace(self.labels, shares=self.labels.shares[rows])
        return Problem(small, plan, labels, self.weights[rows], self.rows[rows], folds)
