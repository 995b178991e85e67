"""The two simple side files: codes with their names, and children with their parents."""

from collections.abc import Collection, Sequence
from itertools import zip_longest
from pathlib import Path

from coverleaf.books.column import Column, title_column
from coverleaf.books.formats import read_book_sheets
from coverleaf.books.named import split_role
from coverleaf.books.sheet import Sheet
from coverleaf.errors import InputError
from coverleaf.tables.header import filled, tidy


def read_pairs(
    path: Path,
    sheet: str | None,
    wanted: Sequence[str],
    encoding: str,
    known: Collection[str],
    second: str,
) -> list[tuple[str, str]]:
    """Each code with its `second`, "parent" or "title". The codes are where most are `known`."""
    sheets = read_book_sheets(path, sheet, encoding)
    cells = {title: {tidy(c) for _, row in rows for c in row} for title, rows in sheets.items()}
    shared = {title: len(found.intersection(known)) for title, found in cells.items()}
    best = [title for title in sheets if shared[title] == max(shared.values())]
    if len(best) > 1:
        raise InputError(f"{path.name} has the sheets {best}; choose one with --book-sheet")
    rows = [list(map(tidy, row)) for _, row in sheets[best[0]]]
    start = next((index for index, row in enumerate(rows) if filled(row) > 1), None)
    if start is None:
        raise InputError(f"{path.name} must have two columns")
    # Rows at the top that name nothing seen elsewhere are a title or a header.
    seen = set(known).union(*rows[start + 1 :]) - {""}
    header = [] if seen.intersection(rows[start]) else rows[start]
    body = [row for row in rows[: start + 1] if seen.intersection(row)] + rows[start + 1 :]
    columns = [
        Column(place, name, column, str(place + 1))
        for place, (name, *column) in enumerate(zip_longest(header, *body, fillvalue=""))
    ]
    if wanted and len(wanted) != 2:
        raise InputError(f"--book-columns must name two columns of {path.name}: code and {second}")
    try:
        roles = sorted(map(split_role, wanted), key=lambda pair: pair[0] == second)
        named = [Sheet([], columns).find(name) for _, name in roles]
        code, other = named or _choose(columns, known, second)
    except InputError as why:
        raise InputError(f"{path.name}: {why}") from why
    return [pair for pair in zip(code.cells, other.cells, strict=True) if pair[0]]


def _choose(columns: list[Column], known: Collection[str], second: str) -> tuple[Column, Column]:
    def as_code(column: Column) -> tuple[bool, int, bool]:
        shared = len(set(column.values).intersection(known))
        return not column.says("parent") and not column.counts_rows, shared, column.says("code")

    sharing = [c for c in columns if as_code(c)[1] and not c.says("parent")]
    code = max(sharing if len(columns) == 2 and len(sharing) == 1 else columns, key=as_code)
    others = [column for column in columns if column is not code]
    if second == "title":
        return code, title_column([c for c in others if not c.holds_codes]) or others[0]
    return code, max(
        others,
        key=lambda c: (c.says("parent"), not c.says("depth"), len({*c.values} & {*code.values})),
    )
