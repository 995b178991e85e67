"""The hierarchical scores of Seeger (2008), by the same rules for every model."""

from typing import Any

import numpy as np

from coverleaf.taxonomy.sweeps import path_length
from coverleaf.taxonomy.tree import Taxonomy


def hierarchical_scores(
    tree: Taxonomy, y_true: Any, ranking: Any, classes: Any, is_proba: bool, weights: Any = None
) -> dict[str, float]:
    """Score `ranking`, (rows, classes), which holds probabilities or decision values.

    prec is the mean of 1/rank of the true label and pacc the share of rows with the right parent,
    both in percent; taxo is half the mean path length to the true leaf. taxo and pacc each judge
    the decision that minimises their own expected loss, and their `_argmax` forms the top class.
    Decision values give no expectation, so there both forms judge the top class. A true label
    that is not in `classes` is an error, and adds nothing to prec.
    """
    by_row = row_scores(tree, y_true, ranking, classes, is_proba)
    return {name: float(np.average(parts, weights=weights)) for name, parts in by_row.items()}


def row_scores(
    tree: Taxonomy, y_true: Any, ranking: Any, classes: Any, is_proba: bool
) -> dict[str, np.ndarray]:
    """Each row's part in `hierarchical_scores`, which are their means."""
    ranking = np.asarray(ranking, dtype=float)
    if ranking.shape != (len(y_true), len(classes)) or not ranking.size:
        raise ValueError(
            f"Expected a ranking of {len(y_true)} rows by {len(classes)} classes, "
            f"neither of them zero, got shape {ranking.shape}."
        )
    if np.isnan(ranking).any():
        raise ValueError("The ranking holds NaN.")
    known = tree.with_labels(classes)
    tree = known.with_labels(y_true)
    truth, columns = tree.leaves(y_true), tree.leaves(classes)
    top = by_taxo = by_parent = columns[ranking.argmax(axis=1)]
    if is_proba:
        # Every model chooses among all the labels, whether or not it lists those without rows.
        proba = np.zeros((len(ranking), len(known.labels)))
        proba[:, np.searchsorted(known.labels, classes)] = ranking
        by_taxo = tree.leaves(tree.decide(proba, known.labels, "taxo"))
        by_parent = tree.leaves(tree.decide(proba, known.labels, "parent"))

    def taxo(predicted: np.ndarray) -> np.ndarray:
        return path_length(tree.parent, predicted, truth) / 2

    def pacc(predicted: np.ndarray) -> np.ndarray:
        return 100.0 * (tree.parent[predicted] == tree.parent[truth])

    is_truth = columns[np.argsort(-ranking, kind="stable")] == truth[:, None]
    inverse_rank = is_truth.any(axis=1) / (is_truth.argmax(axis=1) + 1)
    return {
        "prec": 100 * inverse_rank,
        "taxo": taxo(by_taxo),
        "taxo_argmax": taxo(top),
        "pacc": pacc(by_parent),
        "pacc_argmax": pacc(top),
    }
