"""Grow a decision list one condition at a time, by a beam search on the purity of its lines.

A step puts a new line anywhere in the list, or narrows a line by one more condition. The rows
that a line covers leave, as in a covering machine.
"""

import numpy as np

from coverleaf.covering.rules.pool import Pick, Pool
from coverleaf.covering.rules.rule import Rule
from coverleaf.covering.rules.scans import best_moves

PickedLines = tuple[tuple[Pick, ...], ...]
_BEAM = 3


def line_chances(
    first: np.ndarray, y: np.ndarray, cost: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """Probabilities (lines + 1, classes) from the rows that each line decides, and one mean row."""
    rows = cost > 0
    mass = np.bincount((first * shape[1] + y)[rows], cost[rows], shape[0] * shape[1]).reshape(shape)
    leaves = mass + mass.sum(axis=0) / mass.sum()
    return (leaves / leaves.sum(axis=1, keepdims=True)).round(12)


class _Lists:
    def __init__(self, pool: Pool, shape: str, cost: np.ndarray) -> None:
        self.pool, self.shape, self.rows = pool, shape, np.flatnonzero(cost)
        self.y, self.weight, self.classes = pool.y[self.rows], cost[self.rows], len(pool.classes)
        self.shares = self._mass(np.zeros_like(self.y), 1)[0] / self.weight.sum()

    def _mass(self, group: np.ndarray, groups: int) -> np.ndarray:
        mass = np.bincount(group * self.classes + self.y, self.weight, groups * self.classes)
        return mass.reshape(groups, -1)

    def rule(self, lines: PickedLines) -> Rule:
        """With probabilities, and without last lines that say what ELSE says."""
        first = self.pool.fired(lines)[:, self.rows].argmax(axis=0)
        chances = line_chances(first, self.y, self.weight, (len(lines) + 1, self.classes))
        if lines and chances[-1].argmax() == chances[-2].argmax():
            return self.rule(lines[:-1])
        return Rule(self.shape, lines, self.pool.classes, chances)

    def moves(self, lines: PickedLines) -> dict[PickedLines, float]:
        """The best list that each kind and place of step leads to, with its gain."""
        size, fired = len(lines) + 1, self.pool.fired(lines)[:, self.rows]
        first = fired.argmax(axis=0)
        fired[first, np.arange(len(first))] = first == len(lines)
        pairs, route = np.unique(first * size + fired.argmax(axis=0), return_inverse=True)
        routes, leaves = np.column_stack(np.divmod(pairs, size)), self._mass(first, size)
        purity = (leaves**2).sum(axis=1) / leaves.sum(axis=1).clip(min=1e-7)
        narrowed = purity + np.bincount(routes[:, 0], purity[routes[:, 1]], size)
        gains, picks = best_moves(
            *(self.pool.arrays, self.rows, route * self.classes + self.y, self.weight),
            *(routes, leaves, leaves[routes[:, 1]] + self._mass(route, len(routes))),
            np.array([purity[::-1].cumsum()[::-1], narrowed]),
            (self.classes - 1) / 2 / max(1 - self.shares @ self.shares, 1e-9),
        )
        gain_of = {}
        for narrows, at in np.argwhere(np.isfinite(gains)).tolist():
            if narrows or self.shape == "list" or size < self.classes:
                pick = tuple(picks[narrows, at].tolist())
                # A last line splits the rest alike either way round, but then grows otherwise.
                for way in (pick, self.pool.opposite(pick))[: 1 + (at == len(lines))]:
                    line = self._plain((*lines[at], way)) if narrows else (way,)
                    gain_of[(*lines[:at], line, *lines[at + narrows :])] = gains[narrows, at]
        return gain_of

    def _plain(self, line: tuple[Pick, ...]) -> tuple[Pick, ...]:
        """Without conditions that the last implies, such as x > 1 before x > 2."""
        passing = self.pool.mask(line[-1])[self.rows]
        kept = [pick for pick in line[:-1] if (passing > self.pool.mask(pick)[self.rows]).any()]
        return tuple(sorted([*kept, line[-1]]))


def grow_lists(pool: Pool, shape: str, cost: np.ndarray, most: int) -> list[Rule]:
    """The best list after 0, 1, … `most` steps. A conjunction has fewer lines than classes."""
    lists = _Lists(pool, shape, cost)
    beam: list[tuple[PickedLines, float]] = [((), 0.0)]
    path = [lists.rule(())]
    for _ in range(most):
        offers = {
            longer: round(merit + gain, 6)
            for lines, merit in beam
            for longer, gain in lists.moves(lines).items()
        }
        if not offers:
            break
        beam = sorted(offers.items(), key=lambda offer: -offer[1])[:_BEAM]
        path.append(lists.rule(beam[0][0]))
    return path
