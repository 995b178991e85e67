"""Whether a label at an inner node of the tree is a class of its own, or "some code under this"."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances

from coverleaf.features.columns import TableFeatures
from coverleaf.reading.ids import FEW
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.taxonomy import Taxonomy

SLIPS = 2  # rows under a code that may be slips, and do not show that it has parts
COMPARED = 1000  # rows under one code that are enough to compare
# The least share of an inner code's rows that keep to themselves, beyond chance. It is 0 for rows
# that were coded less finely at random, and 0.27 for the inner codes of the French receipts.
APART = 0.2


def classes_under(tree: Taxonomy) -> dict[str, list[str]]:
    """For each label that is an inner node, the other labels under it."""
    labels = {path: label for label, path in tree._paths.items()}
    under: dict[str, list[str]] = {}
    for path, label in labels.items():
        for above in (path[:end] for end in range(1, len(path))):
            if above in labels:
                under.setdefault(labels[above], []).append(label)
    return under


def open_rows(data: Dataset, levels: pd.Series, spec: TableSpec, listed: set[str]) -> np.ndarray:
    """Which rows mean "some code under this one" by their label.

    `levels` has the level of each one's review, or NaN, `stacked`. `listed` are the codes of a
    book. Rows that were reviewed at a level are open. Other inner codes are classes in a
    table whose coder could go deeper, and kept them for rows of their own kind.
    """
    assert data.taxonomy is not None
    under, paths = classes_under(data.taxonomy), data.taxonomy._paths
    y = pd.Series(data.y)
    is_inner = y.isin(list(under))
    is_reviewed = is_inner & (y.map(lambda label: len(paths[label])) >= levels.to_numpy())
    if spec.inner_codes == "open":
        return is_inner.to_numpy()
    if spec.inner_codes == "own":
        return (is_reviewed & ~is_reviewed.all()).to_numpy()

    counts = y.value_counts().reindex(list(paths), fill_value=0)
    if is_inner.mean() > 1 / 2 and not any(counts[codes].any() for codes in under.values()):
        return np.zeros(len(y), bool)  # that level is the one that all were coded at
    has_parts = [
        code
        for code, parts in under.items()
        if listed.intersection(parts) or counts[parts].sum() > min(SLIPS, counts[code] - 1)
    ]
    is_open, classes = y.isin(has_parts), set()
    table_of = pd.Series(levels.index.get_level_values("table"))
    tables = [labels for _, labels in y[~is_reviewed].groupby(table_of)]
    for labels in tables:
        if is_open[labels.index].any() and _keeps_inner_codes(data, labels, under):
            is_open[labels.index] = False
            classes.update(labels)
    for labels in tables:  # a batch too small to tell goes by the others
        if is_inner[labels.index].mean() <= 1 / 2:
            is_open[labels.index] &= ~labels.isin(classes)
    return (is_open | is_reviewed).to_numpy()


def _keeps_inner_codes(data: Dataset, labels: pd.Series, under: dict[str, list[str]]) -> bool:
    """Whether one table's rows with an inner code are of another kind than those beneath them.

    Were they merely coded less finely, a row's nearest would have the inner code as often as any
    other row under that node. This is the nearest-neighbour test of Schilling (1986).
    """
    labels = labels.sample(frac=1, random_state=0)  # so that ties fall at random
    labels = labels[~labels.to_frame().assign(row=data.keys[labels.index]).duplicated()]
    inner = beneath = together = 0
    expected = variance = 0.0
    for code in sorted(set(labels).intersection(under)):
        family = labels[labels.isin([code, *under[code]])][:COMPARED]
        is_inner = (family == code).to_numpy()
        count = int(is_inner.sum())
        if count == len(family):
            continue
        inner, beneath = inner + count, beneath + len(family) - count
        if count > 1:
            distances = _distances(data, family.index.to_numpy())
            np.fill_diagonal(distances, np.inf)
            together += is_inner[distances[is_inner].argmin(axis=1)].sum()
            chance = (count - 1) / (len(family) - 1)
            expected += count * chance
            variance += 2 * count * chance * (1 - chance)  # rows are often each other's nearest
    if together - expected > max(3 * variance**0.5, APART * (inner - expected)):
        return True
    return 0 < beneath < min(inner, FEW)  # too few beneath to tell, or to learn from


def _distances(data: Dataset, rows: np.ndarray) -> np.ndarray:
    if data.kind == "table":
        return pairwise_distances(TableFeatures(scale="standard").fit_transform(data.X.iloc[rows]))
    if data.kind != "text":
        return pairwise_distances(data.X[rows], metric="cosine")
    # An empty token stands in every text, so that there is a vocabulary.
    words = TfidfVectorizer(token_pattern=r"\w+|$").fit_transform(data.X[rows])
    return pairwise_distances(words, metric="cosine")
