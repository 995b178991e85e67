"""Grow rules of every shape and size, and rank them by folds."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from coverleaf.covering.rules.lists import grow_lists
from coverleaf.covering.rules.points import grow_points, patterns
from coverleaf.covering.rules.pool import Pool
from coverleaf.covering.rules.refine import refined
from coverleaf.covering.rules.rule import Rule
from coverleaf.covering.rules.table import RawTable
from coverleaf.covering.sample import Sample
from coverleaf.covering.search import in_threads, progress

#: What a condition must save to be worth reading: this much of one wrong row.
_WORTH = 0.15
#: The share of the plain rule's loss that balls must save. On 19 UCI tables they then win one
#: time in seven, and save a quarter of a point of error, against half a point if they were free.
_CLEARLY = 0.1
_ROWS_FOR_THREADS = 5000  # below this, most time is spent in Python, where threads only queue


@dataclass(frozen=True)
class Ranking:
    """Rules grown on the rows that `sample` lets the search see, the most promising first."""

    sample: Sample
    rules: list[Rule]  # no two of which answer those rows alike
    results: dict[str, np.ndarray]  # see `RuleMachineCV.cv_results_`
    every: list[Rule]  # the rule of each entry of `results`


@dataclass(frozen=True)
class _Grown:
    """A pool's rule of each shape and size, with its loss in the folds, in rows."""

    pool: Pool
    rules: list[Rule]
    loss: np.ndarray
    results: dict[str, np.ndarray]


def grow(pool: Pool, shape: str, cost: np.ndarray, most: int, thorough: bool) -> list[Rule]:
    """Rules of at most 0, 1, … `most` conditions, for rows of these costs."""
    if shape == "points" and len(pool.classes) > 1:
        path = grow_points(pool, cost, most, thorough)
    else:
        path = grow_lists(pool, "list" if shape == "list" else "conjunction", cost, most)
    return path + path[-1:] * (most + 1 - len(path))


def rank_rules(
    table: RawTable,
    sample: Sample,
    kinds: Collection[str],
    shapes: Collection[str],
    most: int,
    folds: tuple[np.ndarray, np.ndarray],
    verbose: bool,
) -> Ranking:
    """Rank by the folds' Brier score, which is steadier than their error, and by size."""
    pool = Pool(table, sample, kinds)
    grown = _grow_all(pool, shapes, most, folds, verbose)
    if pool.has_balls and "threshold" in kinds:
        plain = _grow_all(Pool(table, sample, set(kinds) - {"ball"}), shapes, most, folds, verbose)
        loss = plain.loss.min()
        luck = np.sqrt(loss) / 2  # a tenth of a small loss is a row or two
        if loss - grown.loss.min() <= max(_CLEARLY * loss, luck):
            grown = plain
    # A path that has ended repeats its last rule, which is refined once.
    distinct = {id(rule): rule for rule in grown.rules}
    finished = {key: refined(rule, grown.pool) for key, rule in distinct.items()}
    every = [finished[id(rule)] for rule in grown.rules]
    return Ranking(sample, _distinct(every, grown), grown.results, every)


def _distinct(every: list[Rule], grown: _Grown) -> list[Rule]:
    """The refined rules in order, one for each way to answer the rows.

    A condition that only made up for a coarse cut is idle once that is refined. So a later rule
    takes an earlier one's place, if it is smaller and sorts the rows about as well.
    """
    pool, best = grown.pool, dict[bytes, tuple[Rule, float]]()
    ranked = [every[at] for at in np.argsort(grown.loss.round(6), kind="stable")]
    for rule in {id(each): each for each in ranked}.values():
        fired = rule.fired(pool.table)[:, pool.cost > 0]
        key = rule.answers(fired).tobytes()
        loss = round(_impurity(pool, fired) + _WORTH * rule.size, 6)
        if key not in best or (rule.size < best[key][0].size and loss <= best[key][1]):
            best[key] = rule, loss
    return [rule for rule, _ in best.values()]


def _impurity(pool: Pool, fired: np.ndarray) -> float:
    """The least loss that any probabilities could have on the search's rows, given their lines."""
    rows, classes = pool.cost > 0, len(pool.classes)
    first, group = patterns(fired)
    mass = np.bincount(group * classes + pool.y[rows], pool.cost[rows], len(first) * classes)
    mass = mass.reshape(-1, classes)
    return (mass.sum() - ((mass**2).sum(axis=1) / mass.sum(axis=1)).sum()) / 2


def _grow_all(
    pool: Pool,
    shapes: Collection[str],
    most: int,
    folds: tuple[np.ndarray, np.ndarray],
    verbose: bool,
) -> _Grown:
    known = pool.cost > 0
    pairs = [(a * known, b * known) for a, b in zip(*folds, strict=True) if (a * known).any()]
    jobs = [(shape, *pair) for shape in shapes for pair in [(pool.cost, None), *pairs]]

    def run(job: tuple[str, np.ndarray, np.ndarray | None]) -> list:
        shape, train, test = job
        path = grow(pool, shape, train, most, thorough=test is None)
        bar.update()
        return path if test is None else [_losses(pool, rule, test) for rule in path]

    with progress(len(jobs), "Growing rules", verbose) as bar:
        paths = in_threads(run, jobs, len(jobs) if known.sum() >= _ROWS_FOR_THREADS else 1)
    rules, losses = [], []
    for start in range(0, len(jobs), len(pairs) + 1):
        rules += paths[start]
        losses.append(sum(paths[start + 1 : start + 1 + len(pairs)], np.zeros((most + 1, 2))))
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
    return _Grown(pool, rules, brier + _WORTH * sizes, results)


def _losses(pool: Pool, rule: Rule, cost: np.ndarray) -> tuple[float, float]:
    """The cost of the wrong rows, and half of the squared errors of the probabilities."""
    rows = np.flatnonzero(cost)
    fired, y = pool.fired(rule.lines)[:, rows], pool.y[rows]
    miss = rule.proba(fired) - (y[:, None] == np.arange(len(pool.classes)))
    wrong = rule.answers(fired) != pool.classes[y]
    return wrong @ cost[rows], (miss**2).sum(axis=1) @ cost[rows] / 2
