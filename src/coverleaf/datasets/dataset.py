"""What every reader returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

if TYPE_CHECKING:
    from coverleaf.taxonomy import Taxonomy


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
