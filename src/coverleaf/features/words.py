"""Raw text, or word counts, to sparse rows of unit length."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import regex
import Stemmer
import stop_words
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import (
    ENGLISH_STOP_WORDS,
    CountVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from coverleaf.errors import InputError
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
}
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
            runs = CountVectorizer(preprocessor=self.folded, analyzer="char_wb", ngram_range=(2, 4))
            return runs.build_analyzer()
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
    """Turn strings into sparse rows of unit length.

    recipe: "paper" counts Porter stems without English stop words, as Seeger (2008) did. The
        others are tf-idf with logarithmic counts: of stems ("words"), of stems and those pairs of
        neighbouring stems that two texts or more have ("pairs"), of runs of two to four characters
        ("characters", which needs no spaces between words), or of both stems and runs ("mixed").
    language: the Snowball stemmer to use, or None for no stemming. In another language than
        English, "paper" takes that stemmer too, and that language's stop words.

    A missing text, or one with no term seen in training, gives a row of zeros.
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
        vectorisers = []
        for block in RECIPES[self.recipe]:
            analyser = self.spelling_.analyser(block)
            if not any(map(analyser, texts)):
                raise InputError(f"No text has a term that the recipe {self.recipe!r} can use.")
            terms = _without_lone_pairs(map(analyser, texts)) if block == "pairs" else None
            vectorisers.append(self._vectoriser(block, terms))
        blocks = [each.fit_transform(texts) for each in vectorisers]
        self.terms_ = [Vocabulary(each.get_feature_names_out().tolist()) for each in vectorisers]
        self.idf_ = [each.idf_ for each in vectorisers if each.use_idf]
        return _joined(blocks)

    def transform(self, X: Any) -> sparse.csr_matrix:
        check_is_fitted(self)
        texts = strings(X)
        blocks = []
        for place, block in enumerate(RECIPES[self.recipe]):
            analyse = self.spelling_.analyser(block)
            counts = _term_counts(map(analyse, texts), self.terms_[place])
            if self.idf_:
                counts.data = (1 + np.log(counts.data)) * self.idf_[place][counts.indices]
            blocks.append(counts)
        return _joined(blocks)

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

    def hide_terms(self, X: Any, is_common: np.ndarray, drop: bool) -> sparse.csr_matrix:
        """Keep the terms that are not common only as hashes, or `drop` them.

        X has rows that these features made, and the result is what they then make of those texts.
        """
        blocks, start = [], 0
        for place, block in enumerate(RECIPES[self.recipe]):
            vocabulary = self.terms_[place]
            is_clear = is_common[start : start + len(vocabulary)]
            is_hashed = ~is_clear & (not drop)
            if block == "characters":  # all runs of digits can be tried, and chained into numbers
                is_hashed &= [not any(map(str.isdigit, run)) for run in vocabulary.terms]
            self.terms_[place], kept = vocabulary.hiding(is_clear, is_hashed)
            if self.idf_:
                self.idf_[place] = self.idf_[place][kept]
            blocks.append(X[:, start + kept])
            start += len(vocabulary)
        return _joined(blocks)

    def _check_params(self) -> None:
        check_parameters(self, _CONSTRAINTS, InputError)

    def _vectoriser(self, block: str, terms: list[str] | None = None) -> TfidfVectorizer:
        weighted = block != "paper"
        return TfidfVectorizer(
            analyzer=self.spelling_.analyser(block),
            vocabulary=terms,
            norm=None,
            use_idf=weighted,
            sublinear_tf=weighted,
        )

    def _to_state(self) -> dict[str, Any]:
        terms = [asdict(vocabulary) for vocabulary in self.terms_]
        learned = {"terms": terms, "idf": self.idf_, "spelling": asdict(self.spelling_)}
        return self.get_params() | learned

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> TextFeatures:
        features = cls(state["recipe"], state["language"])
        features._check_params()
        features.terms_ = [Vocabulary(**terms) for terms in state["terms"]]
        features.idf_ = [np.asarray(idf, dtype=float) for idf in state["idf"]]
        features.spelling_ = Spelling(**state["spelling"])
        return features

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def count_features() -> Pipeline:
    """tf-idf rows from word counts, without the columns that never vary in the training rows."""
    return make_pipeline(VarianceThreshold(), TfidfTransformer(sublinear_tf=True))


def _spelling(recipe: str, language: str | None) -> Spelling:
    dots = "turkish" if language == "turkish" else "merged"
    plain = Spelling(language, [], marks=True, signs=True, dots=dots)
    if recipe != "paper":
        return plain
    if language in ("english", "porter"):
        return replace(plain, stemmer="porter", stop_words=sorted(ENGLISH_STOP_WORDS))
    listed = language in stop_words.AVAILABLE_LANGUAGES
    words = stop_words.get_stop_words(str(language)) if listed else []
    return replace(plain, stop_words=sorted(set(map(plain.folded, words))))


def _without_lone_pairs(texts: Iterable[list[str]]) -> list[str]:
    """Most pairs occur in one text only, and would more than double the columns for no gain."""
    counts = Counter(term for terms in texts for term in set(terms))
    return sorted(term for term, count in counts.items() if count > 1 or " " not in term)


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


def _term_counts(texts: Iterable[list[str]], vocabulary: Vocabulary) -> sparse.csr_matrix:
    """How often each text, given as its terms, has each term of the vocabulary."""
    columns, ends = list[int](), [0]
    for terms in texts:
        columns += [column for column in map(vocabulary.column, terms) if column is not None]
        ends.append(len(columns))
    cells = np.ones(len(columns)), np.array(columns, np.int32), ends
    counts = sparse.csr_matrix(cells, (len(ends) - 1, len(vocabulary)))
    counts.sum_duplicates()
    return counts


def _joined(blocks: list[Any]) -> sparse.csr_matrix:
    """Blocks of equal length side by side, in rows of unit length."""
    rows = _unit_rows(sparse.csr_matrix(sparse.hstack(list(map(_unit_rows, blocks)))))
    rows.sort_indices()
    return rows


def _unit_rows(X: Any) -> Any:
    return normalize(X) if min(X.shape) else X
