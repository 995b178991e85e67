"""How a model knows its training rows, and whether other rows can pass for a fresh sample.

New rows should be seen about as often as a training row would be by a model of all the others. They
are no fresh sample if:

- More are seen than that explains. Answers to a coding index are exempt, where its titles recur far
  more than the other texts do.
- Far fewer are seen, or the training rows' counts are too regular: their repeats were copies.
- They come in more nearly the training file's proportions than a second sample would, or none
  occurs more often than in training, though in a fresh sample one would.
- They belong to the training rows' groups. A wrong group's id matches one time in four.
- Over a quarter of them pair off with training rows by parts that no third row has, such as a few
  runs of letters, or two thirds of the columns on a coarse grid. Then they are altered copies.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom, chi2, nbinom

from coverleaf.equality import paired, string_keys
from coverleaf.features.views import TextViews, words_of
from coverleaf.model.near import LEAST_ODDS, ODDS, UNLIKELY, Near, is_table, too_many, usual_share
from coverleaf.reading.ids import id_key
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import row_keys, shortened, stems_of
from coverleaf.rows.likeness import possible_rows
from coverleaf.rows.repeats import count_repeats, repeat_by_nature
from coverleaf.rows.units import too_regular

SAME = 100  # more than any row has parts


@dataclass(frozen=True)
class Seen:
    """Keys of the rows that a model was fitted on: shortened, sorted, and without their labels."""

    keys: np.ndarray  # of the coded rows
    book: np.ndarray  # of a code book's titles and examples
    modulus: int  # to which those are shortened
    digest: str  # of all coded rows together with their labels, in any order
    groups: np.ndarray  # a key for each group, if the rows came in groups
    recurring: int  # coded rows that a model of all the other rows would count as seen
    repeats: int  # coded rows that equal an earlier one
    by_nature: bool  # so few rows are possible that any sample repeats them
    near: Near

    @classmethod
    def of(cls, data: Dataset, features: Any, book_texts: np.ndarray) -> Seen:
        known, book = known_stems(features), data.keys[:0]
        keys = keys_of(features, data.X, data.extra, known)
        recurs = pd.Series(keys).duplicated(keep=False).to_numpy()
        if words_of(features) is not None:
            shared = None if known is None else _known_without_one(features, data.X, book_texts)
            as_new = keys_of(features, data.X, data.extra, shared)
            recurs = recurs | ((as_new != keys) & np.isin(as_new, keys))
            if len(book_texts):
                book = np.unique(keys_of(features, book_texts, None, known))
                recurs = recurs | np.isin(keys_of(features, data.X, None, shared), book)
        by_nature, distinct = repeat_by_nature(data), len(np.unique(keys)) + len(book)
        modulus = ODDS * distinct
        if is_table(data.X) and not by_nature:
            # Whoever tries all possible rows is to get four false hits for each true one.
            tried = possible_rows(pd.DataFrame(data.X))
            modulus = int(np.clip(tried / 4, LEAST_ODDS * distinct, modulus))
        groups = np.unique([] if data.groups is None else data.groups)
        return cls(
            keys=np.sort(shortened(keys, modulus)),
            book=np.sort(shortened(book, modulus)),
            modulus=modulus,
            digest=_digest(keys, data.y),
            groups=np.sort(_group_keys(groups, len(groups))),
            recurring=int(recurs.sum()),
            repeats=count_repeats(data.keys),
            by_nature=by_nature,
            near=Near.of(data, features, book_texts, keys, recurs),
        )

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Seen:
        """The inverse of `dataclasses.asdict`."""
        fields: dict[str, Any] = state | {"near": Near(**state["near"])}
        return cls(**fields)

    def likeness(self, features: Any, X: Any, extra: pd.DataFrame | None) -> np.ndarray:
        """For each row, `SAME` if it is a training row, or else how many parts it has of one."""
        seen = self._matches(features, X, extra)[1]
        return np.where(seen, SAME, self.near.shared_parts(features, X, extra))

    def check(
        self, features: Any, X: Any, extra: pd.DataFrame | None, labels: np.ndarray
    ) -> tuple[np.ndarray, bool]:
        """Which of these rows the model has seen, and whether those must be set aside.

        Where many keys match by chance, no row is named unless they must.
        """
        seen, is_leaked = self._judge(features, X, extra, labels)
        return seen & (is_leaked or self._luck < UNLIKELY), is_leaked

    @property
    def _luck(self) -> float:
        """The chance that a row's shortened key is some other row's."""
        return len(np.union1d(self.keys, self.book)) / self.modulus

    def _judge(
        self, features: Any, X: Any, extra: pd.DataFrame | None, labels: np.ndarray
    ) -> tuple[np.ndarray, bool]:
        """As `check`. Seen rows may stay only if they look like the repeats of a fresh sample.

        A new row repeats a training row about as often as those repeat one another (Good and
        Turing's estimate).
        """
        whole_keys, seen = self._matches(features, X, extra)
        if (altered := self.near.altered(features, X, extra, whole_keys, seen)).any():
            return seen | altered, True
        keys = shortened(whole_keys, self.modulus)
        if not seen.any() or self._answer_an_index(keys, seen):
            return seen, False
        low, high = usual_share(self.recurring, max(len(self.keys), 1))
        if (
            too_many(seen, high + (1 - high) * self._luck)
            or _digest(whole_keys, labels) == self.digest
        ):
            return seen, True
        if _mirrors(keys, self.keys):
            return seen, True
        if self.by_nature:
            return seen, False
        # Where the training rows' repeats are copies, they say nothing of how new rows repeat.
        are_copies = too_regular(self.keys) or binom.cdf(seen.sum(), len(seen), low) < UNLIKELY
        return seen, bool(are_copies or self._look_like_a_part(keys))

    def seen_groups(self, groups: np.ndarray) -> np.ndarray:
        """Flags for the rows of training groups, with a random few, if there are clearly any."""
        place, distinct = pd.factorize(groups)
        matches = np.isin(_group_keys(distinct, len(self.groups)), self.groups)
        return matches[place] & too_many(matches, 1 / LEAST_ODDS)

    def _matches(
        self, features: Any, X: Any, extra: pd.DataFrame | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows' whole keys, and which of them are a coded row's or the book's."""
        known = known_stems(features)
        keys = keys_of(features, X, extra, known)
        seen = np.isin(shortened(keys, self.modulus), self.keys)
        if len(self.book):
            seen |= np.isin(shortened(keys_of(features, X, None, known), self.modulus), self.book)
        return keys, seen

    def _answer_an_index(self, keys: np.ndarray, seen: np.ndarray) -> bool:
        """Whether the model learned a list of titles, each once, and these are people's answers.

        Such a list cannot say how often new rows repeat it. But its common titles then recur far
        more than the rows that it lacks, where a join would have multiplied both alike.
        """
        is_list = self.repeats <= len(self.keys) / 20
        is_included = len(self.keys) and np.isin(self.keys, keys).all()
        if not is_list or is_included or seen.all() or too_regular(keys[seen]):
            return False
        of_seen, of_others = (count_repeats(keys[rows]) / rows.sum() for rows in (seen, ~seen))
        return bool(of_seen > max(1 / 4, 2 * of_others))

    def _look_like_a_part(self, keys: np.ndarray) -> bool:
        """Whether no row occurs more often than in training, where a fresh sample would differ."""
        theirs, ours = _counts(keys, self.keys)
        if (theirs > ours).any():
            return False
        pairs = len(keys) * (len(keys) - 1) / 2 * ((ours / ours.sum()) ** 2).sum()
        if theirs.max() == 1 and pairs > 20:  # so many equal pairs were due, and there is none
            return True
        stays_within = nbinom.cdf(ours, ours, ours.sum() / (ours.sum() + theirs.sum())).prod()
        return bool(stays_within * (self.recurring / ours.sum()) ** len(keys) < 1 / 5)


def keys_of(
    features: Any, X: Any, extra: pd.DataFrame | None, known: Container[str] | None = None
) -> np.ndarray:
    """Keys of new rows, made as those of the rows that `features` were fitted on."""
    if (words := words_of(features)) is None:
        return row_keys(X)
    kinds = features.kinds_ if isinstance(features, TextViews) else {}
    texts = [name for name, kind in kinds.items() if kind == "text"]
    return row_keys(X, words.spelling_, extra, texts, known)


def known_stems(features: Any) -> Container[str] | None:
    """The stems of the training rows, if the features list them."""
    words = words_of(features)
    return None if words is None else words.known_stems()


def _known_without_one(features: Any, texts: np.ndarray, book_texts: np.ndarray) -> set[str]:
    """The stems that would still be known, had one of their rows been new."""
    words, known, counts = words_of(features), known_stems(features), Counter[str]()
    assert words is not None and known is not None
    for stems in (stems_of(part, words.spelling_) for part in (texts, book_texts)):
        counts.update(dict(zip(stems.names, stems.rows.sum(axis=0), strict=True)))
    kept = {stem: count for stem, count in counts.items() if stem in known}
    least = min(kept.values(), default=0)  # above 1 in a compact model
    return {stem for stem, count in kept.items() if count > least}


def _digest(keys: np.ndarray, labels: np.ndarray) -> str:
    return f"{paired(paired(keys, string_keys(labels)), np.uint64(0)).sum():x}"


def _group_keys(groups: np.ndarray, count: int) -> np.ndarray:
    return shortened(string_keys(map(id_key, groups)), max(LEAST_ODDS * count, 1))


def _counts(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(2, keys): how often each key is in each of two lists."""
    keys, place = np.unique(np.append(first, second), return_inverse=True)
    parts = np.split(place, [len(first)])
    return np.array([np.bincount(part, minlength=len(keys)) for part in parts])


def _mirrors(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two lists have their keys in more nearly equal shares than two samples would."""
    counts = _counts(first, second)
    if counts.shape[1] < 5 or not len(second):  # a few counts can tie by chance
        return False
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    spread = ((counts - expected) ** 2 / expected).sum()
    return bool(chi2.cdf(spread, counts.shape[1] - 1) < UNLIKELY / 10)
