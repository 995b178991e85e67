"""Which rows of a table or matrix hold the same values.

Saved models keep these keys, so a change to them needs a new version of the model file.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

BITS = 40  # of a number that count: about 12 digits, which survive a trip through a spreadsheet
_GAP = np.uint64(1)


def value_keys(X: Any) -> np.ndarray:
    """64 bits for each row of a data frame, an array or a sparse matrix, equal for equal rows.

    Numbers are compared as numbers and all else as text. Every gap, or empty text, is one value.
    """
    keys = np.zeros(X.shape[0], np.uint64)
    if sparse.issparse(X):
        cells = sparse.coo_array(X, copy=True)
        cells.sum_duplicates()
        np.add.at(keys, cells.row, _placed(_number_keys(cells.data), cells.col))
        return keys
    for place, (_, column) in enumerate(pd.DataFrame(X).items()):
        if pd.api.types.is_numeric_dtype(column):
            of_cells = _number_keys(column.to_numpy(dtype=float, na_value=np.nan))
        else:
            level, levels = pd.factorize(column)
            of_cells = np.append(string_keys(map(str, levels)), _GAP)[level]
        keys += _placed(of_cells, np.full(len(of_cells), place))
    return keys


def string_keys(strings: Iterable[str]) -> np.ndarray:
    """64 bits for each string."""

    def key(string: str) -> int:
        digest = hashlib.sha256(string.encode(errors="replace")).digest()
        return int.from_bytes(digest[:8]) if string else int(_GAP)

    return np.fromiter(map(key, strings), np.uint64)


def paired(first: np.ndarray, second: np.ndarray | np.uint64) -> np.ndarray:
    """Keys that are equal where both of these are."""
    return _mixed(first) + second


def folded(table: pd.DataFrame) -> pd.DataFrame:
    """With its categories in one case, and without their spaces."""
    words = table.select_dtypes(exclude="number")
    table = table.copy()
    for name, values in words.items():
        table[name] = values.astype(object).map(plain, na_action="ignore")
    return table


def plain(value: Any) -> str:
    """A value as text, in one case and without spaces."""
    return "".join(str(value).casefold().split())


def _number_keys(numbers: np.ndarray) -> np.ndarray:
    fraction, exponent = np.frexp(numbers.astype(float))
    rounded = np.ldexp(np.round(fraction * 2.0**BITS), exponent - BITS) + 0.0  # -0 becomes 0
    return np.where(np.isnan(rounded), _GAP, rounded.view(np.uint64))


def _placed(keys: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each cell's part of its row's key. A zero has none, so sparse and dense rows agree."""
    return np.where(keys == 0, np.uint64(0), _mixed(paired(keys, columns.astype(np.uint64))))


def _mixed(keys: np.ndarray) -> np.ndarray:
    """The finishing step of SplitMix64, after which every bit depends on all of them."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
