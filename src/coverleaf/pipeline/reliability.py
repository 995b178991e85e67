"""Whether confidences keep their word, of the answers and of the nodes above them. In percent."""

from typing import Any

import numpy as np

from coverleaf.taxonomy import Taxonomy

BINS = 5
BACK_OFF = 0.9


def calibration_scores(confidence: Any, right: Any, weights: Any = 1.0) -> dict[str, float]:
    """The mean gap between confidence and accuracy in five bins of equal size, and its floor.

    The floor is the gap that true confidences would show on average, by chance alone. Rows of one
    confidence share a bin.
    """
    confidence = np.asarray(confidence, dtype=float).clip(0, 1)
    weights = np.broadcast_to(weights, confidence.shape).astype(float)
    cuts = np.arange(1, BINS) / BINS
    edges = np.quantile(confidence, cuts, weights=weights, method="inverted_cdf")
    bins, shares = np.searchsorted(edges, confidence), weights / weights.sum()
    gaps = np.bincount(bins, shares * (confidence - right))
    variances = np.bincount(bins, shares**2 * confidence * (1 - confidence))
    return {
        "calibration_error_5": 100 * float(np.abs(gaps).sum()),
        "calibration_error_floor": 100 * float(np.sqrt(2 / np.pi * variances).sum()),
    }


def back_off_scores(tree: Taxonomy, truth: Any, proba: Any, classes: Any) -> dict[str, float]:
    """The share of rows that backing off at 0.9 gives a node, and how many of those are right.

    The root is no answer, so its rows do not count as right.
    """
    tree = tree.with_labels(classes).with_labels(truth)
    nodes = tree.back_off(proba, classes, BACK_OFF)["node"].to_numpy()
    above = tree.leaves(truth)
    while (is_deeper := tree.depth[above] > tree.depth[nodes]).any():
        above = np.where(is_deeper, tree.parent[above], above)
    answered = nodes > 0
    scores = {"back_off": 100 * float(answered.mean())}
    if answered.any():
        scores["back_off_accuracy"] = 100 * float(np.mean(above[answered] == nodes[answered]))
    return scores
