"""From an estimator's parameters and the user's data to a fitted machine."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from sklearn.metrics import check_scoring
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_non_negative, validate_data

from coverleaf.covering import by_bound, by_folds
from coverleaf.covering.bounds import Auditor
from coverleaf.covering.choice import Choice, choose
from coverleaf.covering.fitted import Fitted, audit
from coverleaf.covering.grid import FIRST, Grid
from coverleaf.covering.machine import Model
from coverleaf.covering.parameters import read_bounds, read_grid
from coverleaf.covering.sample import Sample, make_sample
from coverleaf.covering.search import Search


def fit_plain(estimator: Any, X: Any, y: Any, sample_weight: Any) -> None:
    """Grow the one machine that the parameters describe."""
    grid, methods, auditor = _read(estimator, X, y, sample_weight)
    search = _search_all_rows(auditor.sample, grid)
    estimator._adopt(audit(search.model(FIRST), auditor, methods, search.centres))


def fit_selected(estimator: Any, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
    """Search the grid, and keep the best setting's machine."""
    grid, methods, auditor = _read(estimator, X, y, sample_weight)
    if estimator.select_by == "bound":
        choice, fitted = _select_by_bound(grid, methods, auditor, estimator.delta)
    else:
        choice = _select_by_folds(estimator, grid, auditor.sample, sample_weight, groups)
        search = _search_all_rows(auditor.sample, grid.only(choice.setting, choice.size))
        fitted = audit(search.model(FIRST), auditor, methods, search.centres)
    estimator.best_params_, estimator.cv_results_ = choice.params, choice.results
    estimator._adopt(fitted)


def _select_by_bound(
    grid: Grid, methods: list[str], auditor: Auditor, delta: float
) -> tuple[Choice, Fitted]:
    search = _search_all_rows(auditor.sample, grid)
    models, ranks = by_bound.list_models(search), None
    if methods[0] == "prior":
        ranks = by_bound.prior_ranks(models, grid, auditor, methods[1], delta)
        loss = by_bound.prior_bounds(models, grid, auditor, ranks, delta)
    else:
        loss = by_bound.bounds(models, grid, auditor, methods[0], delta)
    choice = choose(grid, loss, {"bound": loss}, smallest=0)
    model = search.model(choice.setting).first(choice.size)
    own = None if ranks is None else ranks[choice.setting]
    return choice, audit(model, auditor, methods, search.centres, own)


def _select_by_folds(
    estimator: Any, grid: Grid, sample: Sample, sample_weight: Any, groups: Any
) -> Choice:
    train, test = by_folds.fold_costs(sample, estimator.cv, groups)
    search = Search(sample, grid, train, test)
    loss = by_folds.cv_errors(search, test)[..., 1:]
    columns = {"error": loss}
    if estimator.scoring is not None:
        score = _scorer(estimator, sample, weighted=sample_weight is not None)
        columns["score"] = by_folds.cv_scores(search, test, score)[..., 1:]
        loss = -columns["score"]
    if estimator.smooth:
        loss = by_folds.smoothed(grid, loss)
    return choose(grid, loss, columns, smallest=1)


def _read(estimator: Any, X: Any, y: Any, sample_weight: Any) -> tuple[Grid, list[str], Auditor]:
    params = estimator.get_params(deep=False)
    grid = read_grid(params)
    methods = read_bounds(params, grid)
    sample = _read_sample(estimator, grid, X, y, sample_weight)
    subsets = any(count is not None and count < sample.X.shape[1] for count in grid.feature_counts)
    return grid, methods, Auditor(sample, subsets, params.get("radius_limit"))


def _read_sample(estimator: Any, grid: Grid, X: Any, y: Any, sample_weight: Any) -> Sample:
    X, y = validate_data(estimator, X, y, dtype=np.float64, order="C")
    check_classification_targets(y)
    classes, y = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y holds one class, {classes.tolist()[0]!r}; two or more are needed.")
    precomputed = grid.metric == "precomputed"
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


def _scorer(estimator: Any, sample: Sample, weighted: bool) -> Callable[[Model, np.ndarray], float]:
    """Scorers expect an estimator, so each candidate is lent a copy of this one."""
    scorer, candidate = check_scoring(estimator, estimator.scoring), copy(estimator)
    vars(candidate).pop("feature_names_in_", None)

    def score(model: Model, rows: np.ndarray) -> float:
        candidate._model = model
        weights = {"sample_weight": sample.weight[rows]} if weighted else {}
        return scorer(candidate, sample.X[rows], estimator.classes_[sample.y[rows]], **weights)

    return score
