"""A sheet of a code book as columns, without its title rows and notes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, zip_longest
from unicodedata import normalize

from coverleaf.books.codes import DIGITS, LETTERS, is_code
from coverleaf.books.column import ROLES, Column
from coverleaf.errors import InputError
from coverleaf.tables.header import TOTALS, Row, filled, name_key, tidy
from coverleaf.taxonomy.paths import spell

BLANKS = {"na", "n/a", "N/A", "n.a.", "#N/A", "NULL", "null", "nan", "NaN", "-", "–", "—", "."}
_NOTE = re.compile(r"[#*©]|```|sep=|(?i:sources?|notes?)\b.{0,9}:")
_INDENT = re.compile(r"(\s\s+|[-–.] ?[-–. ]+)\w")
_TITLE = re.compile(r"([-–.\s]*).*[^\W\d]{3}.*")
_SECTION = re.compile(
    rf"(?i:sec[tc]i[oó]n|abschnitt|sezione|chapter|division) ({LETTERS})\b[\s:.–—-]*(.*)"
)
_CODE_AND_TITLE = re.compile(rf"({LETTERS}|{DIGITS}?)(?: +[-–—:])?:? +(\S.*)")


@dataclass(frozen=True)
class Sheet:
    lines: list[int]
    columns: list[Column]
    # By line: the code and title of "Section A: Farming", and why a row is not among `lines`.
    headings: dict[int, tuple[str, str]] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)
    is_indented: bool = False
    indents: list[int] = field(
        default_factory=list
    )  # of each row's title, from 1, if they have any

    @classmethod
    def of(cls, found: list[Row], wanted: Sequence[str] = (), has_headings: bool = True) -> Sheet:
        """The header is the row that has the `wanted` names, if there are any."""
        rows = [(line, list(map(_plain, cells))) for line, cells in found]
        header = _named_header(rows, wanted)
        rows = _without_notes(rows)
        if header:
            rows = [header, *(row for row in rows if row[0] > header[0])]
        start = 0 if header else _header(rows)
        names = [] if start is None else rows[start][1]
        headers = {line for line, cells in rows if cells == names}
        rows = [row for row in rows[0 if start is None else start + 1 :] if row[1] != names]
        if rows and (top := rows[0][1][0]).casefold() in TOTALS:  # the root itself
            rows = rows if any(top in cells for _, cells in rows[1:]) else rows[1:]
        headings = {}
        for line, cells in rows:
            first, *rest = [*dropwhile(str.isdecimal, filter(None, cells)), ""]
            if (match := _SECTION.fullmatch(first)) and not any(map(is_code, rest)):
                headings[line] = match[1], match[2] or "".join(rest[:1])
        has_parents = any(re.search(ROLES["parent"], name_key(name)) for name in names)
        if 2 * len(headings) > len(rows) or has_parents or not has_headings:
            headings = {}
        rows = [row for row in rows if row[0] not in headings]
        if len(rows) < 2:
            raise InputError("it has fewer than two rows")
        columns: list[Column] = []
        by_column = zip_longest(names, *(cells for _, cells in rows), fillvalue="")
        for number, (name, *cells) in enumerate(by_column, 1):
            blanks = BLANKS | ({"NA"} if cells.count("NA") > 1 else set())
            cells = ["" if cell in blanks else cell for cell in cells]
            if all(re.fullmatch(r"(\d+\.0)?", cell) for cell in cells):  # saved as floats
                cells = [cell.removesuffix(".0") for cell in cells]
            for count, part in enumerate(_split(cells), 1):
                own = f"{number}.{count}" if count > 1 else str(number)
                columns.append(Column(len(columns), " ".join(name.split()), part, own))
        lines = [line for line, _ in rows]
        used = {*lines, *headings, *headers}
        left_out = {n: "a title or a note" for n, cells in found if filled(cells) and n not in used}
        indented = sum(any(map(_INDENT.match, cells)) for _, cells in found)
        is_indented = 0.3 * len(lines) < indented < len(lines)
        indents = _indents(list(map(dict(found).__getitem__, lines))) if is_indented else []
        return cls(lines, columns, headings, left_out, is_indented, indents)

    def find(self, name: str) -> Column:
        """A column by its header, or else by its number from 1."""
        named = [column for column in self.columns if name_key(column.name) == name_key(name)]
        if len(numbers := [column.number for column in named if "." not in column.number]) > 1:
            raise InputError(f"columns {' and '.join(numbers)} are called {name!r}; give a number")
        named += [column for column in self.columns if column.number == name]
        named += [column for column in self.columns if str(column.place + 1) == name]
        if not named:
            shown = ", ".join(str(column) for column in self.columns[:12] if column.values)
            raise InputError(f"it has no column {name!r}, only {shown}")
        return named[0]


def _indents(rows: list[list[str]]) -> list[int]:
    """From the first column in which nearly every row has words, and many are indented."""
    for cells in zip_longest(*rows, fillvalue=""):
        titles = [_TITLE.fullmatch(cell) for cell in cells]
        widths = [len(title[1]) + 1 if title else 0 for title in titles]
        if widths.count(0) < 0.1 * len(rows) < 0.3 * len(rows) < sum(w > 1 for w in widths):
            return widths
    return []


def _plain(cell: str) -> str:
    """Without full-width letters, and without the spellings ="01", '01' and 1.5E+03."""
    if re.fullmatch(r"\d(\.\d+)?[Ee]\+\d\d", cell):
        return spell(float(cell))
    cell = re.sub(r'^="(.*)"$', r"\1", tidy(cell))
    cell = cell.strip("'") if cell[:1] == "'" and is_code(cell.strip("'")) else cell
    return normalize("NFKC", cell) if re.fullmatch(r"[ -~\u3000\uff01-\uff5e]+", cell) else cell


def _without_notes(rows: list[Row]) -> list[Row]:
    """Drop lone cells that read as notes, or that an empty line parts from the rest."""
    rows = [row for row in rows if filled(row[1]) > bool(_NOTE.match("".join(row[1])))]
    if rows and rows[-1][1][0].casefold().strip(": ") in TOTALS:
        rows.pop()
    body = [
        index
        for index, (_, cells) in enumerate(rows)
        if filled(cells) > 1 or ">" in (text := "".join(cells)) or is_code(text.split()[0])
    ]
    if not body:
        return rows
    first, last = body[0], body[-1]
    while first and rows[first - 1][0] == rows[first][0] - 1:
        first -= 1
    while last + 1 < len(rows) and rows[last + 1][0] == rows[last][0] + 1:
        last += 1
    return rows[first : last + 1]


def _named_header(rows: list[Row], wanted: Sequence[str]) -> Row | None:
    """The row that has these names, unless the codes have begun above it."""
    keys = {name_key(name) for name in wanted if not re.fullmatch(r"[\d.]+", name)}
    coded = 0
    for row in rows if keys else []:
        if keys <= set(map(name_key, row[1])):
            return row
        coded += filled(row[1]) > 1 and any(map(is_code, row[1]))
        if coded > 2:
            break
    return None


def _header(rows: list[Row]) -> int | None:
    """The row above the codes that names most roles. With no codes, it must name a role."""
    head = [cells for _, cells in rows[:200]]
    shapes = Counter(shape for cells in head for shape in set(map(_shape, cells)))

    def is_data(cells: list[str]) -> bool:
        # ID, SIC2007 and L1 look like codes, but like none in the other rows.
        codes = [cell for cell in cells if is_code(cell) and (cell != "ID" or roles(cells) < 2)]
        odd = [c for c in codes if re.match(r"[A-Za-z]\w", c) and shapes[_shape(c)] < 2]
        is_named = roles(cells) > 1 or all(re.match("[A-Za-z]{2}", cell) for cell in odd)
        return len(codes) > len(odd) * is_named or any(">" in c or "://" in c for c in cells)

    def roles(cells: list[str]) -> int:
        short = [name_key(cell) for cell in cells if len(cell) < 50]
        return sum(any(re.search(role, cell) for role in ROLES.values()) for cell in short)

    flags = list(map(is_data, head))
    if 2 * sum(flags) < len(head):
        first = next((i for i, cells in enumerate(head) if filled(cells) > 1), 0)
        return first if roles(head[first]) else None
    # The codes begin where three rows in a row have them, since a title may hold a year.
    start = next((i for i in range(len(head)) if all(flags[i : i + 3])), flags.index(True))
    above = [i for i in range(start) if not flags[i] and (filled(head[i]) > 1 or roles(head[i]))]
    is_path = any(">" in cell for cells in head[start : start + 3] for cell in cells)
    above = [i for i in above if not _SECTION.match("".join(head[i]))]
    above = [i for i in above if not (is_path and f"{head[i][-1]} >" in " ".join(head[start]))]
    return max(above, key=lambda i: (filled(head[i]) > 1, roles(head[i]), i), default=None)


def _shape(cell: str) -> str:
    """AB12 and CD34 have one shape."""
    return re.sub(r"\d", "9", re.sub(r"[A-Z]", "A", cell))


def _split(cells: list[str]) -> list[list[str]]:
    """A column of cells such as "01 - Crops" is two."""
    matches = [None if is_code(cell) else _CODE_AND_TITLE.fullmatch(cell) for cell in cells]
    if sum(map(bool, matches)) <= 0.8 * filled(cells) or len({m[1] for m in matches if m}) < 2:
        return [cells]
    rest = [match[2] if match else cell for match, cell in zip(matches, cells, strict=True)]
    return [[match[1] if match else "" for match in matches], *_split(rest)]
