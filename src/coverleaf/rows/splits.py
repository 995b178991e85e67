"""Seeded splits into training and test rows, and of the training rows into folds."""

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    StratifiedKFold,
    train_test_split,
)

from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import binding_keys
from coverleaf.rows.units import linked

Folds = list[tuple[np.ndarray, np.ndarray]]


def has_fixed_test(data: Dataset) -> bool:
    """Whether every repeat has the same test rows, so that only its folds differ."""
    return data.is_test is not None or data.order is not None


def _firsts(keys: np.ndarray) -> np.ndarray:
    """The first row of each key."""
    return np.sort(np.unique(keys, return_index=True)[1])


def _with_equals(keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """These rows, and all that equal one of them."""
    return np.flatnonzero(np.isin(keys, keys[rows]))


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
    With `distinct` no row is on both sides, unless rows repeat by nature: a fixed split loses the
    test rows that equal a training row.
    """
    rows, groups = np.arange(len(data.y)), data.groups
    keys = binding_keys(data) if distinct else None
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
        groups = groups if keys is None else linked(groups, keys)
        if len(np.unique(groups)) < 3:
            raise InputError("The column to group by needs at least three groups.")
        splitter = GroupShuffleSplit(1, train_size=size / len(rows), random_state=seed)
        fit, held = next(splitter.split(rows, groups=groups))
    elif keys is not None:
        first = _firsts(keys)
        size = min(max(round(size * len(first) / len(rows)), 1), len(first) - 1)
        fit, held = (_with_equals(keys, side) for side in _sample(first, data.y[first], size, seed))
    else:
        fit, held = _sample(rows, data.y, size, seed)
    if keys is not None:
        held = held[~np.isin(keys[held], keys[fit])]
        if not len(held):
            raise InputError("Every test row repeats a training row.")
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


def make_folds(
    y: np.ndarray, groups: np.ndarray | None, count: int, seed: int, keys: np.ndarray | None = None
) -> Folds:
    """The folds that every method of a repeat shares: stratified where every class fills them.

    With `keys`, no fold is fitted on a row that equals one that it holds out.
    """
    if len(y) < count:
        raise InputError(f"{len(y)} training rows are too few for {count} folds.")
    if groups is not None:
        count = min(count, len(np.unique(groups)))
        if count < 2:
            raise InputError("The training rows are all in one group, so they have no folds.")
        folds = list(GroupKFold(count, shuffle=True, random_state=seed).split(y, y, groups))
        return folds if keys is None else _without_equals(folds, keys)
    if keys is not None:
        first = _firsts(keys)
        if len(first) < 2:
            raise InputError("The training rows are all equal, so they have no folds.")
        folds = make_folds(y[first], None, min(count, len(first)), seed)
        return [(_with_equals(keys, first[a]), _with_equals(keys, first[b])) for a, b in folds]
    fills = np.unique(y, return_counts=True)[1].min() >= count
    splitter = (StratifiedKFold if fills else KFold)(count, shuffle=True, random_state=seed)
    return list(splitter.split(y, y))


def _without_equals(folds: Folds, keys: np.ndarray) -> Folds:
    """One common text would link all groups, so its rows are left out of the fold's fit instead."""
    folds = [(fit[~np.isin(keys[fit], keys[held])], held) for fit, held in folds]
    if not (folds := [(fit, held) for fit, held in folds if len(fit)]):
        raise InputError("The groups all have the same rows, so none can be held out.")
    return folds
