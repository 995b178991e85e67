"""The one scorer, for our methods and peers alike. Rates are in percent, but for `two_classes`."""

import numpy as np

from coverleaf.pipeline.reliability import back_off_scores, calibration_scores
from coverleaf.pipeline.split import Split
from coverleaf.pipeline.thresholds import calibration_error, threshold_for
from coverleaf.pipeline.two_classes import two_class_scores
from coverleaf.taxonomy.scores import hierarchical_scores

LEAST_PROBABILITY = 1e-15
_CODING_ACCURACIES = (90, 95)


def score(
    split: Split, said: dict[str, np.ndarray], positive: str | None = None
) -> dict[str, float]:
    """Score the arrays of `Family.predict`, and of `held_out` where they are there.

    A data set of two classes has a `positive` one, and gets the `two_class_scores` too.
    """
    truth = split.y_test.astype(str)
    correct = said["predicted"] == truth
    coded = split.y_train[: len(split.y_train) - split.book_rows].astype(str)
    if "train_rows" in said:  # a method may have been given only some
        coded = coded[np.isin(split.train_rows, said["train_rows"])]
    seen, counts = np.unique(coded, return_counts=True)
    metrics = {
        "train_rows": len(coded),
        "test_rows": len(truth),
        "errors": np.sum(~correct),
        "error": 100 * np.mean(~correct),
        "accuracy": 100 * np.mean(correct),
    }
    if len(seen):
        metrics["majority_error"] = 100 * np.mean(truth != seen[counts.argmax()])
    if positive is not None:
        metrics |= two_class_scores(truth, said, positive)
    scores, is_probability = said["scores"].astype(float), bool(said["is_probability"])
    # A peer has no probability for a class that training lacks, so log loss leaves its rows out.
    known = np.isin(truth, seen)
    if split.book_rows and not known.all():
        metrics["unseen_rows"] = (~known).sum()
        metrics["unseen_accuracy"] = 100 * correct[~known].mean()
    if is_probability and known.any():
        of_truth = (scores * (truth[:, None] == said["classes"])).sum(axis=1)
        of_choice = (scores * (said["predicted"][:, None] == said["classes"])).sum(axis=1)
        metrics["log_loss"] = -np.mean(np.log(np.maximum(of_truth[known], LEAST_PROBABILITY)))
        metrics["calibration_error"] = 100 * calibration_error(of_choice, correct)
        metrics |= calibration_scores(of_choice, correct)
        if split.taxonomy is not None:
            metrics |= back_off_scores(split.taxonomy, truth, scores, said["classes"])
    if split.taxonomy is not None:
        metrics |= hierarchical_scores(
            split.taxonomy, truth, scores, said["classes"], is_probability
        )
    if len(said.get("cv_confidence", ())):
        metrics["held_out_rows"] = len(said["cv_correct"])
        metrics["held_out_accuracy"] = 100 * np.mean(said["cv_correct"])
        hindsight = threshold_for(said["confidence"], correct, 0.9)
        metrics["hindsight_90"] = 100 * np.mean(said["confidence"] >= hindsight)
        for accuracy in _CODING_ACCURACIES:
            threshold = threshold_for(said["cv_confidence"], said["cv_correct"], accuracy / 100)
            passed = said["confidence"] >= threshold
            metrics[f"coded_{accuracy}"] = 100 * passed.mean()
            if passed.any():
                metrics[f"coded_{accuracy}_accuracy"] = 100 * correct[passed].mean()
    return {name: float(value) for name, value in metrics.items()}
