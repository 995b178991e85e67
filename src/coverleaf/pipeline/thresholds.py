"""How far a model's confidence can be trusted, and where automatic coding should stop."""

from typing import Any

import numpy as np


def threshold_for(confidence: Any, correct: Any, accuracy: float) -> float:
    """The lowest threshold at which rows with `confidence >= threshold` reach `accuracy`.

    Give it cross-validated predictions, and `accuracy` as a share. Rows of equal confidence pass
    or fail together. The answer is infinity, which codes no row, if no threshold will do.
    """
    if not 0 < accuracy <= 1:
        raise ValueError(f"accuracy must be a share above 0 and at most 1, not {accuracy!r}.")
    confidence, correct = _checked(confidence, correct)
    levels, level = np.unique(-confidence, return_inverse=True)
    kept, right = np.bincount(level).cumsum(), np.bincount(level, correct).cumsum()
    reached = levels[right / kept >= accuracy]
    return float(-reached[-1]) if len(reached) else np.inf


def calibration_error(confidence: Any, correct: Any, bins: int = 15) -> float:
    """The mean gap between confidence and accuracy over bins of equal width, as a share."""
    confidence, correct = _checked(confidence, correct)
    if confidence.min() < 0 or confidence.max() > 1 + 1e-6:
        raise ValueError("Calibration needs probabilities, between 0 and 1.")
    place = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(place, confidence - correct)).sum() / len(correct))


def _checked(confidence: Any, correct: Any) -> tuple[np.ndarray, np.ndarray]:
    confidence, correct = np.asarray(confidence, dtype=float), np.asarray(correct, dtype=bool)
    if confidence.ndim != 1 or confidence.shape != correct.shape or not len(correct):
        raise ValueError(
            "Expected one confidence and one outcome for each of at least one row, "
            f"got shapes {confidence.shape} and {correct.shape}."
        )
    if np.isnan(confidence).any():
        raise ValueError("A confidence is NaN.")
    return confidence, correct
