"""What every reader returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np

from coverleaf.errors import InputError
from coverleaf.rows.keys import row_keys
from coverleaf.rows.label_sets import LabelSets

if TYPE_CHECKING:
    import pandas as pd

    from coverleaf.features.words import Spelling
    from coverleaf.taxonomy import Taxonomy


class BookTexts(Protocol):
    """What a data set keeps of a code book: how it was read, and each code's further texts."""

    @property
    def reading(self) -> str: ...

    @property
    def texts(self) -> Mapping[str, Sequence[str]]: ...


@dataclass(frozen=True)
class Dataset:
    """Labelled rows as read: nothing in here was fitted on them.

    `X` is, by `kind`: a data frame of float and string columns with NaN where a value is missing
    ("table"), an object array of strings ("text"), a CSR matrix of word counts ("counts"), or a
    dense or CSR matrix that learners take as it is ("vectors"). `y` is an array of strings.
    """

    X: Any
    y: np.ndarray
    kind: Literal["table", "text", "counts", "vectors"]
    taxonomy: Taxonomy | None = None
    is_test: np.ndarray | None = None  # the source's own test rows, as a mask
    groups: np.ndarray | None = None  # rows of one group stay on one side of a split
    order: np.ndarray | None = None  # each row's rank; the last rows are the test rows
    notes: tuple[str, ...] = ()  # what the reader dropped or doubts, as sentences for the report
    remarks: tuple[str, ...] = ()  # what it did that is no cause for doubt
    book: BookTexts | None = None  # `taxonomy` is its tree, with any further labels of the rows
    extra: pd.DataFrame | None = None  # columns beside a text, typed as a table's are
    extra_texts: tuple[str, ...] = ()  # those of them that hold free text
    weights: np.ndarray | None = None
    sets: LabelSets | None = None  # if some rows have no one class; `y` has their first code
    id_column: str | None = None  # as declared or recognised; it is no feature
    ids: np.ndarray | None = None  # its cells, equal for rows of one person or record; "" is a gap
    origin: pd.DataFrame | None = None  # each row's `file` and `line`
    # Each numeric column's decimal mark and range, as JSON, for `read_columns` to read new rows by.
    numbers: dict[str, dict[str, Any]] = field(default_factory=dict)
    language: str | None = None  # of a text, as stated or detected
    spelling: Spelling | None = None  # of a text, in that language

    @cached_property
    def keys(self) -> np.ndarray:
        """64 bits for each row, equal for rows that a model need not tell apart."""
        return row_keys(self.X, self.spelling, self.extra, self.extra_texts)

    @property
    def has_hierarchy(self) -> bool:
        return self.taxonomy is not None and bool(self.taxonomy.depth.max() > 1)

    def with_plain_labels(self, who: str) -> Dataset:
        """For a learner that takes one class a row. Remarks are added on what `who` misses."""
        if self.sets is None:
            return self
        kept, remarks = ~self.sets.is_open, []
        if not kept.any():
            raise InputError(f"{who} needs rows with a full code, and none has one")
        if not kept.all():
            remarks.append(f"{who} leaves out the {np.sum(~kept):,} rows that have no full code.")
        if self.sets.is_several.any():
            remarks.append(f"{who} learns and scores only the first of a row's several codes.")
        by_row = ("X", "y", "is_test", "groups", "order", "extra", "weights", "ids", "origin")
        parts = {name: part[kept] for name in by_row if (part := getattr(self, name)) is not None}
        for name, part in parts.items():
            if hasattr(part, "reset_index"):
                parts[name] = part.reset_index(drop=True)
        return replace(self, **parts, sets=None, remarks=(*self.remarks, *remarks))
