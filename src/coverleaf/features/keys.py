"""When two rows are the same to a model. Folds, splits, suspects and `evaluate` all ask here."""

from collections.abc import Collection, Container, Iterator
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.equality import paired, string_keys, value_keys
from coverleaf.features.words import Spelling, TextFeatures, _spelling


def row_keys(
    X: Any,
    extra: pd.DataFrame | None = None,
    extra_texts: Collection[str] = (),
    spelling: Spelling | None = None,
    known: Container[str] | None = None,
) -> np.ndarray:
    """64 bits for each row, equal for rows that a model need not tell apart.

    The first three arguments are as in a `Dataset`. A text is the set of its stems, so case,
    spacing, punctuation, endings and the order of words do not count; nor do stems that are not
    `known`, if that is given and leaves any. A category counts without its case and spacing.
    """
    if X.ndim == 2:
        return value_keys(_folded(X) if isinstance(X, pd.DataFrame) else X)
    spelling = spelling or spelling_for()
    keys = _text_keys(X, spelling, known)
    if extra is None:
        return keys
    for name in extra_texts:
        keys = paired(keys, _text_keys(extra[name].fillna("").to_numpy(), spelling, None))
    return paired(keys, value_keys(_folded(extra.drop(columns=list(extra_texts)))))


def spelling_for(recipe: str = "words", language: str | None = "english") -> Spelling:
    """The spelling that features of this recipe will have, before any are fitted."""
    TextFeatures(language=language)._check_params()
    return _spelling(recipe, language)


def stem_sets(texts: Any, spelling: Spelling) -> Iterator[set[str]]:
    """Each text's stems. A text that has none, such as a lone symbol, is its own."""
    stems = spelling.analyser("words")
    return (set(stems(text)) or {_plain(text)} for text in texts)


def _text_keys(texts: Any, spelling: Spelling, known: Container[str] | None) -> np.ndarray:
    place, distinct = pd.factorize(texts)
    sets = stem_sets(distinct, spelling)
    if known is not None:
        sets = ({stem for stem in stems if stem in known} or stems for stems in sets)
    return string_keys(" ".join(sorted(stems)) for stems in sets)[place]


def _folded(table: pd.DataFrame) -> pd.DataFrame:
    words = table.select_dtypes(exclude="number")
    table = table.copy()
    for name, values in words.items():
        table[name] = values.astype(object).map(_plain, na_action="ignore")
    return table


def _plain(value: Any) -> str:
    return "".join(str(value).casefold().split())
