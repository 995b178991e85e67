"""Which columns of some tables are learned from, and as what."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.spellings import changed, merged_spellings, told
from coverleaf.tables.cells import Cells
from coverleaf.tables.header import name_key
from coverleaf.tables.numbers import read_columns, read_marked
from coverleaf.tables.spelling import Readings

Kinds = Mapping[str, bool | None]  # whether a column is numeric, or None to go by its cells


def stated_kinds(
    table: Cells, categorical: Sequence[str], numeric: Sequence[str]
) -> dict[str, bool]:
    kinds = dict.fromkeys(map(table.find, categorical), False)
    for name in map(table.find, numeric):
        if not kinds.setdefault(name, True):
            raise InputError(f"{name!r} cannot be both --numeric and --categorical")
    return kinds


def choose(
    training: list[Cells],
    has_text: bool,
    beside: Sequence[str],
    unused: Collection[str],
    stated: Kinds,
    remarks: list[str],
) -> Kinds:
    """The columns `beside` a text, or else all that have no other use. Adds to `remarks`."""
    first = training[0]
    names = list(map(first.find, beside))
    if names and not has_text:
        raise InputError("--with adds columns to a --text; a table's columns are all used anyway")
    if taken := [name for name in names if name in unused]:
        raise InputError(f"--with names {taken[0]!r}, which another option names too")
    if has_text and (idle := [name for name in stated if name not in names]):
        option = "--numeric" if stated[idle[0]] else "--categorical"
        raise InputError(f"{option} names {idle[0]!r}, which a text model reads only with --with")
    if not has_text:
        names = [name for name in first.names if name and name not in unused]
        known = set(map(name_key, first.names)) - {""}
        remarks += [
            f"Left out column {name!r} of {table.file}, which {first.file} lacks."
            if name
            else f"Left out column {place + 1}, which has no name."
            for table in training
            for place, name in enumerate(table.names)
            if name_key(name) not in known and table.frame[place].str.strip().any()
        ]
    return {name: stated.get(name) for name in names}


def read_features(
    tables: list[Cells], n_training: int, columns: Kinds, remarks: list[str]
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]]]:
    """The columns, typed by the training tables, and the record of their numbers."""
    training = tables[:n_training]
    kinds = dict(columns)
    for name in columns if n_training > 1 else ():
        if kinds[name] is None:
            cells = pd.concat([table.column(name) for table in training])
            kinds[name] = Readings.of(cells).are_numbers()
    record: dict[str, dict[str, Any]] = {}
    parts = []
    for table in training:
        cure = ", or read the column as categories with --categorical"
        part, marks = read_marked(table, kinds, record, cure)
        record |= {n: {"decimal": mark} for n, mark in marks.items() if mark or n not in record}
        parts.append(part)
    train = pd.concat(parts, ignore_index=True)
    empty = [name for name in columns if train[name].isna().all()]
    remarks += [f"Left out column {name!r}, which is empty." for name in empty]
    train = train.drop(columns=empty)
    record = {
        name: record[name] | {"low": float(train[name].min()), "high": float(train[name].max())}
        for name in train.columns.intersection(list(record))
    }
    numeric = {name: name in record for name in train}
    rest = [read_columns(table, numeric, record) for table in tables[n_training:]]
    return pd.concat([train, *rest], ignore_index=True), record


def in_one_spelling(frame: pd.DataFrame, spec: TableSpec, remarks: list[str]) -> pd.DataFrame:
    """With the categories that differ only as slips do, such as Ghent and GHENT, made one."""
    frame = frame.copy()
    for name, cells in frame.select_dtypes(exclude="number").items():
        stated = list(map(str, spec.ranges.get(name, ())))
        if not spec.is_as_is(name) and (changes := merged_spellings(cells.dropna(), stated)):
            frame[name] = changed(cells, changes)
            remarks.append(told(changes, f"column {name!r}"))
    return frame


def free_texts(frame: pd.DataFrame, stated: Kinds) -> tuple[str, ...]:
    """Columns whose cells have several words and seldom recur, unlike the names of categories."""
    names = []
    for name in frame.columns.difference([*frame.select_dtypes("number"), *stated], sort=False):
        cells = frame[name].dropna()
        if cells.nunique() > max(10, 0.2 * len(cells)) and cells.str.count(r"\s+").mean() >= 0.5:
            names.append(name)
    return tuple(names)


def format_weight(tables: list[Cells], spec: TableSpec) -> str | None:
    """The column of weights that came with the files' format, unless it is dropped."""
    names = {table.weight_column for table in tables}
    if len(names) > 1 and (name := max(names, key=bool)) not in spec.drop:
        raise InputError(f"only some of the files have weights; give --drop {name!r}")
    return None if names & set(spec.drop) else names.pop()


def weighed(table: Cells, name: str) -> Cells:
    """Without the rows of weight 0, which must bring no class and decide no column's type."""
    values = pd.Series(weights([table], name), index=table.frame.index)
    if (wrong := ~(values >= 0)).any():
        line = wrong.idxmax()
        raise InputError(f"{table.file}, line {line}: the weight {name!r} must be 0 or more")
    if not values.any():
        raise InputError(f"the weight {name!r} is 0 in every row of {table.file}")
    return table.without(values == 0, "a weight of 0")


def weights(tables: list[Cells], name: str) -> np.ndarray:
    return np.concatenate([read_columns(table, {name: True})[name] for table in tables])
