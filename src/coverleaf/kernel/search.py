"""Minimise Ψ over log parameters in few evaluations: BFGS inside a box that limits each step.

A line search would follow Ψ's long, nearly flat slope towards huge variances, where each fit
costs many times more. Here no step leaves the box, and the search ends once the gain on offer is
small against the noise in Ψ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy import ndarray as Array
from scipy.optimize import minimize

from coverleaf.kernel.solvers.base import Score

MAX_STEP = 1.5  # in any one log parameter
BEND = 0.05  # the first guess at Ψ's curvature in a parameter, as a share of its mass
LOOSE = 1e-2  # the fits' tolerance while the gain on offer is large


class Stop(StrEnum):
    """Why a search ended. Only at the limit is it unfinished."""

    FLAT = "a further step promised too little"
    NOISE = "its last steps lost, by less than the noise"
    LIMIT = "that is the limit"


@dataclass(frozen=True)
class Found:
    """The best point that was evaluated."""

    point: Array
    stop: Stop


class _Quadratic:
    """A quadratic model of Ψ: a diagonal first guess, and BFGS updates kept as vectors."""

    def __init__(self, mass: Array, pairs: list[tuple[Array, Array]]) -> None:
        self.diagonal = BEND * np.maximum(mass, 1e-3 * mass.max() + 1e-12)
        self.terms: list[tuple[float, Array]] = []
        if pairs:  # the first step shows by what factor the guess was off
            step, change = pairs[0]
            self.diagonal *= np.clip(step @ change / (step @ self.times(step)), 0.25, 4)
        for step, change in pairs:
            expected = self.times(step)
            bend, seen = step @ expected, step @ change
            if seen < 0.2 * bend:  # Powell's damping keeps the model convex
                share = 0.8 * bend / (bend - seen)
                change = share * change + (1 - share) * expected
            self.terms += [(-1 / bend, expected), (1 / (step @ change), change)]

    def times(self, step: Array) -> Array:
        return self.diagonal * step + sum(scale * (v @ step) * v for scale, v in self.terms)

    def best_step(self, gradient: Array, low: Array, high: Array) -> tuple[Array, float]:
        """The model's minimum between `low` and `high`, and the gain that it promises."""
        unit = 1 / np.sqrt(self.diagonal)

        def model(scaled: Array) -> tuple[float, Array]:
            step = scaled * unit
            curved = self.times(step)
            return step @ (gradient + curved / 2), (gradient + curved) * unit

        bounds = np.column_stack([low / unit, high / unit])
        result = minimize(model, np.zeros_like(gradient), jac=True, bounds=bounds)
        return result.x * unit, -float(result.fun)


def search(
    evaluate: Callable[[Array, float], Score],
    start: Array,
    low: Array,
    high: Array,
    min_gain: float,
    max_evaluations: int,
    longest: float = MAX_STEP,
    patience: float = np.inf,
) -> Found:
    """Descend from `start` until a step promises under `min_gain` standard errors of Ψ.

    Steps that keep their promise may grow to `longest`. The search also ends once `patience` steps
    in a row have lost, each by less than a standard error: the gradient is then mostly error.
    """
    point, best = start, evaluate(start, LOOSE)
    pairs: list[tuple[Array, Array]] = []
    radius, idle = MAX_STEP, 0
    for used in range(1, max_evaluations + 1):
        step, promised = _Quadratic(best.mass, pairs).best_step(
            best.gradient, np.maximum(low - point, -radius), np.minimum(high - point, radius)
        )
        length = np.abs(step).max()
        # Until it has seen a step, the model's curvature is a guess, and is trusted less.
        enough = min_gain * best.noise * (1 if pairs else 0.2)
        # Ψ is also flat where the kernel is far too weak, but there its slope is growing.
        if length > MAX_STEP / 2 and (not pairs or pairs[-1][0] @ pairs[-1][1] < 0):
            enough = 0
        if promised <= enough + 1e-9 * abs(best.value):
            return Found(point, Stop.FLAT)
        if idle >= patience:
            return Found(point, Stop.NOISE)
        if used == max_evaluations:
            break
        trial = evaluate(point + step, min(max(promised / (1 + best.value), min_gain / 10), LOOSE))
        pairs.append((step, trial.gradient - best.gradient))
        gained = best.value - trial.value
        most = longest if gained > 0.7 * promised else MAX_STEP
        radius = length / 2 if gained < 0.1 * promised else np.clip(2 * length, 0.5, most)
        idle = idle + 1 if -best.noise < gained <= 0 else 0
        if gained > 0:
            point, best = point + step, trial
    return Found(point, Stop.LIMIT)
