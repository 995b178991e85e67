"""A sheet of a code book as columns, without its title rows and notes, and what each one holds."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise, zip_longest
from unicodedata import normalize

from coverleaf.datasets.books.codes import DIGITS, LETTERS, is_code, is_serial
from coverleaf.datasets.tables.header import TOTALS, Row, filled, name_key, tidy
from coverleaf.errors import InputError
from coverleaf.taxonomy.paths import spell

# What a header may say of its column, in the languages in which books are most often published.
ROLES = {
    "code": r"code|c[oó]d(igo|ice)?\b|\bkod|notation|schlüssel",
    "parent": r"parent|broader|p[eè]re\b|padre|\bpai\b|übergeordnet|oberkategorie",
    "depth": r"^(?!.*(\d$|skill)).*(level|depth|niveau|n[ií]vel|livello|ebene)",
    "counter": r"\b(seq|sort|order|ordre|row|line|index|key|id|no|nr)\b|sequence|^#$",
    "level": r"sect(ion|or)|division|group|class|categor|chapter|family|segment|(level|l) ?\d",
    "title": r"tit[lr]e|t[ií]t[uo]lo|titel|name|label|libell|intitul|bezeichnung|\bno(m|me|mbre)\b",
    "english": r"\ben\b|english",
    "text": r"descri|d[eé]fini|inclu|ex[ae]mpl|ejemplo|task|synonym|intro|explan|keyword|"
    r"compren|umfasst|beschreibung|\btext",
    "exclusion": r"exclu|not (incl|cover)|ne comprend pas|no (compren|incl)|nicht|cross.?ref",
}
BLANKS = {"na", "n/a", "N/A", "n.a.", "#N/A", "NULL", "null", "nan", "NaN", "-", "–", "—", "."}
_NOTE = re.compile(r"[#*©]|```|sep=|(?i:sources?|notes?)\b.{0,9}:")
_SECTION = re.compile(
    rf"(?i:sec[tc]i[oó]n|abschnitt|sezione|chapter|division) ({LETTERS})\b[\s:.–—-]*(.*)"
)
_CODE_AND_TITLE = re.compile(rf"({LETTERS}|{DIGITS}?)(?: +[-–—:])?:? +(\S.*)")


@dataclass(frozen=True)
class Column:
    place: int
    name: str
    cells: list[str]

    def __str__(self) -> str:
        return repr(self.name) if self.name else f"column {self.place + 1}"

    def says(self, role: str) -> bool:
        return bool(re.search(ROLES[role], name_key(self.name)))

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def codes(self) -> list[str]:
        """The cells that are codes, without footnote marks, and "" for the others."""
        cells = [cell.rstrip("*†‡") for cell in self.cells]
        is_named = self.says("code") and not (self.says("title") or self.says("text"))
        return [
            c if is_code(c) or (is_named and re.fullmatch(r"[\w.-]+", c)) else "" for c in cells
        ]

    @cached_property
    def words(self) -> list[str]:
        """The cells that are neither codes nor numbers, and "" for the others."""
        pairs = zip(self.cells, self.codes, strict=True)
        return ["" if code or re.fullmatch(r"[\W\dE]+", cell) else cell for cell, code in pairs]

    @cached_property
    def names(self) -> list[str]:
        """The cells, with a name that recurs in another case or with a full stop spelt as usual."""
        keys = {cell: cell.casefold().rstrip(".") for cell in self.cells}
        usual = {keys[cell]: cell for cell, _ in reversed(Counter(self.cells).most_common())}
        return [usual[keys[cell]] for cell in self.cells]

    @property
    def holds_codes(self) -> bool:
        return 2 * filled(self.codes) > len(self.values)

    @property
    def holds_names(self) -> bool:
        """Whether its words could be the nodes of a level, which paragraphs cannot."""
        is_brief = sum(map(len, self.values)) < 80 * len(self.values)
        return is_brief and not self.holds_codes and not self.says("exclusion")

    @property
    def counts_rows(self) -> bool:
        numbers = list(filter(None, self.codes))
        if self.says("code") or 2 * len(numbers) < len(self.cells):
            return False
        rises = all(
            a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(numbers)
        )
        return is_serial(numbers) or (rises and self.says("counter"))

    @cached_property
    def depths(self) -> list[int]:
        """Each row's level from 1, if that is what the column may hold: as numbers or as words."""
        kinds = list(dict.fromkeys(self.values))
        if not 1 < len(kinds) < min(10, len(self.values)) or len(self.values) < 0.8 * len(
            self.cells
        ):
            return []
        if all(kind.isdecimal() for kind in kinds):
            kinds.sort(key=int)
        return [kinds.index(cell) + 1 if cell else 0 for cell in self.cells]


@dataclass(frozen=True)
class Sheet:
    lines: list[int]
    columns: list[Column]
    headings: dict[int, tuple[str, str]]  # the code and title of "Section A: Farming", by line

    @classmethod
    def of(cls, found: list[Row]) -> Sheet:
        rows = [(line, list(map(_plain, cells))) for line, cells in found]
        rows = _without_notes(rows)
        start = _header(rows)
        names = [] if start is None else rows[start][1]
        rows = [row for row in rows[0 if start is None else start + 1 :] if row[1] != names]
        headings = {}
        for line, cells in rows:
            first, *rest = [*dropwhile(str.isdecimal, filter(None, cells)), ""]
            if (match := _SECTION.fullmatch(first)) and not any(map(is_code, rest)):
                headings[line] = match[1], match[2] or "".join(rest[:1])
        if 2 * len(headings) > len(rows):
            headings = {}
        rows = [row for row in rows if row[0] not in headings]
        if len(rows) < 2:
            raise InputError("it has fewer than two rows")
        columns: list[Column] = []
        for name, *cells in zip_longest(names, *(cells for _, cells in rows), fillvalue=""):
            blanks = BLANKS | ({"NA"} if cells.count("NA") > 1 else set())
            cells = ["" if cell in blanks else cell for cell in cells]
            if all(re.fullmatch(r"(\d+\.0)?", cell) for cell in cells):  # saved as floats
                cells = [cell.removesuffix(".0") for cell in cells]
            for part in _split(cells):
                columns.append(Column(len(columns), " ".join(name.split()), part))
        return cls([line for line, _ in rows], columns, headings)

    def find(self, name: str) -> Column:
        """A column by its header, or else by its number from 1."""
        named = [column for column in self.columns if name_key(column.name) == name_key(name)]
        named += [column for column in self.columns if str(column.place + 1) == name]
        if not named:
            shown = ", ".join(str(column) for column in self.columns[:12] if column.values)
            raise InputError(f"it has no column {name!r}, only {shown}")
        return named[0]


def title_column(columns: list[Column]) -> Column | None:
    """Among columns of words, the one that names the codes: in English, if there is a choice."""

    def merit(column: Column) -> tuple[bool, bool, bool]:
        is_short = not column.says("text") or "descri" in column.name.lower()
        return column.says("title"), column.says("english"), is_short

    most = max((len(set(column.values)) for column in columns), default=0)
    return max((c for c in columns if len(set(c.values)) > 0.5 * most), key=merit, default=None)


def _plain(cell: str) -> str:
    """Without full-width letters, and without a spreadsheet's spellings ="01" and 1.5E+03."""
    if re.fullmatch(r"\d(\.\d+)?[Ee]\+\d\d", cell):
        return spell(float(cell))
    cell = re.sub(r'^="(.*)"$', r"\1", tidy(cell))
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


def _header(rows: list[Row]) -> int | None:
    """The row above the codes that names most roles. With no codes, it must name a role."""
    head = [cells for _, cells in rows[:200]]
    shapes = Counter(re.sub(r"\d", "9", cell) for cells in head for cell in cells)

    def is_data(cells: list[str]) -> bool:
        # ID, EN and SIC2007 look like codes, but like no others of the book.
        return any(
            ">" in cell
            or (
                is_code(cell)
                and not (re.match("[A-Za-z]{2}", cell) and shapes[re.sub(r"\d", "9", cell)] < 2)
            )
            for cell in cells
        )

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


def _split(cells: list[str]) -> list[list[str]]:
    """A column of cells such as "01 - Crops" is two."""
    matches = [None if is_code(cell) else _CODE_AND_TITLE.fullmatch(cell) for cell in cells]
    if sum(map(bool, matches)) <= 0.8 * filled(cells) or len({m[1] for m in matches if m}) < 2:
        return [cells]
    rest = [match[2] if match else cell for match, cell in zip(matches, cells, strict=True)]
    return [[match[1] if match else "" for match in matches], *_split(rest)]
