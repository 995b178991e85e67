"""The RBF SVM that both papers compare with."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils.metaestimators import available_if


class TunedSVM(ClassifierMixin, BaseEstimator):
    """`GridSearchCV(SVC)` over C and the width w of exp(−w‖x − x′‖²/2).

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

    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedSVM":
        gammas = np.asarray(self.widths) / (2 * (X.var(axis=0).sum() or 1.0))
        grid = {"C": self.costs, "gamma": gammas}
        # Whole numbers as labels spare the search from sorting strings in every fit.
        self.classes_, codes = np.unique(y, return_inverse=True)
        search = GridSearchCV(SVC(), grid, cv=self.cv, n_jobs=self.n_jobs).fit(X, codes)
        self.svm_ = search.best_estimator_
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
