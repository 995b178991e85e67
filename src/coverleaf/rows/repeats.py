"""Rows that equal one another, and whether they must be kept together."""

import numpy as np
import pandas as pd

from coverleaf.equality import paired, string_keys
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import row_keys
from coverleaf.rows.units import id_units, linked, too_regular

FEWEST = 5  # different rows that fill the usual folds
FEW, OFTEN = 20, 10  # possible rows, or else rows for each possible one, that make repeats natural


def count_repeats(keys: np.ndarray) -> int:
    """How many rows equal an earlier one."""
    return len(keys) - len(np.unique(keys))


def repeat_by_nature(data: Dataset) -> bool:
    """Whether so few rows are possible that any sample repeats them, as with a few categories.

    A model can only learn such rows by having seen them, so it is no use holding them out whole.
    Shuffling each column apart shows how many are possible, since it undoes any copying.
    """
    keys = data.keys
    different = len(np.unique(keys))
    if different == len(keys):
        return False
    if different < FEWEST:
        return True
    if data.kind != "table" or (different > FEW and too_regular(keys)):
        return False
    rng = np.random.default_rng(0)
    shuffled = pd.DataFrame({name: rng.permutation(cells) for name, cells in data.X.items()})
    possible = len(np.unique(row_keys(shuffled)))
    return possible <= min(len(keys) / 2, max(len(keys) / OFTEN, FEW))


def binding_keys(data: Dataset) -> np.ndarray | None:
    """The keys by which equal rows, and those of one id, stay on one side of a split.

    None if no id recurs, and equal rows repeat by nature.
    """
    keys = None if repeat_by_nature(data) else data.keys
    if data.ids is None or not count_repeats(cases := id_units(data.ids)):
        return keys
    both = cases if keys is None else linked(cases, keys)
    # One common text may link most ids, which would leave nothing to hold out.
    return (both if np.bincount(both).max() <= len(both) / FEWEST else cases).astype(np.uint64)


def fold_keys(keys: np.ndarray, y: np.ndarray) -> np.ndarray:
    """These keys, but a placeholder such as "various" has one for each of its labels.

    A placeholder is a row of which no label has half. Held out whole, it would never show the
    learner that equal rows can disagree, and the learner would trust each row too far. Its copies
    still share a key, so none vouches for another.
    """
    labelled = pd.Series(paired(keys, string_keys(map(str, y))))
    commonest = labelled.groupby(labelled).transform("size").groupby(keys).transform("max")
    return np.where(2 * commonest < labelled.groupby(keys).transform("size"), labelled, keys)
