"""From a user's file and options to a data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.tables import doubts, libsvm, trees
from coverleaf.datasets.tables.cells import Cells, read_cells
from coverleaf.datasets.tables.numbers import GAPS, read_columns
from coverleaf.datasets.tables.order import rank_rows
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError

TOTALS = ("total", "totals", "grand total", "sum", "subtotal")


def load_table(
    path: str | Path,
    *,
    target: str | None = None,
    text: str | Sequence[str] | None = None,
    test: str | Path | None = None,
    taxonomy: trees.Spec = None,
    names: trees.Spec = None,
    groups: str | None = None,
    order: str | None = None,
    drop: Sequence[str] = (),
    categorical: Sequence[str] = (),
    missing: Sequence[str] = (),
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    date_format: str | None = None,
) -> Dataset:
    """Read labelled rows. docs/files.md describes the options; with no `target` it is libsvm."""
    form = Format(encoding, separator, decimal, sheet, header, tuple(map(str, as_list(missing))))
    files = [Path(file) for file in (path, test) if file is not None]
    levels, titles = trees.tree_columns(taxonomy, names)
    texts, drop, categorical = as_list(text), as_list(drop), as_list(categorical)
    splitters = as_list(groups) + as_list(order)
    if len(splitters) + len(files) > 2:
        raise InputError("give only one of --test, --groups and --order: each decides the split")
    if target is None or libsvm.is_libsvm(files[0]):
        if texts or levels or titles or splitters or drop or categorical:
            raise InputError("give --target; only libsvm files, which name no columns, need none")
        return _load_libsvm(files, taxonomy, names, form)

    target = str(target)
    wanted = [target, *texts, *levels, *splitters]
    tables = [_labelled(read_cells(file, wanted, form), target, levels) for file in files]
    first = tables[0]
    notes = [note for table in tables for note in table.notes]
    paths = [p for table in tables if levels for p in trees.level_paths(table, levels, target)]
    if levels:
        labels, renamed = trees.path_labels(paths)
        notes += renamed
    else:
        labels = [label for table in tables for label in table.column(target)]
    y, n_train = np.array(labels, dtype=str), len(first.frame)
    forced = set(map(first.find, categorical))
    are_codes = taxonomy is not None or first.find(target) in forced
    notes += doubts.check_target(pd.Series(labels[:n_train], name=target), are_codes)

    unused = set(map(first.find, [target, *levels, *titles, *splitters, *drop]))
    if texts:
        if first.find(target) in map(first.find, texts):
            raise InputError(f"{target!r} cannot be both the text and the target")
        X = np.concatenate([read_texts(table, texts) for table in tables])
        notes += doubts.doubt_texts(X[:n_train], y[:n_train])
    else:
        X, left_out = _features(tables, unused, forced)
        notes += left_out + doubts.doubt_columns(X[:n_train], y[:n_train], forced)
    row_titles = list(first.column(titles[0])) + [""] * (len(y) - n_train) if titles else []
    return Dataset(
        X,
        y,
        "text" if texts else "table",
        taxonomy=trees.build_tree(y, taxonomy, names, form, paths, row_titles),
        is_test=np.arange(len(y)) >= n_train if test is not None else None,
        groups=None if groups is None else _groups(first, str(groups)),
        order=None if order is None else rank_rows(first, str(order), date_format),
        notes=tuple(notes),
    )


def as_list(value: str | Sequence[str] | None) -> list[str]:
    if value is None:
        return []
    return [str(value)] if isinstance(value, str | int) else list(map(str, value))


def read_texts(table: Cells, columns: Sequence[str]) -> np.ndarray:
    parts = [cells.mask(cells.isin(GAPS), "") for cells in map(table.column, columns)]
    return np.array(
        ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], dtype=object
    )


def _labelled(table: Cells, target: str, levels: list[str]) -> Cells:
    labels = trees.level_paths(table, levels, target) if levels else table.column(target)
    unlabelled = pd.Series([not label for label in labels], index=table.frame.index, dtype=bool)
    table = table.without(unlabelled, f"no {table.find(target)!r}")
    if table.frame.empty:
        raise InputError(f"{table.file} has no row with a value for {target!r}")
    # A spreadsheet's last row may sum the others, with its caption where a label would be.
    first_named = next(place for place, name in enumerate(table.names) if name)
    is_total = table.frame[first_named].str.strip(" :").str.casefold().isin(TOTALS)
    is_last = is_total.sum() == 1 and is_total.iloc[-1]
    return table.without(is_total & is_last, "a row of totals")


def _features(
    tables: list[Cells], unused: set[str], forced: set[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The training file decides each column's type. Return the columns, and notes."""
    first = tables[0]
    notes = [
        f"Left out column {place + 1}, which has no name."
        for place, name in enumerate(first.names)
        if not name and first.frame[place].str.strip().any()
    ]
    columns = [name for name in first.names if name and name not in unused]
    train = read_columns(first, {name: False if name in forced else None for name in columns})
    empty = [name for name in columns if train[name].isna().all()]
    notes += [f"Left out column {name!r}, which is empty." for name in empty]
    train = train.drop(columns=empty)
    if train.columns.empty:
        raise InputError(f"{first.file} has no column to learn from")
    numeric = {name: pd.api.types.is_numeric_dtype(train[name]) for name in train}
    rest = [read_columns(table, numeric) for table in tables[1:]]
    return pd.concat([train, *rest], ignore_index=True), notes


def _groups(table: Cells, name: str) -> np.ndarray:
    cells = table.column(name)
    if (gaps := cells == "").any():
        raise InputError(f"{table.file}, line {gaps.idxmax()}: no {name!r} to group the row by")
    if cells.nunique() < 2:
        raise InputError(f"column {name!r} has one group, which cannot be split")
    return cells.to_numpy(dtype=str)


def _load_libsvm(
    files: list[Path], taxonomy: trees.Spec, names: trees.Spec, form: Format
) -> Dataset:
    blocks, labels = zip(*(libsvm.read_libsvm(file, form.encoding) for file in files), strict=True)
    X = sparse.vstack([libsvm.with_width(block, blocks[0].shape[1]) for block in blocks]).tocsr()
    y = np.concatenate(labels)
    if not blocks[0].nnz:
        raise InputError(f"{files[0].name} has no index:value pairs; a table needs --target")
    if (y == "").any():
        raise InputError(f"row {np.argmax(y == '') + 1} of the libsvm data has no label")
    notes = doubts.check_target(pd.Series(labels[0].tolist(), name="label"), taxonomy is not None)
    data = Dataset(
        X,
        y,
        "vectors",
        taxonomy=trees.build_tree(y, taxonomy, names, form),
        is_test=np.arange(len(y)) >= len(labels[0]) if len(files) > 1 else None,
        notes=tuple(notes),
    )
    if X.shape[1] > libsvm.NARROW + 1:
        return data
    indices = range(min(blocks[0].indices.min(), 1), X.shape[1])
    return replace(data, X=libsvm.as_table(X, list(indices)), kind="table")
