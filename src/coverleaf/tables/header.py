"""Find the header among a file's first rows, and match column names as people type them."""

import unicodedata
from collections.abc import Sequence
from statistics import median_low

Row = tuple[int, list[str]]  # a line number, and the cells that start on that line

HEAD = 200  # rows that are looked at to find the header and the separator
TOTALS = ("total", "totals", "grand total", "sum", "subtotal")


def tidy(cell: str) -> str:
    """A cell without stray or invisible spaces, with one spelling of accents and line ends."""
    if cell.isascii():
        cell = cell.strip()
    else:
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ")
        cell = cell.replace("\u200b", "").replace("\ufeff", "").strip()
    return cell.replace("\r\n", "\n").replace("\r", "\n")


def name_key(name: str) -> str:
    return " ".join(tidy(name).casefold().replace("_", " ").split())


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def lines_of(lines: Sequence[int], file: str) -> str:
    if len(lines) == 1:
        return f"line {lines[0]} of {file}"
    more = ", ..." if len(lines) > 5 else ""
    return f"{len(lines)} rows of {file} (lines {', '.join(map(str, lines[:5]))}{more})"


def matches(cells: list[str], wanted: Sequence[str]) -> int:
    return len(set(map(name_key, cells)) & set(map(name_key, wanted)))


def find_header(rows: list[Row], wanted: Sequence[str], line: int | None) -> int:
    """The header's index: the first row, wide enough not to be a title, with most wanted names."""
    if line is not None:
        return next((index for index, row in enumerate(rows) if row[0] >= line), len(rows) - 1)
    head = [cells for _, cells in rows[:HEAD]]
    usual = median_low(map(filled, head))
    return max(
        range(len(head)),
        key=lambda i: (2 * filled(head[i]) > usual, matches(head[i], wanted), -i),
    )


def fitness(rows: list[Row], wanted: Sequence[str], line: int | None) -> tuple[float, ...]:
    """How much these rows look like the wanted table, to choose a separator or a sheet."""
    if not rows:
        return (-1,)
    start = find_header(rows, wanted, line)
    names = rows[start][1]
    body = rows[start:HEAD] or rows[start:]
    regular = sum(len(cells) == len(names) for _, cells in body) / len(body)
    # A wrong separator gives a perfectly regular single column, so that counts last.
    return matches(names, wanted), regular * (len(names) > 1), -start, len(names), regular
