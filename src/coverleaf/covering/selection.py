"""Score every setting and size of a search, by folds or by a bound, and keep the best."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.ndimage import convolve1d
from sklearn.metrics import check_scoring
from sklearn.utils.validation import check_non_negative, validate_data

from coverleaf.covering.audit import Auditor, Fitted, audit
from coverleaf.covering.balls import TOLERANCE, Machines
from coverleaf.covering.bounds import Evidence, gibbs_risk, risk, vote_risk
from coverleaf.covering.greedy import SOFT
from coverleaf.covering.parameters import FIRST, Grid, Setting, read_bounds, read_grid
from coverleaf.covering.sample import Sample, check_labels, fold_costs, read_sample
from coverleaf.covering.search import Search
from coverleaf.rows.units import labelled_keys, why_copied

_LARGEST = 1e150
_FARTHEST = 1e12  # times the usual distance from the median row
_THIRDS = np.full(3, 1 / 3)


@dataclass(frozen=True)
class Choice:
    """The winner, and the table that it won."""

    setting: Setting
    size: int
    params: dict[str, Any]  # of the plain estimator
    results: dict[str, np.ndarray]
    index: int  # of the winner in `results`


def choose(
    grid: Grid, loss: np.ndarray, columns: dict[str, np.ndarray], smallest: int, more: bool = False
) -> Choice:
    """`loss` and `columns` are (*grid.shape, sizes), for sizes from `smallest` up.

    Ties go to fewer balls (or to `more`), then the wider margin, then the earlier place.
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
    by_size = -sizes[tied] if more else sizes[tied]
    best = tied[np.lexsort((-results["margin"][tied], by_size))[0]]
    size = int(results["balls"][best])
    params = {name: grid.axes[name][place[best]] for name, place in axes.items()}
    if grid.feature_counts == (None,):
        del params["max_features"], results["max_features"]
    if grid.form != SOFT:
        del params["margin"]
    setting = tuple(int(place[best]) for place in places)
    return Choice(setting, size, params | {"max_balls": size}, results, int(best))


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
    search: Search, test: np.ndarray, score: Callable[[Machines, np.ndarray], float]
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


def list_models(search: Search) -> list[Machines]:
    """The largest model of each setting, in the grid's order."""
    return [search.model(setting) for setting in np.ndindex(search.grid.shape)]


def evidence_for(model: Machines, auditor: Auditor, method: str, ranks: Any = None) -> Evidence:
    """What one kind of bound rests on, at each size of a model. "prior" takes their `ranks`."""
    distances = model.distances(auditor.sample.X)
    if method in ("paper", "gibbs"):
        return auditor.paper(model, distances)
    wrong = model.staged_classes(distances) != auditor.sample.y
    if method == "compression":
        return auditor.compression(model, wrong)
    return auditor.holdout(wrong, ranks)


def grid_bounds(
    models: list[Machines], grid: Grid, auditor: Auditor, method: str, delta: float, ranks: Any
) -> np.ndarray:
    """One kind of bound, or "gibbs". It and any `ranks` are (*grid.shape, max_balls + 1)."""
    by_model = [None] * len(models) if ranks is None else ranks.reshape(len(models), -1)
    pairs = zip(models, by_model, strict=True)
    paths = [evidence_for(model, auditor, method, by_size) for model, by_size in pairs]
    # Every tail is inverted in one call.
    columns = zip(*((path.errors, path.rows, path.cost) for path in paths), strict=True)
    evidence = Evidence(*map(np.concatenate, columns))
    values = gibbs_risk(evidence, delta) if method == "gibbs" else risk(method, evidence, delta)
    pieces = np.split(values, np.cumsum([len(path.errors) for path in paths])[:-1])
    return np.reshape([grid.to_every_size(piece) for piece in pieces], (*grid.shape, -1))


def prior_ranks(
    models: list[Machines], grid: Grid, auditor: Auditor, method: str, delta: float
) -> np.ndarray:
    """Each model's rank, from 1, by its bound on the rows that are not held out."""
    sample = auditor.sample
    seen = np.delete(np.arange(len(sample.y)), sample.held_out)
    blind = replace(auditor, sample=replace(sample, X=sample.X[seen], y=sample.y[seen]))
    if auditor.stakes is not None:
        blind = replace(blind, stakes=auditor.stakes[seen])
    if grid.metric == "precomputed":
        blind = replace(blind, sample=replace(blind.sample, X=blind.sample.X[:, seen]))
    renumbered = [_renumbered(model, seen) for model in models]
    loss = grid_bounds(renumbered, grid, blind, method, delta, None)
    sizes = grid.max_balls + 1
    ranks, known = np.empty(loss.size, dtype=int), dict[Any, int]()
    # Small models first among equals, which matters where few rows make every bound 1.
    for place in np.lexsort((np.arange(loss.size) % sizes, loss.ravel())).tolist():
        identity = models[place // sizes].first(place % sizes).identity
        ranks[place] = known.setdefault(identity, len(known) + 1)
    return ranks.reshape(loss.shape)


def _renumbered(model: Machines, seen: np.ndarray) -> Machines:
    """The model with its rows numbered by their place in `seen`."""
    machines = [
        replace(each, rows=seen.searchsorted(each.rows), borders=seen.searchsorted(each.borders))
        for each in model.machines
    ]
    return Machines(model.space, tuple(machines))


def fit_plain(estimator: Any, X: Any, y: Any, sample_weight: Any) -> None:
    """Grow the one machine that the parameters describe."""
    grid, methods, auditor = read_problem(estimator, X, y, sample_weight)
    search = search_all_rows(auditor.sample, grid)
    estimator._adopt(audit(search.model(FIRST), auditor, methods, search.centres))
    _judge_rows(estimator, auditor.sample, None)


def fit_selected(estimator: Any, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
    """Search the grid, and keep the best setting's machine."""
    grid, methods, auditor = read_problem(estimator, X, y, sample_weight)
    if estimator.select_by == "bound":
        choice, fitted = _select_by_bound(
            grid, methods, auditor, estimator.delta, estimator.verbose
        )
    else:
        choice = _select_by_folds(estimator, grid, auditor.sample, sample_weight, groups)
        search = search_all_rows(auditor.sample, grid.only(choice.setting, choice.size))
        fitted = audit(search.model(FIRST), auditor, methods, search.centres)
    estimator.best_params_, estimator.cv_results_ = choice.params, choice.results
    estimator.best_index_ = choice.index
    estimator.grid_ = {name: list(axis) for name, axis in grid.axes.items() if len(axis) > 1}
    estimator._adopt(fitted)
    _judge_rows(estimator, auditor.sample, groups)


def _judge_rows(estimator: Any, sample: Sample, groups: Any) -> None:
    estimator._judge_rows(sample, groups, why_copied(labelled_keys(sample.X, sample.y)))


def _select_by_bound(
    grid: Grid, methods: list[str], auditor: Auditor, delta: float, verbose: bool
) -> tuple[Choice, Fitted]:
    search = search_all_rows(auditor.sample, grid, verbose)
    models, ranks = list_models(search), None
    sample = auditor.sample
    weighted = replace(auditor, stakes=sample.stakes)
    if methods[0] == "prior":
        ranks = prior_ranks(models, grid, weighted, methods[1], delta)

    # The paper's bound on the vote is capped at 1, where all machines would tie. The bound on the
    # Gibbs classifier, from which it comes, still tells them apart.
    method = "gibbs" if methods[0] == "paper" else methods[0]
    loss = plain = grid_bounds(models, grid, auditor, method, delta, ranks)
    if sample.stakes is not None:
        loss = grid_bounds(models, grid, weighted, method, delta, ranks)
    columns = {"bound": plain}
    if method == "gibbs":
        columns = {"bound": vote_risk(plain), "gibbs_bound": plain}
    choice = choose(grid, loss, columns, smallest=0)
    model = search.model(choice.setting).first(choice.size)
    chosen_ranks = None if ranks is None else ranks[choice.setting]
    return choice, audit(model, auditor, methods, search.centres, chosen_ranks)


def _select_by_folds(
    estimator: Any, grid: Grid, sample: Sample, sample_weight: Any, groups: Any
) -> Choice:
    train, test = fold_costs(sample, estimator.cv, groups)
    search = Search(sample, grid, train, test, estimator.verbose)
    loss = cv_errors(search, test)[..., 1:]
    columns = {"error": loss}
    if estimator.scoring is not None:
        score = _scorer(estimator, sample, weighted=sample_weight is not None)
        columns["score"] = cv_scores(search, test, score)[..., 1:]
        loss = -columns["score"]
    if estimator.smooth:
        loss = smoothed(grid, loss)
    return choose(grid, loss, columns, smallest=1, more=estimator._ties_to_more_balls)


def read_problem(
    estimator: Any, X: Any, y: Any, sample_weight: Any
) -> tuple[Grid, list[str], Auditor]:
    """What to search, the bounds that apply with the default first, and the checked rows."""
    params = estimator.get_params(deep=False)
    grid = read_grid(estimator)
    methods = read_bounds(params, grid)
    sample = _read_sample(estimator, grid, X, y, sample_weight)
    subsets = any(count is not None and count < sample.X.shape[1] for count in grid.feature_counts)
    return grid, methods, Auditor(sample, subsets, params.get("radius_limit"))


def _read_sample(estimator: Any, grid: Grid, X: Any, y: Any, sample_weight: Any) -> Sample:
    check_labels(y)
    X, y = validate_data(estimator, X, y, dtype=np.float64, order="C")
    precomputed = grid.metric == "precomputed"
    if precomputed:
        check_non_negative(X, "a precomputed metric")
        if X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed metric needs a square matrix, not {X.shape}.")
    estimator.classes_, sample = read_sample(X, y, sample_weight, estimator, estimator.holdout)
    if not precomputed:
        _check_magnitudes(X, estimator._names(None, None)[0])
        # Sorting by coordinates makes every later tie-break blind to the order of the rows.
        rows = sample.search
        sample = replace(sample, search=rows[np.lexsort((sample.y[rows], *X[rows].T[::-1]))])
    return sample


def _check_magnitudes(X: np.ndarray, names: list[str]) -> None:
    """Refuse a cell so far out that all other distances would count as tied."""
    away = np.abs(X / 2 - np.median(X / 2, axis=0))
    row, column = np.unravel_index(away.argmax(), away.shape)
    reach = away.max(axis=1)
    if reach[row] > _LARGEST:
        raise ValueError(
            f"Column {names[column]!r} holds {X[row, column]:g}, so distances would "
            "overflow. Correct the cell, or use smaller units."
        )
    # The lower quartile, since many rows may hold the same stand-in for a gap.
    if reach.any() and reach[row] / _FARTHEST > np.quantile(reach[reach > 0], 0.25):
        raise ValueError(
            f"Column {names[column]!r} holds {X[row, column]:g}, which dwarfs all other distances. "
            "Correct the cell, or use a method that needs no distances, such as rules."
        )


def search_all_rows(sample: Sample, grid: Grid, verbose: bool = False) -> Search:
    """Every setting's greedy path, with no fold held out."""
    return Search(sample, grid, sample.cost[None], sample.cost[None], verbose)


def _scorer(
    estimator: Any, sample: Sample, weighted: bool
) -> Callable[[Machines, np.ndarray], float]:
    """Scorers expect an estimator, so each candidate is lent a copy of this one."""
    scorer, candidate = check_scoring(estimator, estimator.scoring), copy(estimator)
    vars(candidate).pop("feature_names_in_", None)

    def score(model: Machines, rows: np.ndarray) -> float:
        candidate._model = model
        weights = {"sample_weight": sample.weight[rows]} if weighted else {}
        return scorer(candidate, sample.X[rows], estimator.classes_[sample.y[rows]], **weights)

    return score
