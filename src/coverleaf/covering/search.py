"""Run the greedy search over a grid of settings, and turn any of its paths into a model."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numba
import numpy as np

from coverleaf.covering.greedy import Paths, grow
from coverleaf.covering.grid import Grid, Setting
from coverleaf.covering.machine import Machine, Model
from coverleaf.covering.neighbours import PAIR_BUDGET, Neighbours, sort_neighbours
from coverleaf.covering.sample import Sample
from coverleaf.covering.space import Space, rank_columns
from coverleaf.covering.step import AT_ROW, MIDDLE


class Search:
    """Every greedy path of a grid. `train` and `test` (folds, m) hold each row's cost, or 0."""

    def __init__(self, sample: Sample, grid: Grid, train: np.ndarray, test: np.ndarray) -> None:
        self.sample, self.grid = sample, grid
        self.centres = (0, 0)  # tried and possible, in the table with the most candidates
        self.spaces = [self._space(count) for count in grid.feature_counts]
        self.paths: dict[tuple[int, ...], Paths] = {}
        grown = {}
        costs = train.take(sample.search, axis=1), test.take(sample.search, axis=1)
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
        tables: list[Neighbours] = _in_threads(sort, sides, len(sides))
        self.centres = max(self.centres, *((len(t.centres), t.candidates) for t in tables))

        def run(branch: tuple[int, int]) -> Paths:
            return grow(
                tables[branch[0]],
                train,
                test,
                np.array(grid.penalties, dtype=float),
                margin=grid.margins[branch[1]],
                refine=grid.refine,
                form=grid.form,
                max_balls=grid.max_balls,
            )

        branches = list(product(range(len(tables)), range(len(grid.margins))))
        # Each thread holds a list of events as large as its table.
        room = 8 * PAIR_BUDGET // max(1, *(table.order.size for table in tables))
        return dict(zip(branches, _in_threads(run, branches, room), strict=True))

    def model(self, setting: Setting, fold: int = 0) -> Model:
        """The largest model that one run reached."""
        space = self.spaces[setting[0]]
        return Model(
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


def _in_threads(work: Callable[[Any], Any], jobs: Iterable[Any], most: int) -> list[Any]:
    """The kernels release the GIL. Plain threads, unlike Numba's own, are safe after a fork."""
    jobs = list(jobs)
    threads = min(numba.config.NUMBA_NUM_THREADS, len(jobs), most)
    if threads <= 1:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))
