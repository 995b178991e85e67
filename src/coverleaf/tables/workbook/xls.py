"""The sheets of an xls workbook."""

import io
from functools import partial
from typing import Any

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from coverleaf.tables.workbook.formats import dated
from coverleaf.tables.workbook.sheet import Lines, Merge, StoredCell, Worksheet


def xls_sheets(content: bytes) -> dict[str, Worksheet]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH

    def read(cell: Any) -> StoredCell:
        style = book.xf_list[cell.xf_index]
        value, number_format = cell.value, book.format_map[style.format_key].format_str or ""
        if cell.ctype == xlrd.XL_CELL_DATE:
            value, number_format = dated(value, number_format, epoch), ""
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        is_bold = book.font_list[style.font_index].weight > 400
        return value, number_format, style.alignment.indent_level, is_bold

    def lines(sheet: Any, merges: list[Merge]) -> Lines:
        for top, bottom, left, right in sheet.merged_cells:
            merges.append(Merge(left + 1, top + 1, right, bottom))
        return enumerate((list(map(read, row)) for row in sheet.get_rows()), start=1)

    return {  # the format holds too few rows to need a count
        sheet.name: Worksheet(not sheet.visibility, partial(lines, sheet), lambda: 0)
        for sheet in book.sheets()
    }
