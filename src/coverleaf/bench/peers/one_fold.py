"""What the peers share that are too slow to search on every fold."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from coverleaf.calibration import Calibrator, ancestors_of
from coverleaf.pipeline.grids import Point, SearchedGrid
from coverleaf.taxonomy import Taxonomy


class OneFoldPeer(ClassifierMixin, BaseEstimator, ABC):
    """It is set and calibrated on the first fold of `cv`, and then learns from all rows.

    Scores have a column for each class, which is −∞ where a fit had no row of that class.
    """

    cv: Any
    taxonomy: Taxonomy | None  # by which it is calibrated; it learns without

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "OneFoldPeer":
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        fold = self.cv[0] if self.cv else None
        scores, self.calibrator_ = self._learn(X, labels, weights, fold), Calibrator()
        if fold is not None:
            held, above = fold[1], ancestors_of(self.taxonomy, self.classes_)
            self.calibrator_ = Calibrator.fit(scores, labels[held], weights[held], above)
            proba = softmax(self.calibrator_(scores), axis=1)
            self.held_out_ = SimpleNamespace(
                rows=held, best=proba.argmax(axis=1), confidence=proba.max(axis=1)
            )
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self._scores(X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(self.calibrator_(self._scores(X)), axis=1)

    @abstractmethod
    def _learn(self, X: Any, labels: np.ndarray, weights: np.ndarray, fold: Any) -> Any:
        """Fit all rows. Return the held-out rows' scores from before they were seen."""

    @abstractmethod
    def _scores(self, X: Any) -> np.ndarray: ...


def climb(
    grid: dict[str, list], start: Point, accuracy: Callable[..., float]
) -> tuple[Point, SearchedGrid]:
    """The best settings that steps to a neighbour in the grid lead to, and all that were tried.

    One setting moves at a time. `accuracy` takes the settings, and gives a share.
    """
    known: dict[tuple, float] = {}

    def tried(point: Point) -> float:
        key = tuple(point.values())
        if key not in known:
            known[key] = accuracy(**point)
        return known[key]

    best = dict(start)
    for name, values in grid.items():
        for step in (1, -1):
            place = values.index(best[name])
            for value in values[place + 1 :] if step > 0 else values[:place][::-1]:
                if tried(best | {name: value}) <= tried(best):
                    break
                best[name] = value
    points = [dict(zip(start, key, strict=True)) for key in known]
    errors = {"cv_error": [100 * (1 - share) for share in known.values()]}
    return best, SearchedGrid.of_points(points, errors, points.index(best), grid)
