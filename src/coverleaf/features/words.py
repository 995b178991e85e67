"""Raw text to sparse rows of tf-idf."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container, Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import regex
import Stemmer
import stop_words
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from coverleaf.errors import InputError
from coverleaf.features.term_counts import all_terms, are_pairs, idf, joined, known_terms
from coverleaf.features.vocabulary import Vocabulary
from coverleaf.frames import as_pandas
from coverleaf.parameters import NONE, check_parameters, one_of

# Each recipe's blocks of terms. Blocks are scaled apart, so that they weigh the same.
RECIPES = {
    "paper": ("paper",),
    "words": ("words",),
    "pairs": ("pairs",),
    "characters": ("characters",),
    "mixed": ("words", "characters"),
    "auto": ("pairs", "characters"),
}
MAX_PAIRS = 50_000  # the commonest; a fit holds a weight for each of them and each class
_CONSTRAINTS = {"recipe": one_of(*RECIPES), "language": NONE | one_of(*Stemmer.algorithms())}
_SIGNED = regex.compile(r"\b\w++(?:\+\+|[+#](?!\w))")
# Unicode folds Turkish capitals to other letters than their own lower case. Where the language is
# not known to be Turkish, I may stand for either letter, so the two are taken for one.
_DOTS: dict[str, dict[str, str]] = {
    "unicode": {},
    "turkish": {"İ": "i", "i\u0307": "i", "I": "ı"},
    "merged": {"İ": "i", "i\u0307": "i", "ı": "i"},
}


@dataclass(frozen=True)
class Spelling:
    """How a text becomes stems. A saved model keeps its own, and so its answers."""

    stemmer: str | None
    stop_words: list[str]
    marks: bool  # whether vowel signs and other combining marks belong to a word
    signs: bool  # whether "C++", "C#" and "A+" are terms, beside their bare letters
    dots: str  # how the dotted and dotless i fold: a key of `_DOTS`

    def __hash__(self) -> int:
        return hash((self.stemmer, *self.stop_words))

    def folded(self, text: str) -> str:
        """One spelling for letter case, composed accents, ligatures and full-width forms."""
        text = unicodedata.normalize("NFKC", text)
        for letter, plain in _DOTS[self.dots].items():
            text = text.replace(letter, plain)
        return text.casefold()

    def analyser(self, block: str) -> Callable[[str], list[str]]:
        if block == "characters":
            return lambda text: [run for word in self.folded(text).split() for run in _runs(word)]
        # One letter can be the whole difference, as in "hepatitis B".
        words = (regex.compile if self.marks else re.compile)(r"\w+").findall
        stem = Stemmer.Stemmer(self.stemmer).stemWords if self.stemmer else list
        dropped = set(self.stop_words)

        def terms(text: str) -> list[str]:
            text = self.folded(text)
            stems = stem([word for word in words(text) if word not in dropped])
            pairs = map(" ".join, pairwise(stems)) if block == "pairs" else ()
            has_signs = self.signs and ("+" in text or "#" in text)
            return [*stems, *pairs, *(_SIGNED.findall(text) if has_signs else ())]

        return terms


class TextFeatures(TransformerMixin, BaseEstimator):
    """Turn strings into sparse rows, which for the training texts have unit length.

    recipe: "paper" counts Porter stems without English stop words, as Seeger (2008) did. The
        others are tf-idf with logarithmic counts: of stems ("words"), of stems and those pairs of
        neighbouring stems that two texts or more have ("pairs"), of runs of two to four characters
        ("characters", which needs no spaces between words), of stems and runs ("mixed"), or of
        stems, pairs and runs ("auto").
    language: the Snowball stemmer to use, or None for no stemming. In another language than
        English, "paper" takes that stemmer too, and that language's stop words.

    A term that training lacked has no column. But for "paper" it still counts in the length, as a
    rare term of a held-out row does, so such a row is shorter. A missing text gives zeros.
    """

    def __init__(self, recipe: str = "words", language: str | None = "english") -> None:
        self.recipe = recipe
        self.language = language

    def fit(self, X: Any, y: Any = None) -> TextFeatures:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_matrix:
        self._check_params()
        texts = strings(X)
        self.spelling_ = _spelling(self.recipe, self.language)
        self.terms_, self.idf_, blocks = [], [], list[Any]()
        for block in RECIPES[self.recipe]:
            terms, counts = all_terms(map(self.spelling_.analyser(block), texts))
            rows_with = np.bincount(counts.indices, minlength=len(terms))
            kept = _without_rare_pairs(rows_with, are_pairs(block, terms))
            self.terms_.append(Vocabulary([terms[column] for column in kept]))
            if block != "paper":
                self.idf_.append(idf(rows_with[kept], len(texts)))
            blocks.append(self._weighted(counts[:, kept], len(blocks)))
        if not any(map(len, self.terms_)):
            raise InputError(f"No text has a term that the recipe {self.recipe!r} can use.")
        self.unknown_idf_ = float(idf(1, len(texts))) if self.idf_ else 0.0
        return joined(blocks, [0.0] * len(blocks))

    def transform(self, X: Any) -> sparse.csr_matrix:
        check_is_fitted(self)
        texts, blocks, unknown = strings(X), [], []
        for place, block in enumerate(RECIPES[self.recipe]):
            analysed = map(self.spelling_.analyser(block), texts)
            counts, squares = known_terms(analysed, self.terms_[place], block)
            blocks.append(self._weighted(counts, place))
            unknown.append(self.unknown_idf_**2 * squares)
        return joined(blocks, unknown)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Each column's term. Runs of characters are in brackets, and hashed terms are numbered."""
        check_is_fitted(self)
        names = []
        for block, vocabulary in zip(RECIPES[self.recipe], self.terms_, strict=True):
            names += [term_name(block, term) for term in vocabulary.terms]
            names += [term_name(block, f"(rare {key})") for key in vocabulary.hashes]
        return np.array(names, dtype=object)

    def known_stems(self) -> Container[str] | None:
        """The stems that have a column, or None if the recipe reads no stems."""
        return None if self.recipe == "characters" else self.terms_[0]

    def character_columns(self) -> int:
        """How many of the last columns are for runs of characters that get a kernel term apart."""
        return len(self.terms_[1]) if self.recipe == "auto" and len(self.terms_[0]) else 0

    def hide_terms(self, X: Any, is_common: np.ndarray, drop: bool) -> sparse.csr_matrix:
        """Keep the terms that are not common only as hashes, or `drop` them. Such runs always go.

        X has rows that these features made, and the result is what they then make of those texts.
        """
        blocks, unknown, start = [], [], 0
        for place, block in enumerate(RECIPES[self.recipe]):
            vocabulary = self.terms_[place]
            is_clear = is_common[start : start + len(vocabulary)]
            # A hash would not hide a run: all runs can be tried, and chained into whole words.
            is_hashed = ~is_clear & (not drop and block != "characters")
            self.terms_[place], kept = vocabulary.hiding(is_clear, is_hashed)
            old, as_unknown = X[:, start : start + len(vocabulary)], np.zeros(len(vocabulary))
            if self.idf_:
                is_lost = ~(is_clear | is_hashed | are_pairs(block, vocabulary.terms))
                as_unknown = is_lost * self.unknown_idf_ / self.idf_[place]
                self.idf_[place] = self.idf_[place][kept]
            blocks.append(old[:, kept])
            unknown.append(old.power(2) @ as_unknown**2)
            start += len(vocabulary)
        return joined(blocks, unknown)

    def _check_params(self) -> None:
        check_parameters(self, _CONSTRAINTS, InputError)

    def _weighted(self, counts: sparse.csr_matrix, place: int) -> sparse.csr_matrix:
        """The tf-idf of a block's counts, which are overwritten."""
        if self.idf_:
            counts.data = (1 + np.log(counts.data)) * self.idf_[place][counts.indices]
        return counts

    def _to_state(self) -> dict[str, Any]:
        terms = [asdict(vocabulary) for vocabulary in self.terms_]
        learned = {"terms": terms, "idf": self.idf_, "spelling": asdict(self.spelling_)}
        return self.get_params() | learned | {"unknown_idf": self.unknown_idf_}

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> TextFeatures:
        features = cls(state["recipe"], state["language"])
        features._check_params()
        features.terms_ = [Vocabulary(**terms) for terms in state["terms"]]
        features.idf_ = [np.asarray(block, dtype=float) for block in state["idf"]]
        features.unknown_idf_ = float(state["unknown_idf"])
        features.spelling_ = Spelling(**state["spelling"])
        return features

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


@lru_cache(maxsize=1 << 14)
def _runs(word: str) -> list[str]:
    """Every run of two to four characters in a word and the spaces around it."""
    word = f" {word} "
    return [word[at : at + size] for size in (2, 3, 4) for at in range(len(word) - size + 1)]


def _spelling(recipe: str, language: str | None) -> Spelling:
    dots = "turkish" if language == "turkish" else "merged"
    plain = Spelling(language, [], marks=True, signs=True, dots=dots)
    if recipe != "paper":
        return plain
    if language in ("english", "porter"):
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # predicting does without it

        return replace(plain, stemmer="porter", stop_words=sorted(ENGLISH_STOP_WORDS))
    listed = language in stop_words.AVAILABLE_LANGUAGES
    words = stop_words.get_stop_words(str(language)) if listed else []
    return replace(plain, stop_words=sorted(set(map(plain.folded, words))))


def _without_rare_pairs(rows_with: np.ndarray, is_pair: np.ndarray) -> np.ndarray:
    """The columns to keep. Lone pairs would more than double them for no gain."""
    too_rare = np.sort(rows_with[is_pair])[:-MAX_PAIRS].max(initial=1)
    return np.flatnonzero(~is_pair | (rows_with > too_rare))


def strings(X: Any) -> list[str]:
    """One string a row. The columns of a table are joined."""
    X = as_pandas(X)
    if isinstance(X, str | bytes) or sparse.issparse(X):
        raise InputError(f"Expected a list or a column of texts, got one {type(X).__name__}.")
    cells = np.asarray(X if hasattr(X, "shape") else list(X), dtype=object)
    rows = np.where(pd.isna(cells), "", cells)
    return [" ".join(map(str, row)) if rows.ndim > 1 else str(row) for row in rows]


def term_name(block: str, term: str) -> str:
    return f"[{term}]" if block == "characters" else term
