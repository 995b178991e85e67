"""Score every setting and size of a search by a risk bound."""

from dataclasses import replace
from typing import Any

import numpy as np

from coverleaf.covering.bounds import Auditor, Evidence, risk
from coverleaf.covering.grid import Grid
from coverleaf.covering.machine import Model
from coverleaf.covering.search import Search


def list_models(search: Search) -> list[Model]:
    """The largest model of each setting, in the grid's order."""
    return [search.model(setting) for setting in np.ndindex(search.grid.shape)]


def bounds(
    models: list[Model], grid: Grid, auditor: Auditor, method: str, delta: float
) -> np.ndarray:
    """The compression bound or the paper's, (*grid.shape, max_balls + 1)."""
    paths = []
    for model in models:
        distances = model.distances(auditor.sample.X)
        if method == "paper":
            paths.append(auditor.paper(model, distances))
        else:
            wrong = model.staged_classes(distances) != auditor.sample.y
            paths.append(auditor.compression(model, wrong))
    return _risks(paths, grid, method, delta)


def prior_ranks(
    models: list[Model], grid: Grid, auditor: Auditor, method: str, delta: float
) -> np.ndarray:
    """Each model's rank, from 1, by its bound on the rows that are not held out."""
    sample = auditor.sample
    seen = np.delete(np.arange(len(sample.y)), sample.held_out)
    blind = replace(auditor, sample=replace(sample, X=sample.X[seen], y=sample.y[seen]))
    if grid.metric == "precomputed":
        blind = replace(blind, sample=replace(blind.sample, X=blind.sample.X[:, seen]))
    loss = bounds([_renumbered(model, seen) for model in models], grid, blind, method, delta)
    sizes = grid.max_balls + 1
    ranks, known = np.empty(loss.size, dtype=int), dict[Any, int]()
    # Small models first among equals, which matters where few rows make every bound 1.
    for place in np.lexsort((np.arange(loss.size) % sizes, loss.ravel())).tolist():
        identity = models[place // sizes].first(place % sizes).identity
        ranks[place] = known.setdefault(identity, len(known) + 1)
    return ranks.reshape(loss.shape)


def prior_bounds(
    models: list[Model], grid: Grid, auditor: Auditor, ranks: np.ndarray, delta: float
) -> np.ndarray:
    """The bound from the held-out rows, with the prior that `ranks` give."""
    paths = []
    for model, own in zip(models, ranks.reshape(len(models), -1), strict=True):
        wrong = model.staged_classes(model.distances(auditor.sample.X)) != auditor.sample.y
        paths.append(auditor.holdout(wrong, own))
    return _risks(paths, grid, "prior", delta)


def _risks(paths: list[Evidence], grid: Grid, method: str, delta: float) -> np.ndarray:
    """Invert every tail in one call."""
    columns = zip(*((path.errors, path.rows, path.cost) for path in paths), strict=True)
    values = risk(method, Evidence(*map(np.concatenate, columns)), delta)
    pieces = np.split(values, np.cumsum([len(path.errors) for path in paths])[:-1])
    return np.reshape([grid.to_every_size(piece) for piece in pieces], (*grid.shape, -1))


def _renumbered(model: Model, seen: np.ndarray) -> Model:
    """The model with its rows numbered by their place in `seen`."""
    machines = [
        replace(each, rows=seen.searchsorted(each.rows), borders=seen.searchsorted(each.borders))
        for each in model.machines
    ]
    return Model(model.space, tuple(machines))
