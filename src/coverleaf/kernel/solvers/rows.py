"""One fit by coordinate ascent on the dual of Φ, a row at a time.

Where rows are mostly unlike each other, a few sweeps over them do what takes Newton's method a
hundred products. A sweep costs about as much as one product.
"""

from dataclasses import replace
from time import perf_counter

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.problem import Problem
from coverleaf.kernel.solvers import row_loops as loops
from coverleaf.kernel.solvers.base import Outcome, Report, allowed_gap
from coverleaf.kernel.solvers.joint_step import joint_step
from coverleaf.kernel.solvers.logits import Logits

# A fit that drags on has nearly equal rows with different labels. So after this many sweeps, the
# rows with the largest gaps take some Newton steps together.
JOINT_EVERY, JOINT_ROWS, JOINT_STEPS = 10, 128, 30


class RowFit:
    """The fit to a problem's rows under these weights. It takes `start` as its α, and changes it.

    Equal rows have one π at the minimum, but steps on each in turn would take as many sweeps to
    find it as the variance is large. So the first of them stands for all, with their weights added
    and their labels as a soft target, and the others' α is 0.
    """

    def __init__(self, problem: Problem, weights: Array, start: Array | None = None) -> None:
        self.kernel, leaders, count = problem.kernel, problem.kernel.leaders, len(weights)
        self.weights = np.bincount(leaders, weights, count)
        self.rows, used = np.flatnonzero(self.weights), np.flatnonzero(weights)
        parts = weights[used] / self.weights[leaders[used]]
        means = sparse.csr_array((parts, (leaders[used], used)), (count, count))
        self.labels = replace(problem.labels, shares=means @ problem.labels.shares)
        self.targets = self.labels.targets
        self.random, self.gaps = np.random.default_rng(0), np.zeros(count)
        self.is_zero = start is None
        if start is None:
            self.alpha = np.zeros(problem.labels.shares.shape, np.float32)
        else:
            self.alpha = start
            loops.restrain(self.targets, self.weights, start, np.empty_like(start[0]))

    def solve(
        self, tol: float, max_sweeps: int, report: Report | None = None
    ) -> tuple[Outcome, Logits]:
        """Sweep until the duality gap, Σ ω KL(π ‖ softmax(u)), is within `tol` of Φ.

        A sweep meets each row's gap at another time, so its sum only says when to measure the real
        one, in a pass that changes nothing. The outcome is always that of such a pass.
        """
        logits, last = Logits(self.kernel), 0.0
        if not self.is_zero:
            logits.add(self.rows, self.alpha)
        for sweep in range(1, max_sweeps + 1):
            met = self._sweep(logits, True, tol, sweep)
            if report:
                report(met)
            if not self.is_zero:  # nearly equal rows hold most of the gap, and need the most steps
                hard = self.rows[self.gaps[self.rows] * len(self.rows) > met.gap]
                self.visit(logits, self.random.permutation(hard), True)
            ahead = met.gap * (min(1, met.gap / last) if last else 1)  # if it goes on falling so
            last, self.is_zero = 0.0 if self.is_zero else met.gap, False
            if ahead <= met.allowed or sweep == max_sweeps:
                measured = self._sweep(logits, False, tol, sweep)
                if measured.converged:
                    break
            if sweep % JOINT_EVERY == 0 and sweep < max_sweeps:
                self.step_jointly(logits, tol)
        return measured, logits

    def visit(self, logits: Logits, rows: Array, step: bool) -> list[float]:
        """Measure each row's gap, and with `step` close it. Gives the rows' loss and ½ α·u."""
        totals, known = np.zeros(2), (self.targets, self.weights, self.alpha, step, self.gaps)
        for block in logits.blocks(rows, write=step):
            totals += loops.fit_rows(logits.state, block, *known)
        return totals.tolist()

    def step_jointly(self, logits: Logits, tol: float) -> None:
        """Step on the rows with the largest gaps at once."""
        rows = self.rows[np.argsort(-self.gaps[self.rows], kind="stable")[:JOINT_ROWS]]
        labels = replace(self.labels, shares=self.labels.shares[rows])
        known = logits.among(rows), labels, self.weights[rows], self.alpha[rows]
        u = logits.read(rows, self.alpha)
        self.alpha[rows] = joint_step(self.kernel, *known, u, tol / 10, JOINT_STEPS)
        logits.clear()  # the sums are made anew, which also keeps their rounding from adding up
        logits.add(self.rows, self.alpha)

    def _sweep(self, logits: Logits, step: bool, tol: float, count: int) -> Outcome:
        began = perf_counter()
        rows = self.random.permutation(self.rows) if step else self.rows
        loss, penalty = self.visit(logits, rows, step)
        self.kernel.seconds.append(perf_counter() - began)
        gap = float(self.gaps.sum())
        if not np.isfinite(loss + penalty + gap):
            raise ValueError("The fit overflowed: scale the features, or lower the variance.")
        return Outcome(loss + penalty, gap, float(allowed_gap(tol, loss + penalty, penalty)), count)
