"""Hand a file to the reader of its format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from coverleaf.errors import InputError
from coverleaf.formulas import unguarded
from coverleaf.tables import workbook
from coverleaf.tables.arff import arff_rows, is_arff
from coverleaf.tables.delimited import split_rows
from coverleaf.tables.header import Row, filled
from coverleaf.tables.source import Format, check_rows, plain_suffix, read_start, read_text

UNSUPPORTED = (
    ".xlsb",
    ".numbers",
    ".json",
    ".jsonl",
    ".sas7bdat",
    ".xpt",
    ".por",
    ".rds",
    ".rdata",
)


def file_rows(path: Path, wanted: Sequence[str], form: Format) -> tuple[list[Row], Format]:
    """The rows that are not empty, and the format with the separator that was found."""
    suffix, separator = path.suffix.lower(), None
    if suffix in UNSUPPORTED:
        raise InputError(f"{path.name}: {suffix} files are not read; save it as .csv or .xlsx")
    if workbook.is_workbook(path):
        rows = workbook.workbook_rows(path, wanted, form)
    elif plain_suffix(path) == ".arff" or is_arff(read_start(path, form.encoding)):
        check_rows(path, form.encoding, header=0, comments=("@", "%"))
        rows = arff_rows(read_text(path, form.encoding), path.name)
        form = replace(form, decimal=".")
    else:
        check_rows(path, form.encoding)
        rows, separator = split_rows(read_text(path, form.encoding), path.name, wanted, form)
    if not any(filled(cells) for _, cells in rows):
        raise InputError(f"{path.name} is empty")
    return without_guards(rows), replace(form, separator=separator)


def without_guards(rows: list[Row]) -> list[Row]:
    """In any format, since a spreadsheet keeps the guard when it saves a CSV as a workbook."""
    for _, cells in rows:
        if "'" in "".join(cells):
            cells[:] = map(unguarded, cells)
    return rows
