"""From the description of a table to its data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading import columns, doubts, libsvm
from coverleaf.reading.corrections import corrected
from coverleaf.reading.labels import read_labelled, read_labels
from coverleaf.reading.order import rank_rows
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.trees import Tree
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.numbers import GAPS
from coverleaf.tables.workbook import is_workbook

_COLUMN_KEYS = ("with", "weight", "groups", "order", "drop", "categorical", "numeric", "id")


def load_table(*files: str | Path, **options: Any) -> Dataset:
    """`read_table`, called as the config calls any reader: with files and keys."""
    return read_table(TableSpec.of({"path": files, **options}))


def read_table(spec: TableSpec) -> Dataset:
    """The labelled rows. Several tables are matched by column name; a code book needs none."""
    files = [Path(file) for file in (*spec.path, spec.test) if file is not None]
    if files and all(map(is_workbook, files)):
        _refuse(spec, ["separator"], "for a workbook")
    if spec.sheet is not None and not any(map(is_workbook, files)):
        raise InputError(
            "--sheet names a sheet of the table, which is no workbook; for that of a code book, "
            "give --book-sheet"
        )
    tree = Tree(spec)
    if not spec.path:
        data = _from_book_alone(spec, tree)
    elif spec.target is None or libsvm.is_libsvm(files[0]):
        data = _from_libsvm(spec, files, tree)
    else:
        data = _from_columns(spec, files, tree)
    return replace(
        data,
        spelling=spec.spelling,
        book=tree.book,
        notes=(*data.notes, *tree.notes),
        remarks=(*data.remarks, *tree.remarks),
    )


def read_texts(table: Cells, names: Sequence[str]) -> np.ndarray:
    """One string for each row: the cells of these columns, each on a line."""
    parts = [cells.mask(cells.isin(GAPS), "") for cells in map(table.column, names)]
    return np.array(
        ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], dtype=object
    )


def _from_book_alone(spec: TableSpec, tree: Tree) -> Dataset:
    if not spec.code_book:
        raise InputError("give a table of coded rows, or a --code-book")
    _refuse(spec, ["test", *_COLUMN_KEYS], "without a table")
    y, taxonomy = tree.build(np.array([], dtype=str))
    return Dataset(np.array([], dtype=object), y, "text", taxonomy, origin=_origin([]))


def _from_libsvm(spec: TableSpec, files: list[Path], tree: Tree) -> Dataset:
    if spec.text or spec.levels or spec.names_column or spec.stated().keys() & set(_COLUMN_KEYS):
        raise InputError("give --target; only libsvm files, which name no columns, need none")
    _refuse(spec, ["separator", "decimal", "header"], "in a libsvm file")
    are_codes = bool(spec.taxonomy or spec.code_book)
    data = libsvm.load_libsvm(files, len(spec.path), spec.form, are_codes)
    y, taxonomy = tree.build(data.y)
    return replace(data, y=y, taxonomy=taxonomy)


def _from_columns(spec: TableSpec, files: list[Path], tree: Tree) -> Dataset:
    tables = read_labelled(files, [*_role_columns(spec), *spec.with_columns], spec)
    training, test = tables[: len(spec.path)], tables[len(spec.path) :]
    remarks: list[str] = []
    id_notes: list[str] = []
    if spec.id is not None:
        training, remark, id_notes = corrected(training, spec.id, list(spec.text))
        remarks.append(remark)
    if spec.weight is not None:
        training = [columns.weighed(table, spec.weight) for table in training]
        test = [columns.weighed(table, spec.weight) for table in test]
    tables, first = training + test, training[0]
    n_train = sum(len(table.frame) for table in training)

    target = first.find(str(spec.target))
    if target in map(first.find, spec.text):
        raise InputError(f"{spec.target!r} cannot be both the text and the target")
    kinds = columns.stated_kinds(first, spec.categorical, spec.numeric)
    are_codes = kinds.pop(target, None) is False or bool(spec.taxonomy or spec.code_book)
    y, taxonomy, notes = read_labels(tables, training, tree)
    try:
        notes += doubts.check_target(
            pd.Series(y[:n_train].tolist(), name=spec.target),
            are_codes,
            has_book=bool(spec.code_book),
            may_be_book=bool(spec.text) and taxonomy is not None,
        )
    except InputError as refusal:  # the rows that were left out may be its cause
        raise InputError(". ".join([str(refusal), " ".join(notes)]) if notes else refusal) from None

    unused = _unused_columns(spec, first, notes)
    chosen = columns.choose(training, bool(spec.text), spec.with_columns, unused, kinds, notes)
    frame, numbers = columns.read_features(tables, len(training), chosen, notes)
    if spec.text:
        texts = np.concatenate([read_texts(table, spec.text) for table in tables])
        free_texts = columns.free_texts(frame[:n_train], kinds)
        plain = frame[:n_train].drop(columns=list(free_texts))
        notes += doubts.doubt_columns(plain, y[:n_train], kinds, texts[:n_train])
        notes += doubts.doubt_texts(texts[:n_train], y[:n_train])
        extra = frame if len(frame.columns) else None
        data = Dataset(texts, y, "text", taxonomy, extra=extra, extra_texts=free_texts)
    elif frame.columns.empty:
        raise InputError(f"{first.file} has no column to learn from")
    else:
        notes += doubts.doubt_columns(frame[:n_train], y[:n_train], kinds)
        data = Dataset(frame, y, "table", taxonomy)
    if test:
        notes += doubts.doubt_ranges(frame[n_train:], numbers)
    return replace(
        data,
        is_test=np.arange(len(y)) >= n_train if test else None,
        groups=None if spec.groups is None else _groups(tables, spec.groups),
        order=None if spec.order is None else rank_rows(tables, spec.order, spec.date_format),
        weights=None if spec.weight is None else columns.weights(tables, spec.weight),
        numbers=numbers,
        origin=_origin(tables),
        notes=(*notes, *id_notes),
        remarks=tuple(remarks),
    )


def _role_columns(spec: TableSpec) -> list[str]:
    """The columns that say something about a row, and are no features of it."""
    roles = spec.target, *spec.text, spec.groups, spec.order, spec.weight, spec.id
    return [name for name in roles if name is not None]


def _unused_columns(spec: TableSpec, table: Cells, notes: list[str]) -> set[str]:
    """The columns not to learn from, as `table` spells them. A note names those of `predict`."""
    names = [*_role_columns(spec), *spec.levels, *spec.drop]
    if spec.names_column:
        names.append(spec.names_column)
    unused = set(map(table.find, names))
    added = [name for name in added_names(table.names) if name not in unused]
    if added and not spec.text:
        notes.append(f"Left out the columns that `coverleaf predict` added: {some(added, 30)}.")
        unused.update(added)
    return unused


def _refuse(spec: TableSpec, keys: list[str], where: str) -> None:
    for key in keys:
        if key in spec.stated():
            raise InputError(f"--{key} has no meaning {where}")


def _groups(tables: list[Cells], name: str) -> np.ndarray:
    for table in tables:
        if (gaps := table.column(name) == "").any():
            raise InputError(f"{table.file}, line {gaps.idxmax()}: no {name!r} to group the row by")
    cells = np.concatenate([table.column(name).to_numpy(dtype=str) for table in tables])
    if len(set(cells)) < 2:
        raise InputError(f"column {name!r} has one group, which cannot be split")
    return cells


def _origin(tables: list[Cells]) -> pd.DataFrame:
    places = [(table.file, line) for table in tables for line in table.frame.index]
    return pd.DataFrame(places, columns=["file", "line"])
