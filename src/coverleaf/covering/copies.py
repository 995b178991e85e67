"""Whether a table has more equal rows than independent draws could plausibly give.

Equal rows alone prove nothing, since a table of a few categories is full of them. Copies show in
how often the rows repeat, or in which rows do. docs/guarantees.md gives the reasoning.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammainccinv, gammaincinv

from coverleaf.equality import paired, value_keys

_SURPRISE = 1e-3  # a chance too small to believe in
_FEWEST = 12  # distinct rows, whose counts then share a factor by a chance of about 2⁻¹²
_TOLERATED = 0.05  # the share of rows that may be repeats with no explanation
_LOOKED_AT = 200  # repeats, which tell that share well enough
#: A row is lonely if it is expected to repeat this much as often as it does. Of 39 UCI tables, the
#: three with most repeats by nature (21% to 34% of their rows) then have next to none.
_LONELY = 0.03
_STANDARD = 3  # rows, such as one of all zeros, that may recur however lonely they are


def why_copied(X: Any, y: np.ndarray, *, has_columns: bool = True) -> str | None:
    """The reason to withhold a bound, if there is one. `y` holds class numbers.

    Without `has_columns`, X holds distances, which tell only whether two rows are equal.
    """
    keys = paired(value_keys(X), y.astype(np.uint64))
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    if _too_regular(counts):
        return _reason(counts)
    repeats = len(y) - len(counts)
    if not has_columns or repeats <= _TOLERATED * len(y):
        return None
    unexplained = repeats * _share_unexplained(pd.DataFrame(X).iloc[first], y[first], counts)
    return _reason(counts) if unexplained > _TOLERATED * len(y) else None


def withhold_if_copied(estimator: Any, keys: np.ndarray) -> None:
    """Void a fitted machine's bounds if the `keys` of its training rows show copies."""
    counts = np.unique(keys, return_counts=True)[1]
    if hasattr(estimator, "void_guarantee") and not estimator.void_ and _too_regular(counts):
        estimator.void_guarantee(_reason(counts))


def _reason(counts: np.ndarray) -> str:
    return (
        f"{counts.sum() - len(counts):,} of the {counts.sum():,} rows repeat an earlier row, "
        "more than independent draws plausibly would. If they are copies, keep one of each"
    )


def _too_regular(counts: np.ndarray) -> bool:
    """Whatever the source, chance scatters how often each distinct row is drawn.

    With N(k) rows drawn k times, Poisson counts give N(k)² ≤ (1 + 1/k)·N(k − 1)·N(k + 1) in
    expectation. Each N gets the benefit of the doubt.
    """
    if len(counts) >= _FEWEST and np.gcd.reduce(counts) > 1:
        return True
    drawn, k = np.bincount(counts, minlength=counts.max() + 2), np.unique(counts[counts > 1])
    least = gammaincinv(drawn[k], _SURPRISE)
    below, above = (gammainccinv(drawn[k + step] + 1, _SURPRISE) for step in (-1, 1))
    return bool((least**2 > (1 + 1 / k) * below * above).any())


def _share_unexplained(rows: pd.DataFrame, y: np.ndarray, counts: np.ndarray) -> float:
    """The share of repeats that are of lonely rows: where rows tie by chance, more nearly tie.

    Take each other row, and redraw the cells in which it differs from this one. The chances of
    arriving at this row add up to the number of repeats to expect.
    """
    columns = [pd.factorize(value_keys(rows.iloc[:, [at]]))[0] for at in range(rows.shape[1])]
    # A code and its name are one column. Measurements also match one to one, but by being unique.
    is_number = map(pd.api.types.is_numeric_dtype, rows.dtypes)
    names = [at if number else columns[at].tobytes() for at, number in enumerate(is_number)]
    columns = [*dict(zip(names, columns, strict=True)).values(), y]
    surplus = (counts - 1).cumsum()
    places = surplus.searchsorted((np.arange(_LOOKED_AT) + 0.5) / _LOOKED_AT * surplus[-1])
    places, stands_for = np.unique(places, return_counts=True)
    is_lonely = np.zeros(len(places), dtype=bool)
    for at, place in enumerate(places):
        chance = np.ones(len(counts))
        for column in columns:
            same = column == column[place]
            chance[~same] *= same.mean()
        chance[place] = 0
        is_lonely[at] = chance @ counts < _LONELY * (counts[place] - 1)
    return np.sort(stands_for[is_lonely])[:-_STANDARD].sum() / _LOOKED_AT
