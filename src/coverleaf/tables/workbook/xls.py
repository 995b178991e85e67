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
        number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
        if cell.ctype == xlrd.XL_CELL_DATE:
            return dated(cell.value, number_format, epoch), ""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ""
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, number_format

    def lines(sheet: Any, merges: list[Merge]) -> Lines:
        for top, bottom, left, right in sheet.merged_cells:
            merges.append(Merge(left + 1, top + 1, right, bottom))
        return enumerate((list(map(read, row)) for row in sheet.get_rows()), start=1)

    return {s.name: Worksheet(not s.visibility, partial(lines, s)) for s in book.sheets()}
