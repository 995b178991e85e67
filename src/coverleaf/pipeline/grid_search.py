"""scikit-learn's search over a method's `grid`, in which a point may fail and the others stand."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import GridSearchCV

from coverleaf.pipeline.costs import row_costs
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.grids import Point, SearchedGrid, as_text
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.rows.splits import Folds


class GridSearch(GridSearchCV):
    """A point that fails in any fold is left out, with a warning that says why.

    If every point fails, the first one's own error is raised.
    """

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        with warnings.catch_warnings():
            # These hold whole tracebacks, and name no point.
            warnings.simplefilter("ignore", FitFailedWarning)
            warnings.filterwarnings("ignore", "Scoring failed|One or more of the test scores")
            try:
                super().fit(X, y, **params)
            except ValueError:
                if not hasattr(self, "best_index_"):  # no fit at all went through
                    self._raise_failure(self.param_grid, X, y, params)
                raise
        failed = np.flatnonzero(np.isnan(self.cv_results_["mean_test_score"]))
        for place in failed:
            point = self.cv_results_["params"][place]
            try:
                self._raise_failure({name: [value] for name, value in point.items()}, X, y, params)
                raise ValueError("The scorer gave no finite score.")
            except Exception as why:  # a user's method may raise anything
                if len(failed) == len(self.cv_results_["params"]):
                    raise
                warnings.warn(f"The grid's point {as_text(point)} is left out: {why}", stacklevel=2)
        return self

    def _raise_failure(self, grid: Any, X: Any, y: Any, params: dict[str, Any]) -> None:
        """Search again, up to the first error, which scikit-learn does not keep."""
        settings = {"scoring": self.scoring, "cv": self.cv, "refit": False, "error_score": "raise"}
        GridSearchCV(self.estimator, grid, **settings).fit(X, y, **params)


def search_for(
    model: Any, method: MethodSpec, folds: Folds, costs: Mapping[str, float] | None
) -> GridSearch:
    """The method's `scoring` chooses, and accuracy is kept beside any other.

    With `costs`, each row counts in the accuracy by the cost of missing its class.
    """
    accuracy = partial(_accuracy_at_costs, costs) if costs else "accuracy"
    chooser = accuracy if method.scoring == "accuracy" else method.scoring
    search = GridSearch(model, method.grid, scoring=chooser, cv=folds, n_jobs=method.jobs or 1)
    if chooser != "accuracy":
        search.set_params(scoring={"score": chooser, "accuracy": accuracy}, refit="score")
    return search


def _accuracy_at_costs(
    costs: Mapping[str, float], model: Any, X: Any, y: Any, sample_weight: Any = None
) -> float:
    truth = np.asarray(y).astype(str)
    weights = row_costs(costs, truth)
    if sample_weight is not None:
        weights = weights * sample_weight
    return float(np.average(adapt(model, costs).predict(X)["predicted"] == truth, weights=weights))


def grid_of(search: GridSearchCV) -> SearchedGrid:
    """A fitted search's `cv_error` and, if something else chose, that as `cv_score`."""
    results, scores = search.cv_results_, {}
    by_accuracy = search.scoring in (None, "accuracy")
    accuracy = results.get("mean_test_score" if by_accuracy else "mean_test_accuracy")
    if accuracy is not None:
        scores["cv_error"] = 100 * (1 - accuracy)
    if not by_accuracy:
        chooser = search.refit if isinstance(search.refit, str) else "score"
        scores["cv_score"] = results.get(f"mean_test_{chooser}", np.nan)
    # In a list of grids, each may leave some of the parameters as the estimator has them.
    given = search.estimator.get_params()
    names = dict.fromkeys(name for point in results["params"] for name in point)
    points = [{name: given.get(name) for name in names} | point for point in results["params"]]
    axes = search.param_grid if isinstance(search.param_grid, dict) else None
    return SearchedGrid.of_points(points, scores, search.best_index_, axes)


def at_point(model: Any, point: Point) -> Any:
    """An unfitted copy of a search's estimator, with one point's parameters."""
    return clone(model).set_params(**clone(point, safe=False))
