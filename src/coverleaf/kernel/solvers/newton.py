"""Newton's method for Φ(α) = Σ weight · (logsumexp(u) − y·u) + ½ α·u, where u = Kα.

Every fold is a problem of its own, with its own weights and step lengths.
"""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.labels import Targets
from coverleaf.kernel.solvers import newton_loops as loops
from coverleaf.kernel.solvers.base import Outcome, Report, allowed_gap
from coverleaf.kernel.solvers.systems import Systems, dot, ratio
from coverleaf.kernel.threads import over_rows

MAX_LINE_STEPS = 30


@dataclass(frozen=True)
class Solution:
    """Where Newton's method stopped. `outcome` sums over the folds."""

    alpha: Array
    u: Array
    proba: Array
    losses: Array  # (rows, folds), unweighted, so also those of rows with no weight
    residual: Array  # weight · (y − π) − α
    outcome: Outcome


class _Point:
    """α, with u = Kα and the probabilities kept in step, so that moving needs no product."""

    def __init__(self, like: Array, targets: Targets, weights: Array) -> None:
        self.alpha, self.u, self.proba = (np.zeros(like.shape, like.dtype) for _ in range(3))
        self.targets, self.weights = targets, weights
        self.rows = np.empty((3, *weights.shape))
        self.loss = weights.sum(axis=0) * np.log(like.shape[2])
        self.penalty = np.zeros_like(self.loss)

    def descend(self, s: Array, Ks: Array) -> None:
        """Move near the minimum of Φ along s, by Newton steps kept inside a bracket."""
        linear, square = dot(self.alpha, Ks), np.maximum(dot(s, Ks), 0)
        length = np.ones_like(linear)
        low, high = np.zeros_like(linear), np.full_like(linear, np.inf)
        for attempt in range(MAX_LINE_STEPS):
            over_rows(loops.likelihood, self.u, Ks, length, self.targets, self.proba, self.rows)
            loss, slope, bend = np.einsum("kib,ib->kb", self.rows, self.weights)
            rise = length * (linear + length * square / 2)
            slope, bend = slope + linear + length * square, bend + square
            gain = self.loss - loss - rise
            # Done if one more step would add little to the gain, or less than rounding does.
            rest = ratio(slope**2, 2 * bend)
            done = rest <= 0.02 * gain + 1e-12 * self.loss
            if done.all() or attempt == MAX_LINE_STEPS - 1:
                break
            low, high = np.where(slope < 0, length, low), np.where(slope < 0, high, length)
            guess = length - np.sign(slope) * ratio(np.abs(slope), bend)
            inside = (low < guess) & (guess < high)
            guess = np.where(inside, guess, low + (np.minimum(high, 4 * length) - low) / 3)
            length = np.where(done, length, guess)
        over_rows(loops.add_scaled, self.alpha, length, s)
        over_rows(loops.add_scaled, self.u, length, Ks)
        self.loss, self.penalty = loss, self.penalty + rise


def minimise(
    systems: Systems,
    targets: Targets,
    weights: Array,
    start: Array,
    tol: float,
    max_steps: int,
    report: Report | None = None,
    offset: Array | None = None,
) -> Solution:
    """Descend from the best multiple of `start` until the duality gap is within `tol` of Φ.

    Both are summed over the folds. Nothing else counts as convergence, since a small change may be
    a stall. `offset` is added to the logits.
    """
    point = _Point(start, targets, weights)
    res = np.zeros(start.shape, start.dtype)
    if offset is not None:
        point.u += offset
        point.descend(res, res)  # by nothing, to find the loss there
    point.descend(start, systems.multiply(start, res) if start.any() else res)
    steps = 0
    while True:
        over_rows(loops.misfit, point.proba, weights, targets, res)
        res -= point.alpha
        gap, solve = systems.newton(point.proba, weights, res)
        objective = point.loss + point.penalty
        if not np.isfinite(gap + objective).all():
            raise ValueError("The fit overflowed: scale the features, or lower the variance.")
        allowed = allowed_gap(tol, objective, point.penalty)
        total, bound, enough = (float(x.sum()) for x in (objective, gap, allowed))
        outcome = Outcome(total, bound, enough, steps)
        if report:
            report(outcome)
        if outcome.converged or steps == max_steps:
            return Solution(point.alpha, point.u, point.proba, point.rows[0], res, outcome)
        # Near the minimum the system is trustworthy, and one long solve beats several restarts.
        point.descend(*solve(np.sqrt(ratio(gap, objective)), allowed))
        steps += 1
