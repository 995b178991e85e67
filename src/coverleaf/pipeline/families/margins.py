"""What the 2005 paper's claims need from a machine of balls: its margin, its bound's shape."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

_ROWS_FOR_SCALE = 1000  # of each class
_PAPERS_FORM = {
    "metric": "euclidean", "centres": "one", "radius": "middle", "holdout": None,
    "max_features": None,
}  # fmt: skip


def margin_facts(model: Any, X: Any, y: np.ndarray) -> dict[str, float]:
    """Metrics of a machine of balls that was fitted on X and y."""
    metrics = _fitted_margin(model, X, np.asarray(y))
    return metrics | _least_bound(model, metrics.get("fitted_margin", 0.0))


def _fitted_margin(model: Any, X: Any, y: np.ndarray) -> dict[str, float]:
    """The mean width of the balls' intervals, as a share of the mean distance between the classes.

    A hard ball's interval is the gap around its radius, among the rows that earlier balls left.
    """
    plain = all(getattr(model, name, usual) == usual for name, usual in _PAPERS_FORM.items())
    if not (plain and model.balls_ and len(model.classes_) == 2):
        return {}
    X = np.asarray(X, dtype=float)
    widths, left = [], X
    for ball in model.balls_:
        distance = cdist(ball.centre[None], left)[0]
        # A gap may also start at the centre itself, at distance 0.
        gap = 2 * np.abs(distance - ball.radius).min(initial=ball.radius)
        widths.append(ball.outer - ball.inner or gap)
        left = left[distance > ball.radius]
    sides = [X[y == label] for label in np.unique(y)]
    scale = cdist(*(side[:: -(-len(side) // _ROWS_FOR_SCALE)] for side in sides)).mean()
    return {"fitted_margin": float(np.mean(widths) / scale)} if scale else {}


def _least_bound(model: Any, fitted_margin: float) -> dict[str, float]:
    """Where the paper's bound on the Gibbs classifier is least.

    `beats_empty` says whether any machine has a lower bound than the one without balls. Only then
    is there `least_inside`: whether the best has a margin, with a wider one and more balls to
    spare. A margin of 0 takes the best gap, which counts if it is as wide as the next margin.
    """
    grid = getattr(model, "cv_results_", {})
    margins = np.unique(grid.get("margin", []))
    # Refining would replace the margin that was searched by another.
    if "gibbs_bound" not in grid or len(margins) < 3 or model.refine:
        return {}
    margin, size = model.best_params_["margin"], len(model.balls_)
    metrics = {"beats_empty": float(size > 0)}
    if size:
        has_margin = margin > margins[0] or fitted_margin >= margins[1]
        is_inside = has_margin and margin < margins[-1] and size < grid["balls"].max()
        metrics["least_inside"] = float(is_inside)
    return metrics
