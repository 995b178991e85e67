"""Grow rules of every shape and size, rank them by folds, and gather the evidence for a bound."""

from collections.abc import Collection
from dataclasses import dataclass
from math import log

import numpy as np

from coverleaf.covering.bounds import Evidence, risk
from coverleaf.covering.rules.lists import grow_lists
from coverleaf.covering.rules.points import grow_points
from coverleaf.covering.rules.pool import Pool
from coverleaf.covering.rules.prices import price
from coverleaf.covering.rules.rule import Rule
from coverleaf.covering.rules.table import Table
from coverleaf.covering.sample import Sample
from coverleaf.covering.search import in_threads, progress

#: What a condition must save to be worth reading: this much of one wrong row.
_WORTH = 0.15
_ROWS_FOR_THREADS = 5000  # below this, most time is spent in Python, where threads only queue


@dataclass(frozen=True)
class Ranking:
    """Rules grown on the rows that `sample` lets the search see, the most promising first."""

    sample: Sample
    rules: list[Rule]  # no two of which answer those rows alike
    results: dict[str, np.ndarray]  # see `RuleMachineCV.cv_results_`


def grow(pool: Pool, shape: str, cost: np.ndarray, most: int, thorough: bool) -> list[Rule]:
    """Rules of at most 0, 1, … `most` conditions, for rows of these costs."""
    if shape == "points" and len(pool.classes) > 1:
        path = grow_points(pool, cost, most, thorough)
    else:
        path = grow_lists(pool, "list" if shape == "list" else "conjunction", cost, most)
    return path + path[-1:] * (most + 1 - len(path))


def rank_rules(
    pool: Pool,
    sample: Sample,
    shapes: Collection[str],
    most: int,
    folds: tuple[np.ndarray, np.ndarray],
    verbose: bool,
) -> Ranking:
    """Rank by the folds' Brier score, which is steadier than their error, and by size."""
    known = pool.cost > 0
    pairs = [(a * known, b * known) for a, b in zip(*folds, strict=True) if (a * known).any()]
    jobs = [(shape, *pair) for shape in shapes for pair in [(pool.cost, None), *pairs]]

    def run(job: tuple[str, np.ndarray, np.ndarray | None]) -> list:
        shape, train, test = job
        path = grow(pool, shape, train, most, thorough=test is None)
        bar.update()
        return path if test is None else [_losses(pool, rule, test) for rule in path]

    with progress(len(jobs), "Growing rules", verbose) as bar:
        found = in_threads(run, jobs, len(jobs) if known.sum() >= _ROWS_FOR_THREADS else 1)
    rules, losses = [], []
    for start in range(0, len(jobs), len(pairs) + 1):
        rules += found[start]
        losses.append(sum(found[start + 1 : start + 1 + len(pairs)], np.zeros((most + 1, 2))))
    wrong, brier = np.concatenate(losses).T
    sizes = np.array([rule.size for rule in rules])
    tested = sum(test.sum() for _, test in pairs) or 1.0
    results = {
        "shape": np.repeat(list(shapes), most + 1),
        "max_conditions": np.tile(np.arange(most + 1), len(shapes)),
        "conditions": sizes,
        "error": wrong / tested,
        "brier": brier / tested,
    }
    best: dict[bytes, Rule] = {}
    for at in np.argsort((brier + _WORTH * sizes).round(6), kind="stable").tolist():
        best.setdefault(
            rules[at].answers(pool.fired(rules[at].lines)[:, known]).tobytes(), rules[at]
        )
    return Ranking(sample, [pool.spelled(rule) for rule in best.values()], results)


def _losses(pool: Pool, rule: Rule, cost: np.ndarray) -> tuple[float, float]:
    """The cost of the wrong rows, and half of the squared errors of the probabilities."""
    rows = np.flatnonzero(cost)
    fired, y = pool.fired(rule.lines)[:, rows], pool.y[rows]
    miss = rule.proba(fired) - (y[:, None] == np.arange(len(pool.classes)))
    wrong = rule.answers(fired) != pool.classes[y]
    return wrong @ cost[rows], (miss**2).sum(axis=1) @ cost[rows] / 2


def compression(rule: Rule, table: Table, sample: Sample) -> Evidence:
    """The rule's price, and its errors on the rows that its description does not name."""
    order = np.random.default_rng(sample.seed).permutation(len(sample.y))
    cost, named = price(rule, table, sample.y, order)
    return _evidence(np.delete(rule.answers(rule.fired(table)) != sample.y, named), cost)


def held_out(rule: Rule, table: Table, sample: Sample, cost: float = 0.0) -> Evidence:
    """The errors on the rows that the search never saw."""
    return _evidence((rule.answers(rule.fired(table)) != sample.y)[sample.held_out], cost)


def least_bound(
    rankings: list[Ranking], table: Table, delta: float
) -> tuple[Ranking, Rule, Evidence]:
    """Let held-out rows choose. Rankings share the prior, and rank j has 1/(j(j + 1)) of one."""
    found = [
        (each, rule, held_out(rule, table, each.sample, log(len(rankings) * rank * (rank + 1))))
        for each in rankings
        for rank, rule in enumerate(each.rules, start=1)
    ]
    return min(found, key=lambda choice: risk("prior", choice[2], delta)[0])


def _evidence(wrong: np.ndarray, cost: float) -> Evidence:
    return Evidence(np.array([[wrong.sum()]]), np.array([[len(wrong)]]), np.array([[cost]]))
