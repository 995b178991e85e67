"""Open a workbook of any kind, choose its sheet, and give that sheet's rows."""

import io
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from coverleaf.errors import InputError
from coverleaf.tables.header import HEAD, Row, find_header, fitness, name_key
from coverleaf.tables.limits import check_limit
from coverleaf.tables.source import Format, read_bytes
from coverleaf.tables.workbook.formats import typed
from coverleaf.tables.workbook.sheet import UNCOMPUTED, Bold, Lines, Merge, Worksheet

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def workbook_rows(path: Path, wanted: Sequence[str], form: Format) -> list[Row]:
    """The rows that are not empty, of the sheet that is named or has the columns."""
    decimal = form.decimal or "."
    merges: list[Merge] = []
    with _opened(path, form.sheet) as sheets:
        named_columns = {}
        for title, sheet in sheets.items():
            head = islice(_rows(sheet.lines([]), path.name, decimal), HEAD)
            named_columns[title] = fitness(list(head), wanted, form.header)[0]
        most = max(named_columns.values())
        best = [title for title, count in named_columns.items() if count == most]
        if len(best) != 1:
            raise InputError(f"{path.name} has the sheets {best}; choose one with --sheet")
        rows = _all_rows(sheets[best[0]].lines(merges), path.name, decimal)
    # The merged cells of titles and headers hold no values of rows.
    above = rows[find_header(rows, wanted, form.header)][0] if rows and form.header != 0 else 0
    _unmerge(rows, sorted(merge for merge in merges if merge.top > above))
    return rows


def sheet_rows(path: Path, sheet: str | None) -> dict[str, list[Row]]:
    """The rows of the named sheet, or of every visible one that has any.

    Of merged cells only the first has the value, as when a parent is written once. An indented
    cell starts with two spaces for each step, and one in bold type is a `Bold`.
    """
    with _opened(path, sheet) as sheets:
        by_title = {
            title: _all_rows(sheets[title].lines([]), path.name, ".", "  ") for title in sheets
        }
    if not any(by_title.values()):
        raise InputError(f"{path.name} is empty")
    return {title: rows for title, rows in by_title.items() if rows}


@contextmanager
def _opened(path: Path, sheet: str | None) -> Iterator[dict[str, Worksheet]]:
    """The named sheet, or else the visible ones."""
    if not (content := read_bytes(path)):
        raise InputError(f"{path.name} is empty")
    suffix = path.suffix.lower()
    try:
        if suffix != ".xls":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_limit("bytes", sum(part.file_size for part in archive.infolist()), path.name)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about parts that hold no cells
            sheets = _chosen(_sheets(suffix, content), sheet, path.name)
            for title in sheets:
                check_limit("rows", sheets[title].count() - 1, f"{path.name}, sheet {title!r},")
            yield sheets
    except (InputError, MemoryError):
        raise
    except Exception as why:  # the parsers raise a dozen kinds of error on a damaged file
        raise InputError(f"cannot read {path} as an {suffix[1:]} workbook: {why}") from why


def _sheets(suffix: str, content: bytes) -> dict[str, Worksheet]:
    # openpyxl is slow to import, which whoever has only a CSV need not wait for.
    from coverleaf.tables.workbook import ods, xls, xlsx

    return {".xls": xls.xls_sheets, ".ods": ods.ods_sheets}.get(suffix, xlsx.xlsx_sheets)(content)


def _chosen(sheets: dict[str, Worksheet], name: str | None, file: str) -> dict[str, Worksheet]:
    if not sheets:
        raise InputError(f"{file} has no sheet of cells")
    if name is not None:
        if named := [title for title in sheets if name_key(title) == name_key(str(name))]:
            return {named[0]: sheets[named[0]]}
        raise InputError(f"{file} has no sheet {name!r}, only {list(sheets)}")
    if visible := {title: sheet for title, sheet in sheets.items() if sheet.is_visible}:
        return visible
    raise InputError(f"{file} has only hidden sheets, {list(sheets)}; name one")


def _all_rows(lines: Lines, file: str, decimal: str, step: str = "") -> list[Row]:
    return sorted(_rows(_computed(lines, file), file, decimal, step))  # stored in any order


def _rows(lines: Lines, file: str, decimal: str, step: str = "") -> Iterator[Row]:
    count = 0
    for line, row in lines:
        cells = [
            (Bold if is_bold and step else str)(step * indent + typed(value, shown_as, decimal))
            for value, shown_as, indent, is_bold in row
        ]
        if any(map(str.strip, cells)):
            check_limit("rows", count, file)
            count += 1
            yield line, cells


def _computed(lines: Lines, file: str) -> Lines:
    from openpyxl.utils import get_column_letter

    for line, row in lines:
        if UNCOMPUTED in (formats := [number_format for _, number_format, *_ in row]):
            raise InputError(
                f"{file}, cell {get_column_letter(formats.index(UNCOMPUTED) + 1)}{line}: the "
                "formula has no saved result; open the workbook in a spreadsheet and save it"
            )
        yield line, row


def _unmerge(rows: list[Row], merges: list[Merge]) -> None:
    """Give each row the value that is shown beside it, in the first column of its merged cells."""
    lines = [line for line, _ in rows]
    for merge in merges:
        covered = rows[bisect_left(lines, merge.top) : bisect_right(lines, merge.bottom)]
        if not covered or covered[0][0] != merge.top or len(covered[0][1]) < merge.left:
            continue  # the cells are empty
        for _, cells in covered[1:]:
            cells += [""] * (merge.left - len(cells))
            cells[merge.left - 1] = covered[0][1][merge.left - 1]
