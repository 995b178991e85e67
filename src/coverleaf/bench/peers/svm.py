"""The RBF SVM that both papers compare with."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import check_cv
from sklearn.svm import SVC
from sklearn.utils.metaestimators import available_if

from coverleaf.pipeline.grids import Point, Refit, SearchedGrid

# A stored kernel is up to twice as fast. On letter it gains 9% at this size, and loses at twice it.
STORED_ROWS = 8000


class TunedSVM(ClassifierMixin, BaseEstimator):
    """What `GridSearchCV(SVC)` finds over C and the width w of exp(−w‖x − x′‖²/2), but faster.

    `widths` are multiples of 1/Σ Var(x_j), so that one grid suits data in any units. With
    `calibrate`, probabilities come from a logistic regression on the folds' pairwise margins.
    `CalibratedClassifierCV` would see little but vote counts, and so understate the SVM.
    Predictions stay the SVM's own.
    """

    def __init__(
        self,
        costs: Sequence[float] = (0.1, 1, 10, 100, 1000),
        widths: Sequence[float] = (0.02, 0.1, 0.5, 2, 6, 18),
        calibrate: bool = False,
        cv: Any = 5,
        n_jobs: int = 1,
    ) -> None:
        self.costs = costs
        self.widths = widths
        self.calibrate = calibrate
        self.cv = cv
        self.n_jobs = n_jobs

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> "TunedSVM":
        """Weights count in each fit and in the folds' scores, but not in the probabilities."""
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        gammas = self._gammas(X)
        # Whole numbers as labels spare the search from sorting strings in every fit.
        self.classes_, codes = np.unique(y, return_inverse=True)
        folds = check_cv(self.cv, codes, classifier=True).split(X, codes)
        score = partial(
            _accuracies, X, codes, weights, self.costs, list(folds), len(X) <= STORED_ROWS
        )
        # libsvm releases the GIL, and threads start sooner than processes.
        table = Parallel(self.n_jobs, prefer="threads")(map(delayed(score), gammas[::-1]))[::-1]
        accuracy, axes = np.transpose(table), {"C": self.costs, "relative_width": self.widths}
        errors = {"cv_error": 100 * (1 - accuracy)}
        self.searched_ = SearchedGrid.whole(axes, errors, int(accuracy.argmax()))
        cost, gamma = np.unravel_index(self.searched_.chosen, accuracy.shape)
        self.svm_ = SVC(C=self.costs[int(cost)], gamma=gammas[gamma]).fit(X, codes, weights)
        self.best_params_ = {"C": self.svm_.C, "width": 2 * self.svm_.gamma}
        self.grid_ = {"C": list(self.costs), "width": (2 * gammas).tolist()}
        self.n_support_ = self.svm_.n_support_
        if self.calibrate:
            pairwise = clone(self.svm_).set_params(decision_function_shape="ovo")
            link = LogisticRegression(max_iter=1000)
            stack = StackingClassifier([("svm", pairwise)], link, cv=self.cv)
            self.calibrated_ = stack.fit(X, codes)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.svm_.predict(X)]

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.svm_.decision_function(X)

    @available_if(lambda self: self.calibrate)
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.calibrated_.predict_proba(X)

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        classes, codes = np.unique(y, return_inverse=True)
        kernel = "precomputed" if max(len(X), len(X_new)) <= STORED_ROWS else "rbf"
        refits = {}
        for width, gamma in zip(self.widths, self._gammas(X), strict=True):
            fit, new = (
                rows if kernel == "rbf" else rbf_kernel(rows, X, gamma) for rows in (X, X_new)
            )
            for C in self.costs:
                svm = SVC(C=C, kernel=kernel, gamma=gamma).fit(fit, codes, sample_weight)
                refits[C, width] = Refit(classes[svm.predict(new)], {"size": svm.n_support_.sum()})
        return (refits[point["C"], point["relative_width"]] for point in points)

    def _gammas(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.widths) / (2 * (X.var(axis=0).sum() or 1.0))


def _accuracies(
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    costs: Sequence[float],
    folds: list,
    stored: bool,
    gamma: float,
) -> np.ndarray:
    """The folds' mean accuracy for each cost. A `stored` kernel is computed once for them all."""
    if stored:
        X = euclidean_distances(np.asarray(X, float), squared=True)
        np.exp(np.multiply(X, -gamma, out=X), out=X)
    scores = []
    with config_context(assume_finite=stored):
        for train, held in folds:
            fit, new = (
                X[rows].take(train, axis=1) if stored else X[rows] for rows in (train, held)
            )
            svms = (SVC(C=C, kernel="precomputed" if stored else "rbf", gamma=gamma) for C in costs)
            fitted = (svm.fit(fit, y[train], weights[train]) for svm in svms)
            scores.append([svm.score(new, y[held], weights[held]) for svm in fitted])
    return np.mean(scores, axis=0)
