"""Workbooks (xlsx, xls and ods), with each cell as the text that its author typed."""

from coverleaf.tables.workbook.formats import typed
from coverleaf.tables.workbook.rows import is_workbook, sheet_rows, workbook_rows
from coverleaf.tables.workbook.sheet import Bold

__all__ = ["Bold", "is_workbook", "sheet_rows", "typed", "workbook_rows"]
