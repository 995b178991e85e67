"""The sheets of an ods workbook, which is XML that holds each cell's value and its text as shown.

odfpy returns the first part of a damaged file as if it were all, so it is not used.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from coverleaf.tables.limits import check_limit
from coverleaf.tables.workbook.formats import clock
from coverleaf.tables.workbook.sheet import (
    EMPTY,
    UNCOMPUTED,
    Lines,
    Merge,
    StoredCell,
    Worksheet,
    xml_pieces,
)

OFFICE, STYLE, TABLE, TEXT, FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "xsl-fo-compatible")
)
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
_GROUPS = (f"{TABLE}table-header-rows", f"{TABLE}table-rows", f"{TABLE}table-row-group")
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_UNITS = {"D": "days", "H": "hours", "M": "minutes", "S": "seconds"}
_ERROR = re.compile(r"#[A-Z][A-Z/0]*[!?]?|Err:\d+")  # whose stored value is 0
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.\s'’]\d{2,3})*[,.\s'’]\d{3}")


def ods_sheets(content: bytes) -> dict[str, Worksheet]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_rows(archive)
        root = fromstring(archive.read("content.xml"))
    hiding = f".//{STYLE}table-properties[@{TABLE}display='false']/.."
    hidden = {style.get(f"{STYLE}name") for style in root.iterfind(hiding)}
    bolding = f".//{STYLE}text-properties[@{FO}font-weight='bold']/.."
    bold = {style.get(f"{STYLE}name") for style in root.iterfind(bolding)}
    indents = _indents(root)
    return {
        sheet.get(f"{TABLE}name", ""): Worksheet(
            sheet.get(f"{TABLE}style-name") not in hidden,
            partial(_lines, sheet, indents, bold),
            partial(_count_rows, sheet),
        )
        for sheet in root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")
    }


def _check_rows(archive: zipfile.ZipFile) -> None:
    """All sheets are parsed at once, so one that is too long must be found before."""
    rows = 0
    with archive.open("content.xml") as source:
        for row in xml_pieces(source, b"</table:table-row>"):
            if b"</table:table>" in row:
                rows = 0
            if b"</text:p>" in row:
                check_limit("rows", rows, "a sheet")
                rows += 1


def _count_rows(sheet: Element) -> int:
    filled = (row for row in _rows(sheet) if row.find(f"*/{TEXT}p") is not None)
    return sum(_count(row, "rows-repeated") for row in filled)


def _indents(root: Element) -> dict[str | None, int]:
    """By the name of a style: the rank of its left margin among those of the workbook."""
    margins = {
        style.get(f"{STYLE}name"): float(length[0])
        for style in root.iter(f"{STYLE}style")
        for paragraph in style.iterfind(f"{STYLE}paragraph-properties")
        if (length := re.match(r"[\d.]+", paragraph.get(f"{FO}margin-left", "")))
    }
    steps = sorted({0, *margins.values()})
    return {name: steps.index(margin) for name, margin in margins.items()}


def _lines(
    sheet: Element, indents: dict[str | None, int], bold: set[str | None], merges: list[Merge]
) -> Lines:
    line = 1
    for row in _rows(sheet):
        cells: list[StoredCell] = []
        column = 1
        for node in (node for node in row if node.tag in _CELLS):
            repeats = _count(node, "columns-repeated")
            value, number_format = _read(node)
            if value is not None:  # empty cells are repeated to the sheet's end
                style = node.get(f"{TABLE}style-name")
                cell = (value, number_format, indents.get(style, 0), style in bold)
                check_limit("columns", column + repeats - 1, "a sheet")
                cells += [EMPTY] * (column - 1 - len(cells)) + [cell] * repeats
                wide, high = _count(node, "columns-spanned"), _count(node, "rows-spanned")
                if wide * high > 1:
                    merges.append(Merge(column, line, column + wide - 1, line + high - 1))
            column += repeats
        repeats = _count(row, "rows-repeated")
        yield from ((line + extra, cells) for extra in range(repeats if cells else 0))
        line += repeats


def _rows(group: Element) -> Iterator[Element]:
    for node in group:
        if node.tag == f"{TABLE}table-row":
            yield node
        elif node.tag in _GROUPS:
            yield from _rows(node)


def _count(node: Element, what: str) -> int:
    return int(node.get(f"{TABLE}number-{what}", 1))


def _read(cell: Element) -> tuple[Any, str]:
    """Its value and its number format."""
    shown = "\n".join(map(_text, cell.iterfind(f"{TEXT}p")))
    if _ERROR.fullmatch(shown):
        return shown, ""
    if (number := cell.get(f"{OFFICE}value")) and shown not in ("TRUE", "FALSE"):
        is_plain = cell.get(f"{OFFICE}value-type") == "float"
        return float(number), _format(float(number), shown.strip()) if is_plain else ""
    if date := cell.get(f"{OFFICE}date-value"):
        try:
            return datetime.datetime.fromisoformat(date), ""
        except ValueError:  # a year past 9999
            return date, ""
    if time := cell.get(f"{OFFICE}time-value"):
        return clock(_duration(time)), ""
    truth = cell.get(f"{OFFICE}boolean-value", "").upper()
    if text := truth or cell.get(f"{OFFICE}string-value") or shown:
        return text, ""
    is_computed = cell.get(f"{OFFICE}value-type") or cell.find(f"{TEXT}p") is not None
    if cell.get(f"{TABLE}formula") and not is_computed:
        return "=", UNCOMPUTED
    return None, ""


def _duration(iso: str) -> datetime.timedelta:
    """Such as PT36H00M00S."""
    parts = re.findall(r"([\d.]+)([DHMS])", iso)
    span = datetime.timedelta(**{_UNITS[unit]: float(amount) for amount, unit in parts})
    return -span if iso.startswith("-") else span


def _text(node: Element) -> str:
    if node.tag in _SPACES:
        return _SPACES[node.tag] * int(node.get(f"{TEXT}c", 1))
    if not node.tag.startswith(TEXT):  # a comment or a picture
        return ""
    return (node.text or "") + "".join(_text(inner) + (inner.tail or "") for inner in node)


def _format(value: float, shown: str) -> str:
    """The number format under which `value` looks as it is shown, if no digit is lost."""
    if re.fullmatch(r"-?\d+([.,]\d+)?", shown) and float(shown.replace(",", ".")) == value:
        return re.sub(r"\d", "0", shown.removeprefix("-")).replace(",", ".")
    digits = re.sub(r"\D", "", shown)
    if digits and float(digits) == value and not _THOUSANDS.fullmatch(shown):
        return "".join("0" if mark.isdecimal() else f"\\{mark}" for mark in shown)
    return ""
