"""Read the rows to predict: their cells as typed, and the model's columns, matched by name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from coverleaf.datasets.columns import Category, Number, TableFeatures
from coverleaf.datasets.tables import libsvm
from coverleaf.datasets.tables.cells import read_cells
from coverleaf.datasets.tables.load import read_texts
from coverleaf.datasets.tables.numbers import read_columns
from coverleaf.datasets.tables.source import Format
from coverleaf.pipeline.model import Model


@dataclass(frozen=True)
class Rows:
    names: list[str]
    cells: list[list[str]]
    X: Any  # what the model's features take
    notes: list[str]


def read_rows(model: Model, path: Path, form: Format) -> Rows:
    columns = model.features.columns_ if isinstance(model.features, TableFeatures) else []
    if model.about["target"] is None:
        X, labels = libsvm.read_libsvm(path, form.encoding)
        indices = [int(column.name) for column in columns]
        X = libsvm.as_table(X, indices) if columns else libsvm.with_width(X, model.about["width"])
        return Rows(["label"], [[label] for label in labels.tolist()], X, [])
    table = read_cells(path, model.about["text"] or [column.name for column in columns], form)
    if columns:
        X = read_columns(table, {column.name: isinstance(column, Number) for column in columns})
        notes = [note for column in columns if (note := _doubt(column, X[column.name]))]
    else:
        X = read_texts(table, model.about["text"])
        empty = int((X == "").sum())
        notes = [f"The text is empty in {empty} of {len(X)} rows."] if empty else []
    return Rows(table.names, table.frame.to_numpy().tolist(), X, [*table.notes, *notes])


def _doubt(column: Number | Category, values: pd.Series) -> str | None:
    if isinstance(column, Number):
        gaps = values.isna().sum()
        filled = f"Gaps in column {column.name!r} ({gaps}) were filled with {column.fill:g}."
        return filled if gaps else None
    new = values[values.notna() & ~values.isin(column.levels)]
    if new.empty:
        return None
    return (
        f"Column {column.name!r} has a level that the model does not know, such as "
        f"{new.iloc[0]!r}, in {len(new)} of {len(values)} rows."
    )
