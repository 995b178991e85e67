"""Sum up the repeats' grids: grid.csv.gz has every point, and grid-views.csv.gz what is drawn.

A view holds one or two parameters fixed and lets each repeat's search choose the rest. It cannot be
read off the means in grid.csv.gz, since the best of the rest differs from repeat to repeat.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf.bench.workflow import paths
from coverleaf.files import atomic
from coverleaf.pipeline.grids import SearchedGrid, as_text

CellName = tuple[str, str, str]  # experiment, data set and method
_CELL = ["experiment", "dataset", "method"]
_COLUMNS = [*_CELL, "params", "metric", "mean", "sd", "repeats"]
# What a search chooses by is the first of these that its grid has. The sign makes it a loss.
_CRITERIA = {"cv_score": -1, "cv_log_loss": 1, "cv_error": 1, "gibbs_bound": 1, "bound": 1}
_MARGIN, _SIZE = "margin", "max_balls"


def write_grids(grids: dict[CellName, list[SearchedGrid]], folder: Path) -> None:
    """`grids` has each cell's repeats. Both files are written even if there is none."""
    whole, views = [], []
    for cell, repeats in grids.items():
        names = dict(zip(_CELL, cell, strict=True))
        whole.append(summary(repeats).assign(**names))
        views += [summary(view).assign(**names) for view in _views(repeats)]
    for name, tables in zip(paths.GRID_FILES, (whole, views), strict=True):
        table = pd.concat(tables)[_COLUMNS] if tables else pd.DataFrame(columns=_COLUMNS)
        with atomic(folder / name) as scratch, scratch.open("wb") as file:
            undated = {"method": "gzip", "mtime": 0, "filename": "", "compresslevel": 6}
            table.to_csv(file, index=False, float_format="%.7g", compression=undated)


def summary(repeats: list[SearchedGrid]) -> pd.DataFrame:
    """A row for each point that was tried and each metric. Where it failed, the mean is NaN."""
    alike = defaultdict(list)  # a search that widens its own grid has other axes in each repeat
    for grid in repeats:
        alike[as_text(grid.axes)].append(grid)
    table = pd.concat([_by_repeat(grids) for grids in alike.values()])
    is_chosen = table.columns.get_level_values("metric") == "chosen"
    values = table.to_numpy(copy=True)
    values[:, is_chosen] = np.nan_to_num(values[:, is_chosen])
    by_column = pd.DataFrame(values)
    rows = table.columns.to_frame(index=False).assign(
        mean=by_column.mean(), sd=by_column.std().round(9), repeats=by_column.count()
    )
    if any(grid.void for grid in repeats):
        is_bound = rows.metric.str.endswith("bound")
        rows.loc[is_bound, "metric"] = "nominal_" + rows.metric[is_bound]
    return rows[rows.groupby("metric").repeats.transform("max") > 0]


def _by_repeat(grids: list[SearchedGrid]) -> pd.DataFrame:
    """Grids of the same axes, with a row for each and a column for each point and metric."""
    axes, length = grids[0].axes, len(grids[0].tried)
    metrics = [*dict.fromkeys(name for grid in grids for name in grid.scores), "chosen"]
    values = np.full((len(grids), length, len(metrics)), np.nan)
    for row, grid in zip(values, grids, strict=True):
        for name, scores in (grid.scores | {"chosen": np.arange(length) == grid.chosen}).items():
            row[:, metrics.index(name)] = scores
    points = pd.Index([as_text(dict(zip(axes, p, strict=True))) for p in product(*axes.values())])
    kept = np.any([grid.tried for grid in grids], axis=0) & ~points.duplicated()
    columns = pd.MultiIndex.from_product([points[kept], metrics], names=["params", "metric"])
    return pd.DataFrame(values[:, kept].reshape(len(grids), -1), columns=columns)


def _views(repeats: list[SearchedGrid]) -> Iterator[list[SearchedGrid]]:
    """Over margin and size, and over the margin alone; or else over the pair with most points."""
    axes = repeats[0].axes
    if _MARGIN in axes and _SIZE in axes:
        yield [view(grid, [_MARGIN, _SIZE]) for grid in repeats]
        yield [_against_narrowest(view(grid, [_MARGIN])) for grid in repeats]
        return
    varied = [name for name in axes if len(axes[name]) > 1] or list(axes)[:1]
    pairs = [list(pair) for pair in combinations(varied, 2)] or [varied]
    kept = max(pairs, key=lambda pair: (_SIZE in pair, view(repeats[0], pair).tried.sum()))
    yield [view(grid, kept) for grid in repeats]


def view(grid: SearchedGrid, kept: list[str]) -> SearchedGrid:
    """The grid over the axes `kept`, with the best of the rest by the search's own criterion.

    No test error has a say. Ties go to fewer balls, whose number becomes the score `max_balls`.
    """
    names, shape = list(grid.axes), [len(values) for values in grid.axes.values()]
    rest = sorted((name for name in names if name not in kept), key=lambda name: name != _SIZE)
    places = np.arange(len(grid.tried)).reshape(shape).transpose(*map(names.index, kept + rest))
    places = places.reshape(np.prod(places.shape[: len(kept)]), -1)
    criterion = next(name for name in _CRITERIA if name in grid.scores)
    loss = np.nan_to_num(_CRITERIA[criterion] * grid.scores[criterion], nan=np.inf)
    best = places[np.arange(len(places)), loss[places].argmin(axis=1)]
    chosen = int((places == grid.chosen).any(axis=1).argmax())
    best[chosen] = grid.chosen
    scores = {name: values[best] for name, values in grid.scores.items()}
    if _SIZE in rest:
        along = np.unravel_index(best, shape)[names.index(_SIZE)]
        scores[_SIZE] = np.array(grid.axes[_SIZE], dtype=float)[along]
    axes = {name: grid.axes[name] for name in kept}
    tried = np.asarray(grid.tried[places].any(axis=1))
    return SearchedGrid(axes, scores, tried, chosen, grid.void)


def _against_narrowest(grid: SearchedGrid) -> SearchedGrid:
    """Add what each margin changes within one repeat, which is far steadier than its level."""
    narrowest = np.argmin(grid.axes[_MARGIN])
    changes = {
        f"{name}_change": grid.scores[name] - grid.scores[name][narrowest]
        for name in ("cv_error", _SIZE)
        if "cv_error" in grid.scores
    }
    return replace(grid, scores=grid.scores | changes)
