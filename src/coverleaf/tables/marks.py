"""Decide a column's decimal mark, on which it turns whether 1.200 is over a thousand."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from coverleaf.errors import InputError
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells
from coverleaf.tables.review import review_of
from coverleaf.tables.spelling import Readings
from coverleaf.tables.workbook import is_workbook

_WORDS = {".": "point", ",": "comma"}  # as a stamp has them
_DOUBTFUL = r"[^\w.,]*[1-9]\d{0,2}[.,]\d{3}[^\w.,]*"
FAR = 10  # times the largest training value, past which a reading is not believed


def decimal_mark(
    readings: Readings, table: Cells, marks_beside: set[str], known: Mapping[str, Any]
) -> str | None:
    """The mark of a column of `table`, or None if its numbers are whole under both.

    The user decides, then the column's own cells, the stamp of `predict`, the marks of the numeric
    columns that are read beside it, and what is `known` of it from the training rows.
    """
    name, values = readings.cells.name, readings.values
    if name in table.typed:
        return "."
    if table.form.decimal and name not in added_names(table.names):
        return table.form.decimal
    if readings.marks():
        return max(values, key=lambda mark: np.isfinite(values[mark]).sum())
    doubtful = np.abs(values["."] - values[","]) > 0
    stamped = set(review_of(table).values("decimal")) - {None} if doubtful.any() else set()
    for mark, word in _WORDS.items():
        if stamped == {word}:
            return mark
    if len(stamped) > 1:
        raise _doubt(readings, doubtful, table)
    if len(marks_beside) == 1:
        return next(iter(marks_beside))
    if not doubtful.any():
        return None
    # A workbook's own numbers arrive with a point, whatever mark the training rows had.
    if known.get("decimal") == "," and is_workbook(Path(table.file)):
        raise _doubt(readings, doubtful, table)
    if known.get("decimal"):
        return known["decimal"]
    has_semicolons = table.form.separator == ";" or bool(stamped)
    has_commas = _marks_of_file(table) == {","}
    if has_semicolons and has_commas:
        return ","
    if has_semicolons or has_commas or _may_be_thousands(readings, doubtful, known):
        raise _doubt(readings, doubtful, table)
    return "."


def mark_to_stamp(table: Cells) -> str | None:
    """What a copy of these cells in another file must be told, to be read as they are here."""
    if table.form.decimal:
        word = _WORDS[table.form.decimal]
    elif table.form.separator == ";":
        word = "open"
    elif table.typed:
        word = "point"
    else:
        stamped = set(review_of(table).values("decimal")) - {None}
        return "open" if len(stamped) > 1 else next(iter(stamped), None)
    columns = (column.drop_duplicates() for _, column in table.frame.items())
    return word if any(column.str.fullmatch(_DOUBTFUL).any() for column in columns) else None


def _may_be_thousands(readings: Readings, doubtful: np.ndarray, known: Mapping[str, Any]) -> bool:
    cells = readings.distinct[doubtful]
    if any("," in cell for cell in cells):
        return True
    if "high" in known:  # the training rows had whole numbers, or they would have left a mark
        largest = max(abs(known["low"]), abs(known["high"]))
        return bool(np.abs(readings.values[","][doubtful]).min() <= FAR * largest)
    # A program writes 850.000 beside 2.400, or 2.4 beside 850, but not 850 beside 2.400.
    whole = np.nanmax(np.abs(readings.values["."][~doubtful]), initial=0)
    return bool(whole >= 100 or (whole > 0 and any(cell.endswith("0") for cell in cells)))


def _marks_of_file(table: Cells) -> set[str]:
    """Of all the numeric columns that came with the table, whether they are read or not."""
    added = added_names(table.names)
    marks: set[str] = set()
    for place, name in enumerate(table.names):
        if name not in added and name not in table.typed:
            readings = Readings.of(table.frame[place].head(1000).str.strip())
            if readings.are_numbers():
                marks |= readings.marks()
    return marks


def _doubt(readings: Readings, doubtful: np.ndarray, table: Cells) -> InputError:
    return InputError(
        f"{readings.place(doubtful, table.file)} may hold a decimal mark or a thousands "
        "separator; give --decimal . or --decimal ,"
    )
