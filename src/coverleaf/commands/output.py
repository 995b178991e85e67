"""Write predictions so that a spreadsheet shows every label as the text that it is."""

import csv
import io
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from coverleaf.datasets.tables.numbers import parse_number
from coverleaf.errors import InputError
from coverleaf.files import atomic

CELL_LIMIT = 32_767  # characters in a workbook's cell


def write_rows(rows: Sequence[Sequence[Any]], path: Path | None, verbatim: bool) -> list[str]:
    """Write a header and rows to `path`, in the form that its suffix names; return warnings."""
    suffix = path.suffix.lower() if path else ""
    if path and suffix == ".xlsx":
        _write_workbook(rows, path)
        return []
    formulas = set() if verbatim else {cell for row in rows for cell in row if _is_formula(cell)}
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerows([f"'{cell}" if cell in formulas else cell for cell in row] for row in rows)
    if path:
        with atomic(path) as scratch:
            scratch.write_bytes(text.getvalue().encode())
    else:
        sys.stdout.buffer.write(text.getvalue().encode())
    if not formulas:
        return []
    return [
        f"Cells such as {min(formulas)[:30]!r} got a leading ', or a spreadsheet would take them "
        "for formulas. --verbatim, or an .xlsx output, keeps them as they are."
    ]


def _is_formula(cell: Any) -> bool:
    if not isinstance(cell, str) or not cell.lstrip().startswith(("=", "+", "-", "@")):
        return False
    is_number = any(not math.isnan(parse_number(cell.strip(), mark)) for mark in ".,")
    return not is_number and bool(cell.strip(" =+-@"))


def _write_workbook(rows: Sequence[Sequence[Any]], path: Path) -> None:
    for line, row in enumerate(rows, start=1):
        for value in map(str, row):
            if len(value) > CELL_LIMIT or ILLEGAL_CHARACTERS_RE.search(value):
                raise InputError(
                    f"row {line} has a control character or a very long cell, which a workbook "
                    "cannot hold; write a .csv"
                )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")

    def cell(value: Any) -> Any:
        made = WriteOnlyCell(sheet, None if value == "" else value)
        if isinstance(made.value, str):
            made.data_type = "s"  # openpyxl takes a string that starts with = for a formula
        return made

    for row in rows:
        sheet.append(list(map(cell, row)))
    with atomic(path) as scratch:
        book.save(scratch)
