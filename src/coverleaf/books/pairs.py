"""The two simple side files: codes with their names, and children with their parents."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from pathlib import Path

from coverleaf.books.column import Column
from coverleaf.books.files import open_sheets
from coverleaf.books.header import split_header
from coverleaf.books.roles import header_names, split_role
from coverleaf.books.sheet import Sheet
from coverleaf.books.wording import title_column
from coverleaf.errors import InputError
from coverleaf.tables.header import tidy


def read_pairs(
    path: Path,
    sheet: str | None,
    wanted: Sequence[str],
    encoding: str,
    known: Collection[str],
    second: str,
) -> list[tuple[str, str]]:
    """Each code with its `second`, "parent" or "title". The codes are where most are `known`."""
    sheets = open_sheets(path, sheet, encoding, known)
    if len(sheets) > 1:
        raise InputError(f"{path.name} has the sheets {list(sheets)}; choose one with --book-sheet")
    if len(wanted) not in (0, 2):
        raise InputError(f"--book-columns must name two columns of {path.name}: code and {second}")
    names = [name for _, name in sorted(map(split_role, wanted), key=lambda e: e[0] == second)]
    rows = [(line, list(map(tidy, cells))) for line, cells in sheets.popitem()[1]]
    # A parent is in several rows, and a header in one.
    uses = Counter(cell for _, cells in rows for cell in set(cells) - {""})
    header, body = split_header(
        rows, header_names(wanted), {*known, *(cell for cell in uses if uses[cell] > 1)}
    )
    by_column = enumerate(zip_longest(header, *dict(body).values(), fillvalue=""))
    columns = [Column(place, str(place + 1), name, cells) for place, (name, *cells) in by_column]
    if len(columns) < 2:
        raise InputError(f"{path.name} must have two columns")
    try:
        code, other = list(map(Sheet(columns).find, names)) or _guess(columns, known, second)
    except InputError as why:
        raise InputError(f"{path.name}: {why}") from why
    return [pair for pair in zip(code.cells, other.cells, strict=True) if pair[0]]


def _guess(columns: list[Column], known: Collection[str], second: str) -> tuple[Column, Column]:
    def as_codes(column: Column) -> tuple[bool, bool, int, bool]:
        shared = len(column.distinct.intersection(known))
        is_counter = column.counts_rows and len(columns) > 2
        return not column.says("parent"), not is_counter, shared, column.says("code")

    def as_parents(column: Column) -> tuple[bool, bool, int]:
        return column.says("parent"), not column.says("depth"), len(column.distinct & code.distinct)

    code = max(columns, key=as_codes)
    others = [column for column in columns if column is not code]
    if second == "title":
        return code, title_column([c for c in others if not c.holds_codes]) or others[0]
    return code, max(others, key=as_parents)
