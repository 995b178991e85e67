"""The classifier itself: a conjunction or disjunction of balls for each class against the rest."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coverleaf.covering.space import TOLERANCE, Space

#: The vote that a conjunction must exceed. Just over a half, so that units decide no exact tie.
MAJORITY = 0.5 + TOLERANCE
_PER_BALL = ("rows", "centres", "outside", "inner", "outer", "borders")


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
class Model:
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

    def first(self, size: int) -> "Model":
        """The model whose machines keep their first `size` balls."""
        return Model(self.space, tuple(machine.first(size) for machine in self.machines))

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
