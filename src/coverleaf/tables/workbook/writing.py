"""An xlsx workbook for people to read and fill in, in which every text stays the text it is."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from coverleaf.errors import InputError
from coverleaf.formulas import guarded
from coverleaf.tables.answers import STAMP, Entry

CELL_LIMIT = 32_767  # characters
SHEET_LIMIT = 1_048_576  # rows
WIDEST = 48  # characters in a column, beyond which its cells wrap
TALLEST = 25  # lines in a row, which a workbook limits to 409 points
# What XML cannot hold or would change, and the _ of a text that could be taken for an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def xlsx_bytes(rows: Sequence[Sequence[Any]], title: str, entry: Entry | None) -> bytes:
    """A workbook whose sheet `title` has this header and these rows."""
    _check_size(rows)
    book = openpyxl.Workbook(write_only=True)
    try:
        sheet = book.create_sheet(title)
        if entry:
            _offer_codes(book, sheet, entry.codes, list(rows[0]).index(entry.column), len(rows))
        _fill(sheet, rows, entry)
        book.save(content := io.BytesIO())
    except BaseException:
        # Each sheet streams into a temporary file. Left open, it prints a traceback at the exit.
        for unfinished in book.worksheets:
            for stream in (unfinished._rows, unfinished._writer):
                with suppress(Exception):
                    stream.close()
        raise
    return content.getvalue()


def _check_size(rows: Sequence[Sequence[Any]]) -> None:
    if len(rows) > SHEET_LIMIT:
        raise InputError(f"a workbook holds at most {SHEET_LIMIT:,} rows; write a .csv")
    for line, row in enumerate(rows, start=1):
        if any(len(_escaped(str(value))) > CELL_LIMIT for value in row):
            raise InputError(
                f"row {line} has a cell of over {CELL_LIMIT:,} characters, which a workbook "
                "cannot hold; write a .csv"
            )


def _offer_codes(book: Any, sheet: Any, codes: Sequence[str], place: int, height: int) -> None:
    """A list that is written out may have only 255 characters, so it goes on a hidden sheet."""
    listing = book.create_sheet("codes")
    listing.sheet_state = "hidden"
    for code in codes:
        listing.append([_cell(listing, code, None)])
    choice = DataValidation(
        type="list",
        formula1=f"codes!$A$1:$A${len(codes)}",
        allow_blank=True,
        showErrorMessage=True,
        errorStyle="warning",  # a reviewer may insist, on a new code or on "uncodable"
        error="This is none of the model's codes.",
    )
    letter = get_column_letter(place + 1)
    choice.add(f"{letter}2:{letter}{height}")
    sheet.data_validations.append(choice)


def _fill(sheet: Any, rows: Sequence[Sequence[Any]], entry: Entry | None) -> None:
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    wraps = [not name.startswith(STAMP) for name in rows[0]]
    styles = []
    for place, (name, *values) in enumerate(zip(*rows[:1000], strict=True)):
        width = max(len(name) + 3, 9, *(len(str(value)) for value in values))  # 3 for the filter
        sheet.column_dimensions[get_column_letter(place + 1)].width = min(width, WIDEST) + 2
        model = openpyxl.cell.WriteOnlyCell(sheet)
        # Numbers go left too, or they would run into the code in the next column.
        model.alignment = Alignment("left", "top", wrap_text=wraps[place])
        if entry and name == entry.column:
            model.number_format = "@"  # text, so that a typed 0110 or 1.10 stays what it is
            model.fill = PatternFill("solid", fgColor="FFF8DC")
        styles.append(model._style)
    header = openpyxl.cell.WriteOnlyCell(sheet)
    header.font = Font("Calibri", 11, bold=True)
    sheet.append([_cell(sheet, name, header._style) for name in rows[0]])
    for line, row in enumerate(rows[1:], start=2):
        # LibreOffice does not fit these rows to their wrapped text by itself.
        lines = max((_lines(v) for v, wrap in zip(row, wraps, strict=True) if wrap), default=1)
        if lines > 1:
            sheet.row_dimensions[line].height = 15 * min(lines, TALLEST)
        sheet.append([_cell(sheet, value, style) for value, style in zip(row, styles, strict=True)])


def _cell(sheet: Any, value: Any, style: Any) -> Any:
    if not isinstance(value, str):
        return openpyxl.cell.Cell(sheet, 1, 1, value, style)
    cell = openpyxl.cell.Cell(sheet, 1, 1, _escaped(value) or None, style)
    if value:
        cell.data_type = "s"  # openpyxl takes a string that starts with = for a formula
    return cell


def _lines(value: Any) -> int:
    """About how many a cell takes in the widest column."""
    return sum(len(part) // WIDEST + 1 for part in str(value).splitlines())


def _escaped(text: str) -> str:
    """With _x000B_ for a control character, and a second ' where reading would take one off."""
    if text.startswith("'"):
        text = guarded(text)
    return _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
