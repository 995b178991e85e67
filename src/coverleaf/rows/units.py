"""The independent units of a table, for bounds, thresholds and counts alike.

Equal rows may be copies, as after a join, or may recur by nature, as "nurse" does. Where nature
does not explain them they become one unit, and a guarantee must hold both ways: with every row as
a draw, and with one row from each unit. So a wrong guess here costs precision, and not truth.

A table's row recurs by nature if other rows nearly tie with it: take each other row, and redraw the
cells in which the two differ. The chances of arriving at the first row add up to the repeats to
expect. Counts are too regular for chance on either of two signs:

- Many distinct rows' counts share a factor. A count is a multiple of any number at most about half
  of the time.
- Far more rows occur k times than k − 1 and k + 1 times. Counts are nearly Poisson, so if N(k) rows
  occur k times, N(k)² ≤ (1 + 1/k)·N(k − 1)·N(k + 1) in expectation.

A threshold must pass on all rows and on one drawn from each unit. A score's variance is that of the
units' sums. In a count, rows that were checked or passed over together are one draw.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import gammainccinv, gammaincinv

from coverleaf.equality import paired, string_keys, value_keys

_SURPRISE = 1e-3  # a chance too small to believe in
_FEWEST = 12  # distinct rows, whose counts then share a factor by a chance of about 2⁻¹²
_LOOKED_AT = 200  # repeated rows, each of which takes a pass over the table
#: A row is lonely if it is expected to repeat this much as often as it does. Of 39 UCI tables, the
#: three with most repeats by nature (21% to 34% of their rows) then have next to none.
_LONELY = 0.03


def units_of(keys: np.ndarray, is_natural: np.ndarray) -> np.ndarray:
    """Each row's unit, numbered from 0. Rows of one key are one unit, unless they are natural."""
    numbers = pd.factorize(keys)[0]
    if not too_regular(keys):
        numbers = np.where(is_natural, len(keys) + np.arange(len(keys)), numbers)
    return pd.factorize(numbers)[0]


def table_units(X: Any, y: np.ndarray, has_columns: bool = True) -> np.ndarray:
    """The units of a table's rows. `y` holds class numbers, and a copy has its original's.

    Without `has_columns`, X holds distances, which tell only whether two rows are equal.
    """
    keys = labelled_keys(X, y)
    is_natural = tie_by_chance(X, y, keys) if has_columns else np.zeros(len(y), bool)
    return units_of(keys, is_natural)


def labelled_keys(X: Any, y: np.ndarray) -> np.ndarray:
    """Keys that are equal for rows with the same cells and the same class number."""
    return paired(value_keys(X), y.astype(np.uint64))


def id_units(ids: np.ndarray) -> np.ndarray:
    """A number from 0 for each id. Each gap, which is an empty text, has its own."""
    gaps = np.arange(len(ids), dtype=np.uint64)
    return pd.factorize(np.where(ids == "", gaps, string_keys(ids)))[0]


def linked(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Groups that share a key, as one group."""
    # Keys and groups are the two sides of a graph, and each row links one of each.
    n, key = len(keys), pd.factorize(keys)[0]
    links = np.ones(n), (key, n + pd.factorize(groups)[0])
    return connected_components(sparse.coo_matrix(links, shape=(2 * n, 2 * n)))[1][key]


def one_of_each(units: np.ndarray) -> np.ndarray:
    """Flags for one row of each unit, drawn at random, since its first may be a special one."""
    order = np.random.default_rng(0).permutation(len(units))
    is_drawn = np.zeros(len(units), bool)
    is_drawn[order[np.unique(units[order], return_index=True)[1]]] = True
    return is_drawn


def too_regular(keys: np.ndarray) -> bool:
    """Whether rows repeat as when a table, or a part of it, is entered several times.

    Whatever the source, chance scatters how often each distinct row is drawn. With N(k) rows drawn
    k times, Poisson counts give N(k)² ≤ (1 + 1/k)·N(k − 1)·N(k + 1) in expectation. Each N gets
    the benefit of the doubt.
    """
    counts = np.unique(keys, return_counts=True)[1]
    if len(counts) >= _FEWEST and np.gcd.reduce(counts) > 1:
        return True
    drawn = np.bincount(counts, minlength=counts.max(initial=0) + 2)
    k = np.unique(counts[counts > 1])
    least = gammaincinv(drawn[k], _SURPRISE)
    below, above = (gammainccinv(drawn[k + step] + 1, _SURPRISE) for step in (-1, 1))
    return bool((least**2 > (1 + 1 / k) * below * above).any())


def why_copied(keys: np.ndarray) -> str | None:
    """The reason to withhold a bound, if the rows with these keys are plainly copies."""
    if not too_regular(keys):
        return None
    return (
        f"{len(keys) - len(np.unique(keys)):,} of the {len(keys):,} rows repeat an earlier row, "
        "more than independent draws plausibly would. If they are copies, keep one of each"
    )


def tie_by_chance(X: Any, y: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Flags for the rows of a table whose repeats are natural: where rows tie, more nearly tie.

    Take each other row, and redraw the cells in which it differs from this one. The chances of
    arriving at this row add up to the number of repeats to expect.
    """
    _, first, place, counts = np.unique(keys, True, True, True)
    repeated = np.flatnonzero(counts > 1)
    if not len(repeated):
        return np.zeros(len(keys), bool)
    columns = [*_columns(pd.DataFrame(X).iloc[first]), y[first]]
    looked_at, verdicts = repeated[:_LOOKED_AT], []  # keys are hashes, so their order is random
    for row in looked_at:
        chance = np.ones(len(counts))
        for column in columns:
            same = column == column[row]
            chance[~same] *= same.mean()
        chance[row] = 0
        verdicts.append(chance @ counts >= _LONELY * (counts[row] - 1))
    is_natural = np.full(len(counts), np.mean(verdicts) > 0.95)
    is_natural[looked_at] = verdicts
    return is_natural[place]


def _columns(rows: pd.DataFrame) -> list[np.ndarray]:
    """Each column's values as numbers. A code and its name are one column."""
    columns = {}
    for at, dtype in enumerate(rows.dtypes):
        values = pd.factorize(value_keys(rows.iloc[:, [at]]))[0]
        # Measurements also match one to one, but by being unique.
        columns[at if pd.api.types.is_numeric_dtype(dtype) else values.tobytes()] = values
    return list(columns.values())
