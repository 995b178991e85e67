"""Cells of several tables as one column that knows each one's file and line."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from coverleaf.rows.label_sets import Codes
from coverleaf.tables.cells import Cells
from coverleaf.tables.header import lines_of


def placed(tables: Sequence[Cells], name: str) -> pd.Series:
    """A column of all `tables`, `stacked`."""
    return stacked(tables, [table.column(name) for table in tables])


def stacked(tables: Sequence[Cells], columns: list[pd.Series]) -> pd.Series:
    """A value for each row of the `tables`, by its table (a number), file and line."""
    keys = [(number, table.file) for number, table in enumerate(tables)]
    return pd.concat(columns, keys=keys, names=["table", "file", "line"]).rename(columns[0].name)


def places_of(cells: pd.Series) -> str:
    """Where some `placed` cells are, as in "line 5 of a.csv and line 2 of b.csv"."""
    rows = cells.index.unique().to_frame(index=False)
    by_file = rows.groupby("file", sort=False).line
    return " and ".join(lines_of(lines.tolist(), file) for file, lines in by_file)


def each_code(cells: pd.Series, separator: str | None) -> pd.Series:
    """The codes in the cells, in order. The index repeats for several; an empty cell stays."""
    if not separator:
        return cells
    return cells.map(lambda cell: codes_in(cell, separator) or [""]).explode()


def codes_by_row(codes: pd.Series) -> list[Codes]:
    """What `each_code` parted, together again for each row."""
    starts = np.flatnonzero(~codes.index.duplicated()).tolist()
    flat = list(map(str, codes))
    return [tuple(dict.fromkeys(flat[start:end])) for start, end in pairwise([*starts, len(flat)])]


def codes_in(cell: str, separator: str) -> list[str]:
    parts = cell.split(separator.replace("\\n", "\n"))  # a line break is hard to type
    return list(filter(None, map(str.strip, parts)))


def with_cells(table: Cells, name: str, cells: pd.Series) -> Cells:
    """The table with other cells in one of its columns."""
    frame = table.frame.copy()
    frame[table.names.index(table.find(name))] = cells
    return replace(table, frame=frame)
