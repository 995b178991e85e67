"""Score every setting and size of a search on held-out folds."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy.ndimage import convolve1d
from sklearn.model_selection import KFold, PredefinedSplit, check_cv

from coverleaf.covering.grid import Grid
from coverleaf.covering.machine import Model
from coverleaf.covering.sample import Sample
from coverleaf.covering.search import Search

_THIRDS = np.full(3, 1 / 3)


def fold_costs(sample: Sample, cv: Any, groups: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cost (folds, m) among the training rows and among the test rows of each fold."""
    m = len(sample.y)
    rows = np.delete(np.arange(m), sample.held_out)
    if len(rows) < 2:
        return sample.cost[None], sample.cost[None]
    if len(rows) < m and isinstance(cv, Iterable | PredefinedSplit):
        # Ready-made folds may have been stratified on the held-out rows' labels.
        cv = max(check_cv(cv).get_n_splits(), 2)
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
            errors[setting] += grid.to_every_size(wrong @ cost[rows])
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
                key = model.identity
                if key not in known:
                    known[key] = score(model, rows)
                path.append(known[key])
            scores[setting] += grid.to_every_size(np.array(path))
    return scores / len(folds)


def smoothed(grid: Grid, loss: np.ndarray) -> np.ndarray:
    """The mean of each loss and its neighbours in margin, penalty and size."""
    loss = convolve1d(loss, _THIRDS, axis=-1, mode="nearest")
    for axis, values in ((-3, grid.margins), (-2, grid.penalties)):
        order = np.argsort(values)
        loss = convolve1d(loss.take(order, axis), _THIRDS, axis=axis, mode="nearest")
        loss = loss.take(order.argsort(), axis)
    return loss
