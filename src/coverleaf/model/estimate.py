"""What cross-validation said of the training rows, and the confidence that is learned from it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.isotonic import IsotonicRegression

from coverleaf.pipeline.families.base import Predictions
from coverleaf.pipeline.thresholds import certify_threshold, threshold_for

DIGITS = 4  # a confidence is rounded before any threshold sees it, so what is printed decides
FEW = 100  # rows, below which an estimated accuracy is doubtful by several points
Curve = list[np.ndarray]  # leads of the best class's score, and the chance of being right at each


@dataclass(frozen=True)
class Estimate:
    """Each held-out row's `confidence`, whether it was `correct`, and its `label`.

    An estimator without probabilities also has a rising `curve`, from which its confidence is read.
    With costs, an answer of a dear class is less often right, so each class has its own.
    """

    confidence: np.ndarray
    correct: np.ndarray
    label: np.ndarray | None = None
    curve: Curve | None = None
    class_curves: dict[str, Curve] = field(default_factory=dict)

    @classmethod
    def from_scores(cls, held: Predictions, label: np.ndarray, by_class: bool) -> Estimate:
        lead, correct, predicted = held["cv_confidence"], held["cv_correct"], held["cv_predicted"]
        classes = {code: predicted == code for code in np.unique(predicted).tolist() if by_class}
        curves = {code: _curve(lead[rows], correct[rows]) for code, rows in classes.items()}
        read = cls(lead, correct, label, _curve(lead, correct), curves)
        return cls(read.chance(lead, predicted), correct, label, read.curve, curves)

    def __len__(self) -> int:
        return len(self.correct)

    @property
    def printed(self) -> np.ndarray:
        return self.confidence.astype(float).round(DIGITS)

    def sorted(self) -> Estimate:
        """With the rows in order of confidence, so that no place in it is a training row's."""
        assert self.label is not None
        order = np.lexsort((self.label, self.correct, self.printed))
        confidence, correct, label = self.printed[order], self.correct[order], self.label[order]
        return replace(self, confidence=confidence, correct=correct, label=label)

    def chance(self, confidence: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """The chance that each prediction is right, from the estimator's own confidence."""
        if self.curve is None:
            return confidence.astype(float)
        chance = np.interp(confidence, self.curve[0], self.curve[1])
        for label, (leads, chances) in self.class_curves.items():
            chance[predicted == label] = np.interp(confidence[predicted == label], leads, chances)
        return chance

    def threshold(self, accuracy: float) -> tuple[float, int]:
        """Where the held-out rows reached `accuracy`, and how many did.

        A few rows may reach it by luck, and at 99% even a hundred. They must then show it beyond
        doubt, as a checked sample would have to.
        """
        threshold = threshold_for(self.printed, self.correct, accuracy)
        passing = int((self.printed >= threshold).sum())
        if accuracy == 1:
            threshold = np.inf
        elif passing < max(FEW, round(10 / (1 - accuracy))):
            threshold = certify_threshold(self.printed, self.correct, accuracy)
        return threshold, int((self.printed >= threshold).sum())


def _curve(lead: np.ndarray, correct: np.ndarray) -> Curve:
    # One imagined mistake at the top keeps a few lucky rows from claiming certainty.
    fitted = IsotonicRegression().fit([*lead, lead.max()], [*correct, 0])
    return [fitted.X_thresholds_, fitted.y_thresholds_]
