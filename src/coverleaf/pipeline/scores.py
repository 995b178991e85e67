"""The one scorer, for our methods and peers alike. Rates are in percent."""

import numpy as np

from coverleaf.pipeline.split import Split
from coverleaf.pipeline.thresholds import calibration_error, threshold_for
from coverleaf.taxonomy.scores import hierarchical_scores

_LEAST_PROBABILITY = 1e-15
_CODING_ACCURACIES = (90, 95)


def score(split: Split, said: dict[str, np.ndarray]) -> dict[str, float]:
    """Score the arrays of `predictions.predict`, and of `held_out` where they are there."""
    truth = split.y_test.astype(str)
    correct = said["predicted"] == truth
    seen, counts = np.unique(split.y_train.astype(str), return_counts=True)
    found = {
        "train_rows": len(split.y_train),
        "test_rows": len(truth),
        "errors": np.sum(~correct),
        "error": 100 * np.mean(~correct),
        "accuracy": 100 * np.mean(correct),
        "majority_error": 100 * np.mean(truth != seen[counts.argmax()]),
    }
    scores, is_probability = said["scores"].astype(float), bool(said["is_probability"])
    # A peer has no probability for a class that training lacks, so log loss leaves its rows out.
    known = np.isin(truth, seen)
    if is_probability and known.any():
        of_truth = (scores * (truth[:, None] == said["classes"])).sum(axis=1)
        of_choice = (scores * (said["predicted"][:, None] == said["classes"])).sum(axis=1)
        found["log_loss"] = -np.mean(np.log(np.maximum(of_truth[known], _LEAST_PROBABILITY)))
        found["calibration_error"] = 100 * calibration_error(of_choice, correct)
    if split.taxonomy is not None:
        found |= hierarchical_scores(split.taxonomy, truth, scores, said["classes"], is_probability)
    if "cv_confidence" in said:
        for accuracy in _CODING_ACCURACIES:
            threshold = threshold_for(said["cv_confidence"], said["cv_correct"], accuracy / 100)
            coded = said["confidence"] >= threshold
            found[f"coded_{accuracy}"] = 100 * coded.mean()
            if coded.any():
                found[f"coded_{accuracy}_accuracy"] = 100 * correct[coded].mean()
    return {name: float(value) for name, value in found.items()}
