"""Every condition that the search may use, with round numbers, as cuts through binned columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from coverleaf.covering.rules.rule import Condition, Rule
from coverleaf.covering.rules.table import RawTable, missing
from coverleaf.covering.sample import Sample
from coverleaf.covering.search import rank_columns

MOST_LEVELS = 250
MOST_CLASSES = 40
_BALL_COLUMNS = 4
_BALL_HANDICAP = 2.0

#: A condition during the search: its axis, its cut, and 1 if negated plus 2 if gaps pass.
Pick = tuple[int, int, int]


class Pool:
    """An axis is a column, or the distance from a centre. Only `sample.search` shapes the axes.

    With c cuts, an axis codes a row as 0 to c, or c + 1 for a gap. Cut c passes no known cell.
    """

    def __init__(self, table: RawTable, sample: Sample, kinds: Collection[str]) -> None:
        mass = np.bincount(sample.y, sample.cost, sample.n_classes)
        commonest = np.argsort(-mass.round(9), kind="stable")[:MOST_CLASSES]
        self.classes = np.sort(commonest[mass[commonest] > 0])
        self.cost = sample.cost * np.isin(sample.y, self.classes)
        self.y, rows = self.classes.searchsorted(sample.y), np.flatnonzero(self.cost)
        self.table, weight = table, self.cost[rows]
        by_column = ["level" if column.dtype == object else "threshold" for column in table]
        self._axes = [Condition(kind, (at,)) for at, kind in enumerate(by_column) if kind in kinds]
        if "ball" in kinds:
            self._axes += _balls([column[rows] for column in table], self.y[rows], weight)
        self.has_balls = any(axis.centre for axis in self._axes)
        bins = int(np.clip(1.5 * np.sqrt(weight.sum()), 16, MOST_LEVELS))
        self._cuts, self._masks = [], dict[Pick, np.ndarray]()
        codes = np.empty((len(self._axes), len(self.y)), np.uint8)
        for axis, code in zip(self._axes, codes, strict=True):
            cells = axis.measure(table)
            gap = missing(cells)
            values, place = np.unique(cells[rows][~gap[rows]], return_inverse=True)
            mass = np.bincount(place, weight[~gap[rows]], len(values))
            if axis.kind == "level":
                cuts = values[np.argsort(-mass, kind="stable")[:MOST_LEVELS]]
                number = {level: at for at, level in enumerate(cuts)}
                code[:] = [number.get(cell, len(cuts)) for cell in cells]
            else:
                cuts = _thresholds(values, mass, bins // 2 if axis.centre else bins)
                code[:] = cuts.searchsorted(cells)
            code[gap] = len(cuts) + 1
            self._cuts.append(cuts.tolist())
        counts = np.array([len(cuts) for cuts in self._cuts], dtype=int)
        each = np.array([axis.kind for axis in self._axes], dtype=str)
        variants = np.where((codes[:, rows] > counts[:, None]).any(axis=1), 4, 2)
        # An axis with many cuts has many chances to look good, and a ball is harder to read.
        self.handicap = np.log(np.maximum(counts, 1)) / 2 + _BALL_HANDICAP * (each == "ball")
        tests_gaps = (variants == 4) & (each != "ball")
        self.arrays = codes, counts, each == "level", variants, self.handicap, tests_gaps

    def opposite(self, pick: Pick) -> Pick:
        """The condition that the other training rows pass."""
        axis, cut, variant = pick
        return axis, cut, variant ^ int(self.arrays[3][axis] - 1)

    def mask(self, pick: Pick) -> np.ndarray:
        """The rows that pass."""
        if pick not in self._masks:
            (axis, cut, variant), (codes, counts, levels, *_) = pick, self.arrays
            passes = (
                codes[axis] == cut if levels[axis] and cut < counts[axis] else codes[axis] > cut
            )
            known = passes != bool(variant & 1)
            self._masks[pick] = np.where(codes[axis] > counts[axis], variant > 1, known)
        return self._masks[pick]

    def window(self, pick: Pick) -> tuple[np.ndarray, float, float] | None:
        """The rows of the search between a numeric cut's two neighbours, and the span of those."""
        axis, cut, _ = pick
        cuts, code = self._cuts[axis], self.arrays[0][axis]
        if self._axes[axis].kind == "level" or cut == len(cuts):
            return None
        rows = np.flatnonzero(((code == cut) | (code == cut + 1)) & (self.cost > 0))
        cells = self._axes[axis].measure([column[rows] for column in self.table])
        finite = cells[np.isfinite(cells)]
        low = cuts[cut - 1] if cut else finite.min(initial=cuts[cut])
        high = cuts[cut + 1] if cut + 1 < len(cuts) else finite.max(initial=cuts[cut])
        return rows[np.isfinite(cells)], low, high

    def fired(self, lines: Sequence[tuple[Pick, ...]]) -> np.ndarray:
        """As `Rule.fired`, on all the rows."""
        fired = np.ones((len(lines) + 1, len(self.y)), dtype=bool)
        for row, line in zip(fired, lines, strict=False):
            for pick in line:
                row &= self.mask(pick)
        return fired

    def spelled(self, rule: Rule) -> Rule:
        """The rule with conditions in place of their numbers."""
        return replace(rule, lines=tuple(tuple(map(self._spell, line)) for line in rule.lines))

    def _spell(self, pick: Pick) -> Condition:
        axis, cut, variant = pick
        condition = replace(self._axes[axis], negated=bool(variant & 1), gaps=variant > 1)
        if cut == len(self._cuts[axis]):
            return replace(condition, kind="gap")
        if condition.kind == "level" and condition.negated and len(self._cuts[axis]) == 2:
            condition, cut = replace(condition, negated=False), 1 - cut  # "is no", not "is not yes"
        return replace(condition, value=self._cuts[axis][cut])


def roundest(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """In each [low, high), the number of fewest digits; among those, the nearest to the middle."""
    with np.errstate(all="ignore"):
        first = np.floor(np.log10(np.maximum(np.abs(low), np.abs(high)))) + 1
        # One digit more than the width's own place is always enough.
        digits = np.nan_to_num(first - np.log10(high - low), posinf=17).max(initial=0) + 2
        places = np.arange(min(digits, 17))[:, None] - first
        up, down = 10.0 ** places.clip(min=0), 10.0 ** (-places).clip(min=0)
        steps = (low / 2 + high / 2) * up / down
        near = np.round(steps)
        tried = np.stack([near, near - 1], axis=1) * down[:, None] / up[:, None]
    tried = np.vstack([tried.reshape(2 * len(places), -1), low])
    return tried[((low <= tried) & (tried < high)).argmax(axis=0), np.arange(len(low))] + 0.0


def _thresholds(values: np.ndarray, mass: np.ndarray, bins: int) -> np.ndarray:
    """Round numbers between the sorted `values`: in every gap, or near `bins` quantiles."""
    values = values.clip(-np.finfo(float).max, np.finfo(float).max)
    ends = np.arange(len(values))
    if len(values) > bins:
        # Closer together in the tails, where a rare class is often found.
        shares = (1 - np.cos(np.linspace(0, np.pi, bins + 1))) / 2
        ends = np.unique(mass.cumsum().searchsorted(shares * mass.sum()).clip(max=ends[-1]))
    low, high = ends[:-1], ends[1:]
    reach = (high - low - 1) // 2
    return np.unique(roundest(values[low], values[low + 1 + reach]))


def _balls(table: RawTable, y: np.ndarray, weight: np.ndarray) -> list[Condition]:
    """Centres in each pair of the most telling numeric columns, each in units of its spread."""
    marks = {}
    for at, column in enumerate(table):
        known = np.isfinite(column) if column.dtype != object else np.zeros(len(y), bool)
        if len(np.unique(column[known])) > 4:
            shares = [0.02, 0.5, 0.98]
            cuts = np.quantile(column[known], shares, weights=weight[known], method="inverted_cdf")
            if 1e-100 < cuts[2] / 2 - cuts[0] / 2 < 1e100:
                marks[at] = cuts
    if len(marks) < 2:
        return []
    X = np.column_stack(
        [np.nan_to_num(table[at], nan=q[1]).clip(q[0], q[2]) for at, q in marks.items()]
    )
    best = sorted(np.array(list(marks))[rank_columns(X, y, weight)[:_BALL_COLUMNS]].tolist())
    units, centres = {}, {}
    for at in best:
        units[at] = unit = float(f"{(marks[at][2] - marks[at][0]) / 4:.0e}")
        centres[at] = np.unique(roundest(marks[at] - unit / 4, marks[at] + unit / 4)).tolist()
    return [
        Condition("ball", (a, b), None, centre, (units[a], units[b]))
        for a, b in combinations(best, 2)
        for centre in product(centres[a], centres[b])
    ]
