"""From texts, each given as the list of its terms, to counts and to rows of unit length."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from math import log
from typing import Any

import numpy as np
from scipy import sparse

from coverleaf.features.vocabulary import Vocabulary


def all_terms(texts: Iterable[list[str]]) -> tuple[list[str], sparse.csr_matrix]:
    """The terms in alphabetical order, and how often each text has each."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), [0]
    for terms in texts:
        columns.extend(map(numbers.__getitem__, terms))
        ends.append(len(columns))
    terms = sorted(numbers)
    places = np.argsort([numbers[term] for term in terms]).astype(np.int32)
    return terms, _counts(places[columns], ends, len(terms))


def known_terms(
    texts: Iterable[list[str]], vocabulary: Vocabulary, block: str
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """How often each text has each term of the vocabulary, and what its other terms add up to.

    That is the sum of their squared logarithmic counts. An unknown pair of words adds nothing,
    since a training row's lone pairs do not.
    """
    columns, ends, squares = array("i"), [0], []
    for terms in texts:
        places = list(map(vocabulary.column, terms))
        columns.extend([place for place in places if place is not None])
        ends.append(len(columns))
        unknown = Counter(term for term, place in zip(terms, places, strict=True) if place is None)
        counted = [times for term, times in unknown.items() if not _is_pair(block, term)]
        squares.append(sum((1 + log(times)) ** 2 for times in counted))
    return _counts(np.asarray(columns), ends, len(vocabulary)), np.array(squares, dtype=float)


def are_pairs(block: str, terms: Sequence[str]) -> np.ndarray:
    return np.array([_is_pair(block, term) for term in terms], dtype=bool)


def idf(rows_with_term: Any, rows: int) -> np.ndarray:
    """The smoothed inverse document frequency, as scikit-learn has it."""
    return np.log((1 + rows) / (1 + rows_with_term)) + 1


def joined(blocks: list[Any], unknown: list[Any]) -> sparse.csr_matrix:
    """Blocks of equal length side by side, in rows of unit length. They are overwritten.

    `unknown` has, for each block, the squared length of each row's terms that have no column.
    """
    lengths = [np.sqrt(_squares(X) + more) for X, more in zip(blocks, unknown, strict=True)]
    filled = np.count_nonzero(lengths, axis=0)
    for X, length in zip(blocks, lengths, strict=True):
        X.data /= np.repeat(length * np.sqrt(filled), np.diff(X.indptr))
    rows = sparse.hstack(blocks, format="csr") if len(blocks) > 1 else blocks[0]
    rows.sort_indices()
    return rows


def _is_pair(block: str, term: str) -> bool:
    return block == "pairs" and " " in term


def _counts(columns: np.ndarray, ends: list[int], width: int) -> sparse.csr_matrix:
    counts = sparse.csr_matrix((np.ones(len(columns)), columns, ends), (len(ends) - 1, width))
    counts.sum_duplicates()
    return counts


def _squares(X: Any) -> np.ndarray:
    """Each row's squared length."""
    rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    return np.bincount(rows, X.data**2, X.shape[0])
