"""How a model knows its training rows, and whether other rows can pass for a fresh sample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom, chi2

from coverleaf.equality import paired, string_keys
from coverleaf.features.views import TextViews, words_of
from coverleaf.model.near import UNLIKELY, Near, too_many, usual_share
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import row_keys, stems_of
from coverleaf.rows.repeats import count_repeats, look_copied, repeat_by_nature

NEARLY_ALL = 0.9  # of the rows seen, above which their share cannot tell a sample from a copy


@dataclass(frozen=True)
class Seen:
    """Keys of the rows that a model was fitted on."""

    keys: np.ndarray  # of the coded rows
    labelled: np.ndarray  # of each of them together with its label
    book: np.ndarray  # of a code book's titles and examples
    recurring: int  # coded rows that a model of all the other rows would count as seen
    by_nature: bool  # so few rows are possible that any sample repeats them
    near: Near

    @classmethod
    def of(cls, data: Dataset, features: Any, book_texts: np.ndarray) -> Seen:
        keys = data.keys
        recurs, book = pd.Series(keys).duplicated(keep=False).to_numpy(), keys[:0]
        if (words := words_of(features)) is not None:
            # Had a row been new, the stems that it alone has would have been unknown.
            counts = Counter[str]()
            for stems in (stems_of(texts, words.spelling_) for texts in (data.X, book_texts)):
                counts.update(dict(zip(stems.names, stems.rows.sum(axis=0), strict=True)))
            shared = {stem for stem, count in counts.items() if count > 1}
            known = None if _known(features) is None else shared
            as_new = keys_of(features, data.X, data.extra, known)
            recurs = recurs | ((as_new != keys) & np.isin(as_new, keys))
            if len(book_texts):
                book = np.unique(keys_of(features, book_texts, None))
                recurs = recurs | np.isin(keys_of(features, data.X, None, known), book)
        labelled, by_nature = paired(keys, string_keys(data.y)), repeat_by_nature(data)
        near = Near.of(data, features, book_texts, keys, recurs)
        return cls(keys, labelled, book, int(recurs.sum()), by_nature, near)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Seen:
        """The inverse of `dataclasses.asdict`."""
        fields: dict[str, Any] = state | {"near": Near(**state["near"])}
        return cls(**fields)

    @property
    def repeats(self) -> int:
        return count_repeats(self.keys)

    def check(
        self, features: Any, X: Any, extra: pd.DataFrame | None, labels: np.ndarray
    ) -> tuple[np.ndarray, bool]:
        """Which of these rows the model has seen, and whether those must be set aside.

        They may stay only if they look like the repeats of a fresh sample. A new row repeats a
        training row about as often as those repeat one another (Good and Turing's estimate).
        """
        known = _known(features)
        keys = keys_of(features, X, extra, known)
        seen, in_book = np.isin(keys, self.keys), np.zeros(len(keys), bool)
        if len(self.book):
            in_book = np.isin(keys_of(features, X, None, known), self.book)
            seen |= in_book
        if (altered := self.near.altered(features, X, extra, keys, seen)).any():
            return seen | altered, True
        if not seen.any() or not len(self.keys):
            return seen, bool(seen.any())
        low, high = usual_share(self.recurring, len(self.keys))
        if too_many(seen, high) or _mirrors(paired(keys, string_keys(labels)), self.labelled):
            return seen, True
        if self.by_nature:
            return seen, False
        # Where the training rows' repeats are copies, they say nothing of how new rows repeat.
        are_copies = look_copied(self.keys) or binom.cdf(seen.sum(), len(seen), low) < UNLIKELY
        could_be_part = seen.mean() >= NEARLY_ALL and _is_within(keys[seen & ~in_book], self.keys)
        return seen, bool(are_copies or could_be_part)


def keys_of(
    features: Any, X: Any, extra: pd.DataFrame | None, known: Container[str] | None = None
) -> np.ndarray:
    """Keys of new rows, made as those of the rows that `features` were fitted on."""
    if (words := words_of(features)) is None:
        return row_keys(X)
    kinds = features.kinds_ if isinstance(features, TextViews) else {}
    texts = [name for name, kind in kinds.items() if kind == "text"]
    return row_keys(X, words.spelling_, extra, texts, known)


def _known(features: Any) -> set[str] | None:
    """The stems of the training rows, if the features list them."""
    words = words_of(features)
    return None if words is None else words.known_stems()


def _counts(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(2, keys): how often each key is in each of two lists."""
    keys, place = np.unique(np.append(first, second), return_inverse=True)
    return np.array(
        [np.bincount(own, minlength=len(keys)) for own in np.split(place, [len(first)])]
    )


def _is_within(part: np.ndarray, whole: np.ndarray) -> bool:
    return bool(np.less_equal(*_counts(part, whole)).all())


def _mirrors(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two lists have their keys in more nearly equal shares than two samples would."""
    counts = _counts(first, second)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    spread = ((counts - expected) ** 2 / expected).sum()
    return bool(chi2.cdf(spread, max(counts.shape[1] - 1, 1)) < UNLIKELY / 10)
