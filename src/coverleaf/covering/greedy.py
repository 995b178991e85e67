"""The greedy search, run for every fold and penalty of one margin at once."""

from dataclasses import dataclass

import numpy as np

from coverleaf.covering.neighbours import Neighbours
from coverleaf.covering.screen import ceilings, list_events
from coverleaf.covering.step import add_balls, weighted_errors

#: Utilities within this share of the negatives' weight are tied. It is coarser than the tolerance
#: on distances, because a soft utility divides distances by the margin.
UTILITY_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Paths:
    """The balls that each run chose, in order. A run's first k balls are its machine of size k."""

    balls: np.ndarray  # (folds, penalties, steps, 3): centre and two border rows; -1 once stopped
    outside: np.ndarray  # (folds, penalties, steps)
    errors: np.ndarray  # (folds, penalties, steps + 1): cost of the test rows it gets wrong
    width: float | None  # of every interval, or None where each is a gap between its borders


def grow(
    table: Neighbours,
    train: np.ndarray,
    test: np.ndarray,
    penalties: np.ndarray,
    *,
    margin: float,
    refine: bool,
    form: int,
    max_balls: int,
) -> Paths:
    """Grow conjunctions. `train` and `test` (folds, rows) hold each row's cost there, or 0."""
    grid = len(train), len(penalties)
    signed = np.where(table.positive, -penalties[:, None], 1.0)
    weights = (train[:, None, :] * signed).reshape(-1, train.shape[1])
    test = np.repeat(test, len(penalties), axis=0)
    free = weights != 0
    votes = np.ones_like(weights)
    tolerances = UTILITY_TOLERANCE * np.maximum(weights, 0).sum(axis=1)
    runs = np.flatnonzero(tolerances > 0)

    width = margin * table.scale
    steps = min(max_balls, len(table.centres))
    balls: np.ndarray = np.full((steps, len(weights), 3), -1)
    errors = [weighted_errors(votes, table.positive, test)]
    events = list_events(table.order, table.distance, table.outside, width)
    ceiling = np.empty((len(weights), len(table.centres)))
    arrays = table.order, table.distance, table.centres, table.outside
    shape = width, refine, form
    for step in range(steps):
        if not len(runs):
            break
        ceilings(events, table.outside, weights, runs, ceiling)
        runs = add_balls(
            arrays, shape, runs, ceiling, tolerances, free, weights, votes, balls[step]
        )
        errors.append(weighted_errors(votes, table.positive, test))

    errors += errors[-1:] * (max_balls + 1 - len(errors))
    balls = balls.transpose(1, 0, 2).reshape(*grid, steps, 3)
    chosen = balls[..., 0]
    outside = table.outside[chosen]
    balls[..., 0] = np.where(chosen >= 0, table.centres[chosen], -1)
    fixed = width if width > 0 and not refine else None
    return Paths(balls, outside, np.transpose(errors).reshape(*grid, -1), fixed)
