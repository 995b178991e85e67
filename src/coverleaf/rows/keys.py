"""When two rows are the same to a model."""

from collections.abc import Collection, Container
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.equality import folded, paired, plain, string_keys, value_keys
from coverleaf.features.words import Spelling, TextFeatures, _spelling


@dataclass(frozen=True)
class Stems:
    """The stems of some texts. A text that has none, such as a lone symbol, is its own."""

    names: list[str]
    rows: sparse.csr_array  # (texts, names): true where the text has the stem

    def keys(self, known: Container[str] | None = None) -> np.ndarray:
        """A key for each text, from its `known` stems if it has any, and else from all."""
        by_stem = string_keys(self.names)
        if known is None:
            return self.rows @ by_stem
        is_known = np.array([name in known for name in self.names], bool)
        return np.where(self.rows @ is_known, self.rows @ (by_stem * is_known), self.rows @ by_stem)


def row_keys(
    X: Any,
    spelling: Spelling | None = None,
    extra: pd.DataFrame | None = None,
    extra_texts: Collection[str] = (),
    known: Container[str] | None = None,
) -> np.ndarray:
    """64 bits for each row, equal for rows that a model need not tell apart.

    The first four arguments are as in a `Dataset`. A text is the set of its stems, so case,
    spacing, punctuation, endings and the order of words do not count; nor do stems that are not
    `known`, if that is given and leaves any. A category counts without its case and spacing.
    """
    if X.ndim == 2:
        return value_keys(folded(X) if isinstance(X, pd.DataFrame) else X)
    assert spelling is not None, "texts are equal or not only in some language"
    keys = stems_of(X, spelling).keys(known)
    if extra is None:
        return keys
    for name in extra_texts:
        keys = paired(keys, stems_of(extra[name].fillna(""), spelling).keys())
    return paired(keys, value_keys(folded(extra.drop(columns=list(extra_texts)))))


def shortened(keys: np.ndarray, modulus: int) -> np.ndarray:
    """Keys that a file may hold. A key is a sum, which could be solved for, so it is mixed first.

    So many rows then share each, that a search for the rows behind them drowns in false hits.
    """
    return paired(keys.astype(np.uint64), np.uint64(0)) % np.uint64(modulus)


def spelling_for(recipe: str, language: str | None) -> Spelling:
    """The spelling that features of this recipe will have, before any are fitted."""
    TextFeatures(language=language)._check_params()
    return _spelling(recipe, language)


def stems_of(texts: Any, spelling: Spelling) -> Stems:
    """The folds, the model's record and the suspects ask in turn, so the last few are kept."""
    return _stems(tuple(texts), spelling)


@lru_cache(4)
def _stems(texts: tuple[str, ...], spelling: Spelling) -> Stems:
    place, distinct = pd.factorize(np.array(texts, dtype=object))
    analyse, numbers = spelling.analyser("words"), dict[str, int]()
    columns, ends = list[int](), [0]
    for text in distinct:
        stems = set(analyse(text)) or {plain(text)}
        columns += [numbers.setdefault(stem, len(numbers)) for stem in stems]
        ends.append(len(columns))
    cells = np.ones(len(columns), bool), np.array(columns, np.int32), ends
    return Stems(list(numbers), sparse.csr_array(cells, (len(distinct), len(numbers)))[place])
