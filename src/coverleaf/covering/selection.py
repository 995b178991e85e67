"""Score every setting and size of a search, by held-out folds or by a bound, and pick one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, check_cv

from coverleaf.covering.bounds import Auditor, Evidence, risk
from coverleaf.covering.grid import Grid, Search, Setting
from coverleaf.covering.machine import Model
from coverleaf.covering.sample import Sample
from coverleaf.covering.space import TOLERANCE


def fold_costs(sample: Sample, cv: Any, groups: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cost (folds, m) among the training rows and among the test rows of each fold."""
    m = len(sample.y)
    rows = np.delete(np.arange(m), sample.held_out)
    if len(rows) < 2:
        return sample.cost[None], sample.cost[None]
    if len(rows) < m and isinstance(cv, Iterable):
        # Ready-made folds may have been stratified on the held-out rows' labels.
        cv = max(len(list(cv)), 2)
    if isinstance(cv, int | np.integer) and np.bincount(sample.y[rows]).max() < cv:
        cv = KFold(min(int(cv), len(rows)))
    splitter = check_cv(cv, sample.y[rows], classifier=True)
    groups = None if groups is None else np.asarray(groups)[rows]
    train, test = [], []
    for fit, held in splitter.split(sample.X[rows], sample.y[rows], groups):
        train.append(np.bincount(rows[fit], minlength=m) * sample.cost)
        test.append(np.bincount(rows[held], minlength=m) * sample.cost)
    if not np.any(test):
        raise ValueError("cv gave no test row of non-zero weight.")
    return np.array(train), np.array(test)


def cv_errors(search: Search, test: np.ndarray) -> np.ndarray:
    """The weighted share of test rows that are wrong, (*grid.shape, max_balls + 1)."""
    grid, sample = search.grid, search.sample
    errors = np.zeros((*grid.shape, grid.max_balls + 1))
    if sample.n_classes == 2:
        for key, paths in search.paths.items():
            errors[key[:-1]] = paths.errors.sum(axis=0)
        return errors / test.sum()
    for fold, cost in enumerate(test):
        rows = np.flatnonzero(cost)
        X, y = sample.X[rows], sample.y[rows]
        for setting in np.ndindex(grid.shape):
            model = search.model(setting, fold)
            wrong = model.staged_classes(model.distances(X)) != y
            errors[setting] += _to_every_size(wrong @ cost[rows], grid)
    return errors / test.sum()


def cv_scores(
    search: Search, test: np.ndarray, score: Callable[[Model, np.ndarray], float]
) -> np.ndarray:
    """The mean over folds of score(model, test rows), in the same shape."""
    grid = search.grid
    scores = np.zeros((*grid.shape, grid.max_balls + 1))
    folds = np.flatnonzero(test.any(axis=1)).tolist()
    for fold in folds:
        rows, known = np.flatnonzero(test[fold]), dict[Any, float]()
        for setting in np.ndindex(grid.shape):
            largest, path = search.model(setting, fold), []
            for size in range(largest.size + 1):
                # Neighbouring settings share most of their balls, and scorers are slow.
                model = largest.first(size)
                key = _identity(model)
                if key not in known:
                    known[key] = score(model, rows)
                path.append(known[key])
            scores[setting] += _to_every_size(np.array(path), grid)
    return scores / len(folds)


def bounds(search: Search, auditor: Auditor, method: str, delta: float) -> np.ndarray:
    """The bound of every setting and size, in the same shape, from the rows not held out."""
    grid, sample = search.grid, search.sample
    seen = np.delete(np.arange(len(sample.y)), sample.held_out)
    visible = replace(sample, X=sample.X[seen], y=sample.y[seen])
    auditor, paths = replace(auditor, sample=visible), []
    for setting in np.ndindex(grid.shape):
        model = search.model(setting)
        distances = model.distances(visible.X)
        if len(sample.held_out):
            model = _renumbered(model, seen)
        if method == "paper":
            paths.append(auditor.paper(model, distances))
        else:
            paths.append(auditor.compression(model, model.staged_classes(distances) != visible.y))
    columns = zip(*((path.errors, path.rows, path.cost) for path in paths), strict=True)
    joined = Evidence(*map(np.concatenate, columns))
    ends = np.cumsum([len(path.errors) for path in paths])
    values = np.split(risk(method, joined, delta), ends[:-1])
    return np.reshape([_to_every_size(path, grid) for path in values], (*grid.shape, -1))


def tabulate(grid: Grid, loss: np.ndarray, smallest: int) -> tuple[dict[str, Any], Setting, int]:
    """The columns of `cv_results_` for sizes from `smallest` up, and the best setting and size.

    Ties go to fewer balls, then the wider margin, then the earlier place in the grid.
    """
    *places, sizes = np.indices(loss[..., smallest:].shape).reshape(loss.ndim, -1)
    axes = zip(grid.axes.items(), places, strict=True)
    results = {name: np.array(values)[place] for (name, values), place in axes}
    results["balls"] = sizes + smallest
    flat = loss[..., smallest:].ravel()
    if np.isnan(flat).all():
        raise ValueError("The scorer gave no finite score; does every fold hold every class?")
    least = np.nanmin(flat)
    tied = np.flatnonzero(flat <= least + TOLERANCE * abs(least))
    best = tied[np.lexsort((-results["margin"][tied], sizes[tied]))[0]]
    return results, tuple(int(place[best]) for place in places), int(results["balls"][best])


def _to_every_size(path: np.ndarray, grid: Grid) -> np.ndarray:
    """A run that stopped early stands for the larger sizes too."""
    return path[np.arange(grid.max_balls + 1).clip(max=len(path) - 1)]


def _renumbered(model: Model, seen: np.ndarray) -> Model:
    """The model with its rows numbered by their place in `seen`."""
    machines = [
        replace(each, rows=seen.searchsorted(each.rows), borders=seen.searchsorted(each.borders))
        for each in model.machines
    ]
    return Model(model.space, tuple(machines))


def _identity(model: Model) -> tuple[Any, ...]:
    return model.space, *(
        (each.disjunction, each.rows.tobytes(), each.inner.tobytes(), each.outer.tobytes())
        for each in model.machines
    )
