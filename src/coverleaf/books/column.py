"""A column of a code book: what its header says, and what its cells may be."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from coverleaf.books.codes import is_code, is_serial
from coverleaf.tables.header import filled, name_key
from coverleaf.tables.limits import LIMITS

# What a header may say of its column, in the languages in which books are most often published.
TOPICS = {
    "code": r"code|c[oó]d(igo|ice)?\b|\bkod|notation|schlüssel",
    "parent": r"parent|broader|p[eè]re\b|padre|\bpai\b|übergeordnet|oberkategorie",
    "depth": r"^(?!.*(\d|skill)).*(level|depth|\btier|indent|niveau|n[ií]vel|livello|ebene)",
    "counter": r"\b(seq|sort|order|ordre|row|line|index|key|id|no|nr)\b|sequence|^#$",
    "level": r"se[ckz][tc]?(i[oó]n|or|eur)|divisi|grou?p|grup|class|klasse|[ck]at[eé]gor|famil|"
    r"chapter|chapitre|[ck]ap[ií]t[eou]l|segment|department|abschnitt|abteilung|block|major|minor|"
    r"(level|tier|niveau|n[ií]vel|ebene|\bl) ?\d",
    "property": r"skill|\bteer\b|status|version|valid|\bdate\b|\byear\b|change|\bflag",
    "title": r"tit[lr]e|t[ií]t[uo]lo|titel|name|label|libell|intitul|bezeichnung|\bno(m|me|mbre)\b",
    "english": r"\ben\b|english",
    "text": r"descri|d[eé]fini|inclu|ex[ae]mpl|ejemplo|task|synonym|intro|explan|keyword|"
    r"compren|umfasst|beschreibung|\btext",
    "exclusion": r"exclu|not (incl|cover)|ne comprend pas|no (compren|incl)|nicht|cross.?ref",
}
ARROWS = (">", "»")
SEPARATORS = (*ARROWS, "::", "|", "\\", "/", ":", " - ")  # of the steps of a path


def says(header: str, *topics: str) -> bool:
    """Whether the header speaks of any of these topics."""
    return any(re.search(TOPICS[topic], name_key(header)) for topic in topics)


@dataclass(frozen=True, eq=False)
class Column:
    """`cells`, `codes`, `words`, `names` and `ranks` have an entry for each row of the sheet."""

    place: int  # in the sheet, from 0
    number: str  # in the file, from 1. Where a cell holds a code and a title, the title is in "1.2"
    name: str
    cells: list[str]

    def __str__(self) -> str:
        return repr(self.name) if self.name and "." not in self.number else f"column {self.number}"

    def says(self, *topics: str) -> bool:
        return says(self.name, *topics)

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.values)

    @cached_property
    def codes(self) -> list[str]:
        """The cells that are codes, without footnote marks, and "" for the others."""
        is_announced = self.says("code") and not self.says("title", "text")
        fits = re.compile(r"[\w.-]+").fullmatch if is_announced else is_code
        cells = [cell.rstrip("*†‡") for cell in self.cells]
        return [cell if fits(cell) or is_code(cell) else "" for cell in cells]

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

    @cached_property
    def ranks(self) -> list[int]:
        """Each cell's rank from 1, by its number or else by when it first appears; 0 for none."""
        matches = filter(None, map(re.compile(r"\D*(\d{1,9})\D*").fullmatch, self.distinct))
        order = {match[0]: int(match[1]) for match in matches}
        if 2 * sum(map(order.__contains__, self.values)) <= len(self.values):
            order = {name: place for place, name in enumerate(dict.fromkeys(self.names)) if name}
        rank = {number: rank for rank, number in enumerate(sorted(set(order.values())), 1)}
        return [rank.get(order.get(name, -1), 0) for name in self.names]

    @cached_property
    def holds_codes(self) -> bool:
        return 2 * filled(self.codes) > len(self.values)

    @property
    def holds_names(self) -> bool:
        """Whether its words could be the nodes of a level, which paragraphs cannot."""
        is_brief = sum(map(len, self.values)) < 80 * len(self.values)
        return is_brief and 2 * filled(self.words) > len(self.values) and not self.holds_prose

    @property
    def holds_prose(self) -> bool:
        """A column called "Description" may well hold the titles, unlike one of "Examples"."""
        return self.says("text", "exclusion") and "descri" not in self.name.lower()

    @property
    def may_hold_depths(self) -> bool:
        is_few = 1 < len(self.distinct) < min(LIMITS["levels of taxonomy"], len(self.values))
        return is_few and len(self.values) >= 0.8 * len(self.cells)

    @property
    def holds_depths(self) -> bool:
        return self.says("depth") and self.may_hold_depths

    @property
    def is_in_blocks(self) -> bool:
        """Whether equal cells stand together."""
        return len(list(groupby(self.values))) == len(self.distinct)

    @cached_property
    def counts_rows(self) -> bool:
        numbers = list(filter(None, self.codes))
        if self.says("code") or 2 * len(numbers) < len(self.cells):
            return False
        if not self.says("counter"):
            return is_serial(numbers) and not self.says("level")
        rises = "".join(numbers).isdecimal() and numbers == sorted(set(numbers), key=int)
        return rises or is_serial(numbers)

    @cached_property
    def separator(self) -> str | None:
        """The sign that parts most cells into the steps of a path, of which the first recur."""
        for sign in SEPARATORS:
            paths = [cell.strip(sign.strip()).split(sign) for cell in self.distinct]
            tops = {path[0].strip() for path in paths}
            is_most = 2 * sum(len(path) > 1 for path in paths) >= len(paths) > 1
            if is_most and len(tops) <= 0.7 * len(paths):
                return None if "://" in self.values[0] else sign
        return None

    def lists_parents_of(self, child: Column) -> bool:
        """Whether its cells recur, and are mostly the child's cells of other rows."""
        is_listed = len(self.distinct & child.distinct) > 0.6 * len(self.distinct)
        is_key = len(child.distinct) == len(child.values)
        return is_listed and is_key and len(self.distinct) < len(child.distinct)
