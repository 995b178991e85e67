"""scikit-learn's scorers, applied to stored predictions. Their values keep scikit-learn's units."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer
from sklearn.utils.metaestimators import available_if

from coverleaf.pipeline.two_classes import decision_values, ranks_rows


def by_scorer(
    name: str, truth: np.ndarray, said: dict[str, np.ndarray], positive: str | None
) -> float:
    """What the scorer `name` gives for the arrays of `Family.predict`.

    Raises a ValueError, with the reason, if it does not apply to this table or this method.
    """
    replay = _Replay(said, positive)
    try:
        return float(get_scorer(name)(replay, None, replay.coded(truth)))
    except AttributeError:
        raise ValueError("It needs probabilities or a ranking that the method lacks.") from None


class _Replay(ClassifierMixin, BaseEstimator):
    """A classifier that gives the stored answers, whatever rows it is asked about.

    Two classes are coded as 0 and 1, since scorers such as `f1` take 1 for the positive class.
    """

    def __init__(self, said: dict[str, np.ndarray], positive: str | None) -> None:
        self.said = said
        self.positive = positive

    def coded(self, labels: np.ndarray) -> np.ndarray:
        labels = labels.astype(str)
        return labels if self.positive is None else (labels == self.positive).astype(int)

    @property
    def classes_(self) -> np.ndarray:
        return np.sort(self.coded(self.said["classes"]))

    def predict(self, X: Any) -> np.ndarray:
        return self.coded(self.said["predicted"])

    @available_if(lambda self: bool(self.said["is_probability"]))
    def predict_proba(self, X: Any) -> np.ndarray:
        # They are stored in single precision, and scikit-learn wants each row to sum to 1.
        proba = self.said["scores"].astype(float)[:, self._columns]
        return proba / proba.sum(axis=1, keepdims=True)

    @available_if(lambda self: ranks_rows(self.said))
    def decision_function(self, X: Any) -> np.ndarray:
        decisions = decision_values(self.said)[:, self._columns]
        return decisions[:, 1] - decisions[:, 0] if decisions.shape[1] == 2 else decisions

    @property
    def _columns(self) -> np.ndarray:
        """The stored columns, in the order of `classes_`."""
        return np.argsort(self.coded(self.said["classes"]))
