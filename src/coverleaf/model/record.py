"""What a model remembers of its training data: the files, the columns and the options."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.checksums import file_checksum
from coverleaf.errors import InputError
from coverleaf.features.columns import MAX_LEVELS
from coverleaf.rows.dataset import Dataset


@dataclass(frozen=True)
class SourceFile:
    name: str
    rows: int | None  # that are coded; None for a file such as a code book
    sha256: str


@dataclass(frozen=True, kw_only=True)
class ModelRecord:
    """How the training files were read, so that new rows are read alike, and what `show` prints.

    A field that a file lacks takes its default.
    """

    method: str
    file: str  # the names of the tables, or of the code book
    rows: int
    kind: str  # as in a `Dataset`
    target: str | None  # None for libsvm rows, and for a code book alone
    text: list[str]
    missing: list[str]
    has_names: bool
    columns: dict[str, list[str] | None]  # other than the text, each with its levels if few
    numbers: dict[str, dict[str, Any]]  # as in a `Dataset`
    levels: list[str] = field(default_factory=list)  # the columns that gave the tree
    has_book: bool = False
    id: str | None = None  # the column that names each row
    code_separator: str | None = None  # between several codes in a cell of the target
    groups: str | None = None
    weight: str | None = None  # the column of the rows' weights
    costs: dict[str, float] | None = None  # of missing a row of each class
    width: int = 0  # of the features
    converged: bool = True
    compact: bool = False
    hides_rows: bool = False  # whether model/redaction.py took them out
    files: list[SourceFile] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    version: str = field(default_factory=lambda: version("coverleaf"))
    date: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%d}")

    def has_source(self, path: Path) -> bool:
        """Whether the model was fitted on this very file, under any name."""
        return file_checksum(path) in [file.sha256 for file in self.files]

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> ModelRecord:
        """The inverse of `dataclasses.asdict`."""
        fields: dict[str, Any] = state | {"files": [SourceFile(**file) for file in state["files"]]}
        return cls(**fields)


def source_files(data: Dataset, inputs: list[Path], tables: int) -> list[SourceFile]:
    """`inputs` are so many `tables` of coded rows, then files such as a code book."""
    origin = pd.DataFrame(data.origin)
    starts = (origin.file != origin.file.shift()) | (origin.line.diff() <= 0)
    runs, counts = [run.file for _, run in origin.groupby(starts.cumsum())], []
    for path in inputs[:tables]:  # all of a table's rows may have been replaced
        counts.append(len(runs.pop(0)) if runs and runs[0].iloc[0] == path.name else 0)
    sums = list(map(file_checksum, inputs))
    for place, digest in enumerate(sums[: len(counts)]):
        if (
            first := sums.index(digest)
        ) < place:  # its rows would vouch for themselves in the folds
            raise InputError(f"{inputs[place]} is a copy of {inputs[first]}; give each table once")
    files = zip_longest(inputs, counts, sums)
    return [SourceFile(file.name, rows, digest) for file, rows, digest in files]


def column_record(data: Dataset) -> dict[str, Any]:
    """The `columns` other than the text, with the levels of those that have few; the `numbers`."""
    table = pd.DataFrame(data.X if data.kind == "table" else data.extra)
    numbers = {name: {"low": 0, "high": 0} for name in table.select_dtypes("number")} | data.numbers

    def levels(name: str, values: pd.Series) -> list[str] | None:
        # Values that seldom repeat are a text or an id, and may be private.
        is_few = values.nunique() <= min(MAX_LEVELS, len(values) / 2)
        return sorted(set(values.dropna())) if is_few and name not in numbers else None

    return {
        "columns": {name: levels(name, cells) for name, cells in table.items()},
        "numbers": numbers,
    }


def row_texts(data: Dataset) -> list[str]:
    """Each row as a person can recognise it."""
    if data.kind == "text":
        return [" ".join(text.split()) for text in data.X]
    if data.kind != "table":
        return [f"{file}, line {line}" for file, line in np.asarray(data.origin)]
    rows = data.X.astype(object).where(data.X.notna(), "").to_dict("records")
    return [", ".join(f"{k}={v}".removesuffix(".0") for k, v in row.items()) for row in rows]
