"""What a kernel model's score is made of, by the words or the columns that a person can see."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import regex

from coverleaf.features.columns import Number, TableFeatures
from coverleaf.features.views import WORDS, words_of
from coverleaf.features.words import RECIPES, TextFeatures, term_name

SHOWN, LEAST = 5, 0.05  # parts in a sentence, and the log odds that are worth naming
LONGEST_WORD = 30  # beyond this it is a script without spaces, and its terms speak for themselves
BASE = "(base)"
Parts = dict[str, float]


def score_parts(
    estimator: Any, features: Any, inputs: Any, X: Any, chosen: Any, rival: Any
) -> list[Parts]:
    """For each row, named parts whose sum is its log odds of `chosen` against `rival`."""
    if isinstance(features, TableFeatures):
        return _by_column(estimator, features, X, chosen, rival)
    split = estimator.score_parts(X, chosen, rival)
    values = (dict(zip(*row, strict=True)) for row in _entries(split.columns))
    if (words := words_of(features)) is None:
        parts = [{f"feature {column}": value for column, value in row.items()} for row in values]
    else:
        parts = list(_by_word(features, words, inputs, values))
    whole = {f"({name})": part for name, part in split.terms.items()} | {BASE: split.intercept}
    return [row | {name: part[at] for name, part in whole.items()} for at, row in enumerate(parts)]


def lacks_words(words: TextFeatures, texts: np.ndarray) -> list[bool]:
    """Whether each text has no term of the training rows. Of `mixed`, only whole words count."""
    terms, known = words.spelling_.analyser(RECIPES[words.recipe][0]), words.terms_[0]
    return [not any(term in known for term in terms(text)) for text in texts]


def _entries(matrix: Any) -> Iterator[tuple[list[int], list[float]]]:
    lists = matrix.tolil()
    return zip(lists.rows, lists.data, strict=True)


def _by_word(
    features: Any, words: TextFeatures, texts: np.ndarray, values: Iterator[dict]
) -> Iterator[Parts]:
    """Give each term's part to the words, as typed, that have the term, in equal shares."""
    starts = np.cumsum([0, *map(len, words.terms_)]).tolist()
    analysers = {block: words.spelling_.analyser(block) for block in RECIPES[words.recipe]}
    others = {k: v for k, v in getattr(features, "blocks_", {}).items() if k != WORDS}

    def known_terms(text: str) -> Iterator[tuple[str, int]]:
        """With their columns. The text has to name them, since rare terms are only hashes."""
        for place, (block, analyse) in enumerate(analysers.items()):
            for term in analyse(text):
                if (column := words.terms_[place].column(term)) is not None:
                    yield term_name(block, term), starts[place] + column

    @cache
    def read(token: str) -> tuple[str, list[int]]:
        word = regex.sub(r"^\W+|\W+$", "", token.casefold()) or token
        return word, [column for _, column in known_terms(token) if len(word) <= LONGEST_WORD]

    for text, row in zip(texts, values, strict=True):
        owners, parts = defaultdict(list), defaultdict[str, float](float)
        for word, columns in map(read, text.split()):
            for column in columns:
                owners[column].append(word)
        place = dict(known_terms(text))
        names = {column: name for name, column in place.items()}
        for column, value in row.items():
            if column >= starts[-1]:
                sharers = [
                    f"({name})" for name, span in others.items() if span.start <= column < span.stop
                ]
            elif not (sharers := owners[column]):  # a pair of words, or part of a very long one
                stems = names[column].split(" ")
                sharers = [" ".join((owners[place.get(s, -1)] or [s])[0] for s in stems)]
            for name, count in Counter(sharers).items():
                parts[name] += value * count / len(sharers)
        yield parts


def _by_column(
    estimator: Any, features: TableFeatures, X: np.ndarray, chosen: Any, rival: Any
) -> list[Parts]:
    """An RBF score is no sum over columns. So walk from a plain row to each row, a column at a
    time, and note each step of the score; the parts are the mean of walking in both orders.
    """
    columns = features.columns_
    pair = np.column_stack(
        [(side[:, None] == estimator.classes_).argmax(1) for side in (chosen, rival)]
    )
    plain = [
        [(c.fill - c.shift) / c.unit] if isinstance(c, Number) else np.full(n, 1 / n)
        for c, n in ((c, len(c.names())) for c in columns)
    ]
    ends = np.cumsum([0, *map(len, plain)])

    def lead(rows: np.ndarray) -> np.ndarray:
        return -np.diff(np.take_along_axis(estimator.predict_log_proba(rows), pair, axis=1))[:, 0]

    start = np.tile(np.concatenate(plain), (len(X), 1))
    forth = [lead(np.hstack([X[:, :end], start[:, end:]])) for end in ends]
    back = [lead(np.hstack([start[:, :end], X[:, end:]])) for end in ends]
    steps = np.vstack([(np.diff(forth, axis=0) - np.diff(back, axis=0)) / 2, forth[0]])
    names = [*(column.name for column in columns), BASE]
    return [dict(zip(names, row, strict=True)) for row in steps.T.tolist()]


def sentence(parts: Parts) -> str:
    """The parts most for the prediction, the one most against, and the rest, so that all add up."""
    order = sorted(parts, key=lambda name: -parts[name])
    shown = {name: parts[name] for name in order[:SHOWN] if parts[name] >= LEAST}
    shown |= {name: parts[name] for name in order[-1:] if parts[name] <= -LEAST}
    if round(rest := sum(parts.values()) - sum(shown.values()), 2) or not shown:
        shown["(rest)"] = rest
    return ", ".join(f"{name} {value:+z.2f}" for name, value in shown.items())
