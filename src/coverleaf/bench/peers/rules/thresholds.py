"""Tests of the form `column > threshold`, for the peers that read only columns of 0 and 1."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier


@dataclass(frozen=True)
class Thresholds:
    columns: np.ndarray
    cuts: np.ndarray

    def answers(self, X: np.ndarray) -> np.ndarray:
        """1 where a row passes a test and 0 elsewhere, (rows, tests)."""
        return (X[:, self.columns] > self.cuts).astype(int)


def choose_thresholds(X: np.ndarray, y: np.ndarray, most: int, seed: int) -> Thresholds:
    """Up to `most` different tests, from the one that boosted trees gain most from.

    This is the threshold guessing of McTavish et al. (2022). Unlike a grid of quantiles it can cut
    anywhere, and spends nothing on idle columns. A table that allows few tests gets them all.
    """
    gains = _gains(X, y, seed)
    tests = sorted(gains, key=gains.__getitem__, reverse=True)
    values = [np.unique(column) for column in X.T]
    if sum(len(seen) - 1 for seen in values) <= most:
        tests += [(j, cut) for j, seen in enumerate(values) for cut in (seen[1:] + seen[:-1]) / 2]
    different: dict[bytes, tuple[int, float]] = {}
    for column, cut in tests:
        passes = X[:, column] > cut
        different.setdefault((passes == passes[0]).tobytes(), (column, cut))
    kept = list(different.values())[:most] or [(0, np.inf)]  # no peer takes an empty table
    columns, cuts = zip(*kept, strict=True)
    return Thresholds(np.array(columns), np.array(cuts))


def _gains(X: np.ndarray, y: np.ndarray, seed: int) -> dict[tuple[int, float], float]:
    boosted = GradientBoostingClassifier(
        n_estimators=20, learning_rate=0.3, max_depth=3, max_features=0.5, random_state=seed
    ).fit(X, y)
    gains: dict[tuple[int, float], float] = defaultdict(float)
    for stage in boosted.estimators_.flat:
        tree = stage.tree_
        loss = tree.impurity * tree.weighted_n_node_samples
        for node in np.flatnonzero(tree.feature >= 0):
            after = loss[tree.children_left[node]] + loss[tree.children_right[node]]
            gains[tree.feature[node], tree.threshold[node]] += loss[node] - after
    return gains
