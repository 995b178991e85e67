"""What Seeger's gradient search replaces: a grid over the kernel's variance and width."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from coverleaf.kernel import KernelLogistic, KernelLogisticCV
from coverleaf.kernel.covariance import Parameters
from coverleaf.kernel.held_out import summarise
from coverleaf.kernel.threads import computing
from coverleaf.pipeline.grids import Point, Refit, SearchedGrid
from coverleaf.taxonomy import Taxonomy

_FOLD_TOL = 1e-4  # the gradient search finishes its folds to 1e-3


class KernelGrid(ClassifierMixin, BaseEstimator):
    """`KernelLogistic(**settings)` at the point of the least held-out log loss.

    That is the criterion of `KernelLogisticCV`, and as there, the folds share one kernel and each
    fit starts from the one before. A linear kernel takes no `widths`.
    """

    def __init__(
        self,
        variances: Sequence[float],
        widths: Sequence[float] = (),
        settings: dict[str, Any] | None = None,
        cv: Any = 5,
        taxonomy: Taxonomy | None = None,
    ) -> None:
        self.variances = variances
        self.widths = widths
        self.settings = settings
        self.cv = cv
        self.taxonomy = taxonomy

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        learner = KernelLogisticCV(cv=self.cv, **self._settings())
        problem, solver, start = learner._problem(X, y, sample_weight, False, max(self.variances))
        problem = replace(problem, folds=learner._folds(X, problem.labels, None))
        points: list[Point] = []
        losses, errors = [], []
        with computing():
            for along_width in self._rows():
                problem.kernel.set(_parameters(start, along_width[0]))
                criterion = solver.criterion(problem)
                for point in along_width:
                    problem.kernel.set(_parameters(start, point))
                    logits = criterion.answers(_FOLD_TOL)
                    held = summarise(logits, problem.labels, problem.weights, False)
                    wrong = held.best != problem.labels.likeliest[held.rows]
                    errors.append(100 * np.average(wrong, weights=problem.weights[held.rows]))
                    losses.append(held.log_loss)
                points += along_width
        best = int(np.argmin(losses))
        scores = {"cv_log_loss": losses, "cv_error": errors}
        self.searched_ = SearchedGrid.of_points(points, scores, best)
        self.best_params_, self.grid_ = points[best], self.searched_.axes
        self.n_evaluations_ = len(points)
        self.model_ = KernelLogistic(**self._settings() | points[best]).fit(X, y, sample_weight)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.model_.predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.model_.predict_proba(X)

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        """Points of one width follow each other, so they share a kernel and their starts."""
        model, alpha = KernelLogistic(**self._settings()), None
        problem, solver, start = model._problem(X, y, sample_weight, False, max(self.variances))
        for point in points:
            if point["variance"] == min(self.variances):
                alpha = None
            with computing():
                alpha, outcome = model._solve(problem, solver, _parameters(start, point), alpha)
                model._keep(problem, solver, alpha.copy(), outcome)
            yield Refit(model.predict(X_new))

    def _settings(self) -> dict[str, Any]:
        return {"taxonomy": self.taxonomy} | (self.settings or {})

    def _rows(self) -> list[list[Point]]:
        """For each width, its points from the least variance up."""
        widths = [{"width": width} for width in self.widths] or [{}]
        return [[width | {"variance": v} for v in sorted(self.variances)] for width in widths]


def _parameters(start: Parameters, point: Point) -> Parameters:
    variance = np.full(start.variance.shape, float(point["variance"]))
    width = np.full(start.width.shape, float(point["width"])) if "width" in point else start.width
    return replace(start, variance=variance, width=width)
