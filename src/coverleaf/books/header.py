"""Tell a sheet's header and its body from the titles, notes and totals around them."""

import re
from collections import Counter
from collections.abc import Collection, Set
from itertools import chain, dropwhile

from coverleaf.books.codes import LETTERS, is_code, is_no_answer, shape
from coverleaf.books.column import TOPICS, says
from coverleaf.tables.header import HEAD, TOTALS, Row, filled, name_key

_NOTE = re.compile(r"[#*©]|```|sep=|(?i:sources?|notes?)\b.{0,9}:")
_SECTION = re.compile(
    rf"(?i:sec[tc]i[oó]n|abschnitt|sezione|chapter|division) ({LETTERS})\b[\s:.–—-]*(.*)"
)


def split_header(
    rows: list[Row], wanted: Set[str], known: Collection[str] = ()
) -> tuple[list[str], list[Row]]:
    """The header, which is empty if there is none, and the rows of codes under it.

    The likeliest header gives way to one that has the `wanted` names. Cells that are `known`
    count as codes.
    """
    body = _without_notes(rows)
    likeliest = _likeliest_header(body[:HEAD], known)
    # A user's header stands above the codes, so it is not looked for far down among them.
    coded = [line for line, cells in rows[:HEAD] if filled(cells) > 1 and any(map(is_code, cells))]
    above = [row for row in rows[:HEAD] if wanted and row[0] <= min(coded[2:], default=row[0])]
    named = (row for row in (likeliest, *above) if wanted <= set(map(name_key, row[1])))
    start, header = next(named, likeliest)
    body = [(line, cells) for line, cells in body if line > start and cells != header]
    # A total is no code, unless other rows name it as their parent.
    uses = Counter(cell for _, cells in body for cell in {*cells})
    for end in (-1, 0):
        first = body[end][1][0] if body else ""
        is_used = first in known or (end == 0 and uses[first] > 1)
        if first.casefold().strip(": ") in TOTALS and not is_used:
            body.pop(end)
    return header, body


def section_heading(cells: list[str]) -> tuple[str, str] | None:
    """The code and the title of a row such as "Section A: Farming"."""
    first, *rest = chain(dropwhile(str.isdecimal, filter(None, cells)), ["", ""])
    match = _SECTION.fullmatch(first)
    return (match[1], match[2] or rest[0]) if match and not any(map(is_code, rest)) else None


def _without_notes(rows: list[Row]) -> list[Row]:
    """Drop lone cells that read as notes, or that an empty line parts from the rest."""
    rows = [row for row in rows if filled(row[1]) > bool(_NOTE.match("".join(row[1])))]
    # Within a block of adjacent lines, a row's line and its index differ by the same number.
    blocks = [line - index for index, (line, _) in enumerate(rows)]
    with_codes = [
        block
        for block, (_, cells) in zip(blocks, rows, strict=True)
        if filled(cells) > 1 or ">" in (text := "".join(cells)) or is_code(text.split()[0])
    ] or blocks
    pairs = zip(blocks, rows, strict=True)
    return [row for block, row in pairs if with_codes[0] <= block <= with_codes[-1]]


def _likeliest_header(rows: list[Row], known: Collection[str]) -> Row:
    """The row above the codes that names most topics. With no codes, it must name a topic."""
    none: Row = (0, [])
    shapes = Counter(each for _, cells in rows for each in set(map(shape, cells)))
    is_data = [_is_data(cells, shapes) or any(c in known for c in cells) for _, cells in rows]
    if 2 * sum(is_data) < max(len(rows), 1):
        first = max(rows, key=lambda row: filled(row[1]) > 1, default=none)
        return first if _topics(first[1]) and set(first[1]).isdisjoint(known) else none
    # The codes begin where three rows in a row have them, since a title may hold a year.
    start = next((i for i in range(len(rows)) if all(is_data[i : i + 3])), is_data.index(True))
    merits = {}
    for index, (_, cells) in enumerate(rows[:start]):
        is_top_of_paths = f"{cells[-1]} >" in " ".join(rows[start][1])
        if not (is_data[index] or is_top_of_paths or section_heading(cells)):
            merits[index] = filled(cells) > 1, _topics(cells), index
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None or not any(merits[best][:2]):
        return none
    # Rows with odd codes, such as "DK" or "*", may stand between a header and the other codes.
    while best and _topics(rows[best][1]) < 2 and _continues(rows[best - 1], rows[best]):
        best -= 1
    return rows[best]


def _continues(above: Row, row: Row) -> bool:
    """Whether the row is on the next line, and fills the same cells."""
    is_alike = list(map(bool, above[1])) == list(map(bool, row[1]))
    return is_alike and above[0] + 1 == row[0] and not above[1][0].endswith(":")


def _is_data(cells: list[str], shapes: Counter[str]) -> bool:
    """Whether a row has a code or a path. ID, SIC2007 and L1 look like codes, but like no other."""
    codes, odd = set(filter(is_code, cells)), "[A-Za-z]{2}"
    if _topics(cells) > 1:
        codes, odd = codes - {"ID", "NR"}, r"[A-Za-z]\w"
    has_code = any(shapes[shape(c)] > 1 or is_no_answer(c) or not re.match(odd, c) for c in codes)
    return has_code or bool(re.search(">|://", "".join(cells)))


def _topics(cells: list[str]) -> int:
    return sum(says(cell, *TOPICS) for cell in cells if len(cell) < 50)
