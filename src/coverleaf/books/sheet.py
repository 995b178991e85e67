"""A sheet of a code book as columns of plain cells."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import add
from unicodedata import normalize

from coverleaf.books.codes import DIGITS, LETTERS, NEGATIVE, is_code
from coverleaf.books.column import Column
from coverleaf.books.header import section_heading, split_header
from coverleaf.errors import InputError
from coverleaf.tables.header import Row, filled, name_key, tidy
from coverleaf.tables.workbook import Bold
from coverleaf.taxonomy.paths import spell

BLANKS = {"na", "n/a", "N/A", "n.a.", "#N/A", "NULL", "null", "nan", "NaN", "-", "–", "—", "."}
INDENT, BOLD = "indentation", "bold"  # the names that `Sheet.indent` may have among the columns
_INDENT = re.compile(r"[-–.\s]{2,}(?=\S)|\t|")
_CODE_AND_TITLE = re.compile(rf"({LETTERS}|{NEGATIVE}|{DIGITS}?)(?: +[-–—:])?:? +(\S.*)")


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    lines: list[int] = field(default_factory=list)  # of each row
    headings: dict[int, tuple[str, str]] = field(default_factory=dict)  # code and title, by line
    notes: list[int] = field(default_factory=list)  # the lines of titles and notes
    indent: Column | None = None  # each row's depth by its indent, or else by its type

    @classmethod
    def of(cls, saved: list[Row], names: Set[str]) -> Sheet:
        """From the rows as they were saved. `names` are the headers that the user gives."""
        rows = [(line, list(map(_plain, cells))) for line, cells in saved]
        header, body = split_header(rows, names)
        notes = {line for line, cells in rows if filled(cells) and cells != header}
        headings = _headings(body)
        kept = {line: cells for line, cells in body if line not in headings}
        if len(kept) < 2:
            raise InputError("it has fewer than two rows")
        columns: list[Column] = []
        for number, (name, *cells) in enumerate(
            zip_longest(header, *kept.values(), fillvalue=""), 1
        ):
            for count, part in enumerate(_split(_without_blanks(cells)), 1):
                part_number = f"{number}.{count}".removesuffix(".1")
                columns.append(Column(len(columns), part_number, " ".join(name.split()), part))
        as_saved = [cells for line, cells in saved if line in kept]
        indent = _indent(as_saved) or _type(as_saved)
        return cls(columns, list(kept), headings, sorted(notes - dict(body).keys()), indent)

    def find(self, name: str) -> Column:
        """A column by its header, or else by its number from 1."""
        named = [c for c in self.columns if name_key(c.name) == name_key(name)]
        if len(numbers := [c.number for c in named if "." not in c.number]) > 1:
            raise InputError(f"columns {' and '.join(numbers)} are called {name!r}; give a number")
        by_number = {str(c.place + 1): c for c in self.columns} | {
            c.number: c for c in self.columns
        }
        by_number |= {self.indent.name: self.indent} if self.indent else {}
        if not named and name not in by_number:
            shown = ", ".join(str(column) for column in self.columns[:12] if column.values)
            raise InputError(f"it has no column {name!r}, only {shown}")
        return named[0] if named else by_number[name]

    def name_of(self, column: Column) -> str:
        """What `find` takes for this column: its header if that is short and clear."""
        twins = [c for c in self.columns if name_key(c.name) == name_key(column.name)]
        is_clear = twins == [column] and re.fullmatch(r"(?=.*[^\W\d]).{1,40}", column.name)
        return column.name if is_clear else column.number

    def has_words(self, row: int) -> bool:
        return any(column.words[row] for column in self.columns)

    def steps_down(self, column: Column) -> bool:
        """Whether it holds both codes and the titles of the codes on its left."""
        if not column.place or len(set(column.codes) - {""}) < 2:
            return False
        left = self.columns[column.place - 1].codes
        titled = sum(map(all, zip(left, column.words, strict=True)))
        is_beside = any(map(all, zip(left, column.codes, strict=True)))
        return titled > 0.8 * filled(column.words) and not is_beside


def _plain(cell: str) -> str:
    """Without full-width letters, and without the spellings ="01", '01' and 1.5E+03."""
    if re.fullmatch(r"\d(\.\d+)?[Ee]\+\d\d", cell):
        return spell(float(cell))
    cell = re.sub(r'^="(.*)"$', r"\1", tidy(cell))
    if cell.startswith("'") and is_code(cell.strip("'")):
        return cell.strip("'")
    return normalize("NFKC", cell) if re.fullmatch(r"[ -~\u3000\uff01-\uff5e]+", cell) else cell


def _headings(rows: list[Row]) -> dict[int, tuple[str, str]]:
    """Rows such as "Section A", unless most rows are such, or others name them as their parent."""
    headings = {line: heading for line, cells in rows if (heading := section_heading(cells))}
    words = [cell for line, cells in rows if line not in headings for cell in cells]
    are_named = any(section_heading([cell]) for cell in set(words) if len(cell) < 16)
    return {} if are_named or 2 * len(headings) > len(rows) else headings


def _without_blanks(cells: Sequence[str]) -> list[str]:
    """Without the words for a gap, and without the .0 that gaps bring to whole numbers."""
    blanks = BLANKS | {"NA"} if cells.count("NA") > 1 else BLANKS
    cells = ["" if cell in blanks else cell for cell in cells]
    are_floats = all(map(re.compile(r"(\d+\.0)?").fullmatch, cells))
    return [cell.removesuffix(".0") for cell in cells] if are_floats else cells


def _split(cells: list[str]) -> list[list[str]]:
    """A column of cells such as "01 - Crops" is two."""
    matches = filter(None, map(_CODE_AND_TITLE.fullmatch, cells))
    parts = {match[0]: match.groups() for match in matches if not is_code(match[0])}
    codes, titles = zip(*(parts.get(cell, ("", cell)) for cell in cells), strict=True)
    if filled(list(codes)) <= 0.8 * filled(cells) or len(set(codes) - {""}) < 2:
        return [cells]
    return [list(codes), *_split(list(titles))]


def _type(rows: list[list[str]]) -> Column | None:
    """Each row's depth, if the first row and some others are bold, and plain rows follow."""
    is_bold = [any(isinstance(cell, Bold) and cell.strip() for cell in cells) for cells in rows]
    if is_bold[0] and 1 < sum(is_bold) < len(rows):
        return Column(-1, BOLD, BOLD, ["0" if is_heading else "1" for is_heading in is_bold])
    return None


def _indent(rows: list[list[str]]) -> Column | None:
    """The spaces or dashes before the cells of the first full column in which many have more."""
    starts = [0] * len(rows)  # of the column, in each line of the file
    for cells in zip_longest(*rows, fillvalue=""):
        widths = [len(_INDENT.findall(cell)[0]) for cell in cells]
        ends = list(map(add, starts, map(len, cells)))
        # Spaces that make the cells begin or end under each other are no indents.
        begins = {end - len(cell.lstrip(" ")) for end, cell in zip(ends, cells, strict=True)}
        is_aligned = len(begins) == 1 < len(set(starts)) or len(set(ends)) == 1
        is_full = filled(list(cells)) >= 0.9 * len(rows)
        if is_full and not is_aligned and widths.count(min(widths)) < 0.7 * len(rows):
            return Column(-1, INDENT, INDENT, list(map(str, widths)))
        starts = ends
    return None
