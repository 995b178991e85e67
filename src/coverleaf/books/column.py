"""A column of a code book: what its header says, and what its cells may be."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from coverleaf.books.codes import is_code, is_serial
from coverleaf.tables.header import filled, name_key
from coverleaf.tables.limits import LIMITS

# What a header may say of its column, in the languages in which books are most often published.
ROLES = {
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


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    name: str
    cells: list[str]
    number: str  # in the file, from 1. Where a cell holds a code and a title, the title is in "1.2"

    def __str__(self) -> str:
        return repr(self.name) if self.name and "." not in self.number else f"column {self.number}"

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
    def keys(self) -> list[str]:
        """The codes of a column that is known to hold nothing else, so that UKC is one too."""
        pairs = zip(self.cells, self.codes, strict=True)
        return [code or (c if re.fullmatch(r"[A-Z\d._-]+", c) else "") for c, code in pairs]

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
    def holds_codes(self) -> bool:
        return 2 * filled(self.codes) > len(self.values)

    @property
    def holds_names(self) -> bool:
        """Whether its words could be the nodes of a level, which paragraphs cannot."""
        is_brief = sum(map(len, self.values)) < 80 * len(self.values)
        is_text = self.says("exclusion") or (
            self.says("text") and "descri" not in self.name.lower()
        )
        return is_brief and 2 * filled(self.words) > len(self.values) and not is_text

    @property
    def holds_depths(self) -> bool:
        return self.says("depth") and bool(self.depths)

    @property
    def counts_rows(self) -> bool:
        numbers = list(filter(None, self.codes))
        is_level = self.says("level") and not self.says("counter")
        if self.says("code") or is_level or 2 * len(numbers) < len(self.cells):
            return False
        rises = all(
            a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(numbers)
        )
        return is_serial(numbers) or (rises and self.says("counter"))

    @cached_property
    def depths(self) -> list[int]:
        """Each row's level from 1, if that is what the column may hold: as numbers or as words."""
        kinds = list(dict.fromkeys(self.values))
        is_full = len(self.values) >= 0.8 * len(self.cells)
        is_few = 1 < len(kinds) < min(LIMITS["levels of taxonomy"], len(self.values))
        return self.ranks if is_full and is_few else []

    @cached_property
    def ranks(self) -> list[int]:
        """Each cell's rank from 1, by its number or else by when it first appears; 0 for none."""
        found = [re.fullmatch(r"\D*(\d{1,9})\D*", cell) for cell in self.cells]
        if 2 * sum(map(bool, found)) > len(self.values):
            keys = [match[1].zfill(9) if match else "" for match in found]
            kinds = sorted(set(keys) - {""})
        else:
            keys = self.names
            kinds = list(dict.fromkeys(filter(None, keys)))
        rank = {kind: place for place, kind in enumerate(kinds, 1)}
        return [rank.get(key, 0) for key in keys]


def title_column(columns: list[Column]) -> Column | None:
    """Among columns of words, the one that names the codes: in English, if there is a choice."""

    def merit(column: Column) -> tuple[bool, bool, bool]:
        is_short = not column.says("text") or "descri" in column.name.lower()
        return column.says("title"), column.says("english"), is_short

    most = max((len(set(column.values)) for column in columns), default=0)
    return max((c for c in columns if len(set(c.values)) > 0.5 * most), key=merit, default=None)
