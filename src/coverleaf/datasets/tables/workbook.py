"""Rows of an xlsx, xls or ods workbook, with each cell as the text that its author typed."""

import datetime
import io
import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.sax import SAXException

import openpyxl
import xlrd
from odf import opendocument, teletype
from odf.table import Table, TableRow

from coverleaf.datasets.tables.header import HEAD, Row, fitness, name_key
from coverleaf.datasets.tables.limits import check_limit
from coverleaf.datasets.tables.source import Format, read_bytes
from coverleaf.errors import InputError

# By title: whether the sheet is visible, and a way to go through its lines of (value, format).
Sheets = dict[str, tuple[bool, Callable[[], Iterator[tuple[int, list[tuple[Any, str]]]]]]]

_DAMAGE = (OSError, LookupError, SyntaxError, struct.error, zipfile.BadZipFile, zlib.error)
_NO_RESULT = re.compile(rb"f>\s*(<(\w+:)?v ?(/>|></(\w+:)?v>))?\s*</(\w+:)?c>")
_XLS_DAMAGE = (xlrd.XLRDError, xlrd.compdoc.CompDocError)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")


def workbook_rows(path: Path, wanted: Sequence[str], form: Format) -> list[Row]:
    """The rows that are not empty, from the sheet that was named or that has the wanted columns."""
    with _opened(path, form.sheet) as sheets:
        rows = partial(_rows, sheets, path.name, form.decimal or ".")
        found = {
            title: fitness(list(islice(rows(title), HEAD)), wanted, form.header)[0]
            for title in sheets
        }
        best = [title for title, count in found.items() if count == max(found.values())]
        if len(best) != 1:
            raise InputError(f"{path.name} has the sheets {best}; choose one with --sheet")
        return _computed(list(rows(best[0])), path, best[0])


def sheet_rows(path: Path, sheet: str | None) -> dict[str, list[Row]]:
    """The rows of the named sheet, or of every visible one that has any."""
    with _opened(path, sheet) as sheets:
        found = {title: list(_rows(sheets, path.name, ".", title)) for title in sheets}
        if not any(found.values()):
            raise InputError(f"{path.name} is empty")
        return {title: _computed(rows, path, title) for title, rows in found.items() if rows}


def typed(value: Any, number_format: str = "", decimal: str = ".") -> str:
    """A cell's value as text."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    # A code such as 0110 or 01.50 is often stored as a number, with a format that restores its
    # zeros. A format that would round the number is not followed.
    if padded := re.fullmatch(r"(0+)(?:\.(0+))?", number_format):
        shown = f"{value:0{len(number_format)}.{len(padded[2] or '')}f}"
        if float(shown) == value:
            return shown.replace(".", decimal)
    is_whole = isinstance(value, int) or (value.is_integer() and abs(value) < 1e16)
    return str(int(value)) if is_whole else repr(float(value)).replace(".", decimal)


@contextmanager
def _opened(path: Path, sheet: str | None) -> Iterator[Sheets]:
    """The named sheet, or else the visible ones."""
    if not (content := read_bytes(path)):
        raise InputError(f"{path.name} is empty")
    suffix = path.suffix.lower()
    try:
        if suffix != ".xls":
            with zipfile.ZipFile(path) as archive:
                check_limit("bytes", sum(part.file_size for part in archive.infolist()), path.name)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we ignore
            sheets = {".xls": _xls, ".ods": _ods}.get(suffix, _xlsx)(content)
            if sheet is None:
                yield {title: found for title, found in sheets.items() if found[0]}
            elif named := [title for title in sheets if name_key(title) == name_key(str(sheet))]:
                yield {named[0]: sheets[named[0]]}
            else:
                raise InputError(f"{path.name} has no sheet {sheet!r}, only {list(sheets)}")
    except (*_DAMAGE, *_XLS_DAMAGE, SAXException) as why:
        raise InputError(f"cannot read {path} as an {suffix[1:]} workbook: {why}") from why


def _rows(sheets: Sheets, name: str, decimal: str, title: str) -> Iterator[Row]:
    count = 0
    for line, row in sheets[title][1]():
        cells = [typed(value, number_format, decimal) for value, number_format in row]
        if any(map(str.strip, cells)):
            check_limit("rows", count, name)
            count += 1
            yield line, cells


def _xlsx(content: bytes) -> Sheets:
    def lines(sheet: Any) -> Iterator[Any]:
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table
        for line, row in enumerate(sheet.iter_rows(), start=1):
            yield line, [(c.value, (c.data_type == "n" and c.number_format) or "") for c in row]

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return {s.title: (s.sheet_state == "visible", partial(lines, s)) for s in book.worksheets}


def _xls(content: bytes) -> Sheets:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def read(cell: Any) -> tuple[Any, str]:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode), ""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ""
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        return value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""

    def lines(sheet: Any) -> Iterator[Any]:
        return enumerate((list(map(read, row)) for row in sheet.get_rows()), start=1)

    return {sheet.name: (not sheet.visibility, partial(lines, sheet)) for sheet in book.sheets()}


def _ods(content: bytes) -> Sheets:
    def read(cell: Any) -> tuple[Any, str]:
        given = {name: value for (_, name), value in cell.attributes.items()}
        shown = "\n".join(teletype.extractText(p) for p in cell.childNodes if p.tagName == "text:p")
        if "value" in given:  # the digits that are shown stand in for the format
            value, digits = float(given["value"]), shown.replace(",", ".")
            is_exact = re.fullmatch(r"\d+(\.\d+)?", digits) and float(digits) == value
            return value, re.sub(r"\d", "0", digits) if is_exact else ""
        if "date-value" in given:
            return datetime.datetime.fromisoformat(given["date-value"]), ""
        return given.get("boolean-value", "").upper() or shown, ""

    def lines(sheet: Any) -> Iterator[Any]:
        line = 1
        for row in sheet.getElementsByType(TableRow):
            found = [node for node in row.childNodes if node.tagName.endswith("table-cell")]
            runs = [(read(cell), _repeats(cell, "columns")) for cell in found]
            while runs and runs[-1][0][0] == "":
                runs.pop()
            check_limit("columns", sum(n for _, n in runs), "a sheet")
            cells = [cell for cell, n in runs for _ in range(n)]
            count = _repeats(row, "rows")
            yield from ((line + extra, cells) for extra in range(count if cells else 0))
            line += count

    tables = opendocument.load(io.BytesIO(content)).getElementsByType(Table)
    return {sheet.getAttribute("name"): (True, partial(lines, sheet)) for sheet in tables}


def _repeats(element: Any, what: str) -> int:
    return int(element.attributes.get((element.qname[0], f"number-{what}-repeated"), 1))


def _computed(rows: list[Row], path: Path, title: str) -> list[Row]:
    """A formula that no spreadsheet has computed reads as an empty cell, though it is no gap."""
    if path.suffix.lower() in (".xls", ".ods"):
        return rows
    with zipfile.ZipFile(path) as archive:  # a quick look, since finding the cell is slow
        if not any(_NO_RESULT.search(archive.read(part)) for part in archive.namelist()):
            return rows
    with (
        closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as values,
        closing(openpyxl.load_workbook(path, read_only=True)) as formulas,
    ):
        formulas[title].reset_dimensions()
        values[title].reset_dimensions()
        for shown, written in zip(values[title].rows, formulas[title].rows, strict=True):
            for value, formula in zip(shown, written, strict=True):
                if formula.data_type == "f" and value.value is None and value.data_type == "n":
                    raise InputError(
                        f"{path.name}, cell {formula.coordinate}: the formula has no saved "
                        "result; open the workbook in a spreadsheet program and save it"
                    )
    return rows
