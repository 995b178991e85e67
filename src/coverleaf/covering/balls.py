"""Balls, the distances that they measure, and the classifier that a few of them make."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

METRICS = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "cityblock",
    "l1": "cityblock",
    "chebyshev": "chebyshev",
    "linf": "chebyshev",
    "precomputed": None,
}

#: Quantities that differ by less than this share of their scale are equal, whatever the units.
TOLERANCE = 1e-9
FAR = 1e200
#: The vote that a conjunction must exceed. Just over a half, so that units decide no exact tie.
MAJORITY = 0.5 + TOLERANCE
_PER_BALL = ("rows", "centres", "outside", "inner", "outer", "borders")


@dataclass(frozen=True)
class Space:
    """A metric and the columns that it reads (None for all)."""

    metric: str
    columns: tuple[int, ...] | None = None

    def distances(self, centres: np.ndarray, rows: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Distances (centres, len(X)); `rows` are the centres' places in the training data."""
        if self.metric == "precomputed":
            return np.ascontiguousarray(X[:, rows].T)
        if self.columns is not None:
            centres, X = centres[:, self.columns], X[:, self.columns]
        # cdist works from differences, so a duplicate is at distance exactly 0.
        # One that overflows is beyond every radius, and any large number says as much.
        distances = cdist(centres, X, METRICS[self.metric])
        return np.minimum(distances, FAR, out=distances)


@dataclass(frozen=True)
class Machine:
    """One class against the rest. A disjunction is the conjunction that describes the rest.

    Methods take `distance` (balls, n), from each centre to each row to classify.
    """

    target: int
    disjunction: bool
    rows: np.ndarray  # (balls,) each centre's training row
    centres: np.ndarray  # (balls, features)
    outside: np.ndarray  # (balls,) cuts away what lies outside it, not inside
    inner: np.ndarray  # (balls,) the radius is uniform on [inner, outer]; equal for a hard ball
    outer: np.ndarray
    borders: np.ndarray  # (balls, r) the training rows that fix the radius

    def first(self, size: int) -> "Machine":
        """The machine made of the first `size` balls."""
        return replace(self, **{name: getattr(self, name)[:size] for name in _PER_BALL})

    def kept(self, distance: np.ndarray) -> np.ndarray:
        """The chance (balls, n) that a ball does not cut a row away."""
        width = (self.outer - self.inner)[:, None]
        held = (distance <= self.inner[:, None] * (1 + TOLERANCE)).astype(float)
        np.divide(self.outer[:, None] - distance, width, out=held, where=width > 0)
        held = held.clip(0.0, 1.0)
        return np.where(self.outside[:, None], held, 1.0 - held)

    def votes(self, distance: np.ndarray) -> np.ndarray:
        """G (balls + 1, n) at each size: the chance that no ball cuts a row away."""
        return np.vstack([np.ones(distance.shape[1]), self.kept(distance)]).cumprod(axis=0)

    def clearance(self, distance: np.ndarray) -> np.ndarray:
        """How far (balls, n) a row is from being cut away, in [-1, 1] and free of units."""
        radius = ((self.inner + self.outer) / 2)[:, None]
        span = distance + radius
        beyond = np.divide(distance - radius, span, out=np.full_like(span, -1.0), where=span > 0)
        return np.where(self.outside[:, None], -beyond, beyond)

    def scores(self, distance: np.ndarray) -> np.ndarray:
        """Decision values (balls + 1, n) at each size: positive just where it says `target`."""
        votes = self.votes(distance)
        nearest = np.vstack([np.ones(distance.shape[1]), self.clearance(distance)])
        nearest = np.minimum.accumulate(nearest, axis=0)
        # A unanimous vote ranks nothing, so there the nearest surface takes over.
        scores = 2 * votes - 1 + np.where((votes == 0) | (votes == 1), nearest, 0.0)
        scores = np.where(votes > MAJORITY, scores, np.minimum(scores, -TOLERANCE))
        return -scores if self.disjunction else scores


@dataclass(frozen=True)
class Machines:
    """One machine for two classes; otherwise one for each class, and the highest score wins."""

    space: Space
    machines: tuple[Machine, ...]

    @property
    def size(self) -> int:
        """The most balls in any one machine."""
        return max(len(machine.rows) for machine in self.machines)

    @property
    def identity(self) -> tuple[Any, ...]:
        """Equal for two models of one fit that are the same classifier, ball for ball."""
        return self.space, *(
            (each.disjunction, each.rows.tobytes(), each.inner.tobytes(), each.outer.tobytes())
            for each in self.machines
        )

    def first(self, size: int) -> "Machines":
        """The model whose machines keep their first `size` balls."""
        return Machines(self.space, tuple(machine.first(size) for machine in self.machines))

    def distances(self, X: np.ndarray) -> list[np.ndarray]:
        """For each machine, the distances (balls, n)."""
        return [self.space.distances(each.centres, each.rows, X) for each in self.machines]

    def scores(self, distances: list[np.ndarray]) -> np.ndarray:
        """Decision values (n, machines)."""
        pairs = zip(self.machines, distances, strict=True)
        return np.column_stack([machine.scores(distance)[-1] for machine, distance in pairs])

    def staged_classes(self, distances: list[np.ndarray]) -> np.ndarray:
        """The predicted class numbers (size + 1, n) at each size; the last row is `predict`."""
        if len(self.machines) == 1:
            (machine,) = self.machines
            return ((machine.votes(distances[0]) > MAJORITY) != machine.disjunction).astype(int)
        sizes = np.arange(self.size + 1)
        best = np.full((len(sizes), distances[0].shape[1]), -np.inf)
        classes = np.zeros(best.shape, dtype=int)
        for machine, distance in zip(self.machines, distances, strict=True):
            scores = machine.scores(distance)[sizes.clip(max=len(machine.rows))]
            classes[scores > best] = machine.target
            best = np.maximum(best, scores)
        return classes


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


def list_balls(model: Machines, tallies: list[np.ndarray], classes: np.ndarray) -> list[Ball]:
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


def deciding_balls(model: Machines, distances: list[np.ndarray]) -> np.ndarray:
    """For each row, the place in `list_balls` of the ball that decided it, or -1."""
    winner = model.scores(distances).argmax(axis=1)
    result, offset = np.full(len(winner), -1), 0
    for place, (machine, distance) in enumerate(zip(model.machines, distances, strict=True)):
        decider = deciders(machine, distance)
        decided = (winner == place) & (decider < len(machine.rows))
        result[decided] = offset + decider[decided]
        offset += len(machine.rows)
    return result
