"""Read the rows that a model is given, from a file or a data frame, by its columns' names."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.equality import paired, string_keys, value_keys
from coverleaf.errors import InputError
from coverleaf.features.columns import Category, Number, TableFeatures
from coverleaf.features.views import Levels, TextViews
from coverleaf.model.allowed import Allowed
from coverleaf.model.fitted import FittedPipeline
from coverleaf.reading import libsvm
from coverleaf.reading.doubts import doubt_ranges
from coverleaf.reading.order import date_formats, rank_rows
from coverleaf.reading.spellings import changed, lost_zeros, respelt
from coverleaf.reading.texts import read_texts
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells, frame_cells, read_cells, some
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.source import Format

MAX_GROUPS = 200
# A time, and then its zone.
_ZONE = r"(\d[:T]\d[\d:.,]*(?: ?[AP]M)?)(?: ?(?:Z|UTC|GMT))?(?: ?[+-]\d\d(?::?\d\d)?)?$"


@dataclass(frozen=True)
class Rows:
    """`X` and `extra` are as in a `Dataset`."""

    X: Any
    extra: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    allowed: Allowed | None = None

    def __len__(self) -> int:
        return self.X.shape[0]

    def __getitem__(self, some: slice | np.ndarray) -> Rows:
        extra = None if self.extra is None else self.extra[some]
        allowed = None if self.allowed is None else self.allowed[some]
        return Rows(self.X[some], extra, allowed=allowed)

    def digest(self) -> int:
        """A number that is the same for the same rows, and tells them from another batch."""
        is_text = isinstance(self.X, np.ndarray) and self.X.ndim == 1
        keys = string_keys(self.X) if is_text else value_keys(self.X)
        if self.extra is not None:
            keys = paired(keys, value_keys(self.extra))
        return int.from_bytes(hashlib.sha256(keys.tobytes()).digest())

    def classes(self, model: FittedPipeline) -> np.ndarray:
        """The classes that these rows may be given."""
        return model.family.classes if self.allowed is None else self.allowed.classes

    def encoded(self, features: Any) -> Any:
        if features is None:
            return self.X
        if self.extra is None:
            return features.transform(self.X)
        return features.transform(self.X, self.extra)


def read_rows(
    model: FittedPipeline, path: Path, form: Format, allowed: Allowed | None = None
) -> tuple[Rows, Cells]:
    """The rows as the model takes them, and their cells as typed."""
    if not is_libsvm(model):
        table = read_cells(path, [*model.record.text, *model.record.columns], form)
        return table_rows(model, table, allowed=allowed), table
    if allowed is not None:
        raise InputError("a libsvm file names no columns for --allowed")
    X, labels = libsvm.read_libsvm(path, form.encoding)
    indices = list(map(int, model.record.columns))
    X = libsvm.as_table(X, indices) if indices else libsvm.with_width(X, model.record.width)
    return Rows(X), frame_cells(pd.DataFrame({"label": labels.tolist()}))


def frame_rows(model: FittedPipeline, frame: pd.DataFrame, allowed: Allowed | None = None) -> Rows:
    if model.record.kind == "vectors":
        raise InputError("this model takes sparse libsvm rows; use `coverleaf predict`")
    if frame.empty:
        raise InputError("the data frame is empty")
    return table_rows(model, frame_cells(frame, model.record.missing), allowed=allowed)


def is_libsvm(model: FittedPipeline) -> bool:
    return model.record.target is None and not model.is_text


def table_rows(
    model: FittedPipeline, table: Cells, taken: Sequence[str] = (), allowed: Allowed | None = None
) -> Rows:
    """`taken` are columns that have another use, and so cannot be the text."""
    texts, columns, numbers = model.record.text, model.record.columns, model.record.numbers
    frame = read_columns(table, {name: name in numbers for name in columns}, numbers)
    notes = [*table.notes, *doubt_ranges(frame, numbers)]
    if allowed is not None:
        allowed = allowed.of(table)
        taken, notes = [*taken, allowed.column], [*notes, *allowed.notes]
    for column in model.features.columns_ if isinstance(model.features, TableFeatures) else []:
        if isinstance(column, Number) and (gaps := frame[column.name].isna().sum()):
            notes.append(
                f"Gaps in column {column.name!r} ({gaps}) were filled with {column.fill:g}."
            )
    for name, levels in _known_levels(model).items():
        if not levels:
            continue
        cells = respelt(frame[name], levels)
        frame[name] = changed(cells, lost_zeros(cells.dropna(), pd.Series(levels)))
        if len(new := frame[name][frame[name].notna() & ~frame[name].isin(levels)]):
            _refuse_renamed(frame[name], new, levels, table.file)
            notes.append(
                f"Column {name!r} has a level that the model does not know, such as "
                f"{new.iloc[0]!r}, in {len(new)} of {len(frame)} rows."
            )
    if not model.is_text:
        return Rows(frame, None, tuple(notes), allowed)
    if not texts:  # a code book alone names no column
        used = {*map(table.find, taken), *added_names(table.names)}
        texts = [name for name in table.names if name not in used]
        if len(texts) != 1:
            raise InputError(f"give --text, the column of {table.file} to code: {some(texts)}")
    X = read_texts(table, texts)
    if empty := (X == "").sum():
        notes.append(f"The text is empty in {empty} of {len(X)} rows.")
    return Rows(X, frame if columns else None, tuple(notes), allowed)


def _refuse_renamed(cells: pd.Series, new: pd.Series, levels: list[str], file: str) -> None:
    """Where about as many levels have come as have gone, the column was coded in another way.

    `new` are the `cells` that are none of the model's `levels`. Dates move on by nature.
    """
    come, gone = sorted(set(new)), sorted(set(levels).difference(cells, [""]))
    are_many = len(new) >= max(10, cells.count() / 4)
    are_dates = new.str.contains(r"\b(?:19|20)\d\d\b").all()
    if are_many and not are_dates and len(gone) / 2 < len(come) <= len(gone):
        raise InputError(
            f"column {cells.name!r} of {file} has {some(map(repr, come))}, where the model knows "
            f"{some(map(repr, gone))}. Spell them as in training; or, if they are new levels, "
            "which tell the model nothing, declare them gaps with --missing"
        )


def _known_levels(model: FittedPipeline) -> dict[str, list[str] | None]:
    """The record lists a column's levels only if they are few, but the features may have them."""
    coded: dict[str, list[str]] = {}
    if isinstance(model.features, TextViews):
        codings = model.features.codings_.items()
        coded = {name: coding.levels for name, coding in codings if isinstance(coding, Levels)}
    elif isinstance(model.features, TableFeatures):
        columns = model.features.columns_
        coded = {column.name: column.levels for column in columns if isinstance(column, Category)}
    return {name: levels or coded.get(name) for name, levels in model.record.columns.items()}


def _months(dates: pd.Series, form: str) -> pd.Series:
    """Each date's month where it was written, which near midnight is not its month in UTC."""
    local = dates.str.replace(_ZONE, r"\1", regex=True)
    form = form.replace("%z", "").replace("%Z", "").strip()
    return pd.to_datetime(local, format=form, errors="coerce", utc=True).dt.strftime("%Y-%m")


def read_groups(table: Cells, name: str) -> pd.Series:
    """Numbers and dates in order, and other values as they come. Many dates go by their month."""
    cells = table.column(name)
    filled = table.without(cells == "", "")
    values = filled.column(name)
    try:
        if len(values):
            values = values.iloc[np.argsort(rank_rows([filled], name, None), kind="stable")]
        if values.nunique() > 31 and not values.str.isdecimal().all():
            for form in date_formats(values.iloc[0]):
                dates = pd.to_datetime(values, format=form, errors="coerce", utc=True)
                if dates.notna().all() and dates.is_monotonic_increasing:
                    values = _months(values, form).fillna(dates.dt.strftime("%Y-%m"))
                    break
    except InputError:
        pass  # neither numbers nor dates
    if values.nunique() > MAX_GROUPS:
        raise InputError(f"--by {name} has {values.nunique():,} values; the limit is {MAX_GROUPS}")
    order = dict.fromkeys([*values, "(empty)"])
    groups = values.reindex(cells.index, fill_value="(empty)")
    return groups.astype(pd.CategoricalDtype(list(order))).rename(cells.name)
