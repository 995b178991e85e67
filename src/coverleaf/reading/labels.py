"""Which rows of some tables have a label, and those labels in their tree."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading import doubts, trees
from coverleaf.reading.spec import TableSpec
from coverleaf.tables.cells import Cells, read_cells
from coverleaf.tables.header import TOTALS
from coverleaf.taxonomy import Taxonomy


def read_labelled(files: list[Path], wanted: list[str], spec: TableSpec) -> list[Cells]:
    """Each file's rows that have a label. `wanted` are the columns that every file must have.

    A reviewer gives only the label, so a later table may lack the levels and the names.
    """
    target, levels = str(spec.target), spec.levels
    first = labelled(read_cells(files[0], wanted + levels, spec.form), target, levels)
    tables = [first]
    for file in files[1:]:
        table = read_cells(file, wanted, spec.form)
        if not all(map(table.has, levels)):
            table = trees.with_levels(labelled(table, target, []), first, levels, target)
        if spec.names_column:
            table = table.with_empty(spec.names_column)
        tables.append(labelled(table, target, levels))
    return tables


def labelled(table: Cells, target: str, levels: Sequence[str]) -> Cells:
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


def read_labels(
    tables: list[Cells], training: list[Cells], tree: trees.Tree
) -> tuple[np.ndarray, Taxonomy | None, list[str]]:
    """The labels of all `tables`, their tree, and notes. Names come from the `training` tables."""
    spec, target = tree.spec, str(tree.spec.target)
    notes = [note for table in tables for note in table.notes]
    for table in tables:
        notes += doubts.doubt_first_rows(table.column(target), table.file)
    paths, titles = [], []
    if spec.levels:
        for table in tables:
            paths += trees.level_paths(table, spec.levels, target)
        labels, renamed = trees.path_labels(paths)
        notes += renamed
    else:
        labels = [label for table in tables for label in table.column(target)]
    if spec.names_column:
        titles = [title for table in training for title in table.column(spec.names_column)]
    y, taxonomy = tree.build(np.array(labels, dtype=str), paths, titles)
    return y, taxonomy, notes
