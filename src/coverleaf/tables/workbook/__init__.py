"""Workbooks (xlsx, xls and ods), with each cell as the text that its author typed."""

from coverleaf.tables.workbook.formats import typed
from coverleaf.tables.workbook.rows import is_workbook, sheet_rows, workbook_rows

__all__ = ["is_workbook", "sheet_rows", "typed", "workbook_rows"]
