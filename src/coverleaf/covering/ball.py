"""A fitted ball as users see it, and which ball answers for a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coverleaf.covering.machine import MAJORITY, Machine, Model


@dataclass(frozen=True, eq=False)
class Ball:
    """One ball of a fitted machine.

    Attributes
    ----------
    row : the centre's position among the rows given to `fit`.
    centre : that row's values.
    inner, outer : the radius is uniform between them. They are equal for a hard ball.
    outside : whether the ball claims the rows beyond its radius, not those within it.
    target : the class that the ball's machine tells from the rest.
    says_target : whether the rows that it claims are given that class, or denied it.
    covered, wrong : the training rows that it decides, and how many of them wrongly.
    """

    row: int
    centre: np.ndarray
    inner: float
    outer: float
    outside: bool
    target: Any
    says_target: bool
    covered: int
    wrong: int

    @property
    def radius(self) -> float:
        """The middle of the interval."""
        return (self.inner + self.outer) / 2


def deciders(machine: Machine, distance: np.ndarray) -> np.ndarray:
    """The ball at which each row's vote falls to a half or less; the number of balls if none."""
    return (machine.votes(distance)[1:] > MAJORITY).sum(axis=0)


def tally(machine: Machine, distance: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Rows decided and rows wrong (balls + 1, 2), for each ball and then for "otherwise"."""
    decider, size = deciders(machine, distance), len(machine.rows)
    wrong = ((decider < size) == machine.disjunction) != (y == machine.target)
    counts = [np.bincount(rows, minlength=size + 1) for rows in (decider, decider[wrong])]
    return np.column_stack(counts)


def list_balls(model: Model, tallies: list[np.ndarray], classes: np.ndarray) -> list[Ball]:
    """Every machine's balls, class by class and in the order they were chosen."""
    return [
        Ball(
            row=int(row),
            centre=machine.centres[ball],
            inner=float(machine.inner[ball]),
            outer=float(machine.outer[ball]),
            outside=bool(machine.outside[ball]),
            target=classes.tolist()[machine.target],
            says_target=machine.disjunction,
            covered=int(counts[ball, 0]),
            wrong=int(counts[ball, 1]),
        )
        for machine, counts in zip(model.machines, tallies, strict=True)
        for ball, row in enumerate(machine.rows)
    ]


def deciding_balls(model: Model, distances: list[np.ndarray]) -> np.ndarray:
    """For each row, the place in `list_balls` of the ball that decided it, or -1."""
    winner = model.scores(distances).argmax(axis=1)
    result, offset = np.full(len(winner), -1), 0
    for place, (machine, distance) in enumerate(zip(model.machines, distances, strict=True)):
        decider = deciders(machine, distance)
        decided = (winner == place) & (decider < len(machine.rows))
        result[decided] = offset + decider[decided]
        offset += len(machine.rows)
    return result
