"""Rows of unit length as sparse features: how near each lies to its nearest landmarks.

An RBF kernel on embeddings is mostly linear, and the rest of it matters between close rows alone.
These features stand in for that rest. Their linear kernel is large where two rows share their
neighbours, and unlike an RBF kernel cut down to the nearest rows, it is never indefinite.
"""

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.preprocessing import normalize

from coverleaf.kernel.threads import BLOCK, each

NEIGHBOURS = 32  # 16 gave up to 2% more log loss, and 64 no less
LANDMARKS = 8192  # the most, so that the cost grows linearly beyond


def choose_landmarks(X: Array) -> Array:
    """Distinct rows of X, whatever its order."""
    first, _ = _distinct(X)
    return X[first[:: -(-len(first) // LANDMARKS)]].astype(np.float32)


def nearness(X: Array, landmarks: Array) -> sparse.csr_array:
    """By how much each row's nearest landmarks are more like it than the next, at unit length.

    A row is not its own neighbour. New rows could not be, so held-out rows would differ from them.
    """
    first, kind = _distinct(X)  # equal rows must get equal features, to the last digit
    count, step = min(NEIGHBOURS + 1, len(landmarks)), max(1, BLOCK // len(landmarks))

    def strip(start: int) -> tuple[Array, Array]:
        alike = X[first[start : start + step]].astype(np.float32) @ landmarks.T
        alike[alike > 1 - 1e-5] = -1
        places = np.argpartition(alike, -count, axis=1)[:, -count:]
        values = np.take_along_axis(alike, places, axis=1).astype(np.float64)
        return normalize(values - values.min(axis=1, keepdims=True)), places.copy()

    values, places = map(np.vstack, zip(*each(strip, range(0, len(first), step)), strict=True))
    arrays = values[kind].ravel(), places[kind].ravel(), count * np.arange(len(X) + 1)
    features = sparse.csr_array(arrays, (len(X), len(landmarks)))
    features.eliminate_zeros()
    return features.sorted_indices()


def _distinct(X: Array) -> tuple[Array, Array]:
    """The first of each kind of row, in the order of a random projection, and each row's kind."""
    keys = np.einsum("ij,j->i", X, np.random.default_rng(0).normal(size=X.shape[1]))
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
