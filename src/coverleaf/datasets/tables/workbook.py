"""Rows of an xlsx workbook, with each cell as the text that its author typed."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from coverleaf.datasets.tables.header import HEAD, Row, fitness, name_key
from coverleaf.datasets.tables.limits import check_limit
from coverleaf.datasets.tables.source import Format, read_bytes
from coverleaf.errors import InputError

SUFFIXES = (".xlsx", ".xlsm")


def workbook_rows(path: Path, wanted: Sequence[str], form: Format) -> list[Row]:
    """The rows that are not empty, from the sheet that was named or that has the wanted columns."""
    if not read_bytes(path):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit("bytes", sum(entry.file_size for entry in archive.infolist()), path.name)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we ignore
            with (
                closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as values,
                closing(openpyxl.load_workbook(path, read_only=True)) as formulas,
            ):
                sheet = _choose(values, path.name, wanted, form)
                rows = list(_rows(sheet, path.name, form))
                if any("" in cells or len(cells) < len(rows[0][1]) for _, cells in rows):
                    _refuse_uncomputed(sheet, formulas[sheet.title], path.name)
                return rows
    except (OSError, KeyError, SyntaxError, zipfile.BadZipFile, zlib.error) as why:
        raise InputError(f"cannot read {path} as an xlsx workbook: {why}") from why


def _choose(book: Any, name: str, wanted: Sequence[str], form: Format) -> Any:
    if form.sheet is not None:
        for sheet in book.worksheets:
            if name_key(sheet.title) == name_key(str(form.sheet)):
                return sheet
        raise InputError(f"{name} has no sheet {form.sheet!r}, only {book.sheetnames}")
    found = {
        sheet.title: fitness(list(islice(_rows(sheet, name, form), HEAD)), wanted, form.header)[0]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    best = [title for title, count in found.items() if count == max(found.values())]
    if len(best) != 1:
        raise InputError(f"{name} has the sheets {best}; choose one with --sheet")
    return book[best[0]]


def _rows(sheet: Any, name: str, form: Format) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    count = 0
    for line, row in enumerate(sheet.iter_rows(), start=1):
        cells = [_typed(cell, form.decimal or ".") for cell in row]
        if any(map(str.strip, cells)):
            check_limit("rows", count, name)
            count += 1
            yield line, cells


def _typed(cell: Any, decimal: str) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    if value != int(value) or abs(value) >= 1e16:
        return repr(value).replace(".", decimal)
    # A code such as 0110 is often stored as 110, with a format that restores the zero.
    padded = re.fullmatch("0+", cell.number_format or "")
    return str(int(value)).zfill(len(padded[0]) if padded else 0)


def _refuse_uncomputed(values: Any, formulas: Any, name: str) -> None:
    """A formula that no spreadsheet has computed reads as an empty cell, though it is no gap."""
    formulas.reset_dimensions()
    for shown, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        for value, formula in zip(shown, written, strict=True):
            if formula.data_type == "f" and value.value is None and value.data_type == "n":
                raise InputError(
                    f"{name}, cell {formula.coordinate}: the formula has no saved result; "
                    "open the workbook in a spreadsheet program and save it"
                )
