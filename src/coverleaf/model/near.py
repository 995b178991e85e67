"""Training rows in disguise: rounded, cut short, or with a word or a column changed.

No list of disguises would be whole. But an altered row and its original have parts that no third
row has, far more often than two training rows do. Common parts are no evidence: next year's rows
may well be more formulaic than this year's.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom

from coverleaf.features.views import words_of
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import shortened, stems_of
from coverleaf.rows.likeness import (
    PARTS,
    grid_steps,
    openings,
    possible_rows,
    sparse_parts,
    table_parts,
    text_parts,
)

UNLIKELY = 0.01  # the chance below which a count of seen rows is not put down to luck
ODDS = 4096  # against a stored key matching a row that it is not of
LEAST_ODDS = 4  # for what can be tried one by one, such as ids and the cells of a coarse grid
MOSTLY = 1 / 4  # of the rows found to be altered, above which the others probably are too


@dataclass(frozen=True)
class Near:
    """The signs of an altered row: one, two or more of its parts are a single training row's, or
    the opening of its text is.
    """

    parts: np.ndarray  # the keys of the parts and openings that only one training row has
    usual: np.ndarray  # for each sign, the largest share of new rows that may show it
    steps: np.ndarray  # of the grid for numeric columns; empty if there are no parts of a table
    modulus: int  # to which `parts` are shortened

    @classmethod
    def of(
        cls, data: Dataset, features: Any, book: np.ndarray, keys: np.ndarray, recurs: np.ndarray
    ) -> Near:
        """`keys` are those of whole rows. A row `recurs` if, as a new one, it would be seen."""
        table = pd.DataFrame(data.X) if is_table(data.X) else None
        # All parts together would single out the rows of a table that has few possible ones.
        is_narrow = (
            table is not None and possible_rows(table) < len(keys) * ODDS * LEAST_ODDS**PARTS
        )
        if not len(keys) or is_narrow:  # nor can anything say how near to a book new rows lie
            return cls(np.zeros(0, np.uint32), np.zeros(0), np.zeros(0), 1)
        steps = np.zeros(0) if table is None else grid_steps(table)
        first = ~pd.Series(keys).duplicated().to_numpy()
        parts = _parts(features, data.X, data.extra, steps)[first]
        every = np.append(parts, _parts(features, book, None, steps) if len(book) else parts[:0])
        single = _occurring(1, every)
        modulus = (ODDS if table is None else LEAST_ODDS) * len(every)
        stored = np.sort(shortened(single, modulus))
        # Had a row been new, its part would match one other row's, or by chance a stored key.
        short = shortened(parts, modulus)
        matches = stored.searchsorted(short, "right") - stored.searchsorted(short)
        signs = _signs(np.isin(parts, _occurring(2, every)) | (matches > np.isin(parts, single)))
        # A new row that is not seen is like one that does not recur, unless copies hide those.
        usual = [
            [usual_share(count + 1, len(rows) + 1)[1] for count in rows.sum(axis=0)]
            for rows in (signs, signs[~recurs[first]])
            if len(rows) > 0.1 * len(signs)
        ]
        return cls(stored, np.max(usual, axis=0), steps, modulus)

    def shared_parts(self, features: Any, X: Any, extra: pd.DataFrame | None) -> np.ndarray:
        """How many of each row's parts are a single training row's."""
        if not len(self.parts):
            return np.zeros(X.shape[0], int)
        parts = shortened(_parts(features, X, extra, self.steps), self.modulus)
        return np.isin(parts, self.parts).sum(axis=1)

    def altered(
        self, features: Any, X: Any, extra: pd.DataFrame | None, keys: np.ndarray, seen: np.ndarray
    ) -> np.ndarray:
        """Which rows pair off with training rows, if more do than luck explains.

        `keys` are those of whole rows. Rows that are `seen` as they stand are not judged.
        """
        judged = ~seen & ~pd.Series(keys).duplicated().to_numpy()
        if not (len(self.parts) and judged.any()):
            return np.zeros(len(keys), bool)
        parts = _parts(features, X, extra, self.steps)[judged]
        is_stored = np.isin(shortened(parts, self.modulus), self.parts)
        signs = _signs(is_stored & np.isin(parts, _occurring(1, parts)))
        suspects, most = keys[:0], 0.0
        for sign, share in zip(signs.T, self.usual, strict=True):
            if too_many(sign, share, UNLIKELY / len(self.usual)):
                excess = (sign.mean() - share) / (1 - share)
                if excess > most:
                    suspects, most = keys[judged][sign], excess
        return ~seen if most > MOSTLY else np.isin(keys, suspects)


def usual_share(recurring: int, rows: int) -> tuple[float, float]:
    """The share of new rows that may be expected to be seen, give or take three deviations."""
    slack = 3 * np.sqrt(2 * recurring)
    return max(0.0, (recurring - slack) / rows), min(1.0, (recurring + slack) / rows)


def too_many(seen: np.ndarray, share: float, unlikely: float = UNLIKELY) -> bool:
    return bool(binom.sf(seen.sum() - 1, len(seen), share) < unlikely)


def _occurring(times: int, parts: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(parts, return_counts=True)
    return distinct[counts == times]


def _signs(is_known: np.ndarray) -> np.ndarray:
    """(rows, signs), from which of each row's parts are known, and after them its opening."""
    parts, opening = np.hsplit(is_known, [is_known.shape[1] // PARTS * PARTS])
    return np.hstack([parts.sum(axis=1, keepdims=True) > np.arange(parts.shape[1]), opening])


def is_table(X: Any) -> bool:
    """Whether rows are cells in columns, and neither texts nor sparse."""
    return X.ndim == 2 and not sparse.issparse(X)


def _parts(features: Any, X: Any, extra: pd.DataFrame | None, steps: np.ndarray) -> np.ndarray:
    blocks = [table_parts(pd.DataFrame(X) if is_table(X) else extra, steps)] if len(steps) else []
    if (words := words_of(features)) is not None:
        blocks += [text_parts(stems_of(X, words.spelling_)), openings(X, words.spelling_)]
    return np.hstack(blocks) if blocks else sparse_parts(X)
