"""A rule on a raw table: its conditions, its lines and its answers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import log_expit, softmax

from coverleaf.covering.rules.table import RawTable, missing

SHAPES = ("conjunction", "list", "points")
CONDITIONS = ("threshold", "level", "ball")
KINDS = (*CONDITIONS, "gap")  # a column that has thresholds or levels may be tested for a gap too
MOST_POINTS = 9


@dataclass(frozen=True)
class Condition:
    """A test of one row. Before `negated`, it asks whether the cell is above `value` (threshold),
    is `value` (level), or lies beyond it (ball); no known cell passes a test for a gap.
    """

    kind: str
    columns: tuple[int, ...]
    value: Any = None
    centre: tuple[float, ...] = ()  # of a ball
    units: tuple[float, ...] = ()  # that a ball measures each column in
    negated: bool = False
    gaps: bool = False  # whether a row with a gap passes

    def measure(self, table: RawTable) -> np.ndarray:
        """What is compared with `value`: the cell, or a ball's squared distance."""
        if not self.centre:
            return table[self.columns[0]]
        with np.errstate(over="ignore"):
            parts = zip(self.columns, self.centre, self.units, strict=True)
            # Rounded, so that a row on the surface falls where exact arithmetic puts it.
            return np.round(sum(((table[at] - mid) / unit) ** 2 for at, mid, unit in parts), 9)

    def holds(self, table: RawTable) -> np.ndarray:
        """Whether each row passes."""
        cells = self.measure(table)
        passes = cells == self.value if self.kind in ("level", "gap") else cells > self.value
        return np.where(missing(cells), self.gaps, passes != self.negated)


@dataclass(frozen=True)
class Rule:
    """Lines, each of which fires where all its conditions hold. A last, empty line always fires.

    `values` is (lines + 1, classes). In a conjunction or list they are probabilities, and the first
    line to fire answers. Points are added over the lines that fire, and `scale` turns a total into
    a class's log odds. Of two classes, only the second gets points, and it wins above 0.
    """

    shape: str
    lines: tuple[tuple[Any, ...], ...]  # of conditions, or during the search of their numbers
    classes: np.ndarray  # the places in `classes_` of those that the rule can answer
    values: np.ndarray
    scale: float = 1.0

    @property
    def size(self) -> int:
        """The number of conditions, counting one that is written twice as two."""
        return sum(map(len, self.lines))

    @property
    def conditions(self) -> list[Any]:
        """Those of all lines."""
        return [each for line in self.lines for each in line]

    def fired(self, table: RawTable) -> np.ndarray:
        """Which lines (lines + 1, rows) fire."""
        lines = [np.all([each.holds(table) for each in line], axis=0) for line in self.lines]
        return np.array([*lines, np.ones(len(table[0]), dtype=bool)])

    def answers(self, fired: np.ndarray) -> np.ndarray:
        """Each row's class, as a place in `classes_`."""
        return self.classes[self._scores(fired).argmax(axis=1)]

    def proba(self, fired: np.ndarray) -> np.ndarray:
        """Probabilities (rows, classes)."""
        scores = self._scores(fired)
        return softmax(log_expit(self.scale * scores), axis=1) if self.shape == "points" else scores

    def _scores(self, fired: np.ndarray) -> np.ndarray:
        if self.shape != "points":
            return self.values[fired.argmax(axis=0)]
        totals = fired.T @ self.values
        return totals * [-1, 1] if len(self.classes) == 2 else totals

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Rule":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""

        def condition(fields: dict[str, Any]) -> Condition:
            tuples: dict[str, Any] = {
                name: tuple(fields[name]) for name in ("columns", "centre", "units")
            }
            return Condition(**fields | tuples)

        lines = tuple(tuple(map(condition, line)) for line in state["lines"])
        return replace(cls(**state), lines=lines)
