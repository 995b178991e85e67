"""What a model is given of each row: a table's columns, or a text and the columns beside it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coverleaf.equality import value_keys
from coverleaf.errors import InputError
from coverleaf.reading import columns, doubts
from coverleaf.reading.ids import id_columns
from coverleaf.reading.places import placed
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.texts import read_texts
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import count_repeats
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.header import name_key


def with_inputs(
    data: Dataset, training: list[Cells], test: list[Cells], spec: TableSpec
) -> Dataset:
    """The data set, which has its labels, with the inputs of these tables' rows."""
    tables, first = training + test, training[0]
    n_train = sum(len(table.frame) for table in training)
    remarks = list(data.remarks)
    kinds = columns.stated_kinds(first, spec.categorical, spec.numeric)
    kinds.pop(first.find(str(spec.target)), None)
    unused = _unused_columns(first, spec)
    if not spec.text:
        if added := [name for name in added_names(first.names) if name not in unused]:
            remarks.append(
                f"Left out the columns that `coverleaf predict` added: {some(added, 30)}."
            )
        ids = id_columns(training, spare_columns(training, spec, unasked=True))
        remarks += [_left_out(name, "it is an id") for name in ids]
        unused.update(added, ids)
    chosen = columns.choose(training, bool(spec.text), spec.with_columns, unused, kinds, remarks)
    frame, numbers = columns.read_features(tables, len(training), chosen, remarks)
    free_texts = columns.free_texts(frame[:n_train], kinds) if spec.text else ()
    plain = columns.in_one_spelling(frame.drop(columns=list(free_texts)), spec, remarks)
    frame[plain.columns] = plain

    y = placed(training, str(spec.target))
    y[:] = data.y[:n_train].tolist()
    useless = _useless_columns(plain[:n_train].set_axis(y.index), y, spec)
    remarks += [_left_out(name, why) for name, why in useless.items()]
    frame = frame.drop(columns=list(useless))
    numbers = {name: record for name, record in numbers.items() if name in frame}
    doubted = [name for name in plain if name in frame and not spec.is_as_is(name)]

    if spec.text:
        texts = np.concatenate([read_texts(table, spec.text) for table in tables])
        if not any(texts[:n_train]):
            raise InputError("the text is empty in every row")
        if empty := int((texts[:n_train] == "").sum()):
            remarks.append(f"The text is empty in {empty} of {n_train} rows, which are kept.")
        notes = doubts.doubt_columns(frame[doubted][:n_train], data.y[:n_train], texts[:n_train])
        notes += doubts.doubt_texts(texts[:n_train], data.y[:n_train])
        extra = frame if len(frame.columns) else None
        data = replace(data, X=texts, extra=extra, extra_texts=free_texts)
    elif frame.columns.empty:
        raise InputError(
            f"{first.file} has no column to learn from. {' '.join(remarks)}".rstrip(". ")
        )
    else:
        has_units = data.ids is not None and count_repeats(data.ids[data.ids != ""])
        if data.groups is None and not has_units:
            rows = np.unique(value_keys(frame[:n_train]), return_index=True)[1]  # without copies
            for name in frame[doubted].select_dtypes("number"):
                doubts.refuse_clusters(frame[name].iloc[rows], data.y[rows])
        notes = doubts.doubt_columns(frame[doubted][:n_train], data.y[:n_train])
        data = replace(data, X=frame)
    if test:
        notes += doubts.doubt_ranges(frame[n_train:], numbers)
    return replace(data, numbers=numbers, notes=tuple(notes), remarks=tuple(remarks))


def role_columns(spec: TableSpec) -> list[str]:
    """The columns that say something about a row, and are no features of it."""
    roles = spec.target, *spec.text, spec.groups, spec.order, spec.weight, spec.id
    return [name for name in roles if name is not None]


def spare_columns(tables: list[Cells], spec: TableSpec, unasked: bool = False) -> list[str]:
    """The columns of all `tables` that have no role; if `unasked`, those that no option names."""
    first = tables[0]
    taken = {*_unused_columns(first, spec), *added_names(first.names), ""}
    keys = [list(map(name_key, table.names)) for table in tables]
    return [
        name
        for name in first.names
        if name not in taken
        and all(names.count(name_key(name)) == 1 for names in keys)
        and not (unasked and _is_asked(name, spec))
    ]


def _unused_columns(table: Cells, spec: TableSpec) -> set[str]:
    """The columns not to learn from, as `table` spells them."""
    names = [*role_columns(spec), *spec.levels, *spec.drop, spec.names_column, table.weight_column]
    return {table.find(name) for name in names if name is not None}


def _is_asked(name: str, spec: TableSpec) -> bool:
    """Whether an option says how to learn from this column, and so that it is wanted."""
    named = *spec.as_is, *spec.with_columns, *spec.categorical, *spec.numeric, *spec.ranges
    return name_key(name) in map(name_key, named)


def _useless_columns(frame: pd.DataFrame, y: pd.Series, spec: TableSpec) -> dict[str, str]:
    """Why each column is to be left out. One that may be misread stops the reading."""
    reasons = {}
    is_scaled = not spec.text and spec.scale != "none" and "" not in spec.ranges
    categorical, ranged = (set(map(name_key, names)) for names in (spec.categorical, spec.ranges))
    for name, column in frame.items():
        if spec.is_as_is(name):
            continue
        if column.dtype == object and name_key(name) not in categorical:
            doubts.refuse_quantities(column)
        if not _is_asked(name, spec) and (why := doubts.why_useless(column, y)):
            reasons[name] = why
        elif column.dtype != object and is_scaled and name_key(name) not in ranged:
            doubts.refuse_extremes(column)
    return reasons


def _left_out(name: str, why: str) -> str:
    return f"Left out column {name!r}: {why}. --as-is {name!r} keeps it."
