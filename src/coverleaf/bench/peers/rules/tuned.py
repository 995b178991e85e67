"""The peers that read columns as they are, each under a grid search."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state

from coverleaf.pipeline.grid_search import at_point, grid_of
from coverleaf.pipeline.grids import Point, Refit


class _Tuned(ClassifierMixin, BaseEstimator):
    """A grid search that counts the winner's conditions. Ties go to the earlier, smaller model."""

    def __init__(self, max_conditions: int = 10, cv: Any = 5, random_state: int = 0) -> None:
        self.max_conditions = max_conditions
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        search = GridSearchCV(*self._search(), cv=self.cv, error_score="raise")
        # The search gives the weights to each fit, and to its score on the held-out rows.
        self._fit_model(search, X, codes, sample_weight)
        self.searched_ = grid_of(search)
        self.model_, self.best_params_ = search.best_estimator_, search.best_params_
        self.n_conditions_ = int(self._size())
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.model_.predict(X)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        self.classes_, codes = np.unique(y, return_inverse=True)
        for point in points:
            self.model_ = at_point(self._search()[0], point)
            self._fit_model(self.model_, X, codes, sample_weight)
            yield Refit(self.predict(X_new), {"size": self._size()})

    def _fit_model(self, model: Any, X: np.ndarray, y: np.ndarray, weights: Any) -> None:
        model.fit(X, y, **({} if weights is None else {"sample_weight": weights}))

    def _sizes(self, *some: int) -> list[int]:
        return [size for size in some if size < self.max_conditions] + [self.max_conditions]

    def _search(self) -> tuple[Any, Any]:
        raise NotImplementedError

    def _size(self) -> int:
        raise NotImplementedError


class SmallTree(_Tuned):
    """CART, grown best split first, over every number of splits and both criteria."""

    def _search(self) -> tuple[Any, Any]:
        grid = [
            {"max_leaf_nodes": [splits + 1], "criterion": ["gini", "entropy"]}
            for splits in range(1, self.max_conditions + 1)
        ]
        no_split = {"min_impurity_decrease": [1.0]}
        return DecisionTreeClassifier(random_state=self.random_state), [no_split, *grid]

    def _size(self) -> int:
        return self.model_.get_n_leaves() - 1


class Figs(_Tuned):
    """A sum of small trees (Tan et al., 2022), from imodels."""

    def _fit_model(self, model: Any, X: np.ndarray, y: np.ndarray, weights: Any) -> None:
        # imodels ignores `random_state`, and breaks ties with NumPy's global generator.
        shared = check_random_state(None)
        before = shared.get_state()
        shared.seed(self.random_state)
        try:
            super()._fit_model(model, X, y, weights)
        finally:
            shared.set_state(before)

    def _search(self) -> tuple[Any, Any]:
        from imodels import FIGSClassifier

        grid = {"max_rules": self._sizes(1, 2, 3, 5, 7)}
        return FIGSClassifier(random_state=self.random_state), grid

    def _size(self) -> int:
        return self.model_.complexity_


class _Weighted(Pipeline):
    """A pipeline that takes weights as other estimators do, for its last step."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> Self:
        return super().fit(X, y, **{f"{self.steps[-1][0]}__sample_weight": sample_weight})


class SparseLogistic(_Tuned):
    """The lasso on standardised columns. Its size, the weights that are not 0, has no limit."""

    def _search(self) -> tuple[Any, Any]:
        lasso = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=self.random_state)
        grid = {"logisticregression__C": np.logspace(-2.5, 1, 8).tolist()}
        return _Weighted([("scaler", StandardScaler()), ("logisticregression", lasso)]), grid

    def _size(self) -> int:
        return int(np.count_nonzero(self.model_[-1].coef_))


class Boosting(_Tuned):
    """Gradient-boosted trees. Their size, all their splits, has no limit."""

    def _search(self) -> tuple[Any, Any]:
        trees = GradientBoostingClassifier(max_features=0.3, random_state=self.random_state)
        return trees, {"max_depth": [2, 5], "n_estimators": [30, 150]}

    def _size(self) -> int:
        return sum(tree.get_n_leaves() - 1 for tree in self.model_.estimators_.flat)
