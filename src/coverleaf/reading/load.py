"""From the description of a table to its data set."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading import columns, libsvm, targets
from coverleaf.reading.corrections import corrected
from coverleaf.reading.ids import row_ids
from coverleaf.reading.inputs import role_columns, spare_columns, with_inputs
from coverleaf.reading.labels import labelled_tables, review_levels
from coverleaf.reading.language import with_language
from coverleaf.reading.order import rank_rows
from coverleaf.reading.places import each_code, placed, stacked
from coverleaf.reading.sets import with_sets
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.trees import Tree, level_paths, path_labels
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.cells import Cells, read_cells
from coverleaf.tables.workbook import is_workbook
from coverleaf.taxonomy import Taxonomy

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
    if not spec.path:
        return _from_book_alone(spec)
    if spec.target is None or libsvm.is_libsvm(files[0]):
        return _from_libsvm(spec, files)
    return _from_columns(spec, files)


def _from_book_alone(spec: TableSpec) -> Dataset:
    if not spec.code_book:
        raise InputError("give a table of coded rows, or a --code-book")
    _refuse(spec, ["test", *_COLUMN_KEYS], "without a table")
    tree, origin = Tree.open(spec, set()), _origin([])
    labels = _placed_by(origin, [])
    y, taxonomy = tree.build(labels)
    data = Dataset(np.array([], dtype=object), y, "text", taxonomy, origin=origin)
    return _finished(data, tree, pd.Series(np.nan, labels.index))


def _from_libsvm(spec: TableSpec, files: list[Path]) -> Dataset:
    if spec.text or spec.levels or spec.names_column or spec.stated().keys() & set(_COLUMN_KEYS):
        raise InputError("give --target; only libsvm files, which name no columns, need none")
    _refuse(spec, ["separator", "decimal", "header"], "in a libsvm file")
    are_codes = bool(spec.taxonomy or spec.code_book)
    data = libsvm.load_libsvm(files, len(spec.path), spec.form, are_codes)
    tree = Tree.open(spec, set(data.y.tolist()))
    labels = _placed_by(data.origin, data.y.tolist())
    y, taxonomy = tree.build(labels)
    return _finished(replace(data, y=y, taxonomy=taxonomy), tree, pd.Series(np.nan, labels.index))


def _from_columns(spec: TableSpec, files: list[Path]) -> Dataset:
    wanted, target = [*role_columns(spec), *spec.with_columns], str(spec.target)
    tables = [read_cells(files[0], wanted + spec.levels, spec.form)]
    tables += [read_cells(file, wanted, spec.form) for file in files[1:]]
    for name in spec.as_is:
        tables[0].find(name)
    if tables[0].find(target) in map(tables[0].find, spec.text):
        raise InputError(f"{target!r} cannot be both the text and the target")
    tree = Tree.open(spec, set(each_code(placed(tables, target), spec.code_separator)) - {""})
    tables = labelled_tables(tables, spec, tree.listed)
    training, test = tables[: len(spec.path)], tables[len(spec.path) :]

    remarks = []
    if spec.id is not None:
        content = [*spec.text] or spare_columns(training, spec)
        training, remark = corrected(training, spec, content)
        remarks.append(remark)
    weight = spec.weight or columns.format_weight(tables, spec)
    if weight is not None:
        training = [columns.weighed(table, weight) for table in training]
        test = [columns.weighed(table, weight) for table in test]
    remarks[:0] = [note for table in training + test for note in table.notes]
    training = [table for table in training if not table.frame.empty]
    tables = training + test

    n_train = sum(len(table.frame) for table in training)
    levels = stacked(tables, list(map(review_levels, tables)))
    codes, taxonomy = _labels(tables, len(training), tree, levels)
    y = codes[~codes.index.duplicated()].to_numpy(dtype=str)
    try:
        targets.check_target(
            pd.Series(y[:n_train].tolist(), name=spec.target),
            are_codes=bool(spec.taxonomy or spec.code_book)
            or tables[0].find(target) in map(tables[0].find, spec.categorical),
            has_book=bool(spec.code_book),
            may_be_book=bool(spec.text) and taxonomy is not None,
        )
    except InputError as refusal:  # the rows that were left out may be its cause
        raise InputError(f"{refusal}. {' '.join(remarks)}".rstrip(". ")) from None

    id_column, ids = row_ids(tables, spare_columns(tables, spec, unasked=True), spec.id)
    data = Dataset(
        None,
        y,
        "text" if spec.text else "table",
        taxonomy,
        is_test=np.arange(len(y)) >= n_train if test else None,
        groups=None if spec.groups is None else _groups(tables, spec.groups),
        order=None if spec.order is None else rank_rows(tables, spec.order, spec.date_format),
        weights=None if weight is None else columns.weights(tables, weight),
        id_column=id_column,
        ids=ids,
        origin=_origin(tables),
        remarks=tuple(remarks),
    )
    return _finished(with_inputs(data, training, test, spec), tree, levels, codes)


def _finished(
    data: Dataset, tree: Tree, levels: pd.Series, codes: pd.Series | None = None
) -> Dataset:
    """With what the tree has to add. `levels` and `codes` are as `with_sets` takes them."""
    remarks = *data.remarks, *tree.remarks
    data = with_language(replace(data, book=tree.book, remarks=remarks), tree.spec)
    if data.taxonomy is None or not len(data.y):
        return data
    return with_sets(
        data, pd.Series(data.y, levels.index) if codes is None else codes, levels, tree
    )


def _labels(
    tables: list[Cells], n_training: int, tree: Tree, levels: pd.Series
) -> tuple[pd.Series, Taxonomy | None]:
    """`each_code` of all `tables`, and their tree. Names come from the first `n_training`."""
    spec, target = tree.spec, str(tree.spec.target)
    labels, paths, titles = each_code(placed(tables, target), spec.code_separator), [], []
    if spec.levels:
        paths = [path for table in tables for path in level_paths(table, spec.levels, target)]
        labels[:], renamed = path_labels(paths)
        tree.remarks += renamed
    if not spec.is_as_is(target):
        if not spec.code_book:  # which refuses whatever it lacks
            targets.refuse_converted(labels)
            targets.refuse_several(labels, tree.listed)
        if not (spec.taxonomy or spec.code_book):
            targets.refuse_upper_codes(labels[~labels.index.duplicated()], levels)
        if not (spec.code_book or spec.levels):
            targets.refuse_strays(labels, tree.listed)
    if spec.names_column:
        names = placed(tables[:n_training], spec.names_column).reindex(labels.index, fill_value="")
        titles = names.mask(labels.index.duplicated(keep=False), "").tolist()
    y, taxonomy = tree.build(labels, paths, titles)
    return pd.Series(y, labels.index, dtype=object), taxonomy


def _placed_by(origin: pd.DataFrame, labels: list[str]) -> pd.Series:
    """Labels as `placed` gives cells, for rows that come from no table with columns."""
    index = origin.assign(table=pd.factorize(origin.file)[0])[["table", "file", "line"]]
    return pd.Series(labels, pd.MultiIndex.from_frame(index), dtype=object, name="label")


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
