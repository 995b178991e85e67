"""The sheets of an xlsx workbook.

openpyxl parses the cells, but does not load the workbook. Loading fails on fonts and fills that we
have no use for, and its quick mode drops merged cells and any row that is stored out of order.
python-calamine gives no number formats, and reads an error such as #DIV/0! as an empty cell.
"""

import io
import re
import zipfile
from functools import cache, partial
from typing import Any
from xml.etree import ElementTree

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml import constants

from coverleaf.tables.limits import check_limit
from coverleaf.tables.workbook.formats import dated
from coverleaf.tables.workbook.sheet import (
    EMPTY,
    UNCOMPUTED,
    Lines,
    Merge,
    StoredCell,
    Worksheet,
    xml_pieces,
)

# "Strict Open XML" is the same format under other namespaces.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": constants.SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": constants.REL_NS.encode(),
}
_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")  # the end of a value that is not empty
# The built-in dates of East Asian editions, which openpyxl does not list.
_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd")


def xlsx_sheets(content: bytes) -> dict[str, Worksheet]:
    book = ExcelReader(_transitional(content), read_only=True, keep_links=False)
    book.read_manifest()
    book.read_workbook()
    styles = _part(book, constants.STYLES_TYPE, constants.ARC_STYLE)
    formats, indents, bold = _number_formats(styles), _indents(styles), _bold(styles)
    dates = set(filter(is_date_format, formats.values()))

    @cache
    def strings() -> list[str]:
        """openpyxl's own table of strings damages their escapes."""
        part = _part(book, constants.SHARED_STRINGS, constants.ARC_SHARED_STRINGS)
        return [Text.from_tree(text).content for text in part.iterfind("{*}si")]

    def count(part: str) -> int:
        with book.archive.open(part) as source:
            return sum(bool(_VALUE.search(row)) for row in xml_pieces(source, b"row>"))

    def read(cell: dict[str, Any]) -> StoredCell:
        value, number_format = cell["value"], formats.get(cell["style_id"], "")
        if cell["data_type"] == "f":
            return "=", UNCOMPUTED, 0, False
        if isinstance(value, str):
            value = _unescaped(value)
        elif cell["data_type"] == "n" and number_format in dates:
            value, number_format = dated(value, number_format, book.wb.epoch), ""
        return value, number_format, indents.get(cell["style_id"], 0), cell["style_id"] in bold

    def lines(part: str, merges: list[Merge]) -> Lines:
        with book.archive.open(part) as source:
            parser = _Parser(source, strings(), data_only=True)
            for line, cells in parser.parse():
                row = {cell["column"]: read(cell) for cell in cells if cell["value"] is not None}
                check_limit("columns", width := max(row, default=0), "a sheet")
                yield line, [row.get(column, EMPTY) for column in range(1, width + 1)]
        if parser.merged_cells:
            merges += [Merge(*merged.bounds) for merged in parser.merged_cells.mergeCell]

    return {
        sheet.name: Worksheet(
            sheet.state == "visible", partial(lines, link.target), partial(count, link.target)
        )
        for sheet, link in book.parser.find_sheets()
        if link.Type.endswith("/worksheet")
    }


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        """A formula with no saved result gets the type "f"."""
        cell = super().parse_cell(element)
        is_empty = cell["value"] is None and cell["data_type"] == "n"
        if is_empty and element.find("{*}f") is not None:
            cell |= {"value": "", "data_type": "f"}
        return cell


def _transitional(content: bytes) -> io.BytesIO:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not any(name in archive.read(constants.ARC_ROOT_RELS) for name in _STRICT):
            return io.BytesIO(content)
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as renamed:
            for name in archive.namelist():
                part = archive.read(name)
                for strict, usual in _STRICT.items():
                    part = part.replace(b'"' + strict, b'"' + usual)
                renamed.writestr(name, part)
    return copy


def _part(book: ExcelReader, content_type: str, usual_name: str) -> ElementTree.Element:
    """A part that a workbook need not have."""
    entry = book.package.find(content_type)
    name = usual_name if entry is None else entry.PartName[1:]
    if name not in book.valid_files:
        return ElementTree.Element("absent")
    return ElementTree.fromstring(book.archive.read(name))


def _number_formats(styles: ElementTree.Element) -> dict[int, str]:
    """By the number of a cell's style."""
    known = _ASIAN_DATES | BUILTIN_FORMATS
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        known[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"]
    used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {place: known.get(number, "") for place, number in enumerate(used)}


def _indents(styles: ElementTree.Element) -> dict[int, int]:
    """By the number of a cell's style."""
    alignments = (style.find("{*}alignment") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        place: int(float(alignment.get("indent", 0)))
        for place, alignment in enumerate(alignments)
        if alignment is not None
    }


def _bold(styles: ElementTree.Element) -> set[int]:
    """The numbers of the cells' styles that have a bold font."""
    marks = enumerate(font.find("{*}b") for font in styles.iterfind("{*}fonts/{*}font"))
    fonts = {str(n) for n, b in marks if b is not None and b.get("val") not in ("0", "false")}
    used = enumerate(style.get("fontId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {place for place, font in used if font in fonts}


def _unescaped(text: str) -> str:
    """_x000D_ is a carriage return. The escapes are of UTF-16, where an emoji takes two."""
    if "_x" not in text:
        return text
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
