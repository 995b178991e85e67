"""Move a grown rule's thresholds from the pool's few cuts to the best ones nearby."""

from dataclasses import replace

import numpy as np

from coverleaf.covering.rules.lists import line_chances
from coverleaf.covering.rules.pool import Pool, roundest
from coverleaf.covering.rules.rule import Condition, Rule
from coverleaf.covering.rules.table import RawTable

_TOLERANCE = 1e-7


def refined(rule: Rule, pool: Pool) -> Rule:
    """The pool's rule spelled out, with each cut moved while that lowers the cost of its errors.

    A cut stays between its neighbours in the pool. Only the rows of the search have a say.
    """
    windows = {
        (line, place): window
        for line, picks in enumerate(rule.lines)
        for place, pick in enumerate(picks)
        if (window := pool.window(pick)) is not None
    }
    rule = start = pool.spelled(rule)
    before = None
    while rule is not before:
        before = rule
        for at, (rows, low, high) in windows.items():
            table = [column[rows] for column in pool.table]
            rule = _moved(rule, at, table, pool.classes[pool.y[rows]], pool.cost[rows], low, high)
    if rule is start or rule.shape == "points":
        return rule
    first = rule.fired(pool.table).argmax(axis=0)
    return replace(rule, values=line_chances(first, pool.y, pool.cost, rule.values.shape))


def _moved(
    rule: Rule,
    at: tuple[int, int],
    table: RawTable,
    y: np.ndarray,
    cost: np.ndarray,
    low: float,
    high: float,
) -> Rule:
    """The rule with its best cut in [low, high) for one condition, judged on the rows in there."""
    condition: Condition = rule.lines[at[0]][at[1]]

    def with_cut(value: float) -> Rule:
        lines = [list(line) for line in rule.lines]
        lines[at[0]][at[1]] = replace(condition, value=value)
        return replace(rule, lines=tuple(map(tuple, lines)))

    above, below = (
        cost * (each.answers(each.fired(table)) != y) for each in map(with_cut, (-np.inf, np.inf))
    )
    matters = above != below
    values, place = np.unique(condition.measure(table)[matters], return_inverse=True)
    loss = np.append(0, np.bincount(place, (below - above)[matters], len(values)).cumsum())
    edges, present = np.array([low, *values, high]), values.searchsorted(condition.value, "right")
    better = np.flatnonzero((loss < loss[present] - _TOLERANCE) & (edges[:-1] < edges[1:]))
    if not len(better):
        return rule
    best = better[np.lexsort((np.abs(better - present), loss[better].round(7)))[:1]]
    return with_cut(roundest(edges[best], edges[best + 1]).item())
