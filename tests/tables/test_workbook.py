"""The same sheets as xlsx, xls and ods must give the same cells."""

import datetime
import random
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt

from coverleaf.errors import InputError
from coverleaf.tables.cells import read_cells, read_sheets
from coverleaf.tables.limits import LIMITS
from coverleaf.tables.source import Format
from coverleaf.tables.writing import write_table


class Cell(NamedTuple):
    value: object
    format: str = "General"
    shown: str = ""  # which only an ods file holds
    high: int = 1
    wide: int = 1


def cells_of(rows):
    for line, row in enumerate(rows):
        for place, cell in enumerate(row):
            if cell is not None:
                yield line, place, cell if isinstance(cell, Cell) else Cell(cell)


def xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for line, place, cell in cells_of(rows):
            sheet.cell(line + 1, place + 1, cell.value).number_format = cell.format
            if cell.high * cell.wide > 1:
                sheet.merge_cells(None, line + 1, place + 1, line + cell.high, place + cell.wide)
    book.save(path)


def xls(path, sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        sheet.visibility = int(title == "hidden")
        for line, place, cell in cells_of(rows):
            content = cell.value, xlwt.easyxf(num_format_str=cell.format)
            if cell.high * cell.wide > 1:
                sheet.write_merge(
                    line, line + cell.high - 1, place, place + cell.wide - 1, *content
                )
            else:
                sheet.write(line, place, *content)
    book.save(path)


def ods(path, sheets):
    def cell_xml(cell):
        if cell is None:
            return "<table:covered-table-cell/>"
        cell = cell if isinstance(cell, Cell) else Cell(cell)
        given = (
            f'table:number-rows-spanned="{cell.high}" table:number-columns-spanned="{cell.wide}"'
        )
        if "h" in cell.format:
            given += f' office:time-value="PT{24 * cell.value:.0f}H00M00S"'
        elif isinstance(cell.value, datetime.date):
            given += f' office:date-value="{cell.value}"'
        elif not isinstance(cell.value, str):
            given += f' office:value-type="float" office:value="{cell.value}"'
        note = "<office:annotation><text:p>a comment</text:p></office:annotation>"
        text = escape(cell.shown or str(cell.value)).replace(" ", "<text:s/>")
        return f"<table:table-cell {given}>{note}<text:p>{text}</text:p></table:table-cell>"

    body = ""
    for title, rows in sheets.items():
        body += f'<table:table table:name="{title}" table:style-name="{title}">'
        for row in rows:
            body += f"<table:table-row>{''.join(map(cell_xml, row))}"
            body += '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        body += '<table:table-row table:number-rows-repeated="1000000"/></table:table>'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>"
            '<style:style style:name="hidden"><style:table-properties table:display="false"/>'
            "</style:style></office:automatic-styles><office:body><office:spreadsheet>"
            f"{body}</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.fixture(params=[xlsx, xls, ods])
def saved(request, tmp_path):
    def write(**sheets):
        request.param(path := tmp_path / f"t.{request.param.__name__}", sheets)
        return path

    return write


def read(path, *wanted, **form):
    return read_cells(path, wanted, Format(**form)).frame.to_numpy().tolist()


def edited(path, edit):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    changed = {name: edit(part) for name, part in parts.items()}
    assert changed != parts
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in changed.items():
            archive.writestr(name, part)
    return path


CODES = [
    Cell(110, "0000", "0110"),
    Cell(1.5, "00.00", "01.50"),
    Cell(-1.5, "0.00", "-1.50"),
    Cell(11011, r"00\-0000", "01-1011"),
    Cell(111011, "##-####", "11-1011"),
    Cell(1234567, "00-0000", "123-4567"),
    Cell(111, '00"."00', "01.11"),
    Cell(12, '"C"000', "C012"),
    Cell(110, "0000;@", "0110"),
    Cell(110, "[$-409]0000_ ", "0110"),
    Cell(datetime.date(2023, 3, 15), "yyyy-mm-dd", "2023-03-15"),
    Cell(0.5, "hh:mm:ss", "12:00:00"),
    Cell(1.5, "[h]:mm:ss", "36:00:00"),
    Cell("night  nurse & <aide>", shown="night  nurse & <aide>"),
]
QUANTITIES = [
    Cell(1.125, "0.00", "1.13"),
    Cell(1234, "#,##0", "1,234"),
    Cell(1234, '#"."##0', "1.234"),
    Cell(12, '0" kg"', "12 kg"),
    Cell(12.5, '"R"0.00', "R12.50"),
    Cell(0.25, "0%", "25%"),
    Cell(-5, "00-00;(0)", "(5)"),
    Cell(20240131, "yyyy-mm-dd", "###"),
]


def test_a_code_is_read_as_shown_and_a_quantity_as_stored(saved):
    found = read(saved(data=[["x"], *([cell] for cell in CODES + QUANTITIES)]))
    assert found == [[cell.shown] for cell in CODES] + [[str(cell.value)] for cell in QUANTITIES]


def test_a_hidden_sheet_is_read_only_when_named(saved):
    path = saved(new=[["x"], ["new"]], hidden=[["x"], ["old"]])
    assert read(path, "x") == [["new"]]
    assert read(path, "x", sheet="hidden") == [["old"]]
    assert list(read_sheets(path, None, "utf-8")) == ["new"]


def test_merged_cells_count_in_each_of_their_rows(saved):
    rows = [[Cell("Title", wide=3)], ["sector", "text", Cell("code", high=2)], [None, "unit"]]
    rows += [[Cell("Farming", high=3), "oats", Cell(110, "0000", "0110", high=2)], [None, "rye"]]
    rows += [[None, "rice", "0112"], [None, "gas"]]
    table = read_cells(saved(data=rows), ["code"], Format())
    assert table.column("sector").tolist() == ["", "Farming", "Farming", "Farming", ""]
    assert table.column("code").tolist() == ["", "0110", "0110", "0112", ""]


def test_an_indent_shows_in_a_code_book_alone(tmp_path):
    book = openpyxl.Workbook()
    for line, (value, indent) in enumerate([("Crops", 0), ("Oats", 1), (110, 2)], start=1):
        book.active.cell(line, 1, value).alignment = openpyxl.styles.Alignment(indent=indent)
    book.save(path := tmp_path / "t.xlsx")
    (rows,) = read_sheets(path, None, "utf-8").values()
    assert [cells for _, cells in rows] == [["Crops"], ["  Oats"], ["    110"]]
    assert read(path) == [["Oats"], ["110"]]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "Err:502"])
def test_an_error_in_ods_is_not_its_stored_zero(tmp_path, error):
    ods(path := tmp_path / "t.ods", {"s": [["x"], [Cell(0, shown=error)], [Cell(7, shown="###")]]})
    assert read(path) == [[error], ["7"]]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_damaged_sheet_is_refused_and_not_cut_short(tmp_path, write):
    write(path := tmp_path / f"t.{write.__name__}", {"s": [["x"], ["a"], ["b & c"], ["d"]]})
    with pytest.raises(InputError, match="cannot read"):
        read(edited(path, lambda part: part.replace(b"&amp;", b"&")))


def test_any_damage_is_one_line(saved):
    path = saved(data=[["x", "k"], [1, "a"], [2, "b"]])
    whole, draw, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(40):
        start = draw.randrange(len(whole))
        path.write_bytes(whole[:start] + draw.randbytes(8) + whole[start + 8 :])
        try:
            read(path)
        except InputError:
            refused += 1
    assert refused


FIRST_ROW = b'<row r="2"><c r="A2" t="n"><v>1</v></c></row>'
OTHER_WRITERS = {
    "an empty fill": lambda s: s.replace(b"<fills ", b"<fills><fill/></fills><fills "),
    "a font that openpyxl refuses": lambda s: s.replace(b'family val="2"', b'family val="34"'),
    "a wrong size": lambda s: s.replace(b'ref="A1:A3"', b'ref="A1"'),
    "rows out of order": lambda s: s.replace(FIRST_ROW, b"").replace(
        b"</sheetData>", FIRST_ROW + b"</sheetData>"
    ),
    "strict": lambda s: s.replace(
        b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
    ).replace(
        b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    ),
}


@pytest.mark.parametrize("form", OTHER_WRITERS)
def test_xlsx_as_other_programs_write_it(workbook, form):
    path = edited(workbook({"S": [["x"], [1], [2]]}), OTHER_WRITERS[form])
    assert read(path, "x") == [["1"], ["2"]]


def test_the_escapes_of_xlsx_are_read_and_written(workbook, tmp_path):
    texts = ["a_x000D_\nb", "a_x005F_x000D_", "_xD83D__xDE00_", "#DIV/0!"]
    found = read(workbook({"S": [["x"], *([text] for text in texts)]}))
    assert found == [["a\r\nb"], ["a_x000D_"], ["😀"], ["#DIV/0!"]]
    write_table([["x"], *([text] for text in texts)], tmp_path / "out.xlsx")
    assert read(tmp_path / "out.xlsx") == [[text] for text in texts]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_too_many_rows_are_refused_before_any_cell_is_read(tmp_path, monkeypatch, write):
    monkeypatch.setitem(LIMITS, "rows", 3)
    write(path := tmp_path / f"t.{write.__name__}", {"s": [["x"], [1], [], ["b"], [3]]})
    assert len(read(path)) == 3
    write(path, {"s": [["x"], [1], ["b"], [3], [4]]})
    monkeypatch.setattr("coverleaf.tables.workbook.rows.typed", None)
    with pytest.raises(InputError, match="more than 3 rows"):
        read(path)
