"""Seeded splits into training and test rows, and of the training rows into folds."""

import numpy as np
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


def split_rows(
    data: Dataset, seed: int, train: int | None = None, test: float = 0.3, keep: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers of the training and test rows.

    The source's own test rows come first, then an order, then groups, then a random split that is
    stratified where the classes allow. `train` is a number of rows and overrides the share `test`.
    `keep` subsamples the training rows, the same way in every repeat of a fixed split.
    """
    rows = np.arange(len(data.y))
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
    elif data.groups is not None:
        if len(np.unique(data.groups)) < 3:
            raise InputError("The column to group by needs at least three groups.")
        splitter = GroupShuffleSplit(1, train_size=size / len(rows), random_state=seed)
        fit, held = next(splitter.split(rows, groups=data.groups))
    else:
        fit, held = _sample(rows, data.y, size, seed)
    if keep is not None and keep < len(fit):
        fit, _ = _sample(fit, data.y[fit], keep, 0 if has_fixed_test(data) else seed)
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
