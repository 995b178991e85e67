"""Run the greedy search over a grid of settings, and turn any of its paths into a model."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numba
import numpy as np

from coverleaf.covering.greedy import Paths, grow
from coverleaf.covering.machine import Machine, Model
from coverleaf.covering.neighbours import PAIR_BUDGET, Neighbours, sort_neighbours
from coverleaf.covering.sample import Sample
from coverleaf.covering.space import Space, rank_columns
from coverleaf.covering.step import AT_ROW, MIDDLE

KINDS = ("conjunction", "disjunction")
Setting = tuple[int, ...]


@dataclass(frozen=True)
class Grid:
    """What to search. A setting is a position on each of the five axes."""

    metrics: tuple[str, ...]
    feature_counts: tuple[int | None, ...]
    kinds: tuple[str, ...]
    margins: tuple[float, ...]
    penalties: tuple[float, ...]
    max_balls: int
    refine: bool
    form: int
    both: bool
    max_centres: int | str | None

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        """Each axis's values, under the name of the plain estimator's parameter."""
        return {
            "metric": self.metrics,
            "max_features": self.feature_counts,
            "kind": self.kinds,
            "margin": self.margins,
            "penalty": self.penalties,
        }

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return tuple(len(axis) for axis in self.axes.values())

    def only(self, setting: Setting, size: int) -> "Grid":
        """The grid of one setting."""
        names = "metrics", "feature_counts", "kinds", "margins", "penalties"
        axes: dict[str, Any] = {
            name: (getattr(self, name)[at],) for name, at in zip(names, setting, strict=True)
        }
        return replace(self, max_balls=size, **axes)


class Search:
    """Every greedy path of a grid. `train` and `test` (folds, m) hold each row's cost, or 0."""

    def __init__(self, sample: Sample, grid: Grid, train: np.ndarray, test: np.ndarray) -> None:
        self.sample, self.grid = sample, grid
        self.centres = (0, 0)  # tried and possible, in the table with the most candidates
        self.spaces = self._spaces()
        self.paths: dict[tuple[int, ...], Paths] = {}
        costs = train.take(sample.search, axis=1), test.take(sample.search, axis=1)
        for (where, space), target in product(self.spaces.items(), sample.targets):
            for branch, paths in self._grow(space, target, *costs).items():
                self.paths[(*where, *branch, target)] = paths

    def _spaces(self) -> dict[tuple[int, int], Space]:
        sample, rows = self.sample, self.sample.search
        n_features = sample.X.shape[1]
        subsets: list[tuple[int, ...] | None] = []
        for count in self.grid.feature_counts:
            if count is None or count >= n_features:
                subsets.append(None)
            else:
                ranked = rank_columns(sample.X[rows], sample.y[rows], sample.cost[rows])
                subsets.append(tuple(sorted(ranked[:count].tolist())))
        pairs = product(enumerate(self.grid.metrics), enumerate(subsets))
        return {(i, j): Space(metric, columns) for (i, metric), (j, columns) in pairs}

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
        room = 4 * PAIR_BUDGET // max(1, *(table.order.size for table in tables))
        return dict(zip(branches, _in_threads(run, branches, room), strict=True))

    def model(self, setting: Setting, fold: int = 0) -> Model:
        """The largest model that one run reached."""
        space = self.spaces[setting[0], setting[1]]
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
            disjunction=self.grid.kinds[setting[2]] == "disjunction",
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
