"""Scores of a table with two classes. They run from 0 to 1, as scikit-learn's of these names do."""

import numpy as np
from scipy.stats import rankdata


def positive_class(labels: np.ndarray) -> str | None:
    """The class that recall and precision speak of, or None unless there are just two.

    Among 0 and 1, or −1 and 1, it is 1, as in scikit-learn. Otherwise it is the rarer class.
    """
    classes, counts = np.unique(labels.astype(str), return_counts=True)
    if len(classes) != 2:
        return None
    for one in ("1", "+1"):
        if set(classes) in ({"0", one}, {"-1", one}):
            return one
    return str(classes[0] if counts[0] < counts[1] else classes[1])


def two_class_scores(
    truth: np.ndarray, said: dict[str, np.ndarray], positive: str
) -> dict[str, float]:
    """Recall, balanced accuracy and the area under the ROC curve, where the test rows give them.

    scikit-learn's functions take longer than our smaller fits, of which a suite has thousands.
    """
    is_positive, correct = truth == positive, said["predicted"] == truth
    if not is_positive.any():
        return {}
    scores = {"recall": correct[is_positive].mean()}
    if is_positive.all():
        return scores
    scores["balanced_accuracy"] = (scores["recall"] + correct[~is_positive].mean()) / 2
    if ranks_rows(said):
        decisions, is_column = decision_values(said), said["classes"] == positive
        lead = decisions[:, is_column].sum(axis=1) - decisions[:, ~is_column].sum(axis=1)
        # The Mann–Whitney statistic: the share of pairs in which the positive row leads.
        positives, negatives = is_positive.sum(), (~is_positive).sum()
        scores["roc_auc"] = (rankdata(lead)[is_positive].mean() - (positives + 1) / 2) / negatives
    return scores


def ranks_rows(said: dict[str, np.ndarray]) -> bool:
    """Whether a method's scores say more than which class it chose."""
    is_chosen = said["predicted"][:, None] == said["classes"]
    return bool(said["is_probability"]) or not np.array_equal(said["scores"], is_chosen)


def decision_values(said: dict[str, np.ndarray]) -> np.ndarray:
    """Rows by classes. Probabilities become logs, whose differences survive a rounding to 1."""
    scores = said["scores"].astype(float)
    return np.log(np.maximum(scores, np.finfo(float).tiny)) if said["is_probability"] else scores
