"""Keys of parts of rows. Two rows that are nearly the same share some, and others seldom do.

Saved models keep these keys, so a change to them needs a new version of the model file.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
from unicodedata import combining, normalize

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.equality import folded, paired, string_keys, value_keys
from coverleaf.features.words import Spelling
from coverleaf.rows.keys import Stems

PARTS = 8
_PIECES = 3  # in a part, so texts with half of their pieces in common share one part in eight
_RUN = 4  # letters in a piece of a stem
_OPENING = 40  # letters
_SIGNS = re.compile(r"\W+")
_COLUMNS = 16  # the most in a part of a table's row
_CELLS = 10  # of a part's grid, for each training row


def text_parts(stems: Stems) -> np.ndarray:
    """(rows, PARTS). The pieces are runs of letters, so that a slip of the pen changes few."""
    runs = [_runs(name) for name in stems.names]
    place, distinct = pd.factorize(np.array([*chain(*runs)], dtype=object))
    starts = np.cumsum([0, *map(len, runs)])[:-1]
    pieces = string_keys(distinct)[place]
    least = [np.minimum.reduceat(order, starts) for order in _orders(pieces)]
    rows = stems.rows
    return _parts([np.minimum.reduceat(rank[rows.indices], rows.indptr[:-1]) for rank in least])


def openings(texts: Any, spelling: Spelling) -> np.ndarray:
    """(rows, 1). A text that was cut short, or was added to, still opens as it did."""
    letters = (_SIGNS.sub("", spelling.folded(text[: 2 * _OPENING])) for text in texts)
    return string_keys(run[:_OPENING] for run in letters).astype(np.uint32)[:, None]


def sparse_parts(X: Any) -> np.ndarray:
    """(rows, PARTS). The pieces are the cells that are not 0, each to a factor of two."""
    X = sparse.csr_array(sparse.hstack([X, np.ones((X.shape[0], 1))]))  # so that no row is empty
    size = np.frexp(1.1 * X.data)[1] * 2 + (X.data < 0)  # round numbers lie off the edges
    pieces = paired(X.indices.astype(np.uint64), size.astype(np.uint64))
    return _parts([np.minimum.reduceat(order, X.indptr[:-1]) for order in _orders(pieces)])


def grid_steps(table: pd.DataFrame) -> np.ndarray:
    """For each column, how far apart its numbers may be to count as alike; 0 if it has none."""
    numbers = table.select_dtypes("number")
    middle = numbers.quantile(0.9) - numbers.quantile(0.1)
    # The whole range is some row's own number, so only its power of two is kept.
    spread = middle.where(middle > 0, 2.0 ** np.frexp(numbers.max() - numbers.min())[1])
    cuts = (_CELLS * len(table)) ** (1 / _width(table))
    return (spread / cuts).reindex(table.columns, fill_value=0).to_numpy(float)


def possible_rows(table: pd.DataFrame) -> float:
    """About how many rows one would have to try, to come upon most of these."""
    nats = 0.0
    for _, column in table.items():
        shares = column.value_counts(normalize=True, dropna=False)
        choices = np.exp(-(shares * np.log(shares)).sum())
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > 1:
            spread = column.quantile(0.9) - column.quantile(0.1)
            choices = max(choices, spread / np.diff(np.unique(column.dropna())).min())
        nats += np.log(choices)
    return float(np.exp(min(nats, 100)))


def table_parts(table: pd.DataFrame, steps: np.ndarray) -> np.ndarray:
    """(rows, PARTS). Each part has some of the columns, with their numbers on a grid of its own."""
    table, parts = folded(table), []
    numbers = table.loc[:, steps > 0].astype(float) / steps[steps > 0]
    for part in range(PARTS):
        table[numbers.columns] = np.floor(numbers + (3 * part % PARTS + 0.37) / PARTS)
        columns = (part * table.shape[1] // PARTS + np.arange(_width(table))) % table.shape[1]
        parts.append(paired(value_keys(table.iloc[:, columns]), np.uint64(part)))
    return np.column_stack(parts).astype(np.uint32)


def _width(table: pd.DataFrame) -> int:
    """Few enough columns that each is left out of some part."""
    return int(np.clip(2 * table.shape[1] // 3, 1, _COLUMNS))


def _runs(stem: str) -> list[str]:
    letters = f" {''.join(c for c in normalize('NFKD', stem) if not combining(c))} "
    return [letters[start : start + _RUN] for start in range(max(len(letters) - _RUN + 1, 1))]


def _orders(pieces: np.ndarray) -> Iterator[np.ndarray]:
    """Ranks of the pieces in fixed shuffles. Broder's MinHash takes a row's first in each."""
    for shuffle in string_keys(map(str, range(PARTS * _PIECES))):
        yield paired(pieces ^ shuffle, np.uint64(0)).astype(np.uint32)


def _parts(firsts: list[np.ndarray]) -> np.ndarray:
    return np.reshape(firsts, (PARTS, _PIECES, -1)).sum(axis=1, dtype=np.uint32).T
