"""Seeger's "1rest" baseline."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from coverleaf.kernel import KernelLogisticCV


class OneAgainstRest(ClassifierMixin, BaseEstimator):
    """One two-class `KernelLogisticCV(**settings)` a class, each learning its own kernel."""

    def __init__(self, settings: dict[str, Any] | None = None, cv: Any = 5) -> None:
        self.settings = settings
        self.cv = cv

    def fit(self, X: np.ndarray, y: np.ndarray) -> "OneAgainstRest":
        self.classes_ = np.unique(y)
        self.models_ = [
            KernelLogisticCV(cv=self.cv, **self.settings or {}).fit(X, y == label)
            for label in self.classes_
        ]
        self.converged_ = all(model.converged_ for model in self.models_)
        self.n_products_ = sum(model.n_products_ for model in self.models_)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self._chances(X).argmax(axis=1)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = self._chances(X)
        return chances / chances.sum(axis=1, keepdims=True)

    def confidence(self, X: np.ndarray) -> np.ndarray:
        """The largest probability before normalising, by which the paper rejects rows."""
        return self._chances(X).max(axis=1)

    def _chances(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([model.predict_proba(X)[:, 1] for model in self.models_])
