"""A text and its other columns as one matrix, with a block of columns for each view of a row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from coverleaf.errors import InputError
from coverleaf.features.meaning import TextEmbeddings
from coverleaf.features.words import TextFeatures, strings

WORDS, CHARACTERS, MEANING = "words", "characters", "meaning"
KNOTS = 9


@dataclass(frozen=True)
class Levels:
    """A category, one-hot. A gap or a new level says nothing, and so is a row of zeros."""

    levels: list[str]

    def transform(self, values: pd.Series) -> sparse.csr_matrix:
        column = pd.Index(self.levels).get_indexer(pd.Index(strings(values)))
        rows = np.flatnonzero(column >= 0)
        shape = len(values), len(self.levels)
        return sparse.csr_matrix((np.ones(len(rows)), (rows, column[rows])), shape)

    def get_feature_names_out(self) -> list[str]:
        return self.levels


@dataclass(frozen=True)
class Knots:
    """A number, shared between the two quantiles around it. A gap is a row of zeros.

    A linear kernel on these columns can bend, and neither units nor outliers matter to it.
    """

    knots: list[float]

    def transform(self, values: pd.Series) -> sparse.csr_matrix:
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        shares = np.column_stack(
            [np.interp(numbers, self.knots, k) for k in np.eye(len(self.knots))]
        )
        shares[np.isnan(numbers)] = 0
        return sparse.csr_matrix(normalize(shares))

    def get_feature_names_out(self) -> list[str]:
        return [f"about {knot:.4g}" for knot in self.knots]


_CODINGS: dict[str, Any] = {"category": Levels, "number": Knots}


class TextViews:
    """The words of a text, its meaning if there is an encoder, and each other column.

    Each block's rows have unit length or are zero. After fit, `blocks_` has each block's columns
    by name, and `kinds_` says whether another column is a "number", a "category" or a "text".
    `embedded` holds vectors that the encoder has already made, by text.
    """

    def __init__(
        self,
        recipe: str = "words",
        language: str | None = "english",
        encoder: TextEmbeddings | None = None,
        extra_texts: Sequence[str] = (),
    ) -> None:
        self.recipe = recipe
        self.words_ = TextFeatures(recipe, language)
        self.encoder_ = encoder
        self.extra_texts = extra_texts

    @classmethod
    def around(cls, fitted: Any, encoder: TextEmbeddings, blocks: dict[str, slice]) -> Self:
        """Fitted features of a text, joined by an encoder that was tuned apart from them."""
        views, words = cls(fitted.recipe, encoder=encoder), words_of(fitted)
        assert words is not None
        views.words_, views.blocks_ = words, blocks
        views.kinds_, views.codings_ = (
            getattr(fitted, "kinds_", {}),
            getattr(fitted, "codings_", {}),
        )
        return views

    def fit_transform(
        self, texts: Any, extra: pd.DataFrame | None = None, embedded: Mapping | None = None
    ) -> sparse.csr_matrix:
        self.kinds_: dict[str, str] = {}
        self.codings_: dict[str, Any] = {}
        for name, values in () if extra is None else extra.items():
            self.kinds_[name], self.codings_[name] = self._coding(name, values)
        blocks = {WORDS: self.words_.fit_transform(texts)} | self._others(texts, extra, embedded)
        self.blocks_ = side_by_side({name: block.shape[1] for name, block in blocks.items()})
        return sparse.hstack(list(blocks.values()), format="csr")

    def transform(
        self, texts: Any, extra: pd.DataFrame | None = None, embedded: Mapping | None = None
    ) -> sparse.csr_matrix:
        if absent := [name for name in self.kinds_ if extra is None or name not in extra]:
            raise InputError(f"the table lacks the column {absent[0]!r}")
        if not len(texts):
            return sparse.csr_matrix((0, max(block.stop for block in self.blocks_.values())))
        others = self._others(texts, extra, embedded).values()
        return sparse.hstack([self.words_.transform(texts), *others], format="csr")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names = list(self.words_.get_feature_names_out())
        if self.encoder_ is not None:
            block = self.blocks_[MEANING]
            names += [f"{MEANING} {place + 1}" for place in range(block.stop - block.start)]
        for name, coding in self.codings_.items():
            names += [f"{name}={value}" for value in coding.get_feature_names_out()]
        return np.array(names, dtype=object)

    def _coding(self, name: str, values: pd.Series) -> tuple[str, Any]:
        known = values[values.notna() & (values != "")]
        if known.empty:
            raise InputError(f"the column {name!r} is empty in every training row")
        if name in self.extra_texts:
            return "text", TextFeatures(self.recipe, self.words_.language).fit(known)
        if pd.api.types.is_numeric_dtype(values):
            knots = np.quantile(known.to_numpy(float), np.linspace(0, 1, KNOTS), method="nearest")
            return "number", Knots(np.unique(knots).tolist())
        return "category", Levels(sorted(set(strings(known))))

    def _others(self, texts: Any, extra: Any, embedded: Mapping | None) -> dict[str, Any]:
        blocks = {}
        if self.encoder_ is not None:
            vectors = [embedded[t] for t in texts] if embedded else self.encoder_.transform(texts)
            blocks[MEANING] = sparse.csr_matrix(np.asarray(vectors))
        for name, coding in self.codings_.items():
            blocks[block_title(name)] = coding.transform(extra[name])
        return blocks

    def _to_state(self) -> dict[str, Any]:
        return {
            "words": self.words_._to_state(),
            "encoder": None if self.encoder_ is None else self.encoder_._to_state(),
            "columns": [
                [name, kind, coding._to_state() if kind == "text" else vars(coding)]
                for (name, kind), coding in zip(
                    self.kinds_.items(), self.codings_.values(), strict=True
                )
            ],
            "widths": [[name, block.stop - block.start] for name, block in self.blocks_.items()],
        }

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> Self:
        encoder = state["encoder"] and TextEmbeddings._from_state(state["encoder"])
        views = cls(state["words"]["recipe"], encoder=encoder)
        views.words_ = TextFeatures._from_state(state["words"])
        views.kinds_ = {name: kind for name, kind, _ in state["columns"]}
        views.codings_ = {
            name: TextFeatures._from_state(own) if kind == "text" else _CODINGS[kind](**own)
            for name, kind, own in state["columns"]
        }
        views.blocks_ = side_by_side(dict(state["widths"]))
        return views


def block_title(column: str) -> str:
    """The name of the block of a column beside the text."""
    return f"column {column}" if column in (WORDS, CHARACTERS, MEANING) else column


def words_of(features: Any) -> TextFeatures | None:
    """The part of some fitted features that reads the words of a text, if they read one."""
    if isinstance(features, TextViews):
        return features.words_
    return features if isinstance(features, TextFeatures) else None


def side_by_side(widths: Mapping[str, int]) -> dict[str, slice]:
    """The columns of blocks of these widths."""
    ends = np.cumsum(list(widths.values())).tolist()
    return {name: slice(end - widths[name], end) for name, end in zip(widths, ends, strict=True)}
