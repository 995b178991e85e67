"""Seeded splits into training and test rows, and of the training rows into folds."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    StratifiedKFold,
    train_test_split,
)

from coverleaf.datasets.dataset import Dataset
from coverleaf.errors import InputError

Folds = list[tuple[np.ndarray, np.ndarray]]


def has_fixed_test(data: Dataset) -> bool:
    """Whether every repeat has the same test rows, so that only its folds differ."""
    return data.is_test is not None or data.order is not None


def row_groups(data: Dataset, distinct: bool = False) -> np.ndarray | None:
    """Each row's group, for splits and folds. With `distinct`, equal texts share a group too."""
    if not distinct:
        return data.groups
    texts = _text_ids(data)
    if data.groups is None:
        return texts
    # Texts and groups are the two sides of a graph, and each row links one of each.
    n = len(texts)
    links = np.ones(n), (texts, n + pd.factorize(data.groups)[0])
    return connected_components(sparse.coo_matrix(links, shape=(2 * n, 2 * n)))[1][texts]


def _text_ids(data: Dataset) -> np.ndarray:
    if data.kind != "text":
        raise InputError("A split by distinct texts needs a column of text.")
    return pd.factorize(np.array(["".join(t.casefold().split()) for t in data.X], dtype=object))[0]


def split_rows(
    data: Dataset,
    seed: int,
    train: int | None = None,
    test: float = 0.3,
    keep: int | None = None,
    distinct: bool = False,
    keep_test: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers of the training and test rows.

    The source's own test rows come first, then an order, then groups, then a random split that is
    stratified where the classes allow. `train` is a number of rows and overrides the share `test`.
    `keep` and `keep_test` subsample each side, the same way in every repeat of a fixed split.
    With `distinct` no text, case and spacing apart, is on both sides: a fixed split loses the test
    rows that repeat a training text.
    """
    rows, groups = np.arange(len(data.y)), row_groups(data, distinct)
    size = train or len(rows) - int(np.ceil(round(test * len(rows), 6)))
    if data.is_test is not None:
        fit, held = rows[~data.is_test], rows[data.is_test]
    elif not 0 < size < len(rows):
        raise InputError(f"Cannot train on {size} of {len(rows)} rows and test on the rest.")
    elif data.order is not None:
        # Rows of one rank (one day, say) stay together, among the test rows.
        late = data.order >= np.sort(data.order)[size]
        if late.all():
            raise InputError("The column to order by has too few distinct values to split on.")
        fit, held = rows[~late], rows[late]
    elif groups is not None:
        if len(np.unique(groups)) < 3:
            raise InputError("The column to group by needs at least three groups.")
        splitter = GroupShuffleSplit(1, train_size=size / len(rows), random_state=seed)
        fit, held = next(splitter.split(rows, groups=groups))
    else:
        fit, held = _sample(rows, data.y, size, seed)
    if distinct:
        texts = _text_ids(data)
        held = held[~np.isin(texts[held], texts[fit])]
        if not len(held):
            raise InputError("Every test row repeats the text of a training row.")
    if keep is not None and keep < len(fit):
        fit, _ = _sample(fit, data.y[fit], keep, 0 if has_fixed_test(data) else seed)
    if keep_test is not None and keep_test < len(held):
        held, _ = _sample(held, data.y[held], keep_test, 0 if has_fixed_test(data) else seed)
    return np.sort(fit), np.sort(held)


def _sample(rows: np.ndarray, y: np.ndarray, size: int, seed: int) -> list[np.ndarray]:
    counts = np.unique(y, return_counts=True)[1]
    can_stratify = counts.min() >= 2 and len(counts) <= min(size, len(rows) - size)
    return train_test_split(
        rows, train_size=size, stratify=y if can_stratify else None, random_state=seed
    )


def make_folds(y: np.ndarray, groups: np.ndarray | None, count: int, seed: int) -> Folds:
    """The folds that every method of a repeat shares: stratified where every class fills them."""
    if len(y) < count:
        raise InputError(f"{len(y)} training rows are too few for {count} folds.")
    if groups is not None:
        count = min(count, len(np.unique(groups)))
        if count < 2:
            raise InputError("The training rows are all in one group, so they have no folds.")
        return list(GroupKFold(count, shuffle=True, random_state=seed).split(y, y, groups))
    fills = np.unique(y, return_counts=True)[1].min() >= count
    splitter = (StratifiedKFold if fills else KFold)(count, shuffle=True, random_state=seed)
    return list(splitter.split(y, y))
