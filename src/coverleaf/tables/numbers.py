"""Read a table's columns as numbers or as categories."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells
from coverleaf.tables.marks import decimal_mark
from coverleaf.tables.spelling import GAPS, Readings, parse_number

LARGEST = 1e100  # the squares of larger numbers, and sums of them, would overflow

KnownNumbers = Mapping[str, Mapping[str, Any]]  # each column's "decimal" mark, "low" and "high"


def read_columns(
    table: Cells, numeric: Mapping[str, bool | None], record: KnownNumbers | None = None
) -> pd.DataFrame:
    """Read each named column as numbers (True), as categories (False) or as it looks (None).

    `record` is a data set's `numbers`. It settles a decimal mark that these rows leave open.
    """
    return read_marked(table, numeric, record or {})[0]


def read_marked(
    table: Cells, numeric: Mapping[str, bool | None], record: KnownNumbers, cure: str = ""
) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """The columns, and each numeric one's decimal mark if anything said which it is."""
    numbers = {}
    for name, is_numeric in numeric.items():
        if is_numeric is not False:
            readings = Readings.of(table.column(name))
            if is_numeric or (name not in table.coded and readings.are_numbers()):
                numbers[name] = readings
    # These have a point whatever the rest of the file has, so they say nothing of it.
    apart = {*table.typed, *added_names(table.names)}
    spelt = [readings for readings in numbers.values() if readings.cells.name not in apart]
    marks_beside = set().union(*(readings.marks() for readings in spelt))
    columns, marks = {}, {}
    for name in numeric:
        if name in numbers:
            marks[name] = decimal_mark(numbers[name], table, marks_beside, record.get(name, {}))
            columns[name] = _numbers(numbers[name], marks[name] or ".", table, cure)
        else:
            cells = table.column(name)
            columns[name] = cells.mask(cells.isin(GAPS)).reset_index(drop=True)
    return pd.DataFrame(columns), marks


def _numbers(readings: Readings, decimal: str, table: Cells, cure: str) -> np.ndarray:
    values = readings.values[decimal]
    if (wrong := np.isnan(values) & ~readings.is_gap).any():
        raise InputError(
            f"{readings.place(wrong, table.file)} is not a number like the others; "
            f"correct it, or declare it a gap with --missing{cure}"
        )
    # -999.0 is the gap -999, however either is spelt.
    gaps = [parse_number(gap, decimal) for gap in table.form.missing]
    values = np.where(np.isin(values, gaps), np.nan, values)
    if (wrong := np.abs(values) > LARGEST).any():
        raise InputError(
            f"{readings.place(wrong, table.file)} is too large to compute with (the limit is "
            f"{LARGEST:g}); rescale the column, or declare the value a gap with --missing"
        )
    return values[readings.codes]
