"""Find the lines of a text file that are not one row each, by what its other rows look like."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from coverleaf.errors import InputError
from coverleaf.tables.header import Row, filled
from coverleaf.tables.spelling import NUMBER_GAPS

SAMPLE = 2000  # rows, by which a column is judged
LONG = 20  # lines, which few texts reach without an empty one
CellTest = Callable[[str], bool]  # whether a cell could be one of a column's

_CODED = re.compile(r"\S*\d\S*")  # a number, a date, an id or a code


def swallowed_rows(rows: list[Row], separator: str) -> tuple[int, int] | None:
    """The first and last line of a quoted cell whose lines are rows, if there is one.

    Two stray quotes, as in `"big pipe` and `pipe 12"`, make one valid cell of all between them.
    """
    spanning = [row for row in rows if _has_line_end("".join(row[1]))]
    if not spanning:
        return None
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    plain = [cells for _, cells in rows[:SAMPLE] if not _has_line_end("".join(cells))]
    tests = [_coded(column) or _recurring(column) for column in _columns(plain, width)]
    has_spaces = any(cell.startswith(" ") for cells in plain for cell in cells[1:])
    is_usual = len(spanning) >= 3 or any(separator in cell for cells in plain for cell in cells)
    for first, cells in spanning:
        place = next(place for place, cell in enumerate(cells) if _has_line_end(cell))
        lines = re.split(r"\r\n?|\n", separator.join(cells))
        parts = [line.split(separator) for line in lines if line.strip()]
        rowlike = sum(_is_row(line, place, tests, has_spaces) for line in parts)
        # A quote within the cell was doubled, which shows a writer that meant the outer ones.
        if len(parts) < 2 or rowlike < 0.75 * len(parts) or '"' in cells[place]:
            continue
        is_witnessed = any(test for other, test in enumerate(tests) if other != place)
        # Between two ditto marks, which are cells of a lone quote, lies no start or end of a text.
        is_ditto = {cells[place][0], cells[place][-1]} <= {separator, "\r", "\n"}
        is_plain_to_see = (is_witnessed and len(parts) > 2) or (is_ditto and len(spanning) < 3)
        # Otherwise the lines could be a text's, and are in a file that has other quoted texts.
        is_like_others = is_usual and len(lines) < LONG and not cells[place][-1].isdigit()
        has_paragraphs = not is_witnessed and len(parts) < len(lines)
        if is_plain_to_see or not (is_like_others or has_paragraphs):
            return first, first + len(lines) - 1
    return None


def misplaced_lines(rows: list[Row], width: int, file: str) -> list[int]:
    """The lines below the table, such as a source or a total, which are none of its rows.

    Other short rows just lack their last cells, unless these do not fit their columns. Then a cell
    is missing before them or a line end has cut a row in two, and the file is refused.
    """
    if all(len(cells) >= width for _, cells in rows):
        return []
    whole = [cells for _, cells in rows[:SAMPLE] if len(cells) >= width]
    tests = [_coded(column) for column in _columns(whole, width)]
    misfits = {
        line: len(cells)
        for line, cells in rows
        if len(cells) < width and not all(map(_fits, cells, tests))
    }
    last_row = max((line for line, _ in rows if line not in misfits), default=0)
    for line, cells in rows:
        if line in misfits and line < last_row and not cells[0].startswith("#"):
            raise InputError(
                f"{file}, line {line}: {len(cells)} of {width} cells, which do not fit their "
                "columns; add the missing separator, or quote a text that has a line end"
            )
    return list(misfits)


def refuse_long_rows(rows: list[Row], width: int, file: str) -> None:
    usual = max(width, Counter(len(cells) for _, cells in rows).most_common(1)[0][0]) if rows else 0
    for line, cells in rows:
        if filled(cells[width:]):
            cure = "name every column" if len(cells) <= usual else "quote cells with a separator"
            raise InputError(
                f"{file}, line {line}: {len(cells)} cells under a header of {width}; {cure}, "
                "or give --header or --separator"
            )


def _has_line_end(text: str) -> bool:
    return "\n" in text or "\r" in text


def _columns(rows: Sequence[list[str]], width: int) -> list[list[str]]:
    """Each column's cells that are no gaps. The first row may be the header, and is left out."""
    wide = [cells for cells in rows if len(cells) >= width][1:]
    columns = ([cells[place].strip() for cells in wide] for place in range(width))
    return [[cell for cell in column if cell.casefold() not in NUMBER_GAPS] for column in columns]


def _coded(column: list[str]) -> CellTest | None:
    if column and sum(map(bool, map(_CODED.fullmatch, column))) >= 0.9 * len(column):
        return lambda cell: cell in column or bool(_CODED.fullmatch(cell))
    return None


def _recurring(column: list[str]) -> CellTest | None:
    """For a column whose values nearly all recur, so that a further row should have one of them."""
    times = Counter(column)
    if column and sum(count == 1 for count in times.values()) <= 0.1 * len(column):
        return times.__contains__
    return None


def _fits(cell: str, test: CellTest | None) -> bool:
    return test is None or cell.strip().casefold() in NUMBER_GAPS or test(cell.strip())


def _is_row(cells: list[str], place: int, tests: list[CellTest | None], has_spaces: bool) -> bool:
    """Whether these could be a row, if the cells too many belong to the text at `place`.

    A space follows the commas of prose, but not those of a file, unless it `has_spaces`.
    """
    extra = len(cells) - len(tests)
    row = cells[: place + 1] + cells[place + 1 + extra :]
    if extra < 0 or (not has_spaces and any(cell.startswith(" ") for cell in row[1:])):
        return False
    return all(other == place or _fits(row[other], test) for other, test in enumerate(tests))
