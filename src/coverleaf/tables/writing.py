"""Write predictions so that a spreadsheet shows every label as the text that it is."""

import bz2
import csv
import gzip
import io
import lzma
import mimetypes
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from coverleaf.errors import InputError
from coverleaf.files import atomic, check_destination, is_model
from coverleaf.formulas import guarded

CELL_LIMIT = 32_767  # characters in a workbook's cell
SHEET_LIMIT = 1_048_576  # rows
WIDEST = 48  # characters in a column, beyond which its cells wrap
TALLEST = 25  # lines in a row, which a workbook limits to 409 points
TABLES = (".csv", ".tsv", ".xlsx")
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}
# Formats that Python's list of media types lacks.
OTHERS = ".ods .xlsb .xlsm .numbers .parquet .feather .jsonl .arff .zst .7z .model .yaml .yml"


def check_table_destination(out: Path, inputs: Iterable[Path | None], flag: str = "--out") -> None:
    """Refuse an ending that promises another format, and a file that is not a table."""
    ending = _ending(out)
    media = mimetypes.MimeTypes().types_map[True].get(ending, "text/plain")
    is_other = ending not in TABLES and (media != "text/plain" or ending in OTHERS.split())
    if is_other or (ending == ".xlsx" and out.suffix.lower() in PACKERS):
        raise InputError(
            f"{flag} {out} has an ending that cannot be written; use .csv or .tsv, which may be "
            "followed by .gz, .bz2 or .xz, or use .xlsx"
        )

    def is_table(path: Path) -> bool:
        if ending in TABLES or path.suffix.lower() in PACKERS:
            return ending in TABLES and not is_model(path)
        with path.open("rb") as file:  # the name says nothing, so it must be our own output
            header = file.readline(1 << 20)
        return (b",confidence" in header or b",estimate,low" in header) and not is_model(path)

    check_destination(out, inputs, is_table, flag)


def _ending(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in PACKERS else path).suffix.lower()


def is_xlsx(path: Path | None) -> bool:
    return path is not None and _ending(path) == ".xlsx"


def write_rows(
    rows: Sequence[Sequence[Any]],
    path: Path | None,
    verbatim: bool,
    sheet: str = "predictions",
    entry: str | None = None,
) -> list[str]:
    """Write a header and rows to `path`, in the form that its suffix names; return warnings.

    `entry` names the column of a workbook that a person is to fill in.
    """
    suffix = _ending(path) if path else ""
    if path and is_xlsx(path):
        _write_workbook(rows, path, sheet, entry)
        return []
    formulas = set() if verbatim else {c for row in rows for c in row if guarded(str(c)) != str(c)}
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerows([guarded(cell) if cell in formulas else cell for cell in row] for row in rows)
    if path:
        with atomic(path) as scratch:
            scratch.write_bytes(PACKERS.get(path.suffix.lower(), bytes)(text.getvalue().encode()))
    else:
        sys.stdout.buffer.write(text.getvalue().encode())
        sys.stdout.buffer.flush()
    if not formulas:
        return []
    return [
        f"Cells such as {min(formulas)[:30]!r} got a leading ', or a spreadsheet would take them "
        "for formulas. --verbatim, or an .xlsx output, keeps them as they are."
    ]


def _write_workbook(
    rows: Sequence[Sequence[Any]], path: Path, title: str, entry: str | None
) -> None:
    if len(rows) > SHEET_LIMIT:
        raise InputError(f"a workbook holds at most {SHEET_LIMIT:,} rows; write a .csv")
    for line, row in enumerate(rows, start=1):
        for value in map(str, row):
            if len(_escaped(value)) > CELL_LIMIT or ILLEGAL_CHARACTERS_RE.search(value):
                raise InputError(
                    f"row {line} has a control character or a very long cell, which a workbook "
                    "cannot hold; write a .csv"
                )
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    header, models = WriteOnlyCell(sheet), [WriteOnlyCell(sheet) for _ in rows[0]]
    header.font = Font("Calibri", 11, bold=True)
    for place, (name, *values) in enumerate(zip(*rows[:1000], strict=True)):
        width = max(len(name) + 3, 9, *(len(str(value)) for value in values))  # 3 for the filter
        sheet.column_dimensions[get_column_letter(place + 1)].width = min(width, WIDEST) + 2
        # Numbers go left too, or they would run into the code in the next column.
        models[place].alignment = Alignment("left", "top", wrap_text=True)
        if name == entry:  # formatted as text, so that a typed 0110 or 1.10 stays what it is
            models[place].number_format = "@"
            models[place].fill = PatternFill("solid", fgColor="FFF8DC")

    def cell(value: Any, model: Any) -> Any:
        made = Cell(sheet, 1, 1, None if value == "" else value, model._style)
        if isinstance(made.value, str):
            made.value = _escaped(value)
            made.data_type = "s"  # openpyxl takes a string that starts with = for a formula
        return made

    sheet.append([cell(name, header) for name in rows[0]])
    for line, row in enumerate(rows[1:], start=2):
        # LibreOffice does not fit these rows to their wrapped text by itself.
        if (lines := max(map(_lines, row))) > 1:
            sheet.row_dimensions[line].height = 15 * min(lines, TALLEST)
        sheet.append(list(map(cell, row, models)))
    with atomic(path) as scratch:
        book.save(scratch)


def _lines(value: Any) -> int:
    """About how many a cell takes in the widest column."""
    return sum(len(part) // WIDEST + 1 for part in str(value).splitlines())


def _escaped(text: str) -> str:
    """A workbook reads _x0041_ as the letter A, unless its first underscore is escaped."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
