"""Pick the best setting and size from a table of losses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coverleaf.covering.grid import Grid, Setting
from coverleaf.covering.space import TOLERANCE
from coverleaf.covering.step import SOFT


@dataclass(frozen=True)
class Choice:
    """The winner, and the table that it won."""

    setting: Setting
    size: int
    params: dict[str, Any]  # of the plain estimator
    results: dict[str, np.ndarray]


def choose(grid: Grid, loss: np.ndarray, columns: dict[str, np.ndarray], smallest: int) -> Choice:
    """`loss` and `columns` are (*grid.shape, sizes), for sizes from `smallest` up.

    Ties go to fewer balls, then the wider margin, then the earlier place in the grid.
    """
    if np.isnan(loss).all():
        raise ValueError("The scorer gave no finite score; does every fold hold every class?")
    *places, sizes = np.indices(loss.shape).reshape(loss.ndim, -1)
    axes = dict(zip(grid.axes, places, strict=True))
    results = {name: np.array(grid.axes[name])[place] for name, place in axes.items()}
    results["balls"] = sizes + smallest
    results |= {name: column.ravel() for name, column in columns.items()}

    least = np.nanmin(loss)
    tied = np.flatnonzero(loss <= least + TOLERANCE * abs(least))
    best = tied[np.lexsort((-results["margin"][tied], sizes[tied]))[0]]
    size = int(results["balls"][best])
    params = {name: grid.axes[name][place[best]] for name, place in axes.items()}
    if grid.feature_counts == (None,):
        del params["max_features"], results["max_features"]
    if grid.form != SOFT:
        del params["margin"]
    setting = tuple(int(place[best]) for place in places)
    return Choice(setting, size, params | {"max_balls": size}, results)
