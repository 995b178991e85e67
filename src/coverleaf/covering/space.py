"""Where distances are measured: a metric, over all columns or the most telling ones."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

METRICS = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "cityblock",
    "l1": "cityblock",
    "chebyshev": "chebyshev",
    "linf": "chebyshev",
    "precomputed": None,
}

#: Quantities that differ by less than this share of their scale are equal, whatever the units.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Space:
    """A metric and the columns that it reads (None for all)."""

    metric: str
    columns: tuple[int, ...] | None = None

    def distances(self, centres: np.ndarray, rows: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Distances (centres, len(X)); `rows` are the centres' places in the training data."""
        if self.metric == "precomputed":
            return np.ascontiguousarray(X[:, rows].T)
        if self.columns is not None:
            centres, X = centres[:, self.columns], X[:, self.columns]
        # cdist works from differences, so a duplicate is at distance exactly 0.
        distances = cdist(centres, X, METRICS[self.metric])
        if not np.isfinite(distances.sum()):
            raise ValueError("Distances between rows overflow; use smaller units.")
        return distances


def rank_columns(X: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Columns, best first, by the share of their variance that the class explains."""
    centred = X - np.average(X, axis=0, weights=weight)
    members = (y == np.unique(y)[:, None]) * weight
    between = ((members @ centred) ** 2 / members.sum(axis=1)[:, None]).sum(axis=0)
    varies = np.ptp(X, axis=0) > 0
    share = np.divide(between, weight @ centred**2, out=np.full(X.shape[1], -1.0), where=varies)
    return np.argsort(-share.round(9), kind="stable")
