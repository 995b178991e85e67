"""From an estimator's parameters and the user's data to a fitted machine."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from sklearn.metrics import check_scoring
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_non_negative, validate_data

from coverleaf.covering import selection
from coverleaf.covering.bounds import Auditor
from coverleaf.covering.fitted import audit
from coverleaf.covering.grid import Grid, Search
from coverleaf.covering.machine import Model
from coverleaf.covering.parameters import read_bounds, read_grid
from coverleaf.covering.sample import Sample, make_sample


def fit_plain(estimator: Any, X: Any, y: Any, sample_weight: Any) -> None:
    """Grow the one machine that the parameters describe."""
    grid = read_grid(estimator.get_params(deep=False))
    methods, bound = read_bounds(estimator.get_params(deep=False), grid)
    sample = _read_sample(estimator, grid, X, y, sample_weight)
    search = _search_all_rows(sample, grid)
    auditor = _auditor(estimator, sample, grid)
    estimator._adopt(audit(search.model((0,) * 5), auditor, methods, bound, search.centres))


def fit_selected(estimator: Any, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
    """Search the grid, and keep the best setting's machine on all the rows."""
    params = estimator.get_params(deep=False)
    grid = read_grid(params)
    methods, bound = read_bounds(params, grid)
    sample = _read_sample(estimator, grid, X, y, sample_weight)
    auditor = _auditor(estimator, sample, grid)
    if estimator.select_by == "bound":
        search = _search_all_rows(sample, grid)
        # Held-out rows may take no part in the choice, so the next bound makes it without them.
        method = methods[1] if bound == "holdout" else bound
        loss = selection.bounds(search, auditor, method, estimator.delta)
        results, setting, size = selection.tabulate(grid, loss, smallest=0)
        results["bound"] = loss.ravel()
        model = search.model(setting).first(size)
    else:
        train, test = selection.fold_costs(sample, estimator.cv, groups)
        search = Search(sample, grid, train, test)
        loss = errors = selection.cv_errors(search, test)
        if estimator.scoring is not None:
            score = _scorer(estimator, sample, weighted=sample_weight is not None)
            loss = -selection.cv_scores(search, test, score)
        results, setting, size = selection.tabulate(grid, loss, smallest=1)
        results["error"] = errors[..., 1:].ravel()
        if estimator.scoring is not None:
            results["score"] = -loss[..., 1:].ravel()
        search = _search_all_rows(sample, grid.only(setting, size))
        model = search.model((0,) * 5)

    best = {name: axis[at] for (name, axis), at in zip(grid.axes.items(), setting, strict=True)}
    for optional in ("metric", "max_features"):
        if len(grid.axes[optional]) == 1:
            del best[optional], results[optional]
    if "margins" not in params:
        del best["margin"]
    estimator.best_params_, estimator.cv_results_ = {**best, "max_balls": size}, results
    estimator._adopt(audit(model, auditor, methods, bound, search.centres))


def _read_sample(estimator: Any, grid: Grid, X: Any, y: Any, sample_weight: Any) -> Sample:
    X, y = validate_data(estimator, X, y, dtype=np.float64, order="C")
    check_classification_targets(y)
    classes, y = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y holds one class, {classes.tolist()[0]!r}; two or more are needed.")
    precomputed = grid.metrics == ("precomputed",)
    if precomputed:
        check_non_negative(X, "a precomputed metric")
        if X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed metric needs a square matrix, not {X.shape}.")
    estimator.classes_ = classes
    return make_sample(
        X,
        y,
        classes,
        weight=_check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True),
        class_weight=estimator.class_weight,
        holdout=estimator.holdout,
        precomputed=precomputed,
        random=check_random_state(estimator.random_state),
    )


def _search_all_rows(sample: Sample, grid: Grid) -> Search:
    return Search(sample, grid, sample.cost[None], sample.cost[None])


def _auditor(estimator: Any, sample: Sample, grid: Grid) -> Auditor:
    subsets = any(count is not None and count < sample.X.shape[1] for count in grid.feature_counts)
    return Auditor(sample, len(grid.metrics), subsets, getattr(estimator, "radius_limit", None))


def _scorer(estimator: Any, sample: Sample, weighted: bool) -> Callable[[Model, np.ndarray], float]:
    """Scorers expect an estimator, so each candidate is lent a copy of this one."""
    scorer, candidate = check_scoring(estimator, estimator.scoring), copy(estimator)
    vars(candidate).pop("feature_names_in_", None)

    def score(model: Model, rows: np.ndarray) -> float:
        candidate._model = model
        weights = {"sample_weight": sample.weight[rows]} if weighted else {}
        return scorer(candidate, sample.X[rows], estimator.classes_[sample.y[rows]], **weights)

    return score
