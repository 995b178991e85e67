"""From a user's files and options to a data set."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading import columns, doubts, libsvm, trees
from coverleaf.reading.corrections import corrected
from coverleaf.reading.order import rank_rows
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells, read_cells, some
from coverleaf.tables.header import TOTALS
from coverleaf.tables.numbers import GAPS
from coverleaf.tables.source import Format
from coverleaf.tables.workbook import is_workbook


def load_table(
    path: str | Path | None,
    *more: str | Path,
    target: str | None = None,
    text: str | Sequence[str] | None = None,
    test: str | Path | None = None,
    taxonomy: trees.Spec = None,
    names: trees.Spec = None,
    code_book: str | Path | None = None,
    book_sheet: str | None = None,
    book_columns: Sequence[str] | None = None,
    with_columns: Sequence[str] = (),
    weight: str | None = None,
    groups: str | None = None,
    order: str | None = None,
    drop: Sequence[str] = (),
    categorical: Sequence[str] = (),
    numeric: Sequence[str] = (),
    missing: Sequence[str] = (),
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    date_format: str | None = None,
    row_id: str | None = None,
) -> Dataset:
    """Read labelled rows. docs/files.md describes the options; with no `target` it is libsvm.

    Several tables are matched by column name. With a code book, `path` may be None.
    """
    form = Format(encoding, separator, decimal, sheet, header, tuple(as_list(missing)))
    files = [Path(file) for file in (path, *more, test) if file is not None]
    n_training = len(files) - (test is not None)
    tree = trees.Tree(taxonomy, names, code_book, book_sheet, as_list(book_columns), encoding)
    texts, beside = as_list(text), as_list(with_columns)
    splitters = as_list(groups) + as_list(order)
    _check_files(files, form, tree)
    if len(splitters) + (test is not None) > 1:
        raise InputError("give only one of --test, --groups and --order: each decides the split")
    if order is None:
        _refuse("without --order", date_format=date_format)
    by_name = {"with": beside, "weight": weight, "groups": groups, "order": order, "drop": drop}
    by_name |= {"categorical": categorical, "numeric": numeric, "levels": tree.levels, "id": row_id}
    if not n_training:
        if not code_book:
            raise InputError("give a table of coded rows, or a --code-book")
        _refuse("without a table", test=test, **by_name)
        y, built = tree.build(np.array([], dtype=str))
        return _described(Dataset(np.array([], dtype=object), y, "text", built), [], tree)
    if target is None or libsvm.is_libsvm(files[0]):
        if texts or tree.titles or any(by_name.values()):
            raise InputError("give --target; only libsvm files, which name no columns, need none")
        _refuse("in a libsvm file", separator=separator, decimal=decimal, header=header)
        data = libsvm.load_libsvm(files, n_training, form, taxonomy is not None or bool(code_book))
        y, built = tree.build(data.y)
        return _described(replace(data, y=y, taxonomy=built), [], tree)

    target = str(target)
    roles = [target, *texts, *splitters, *as_list(weight), *as_list(row_id)]
    tables = _read_tables(files, roles + beside, form, target, tree)
    if row_id is not None:
        kept, remark, doubted = corrected(tables[:n_training], row_id, texts)
        tables, n_training = kept + tables[n_training:], len(kept)
        tree.remarks.append(remark)
        tree.notes += doubted
    if weight is not None:
        tables = [columns.weighed(table, str(weight)) for table in tables]
    first, n_train = tables[0], sum(len(table.frame) for table in tables[:n_training])
    if first.find(target) in map(first.find, texts):
        raise InputError(f"{target!r} cannot be both the text and the target")
    kinds = columns.stated_kinds(first, as_list(categorical), as_list(numeric))
    are_codes = kinds.pop(first.find(target), None) is False or bool(taxonomy or code_book)
    y, built, notes = _labels(tables, tables[:n_training], target, tree)
    try:
        notes += doubts.check_target(
            pd.Series(y[:n_train].tolist(), name=target),
            are_codes,
            has_book=bool(code_book),
            may_be_book=bool(texts) and built is not None,
        )
    except InputError as refusal:  # the rows that were left out may be its cause
        raise InputError(". ".join([str(refusal), " ".join(notes)]) if notes else refusal) from None

    unused = set(map(first.find, [*roles, *tree.levels, *tree.titles, *as_list(drop)]))
    if not texts and (added := [name for name in added_names(first.names) if name not in unused]):
        notes.append(f"Left out the columns that `coverleaf predict` added: {some(added, 30)}.")
        unused.update(added)
    chosen = columns.choose(tables[:n_training], bool(texts), beside, unused, kinds, notes)
    frame, numbers = columns.read_features(tables, n_training, chosen, notes)
    free = columns.free_texts(frame[:n_train], kinds) if texts else ()
    plain = frame[:n_train].drop(columns=list(free))
    if texts:
        X = np.concatenate([read_texts(table, texts) for table in tables])
        notes += doubts.doubt_columns(plain, y[:n_train], kinds, X[:n_train])
        notes += doubts.doubt_texts(X[:n_train], y[:n_train])
    elif frame.columns.empty:
        raise InputError(f"{first.file} has no column to learn from")
    else:
        notes += doubts.doubt_columns(plain, y[:n_train], kinds)
    if test is not None:
        notes += doubts.doubt_ranges(frame[n_train:], numbers)
    data = Dataset(
        X if texts else frame,
        y,
        "text" if texts else "table",
        built,
        is_test=np.arange(len(y)) >= n_train if test is not None else None,
        groups=None if groups is None else _groups(tables, str(groups)),
        order=None if order is None else rank_rows(tables, str(order), date_format),
        notes=tuple(notes),
        extra=frame if texts and len(frame.columns) else None,
        extra_texts=free,
        weights=None if weight is None else columns.weights(tables, str(weight)),
        numbers=numbers,
    )
    return _described(data, tables, tree)


def as_list(value: str | Sequence[str] | None) -> list[str]:
    if value is None:
        return []
    return [str(value)] if isinstance(value, str | int) else list(map(str, value))


def read_texts(table: Cells, columns: Sequence[str]) -> np.ndarray:
    parts = [cells.mask(cells.isin(GAPS), "") for cells in map(table.column, columns)]
    return np.array(
        ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], dtype=object
    )


def labelled(table: Cells, target: str, levels: list[str]) -> Cells:
    labels = trees.level_paths(table, levels, target) if levels else table.column(target)
    unlabelled = pd.Series([not label for label in labels], index=table.frame.index, dtype=bool)
    table = table.without(unlabelled, f"no {table.find(target)!r}")
    if table.frame.empty:
        raise InputError(f"{table.file} has no row with a value for {target!r}")
    return without_totals(table)


def without_totals(table: Cells) -> Cells:
    """A spreadsheet's last row may sum the others, with its caption where a label would be."""
    first_named = next(place for place, name in enumerate(table.names) if name)
    is_total = table.frame[first_named].str.strip(" :").str.casefold().isin(TOTALS)
    is_last = is_total.sum() == 1 and is_total.iloc[-1]
    return table.without(is_total & is_last, "a row of totals")


def _read_tables(
    files: list[Path], wanted: list[str], form: Format, target: str, tree: trees.Tree
) -> list[Cells]:
    """A reviewer gives only the label, so a later table may lack the levels and the names."""
    first = labelled(read_cells(files[0], wanted + tree.levels, form), target, tree.levels)
    tables = [first]
    for file in files[1:]:
        table = read_cells(file, wanted, form)
        if not all(map(table.has, tree.levels)):
            table = trees.with_levels(labelled(table, target, []), first, tree.levels, target)
        table = reduce(Cells.with_empty, tree.titles, table)
        tables.append(labelled(table, target, tree.levels))
    return tables


def _refuse(where: str, **options: Any) -> None:
    for name, value in options.items():
        if value not in (None, [], ()):
            raise InputError(f"--{name.replace('_', '-')} has no meaning {where}")


def _check_files(files: list[Path], form: Format, tree: trees.Tree) -> None:
    """Refuse options that no file would use."""
    if files and all(map(is_workbook, files)):
        _refuse("for a workbook", separator=form.separator)
    if form.sheet is not None and not any(map(is_workbook, files)):
        if tree.sheet is not None or not any(map(is_workbook, tree.files)):
            raise InputError("--sheet names a sheet of the table, which is no workbook")
        tree.sheet = form.sheet


def _labels(
    tables: list[Cells], training: list[Cells], target: str, tree: trees.Tree
) -> tuple[np.ndarray, Any, list[str]]:
    """The labels, their tree, and notes on the tables."""
    notes = [note for table in tables for note in table.notes]
    for table in tables:
        notes += doubts.doubt_first_rows(table.column(target), table.file)
    paths = [p for t in tables if tree.levels for p in trees.level_paths(t, tree.levels, target)]
    if paths:
        labels, renamed = trees.path_labels(paths)
        notes += renamed
    else:
        labels = [label for table in tables for label in table.column(target)]
    titles = [title for name in tree.titles for t in training for title in t.column(name)]
    y, built = tree.build(np.array(labels, dtype=str), paths, titles)
    return y, built, notes


def _groups(tables: list[Cells], name: str) -> np.ndarray:
    for table in tables:
        if (gaps := table.column(name) == "").any():
            raise InputError(f"{table.file}, line {gaps.idxmax()}: no {name!r} to group the row by")
    cells = np.concatenate([table.column(name).to_numpy(dtype=str) for table in tables])
    if len(set(cells)) < 2:
        raise InputError(f"column {name!r} has one group, which cannot be split")
    return cells


def _described(data: Dataset, tables: list[Cells], tree: trees.Tree) -> Dataset:
    places = [(table.file, line) for table in tables for line in table.frame.index]
    origin = (
        data.origin if data.origin is not None else pd.DataFrame(places, columns=["file", "line"])
    )
    notes, remarks = (*data.notes, *tree.notes), tuple(tree.remarks)
    return replace(data, notes=notes, remarks=remarks, book=tree.book, origin=origin)
