"""Sort the rows around each centre once, and grow every setting of a grid from that order."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numba
import numpy as np
from tqdm import tqdm

from coverleaf.compiling import njit
from coverleaf.covering.balls import TOLERANCE, Machine, Machines, Space
from coverleaf.covering.greedy import AT_ROW, MIDDLE, Neighbours, Paths, grow
from coverleaf.covering.parameters import Grid, Setting
from coverleaf.covering.sample import Sample

#: With max_centres="auto", centres × rows stays within this.
#: A pair takes 24 bytes, and 24 more in each thread.
PAIR_BUDGET = 5_000_000
FEWEST_CENTRES = 20


def sort_neighbours(
    sample: Sample,
    space: Space,
    positive: np.ndarray,
    *,
    both: bool,
    max_centres: int | str | None,
) -> Neighbours:
    """Choose the candidate centres and sort the rows around each."""
    rows = sample.search
    centres = np.flatnonzero(~positive | both)
    candidates = len(centres)
    if isinstance(max_centres, str):
        max_centres = max(PAIR_BUDGET // len(rows), FEWEST_CENTRES)
    if max_centres is not None and candidates > max_centres:
        random = np.random.default_rng(sample.seed)
        centres = np.sort(random.choice(centres, max_centres, replace=False))
    distance = space.distances(sample.X[rows[centres]], rows[centres], sample.X)
    distance = distance.take(rows, axis=1)
    outside = positive[centres]
    scale = _mean_across(distance, sample.weight[rows], centres, positive)
    order = np.argsort(distance, axis=1).astype(np.uint32)
    _sort_and_snap(distance, order, TOLERANCE * scale)
    return Neighbours(positive, centres, outside, order, distance, scale, candidates)


def _mean_across(
    distance: np.ndarray, weight: np.ndarray, centres: np.ndarray, positive: np.ndarray
) -> float:
    """Weighted mean distance from a centre to a row of the other class; 0 if there is none."""
    sides = np.stack([weight * positive, weight * ~positive])
    total, mass = _sums_across(distance, sides, weight[centres], positive[centres])
    return total / mass if mass else 0.0


@njit(cache=True, nogil=True)
def _sums_across(
    distance: np.ndarray, sides: np.ndarray, weight: np.ndarray, outside: np.ndarray
) -> tuple[float, float]:
    # Not a BLAS product, whose rounding would depend on the number of threads.
    total = mass = 0.0
    for centre in range(len(distance)):
        other = sides[int(outside[centre])]
        for row in range(len(other)):
            total += weight[centre] * other[row] * distance[centre, row]
            mass += weight[centre] * other[row]
    return total, mass


@njit(cache=True, nogil=True)
def _sort_and_snap(distance: np.ndarray, order: np.ndarray, tolerance: float) -> None:
    """Put the distances in `order`, in place, and give near ties one value."""
    for centre in range(len(distance)):
        unsorted = distance[centre].copy()
        last = -np.inf
        for place in range(len(unsorted)):
            value = unsorted[order[centre, place]]
            last = value if value - last > tolerance else last
            distance[centre, place] = last


def rank_columns(X: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Columns, best first, by the share of their variance that the class explains."""
    centred = X - np.average(X, axis=0, weights=weight)
    members = (y == np.unique(y)[:, None]) * weight
    between = ((members @ centred) ** 2 / members.sum(axis=1)[:, None]).sum(axis=0)
    varies = np.ptp(X, axis=0) > 0
    share = np.divide(between, weight @ centred**2, out=np.full(X.shape[1], -1.0), where=varies)
    return np.argsort(-share.round(9), kind="stable")


class Search:
    """Every greedy path of a grid. `train` and `test` (folds, m) hold each row's cost, or 0."""

    def __init__(
        self, sample: Sample, grid: Grid, train: np.ndarray, test: np.ndarray, verbose: bool = False
    ) -> None:
        self.sample, self.grid = sample, grid
        self.centres = (0, 0)  # tried and possible, in the table with the most candidates
        self.spaces = [self._space(count) for count in grid.feature_counts]
        self.paths: dict[tuple[int, ...], Paths] = {}
        grown = {}
        costs = train.take(sample.search, axis=1), test.take(sample.search, axis=1)
        total = len(set(self.spaces)) * len(sample.targets) * len(grid.kinds) * len(grid.margins)
        with progress(total, "Growing balls", verbose) as self._bar:
            for (where, space), target in product(enumerate(self.spaces), sample.targets):
                # Counts past the number of columns all mean the same space.
                twin = self.spaces.index(space)
                if twin == where:
                    grown[where, target] = self._grow(space, target, *costs)
                for branch, paths in grown[twin, target].items():
                    self.paths[(where, *branch, target)] = paths

    def _space(self, count: int | None) -> Space:
        sample, rows = self.sample, self.sample.search
        if count is None or count >= sample.X.shape[1]:
            return Space(self.grid.metric)
        ranked = rank_columns(sample.X[rows], sample.y[rows], sample.cost[rows])
        return Space(self.grid.metric, tuple(sorted(ranked[:count].tolist())))

    def _grow(
        self, space: Space, target: int, train: np.ndarray, test: np.ndarray
    ) -> dict[tuple[int, int], Paths]:
        """The paths of one class in one space, by kind and margin."""
        grid, member = self.grid, self.sample.y[self.sample.search] == target
        sort = partial(
            sort_neighbours, self.sample, space, both=grid.both, max_centres=grid.max_centres
        )
        sides = [member != (kind == "disjunction") for kind in grid.kinds]
        tables: list[Neighbours] = in_threads(sort, sides, len(sides))
        self.centres = max(self.centres, *((len(t.centres), t.candidates) for t in tables))

        def run(branch: tuple[int, int]) -> Paths:
            paths = grow(
                tables[branch[0]],
                train,
                test,
                np.array(grid.penalties, dtype=float),
                margin=grid.margins[branch[1]],
                refine=grid.refine,
                form=grid.form,
                max_balls=grid.max_balls,
            )
            self._bar.update()
            return paths

        branches = list(product(range(len(tables)), range(len(grid.margins))))
        # Each thread holds a list of events as large as its table.
        room = 8 * PAIR_BUDGET // max(1, *(table.order.size for table in tables))
        return dict(zip(branches, in_threads(run, branches, room), strict=True))

    def model(self, setting: Setting, fold: int = 0) -> Machines:
        """The largest model that one run reached."""
        space = self.spaces[setting[0]]
        return Machines(
            space, tuple(self._machine(space, setting, fold, t) for t in self.sample.targets)
        )

    def _machine(self, space: Space, setting: Setting, fold: int, target: int) -> Machine:
        paths, X = self.paths[(*setting[:-1], target)], self.sample.X
        balls = paths.balls[fold, setting[-1]]
        balls = self.sample.search[balls[balls[:, 0] >= 0]]
        rows, borders = balls[:, 0], balls[:, 1:]
        # Radii come from the border rows alone, as the compression bound requires.
        inner, outer = (space.distances(X[rows], rows, X[end]).diagonal() for end in borders.T)
        outer = np.where(borders[:, 0] == borders[:, 1], 2 * inner, outer)
        if paths.width is not None:
            outer, borders = inner + paths.width, borders[:, :0]
        elif self.grid.form == MIDDLE:
            inner = outer = (inner + outer) / 2
        elif self.grid.form == AT_ROW:
            outer, borders = inner, borders[:, :1]
        return Machine(
            target=target,
            disjunction=self.grid.kinds[setting[1]] == "disjunction",
            rows=rows,
            centres=X[rows],
            outside=paths.outside[fold, setting[-1], : len(rows)],
            inner=inner.copy(),
            outer=outer.copy(),
            borders=borders,
        )


def progress(total: int, title: str, verbose: bool) -> tqdm:
    """A bar on the standard error that appears only if the work takes a while."""
    return tqdm(total=total, desc=title, unit="search", disable=not verbose, delay=2, mininterval=1)


def in_threads(work: Callable[[Any], Any], jobs: Iterable[Any], most: int) -> list[Any]:
    """The kernels release the GIL. Plain threads, unlike Numba's own, are safe after a fork."""
    jobs = list(jobs)
    threads = min(numba.config.NUMBA_NUM_THREADS, len(jobs), most)
    if threads <= 1:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))
