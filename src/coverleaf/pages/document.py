"""What a page is made of. Every string here is plain text, which each format escapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TableCell:
    """A table cell.

    `parts` holds what the CSV gives in place of `text`, by the suffix of its column's name,
    so that a spreadsheet gets numbers. `tone` ("good", "bad" or "unsure") marks a verdict.
    """

    text: str
    parts: dict[str, float | str] = field(default_factory=dict)
    tone: str = ""


TableRow = dict[str, TableCell | str]  # by the heading of each column


def as_cell(content: TableCell | str) -> TableCell:
    return content if isinstance(content, TableCell) else TableCell(content)


@dataclass(frozen=True)
class Table:
    """`cards` marks a table of sentences, whose rows are stacked on a narrow screen.

    If `grouped`, a heading "SVM: C" sets C under a span named SVM. `in_full` is a wider table
    that the CSV gives in this one's place.
    """

    name: str
    caption: str
    header: list[str]
    rows: list[list[TableCell]]
    cards: bool = False
    grouped: bool = False
    in_full: "Table | None" = None

    @property
    def groups(self) -> list[str]:
        return [title.rpartition(": ")[0] if self.grouped else "" for title in self.header]

    @property
    def titles(self) -> list[str]:
        return [title.rpartition(": ")[2] if self.grouped else title for title in self.header]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [any(cell.parts for cell in cells) for cells in zip(*self.rows, strict=True)]

    def shown_rows(self) -> list[list[TableCell]]:
        """The rows as a reader sees them: a group of rows is named once, at its top."""
        if self.cards or self.numeric[0]:
            return self.rows
        above = [None, *(row[0] for row in self.rows)]
        return [
            [TableCell("") if row[0] == first else row[0], *row[1:]]
            for row, first in zip(self.rows, above, strict=False)
        ]


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Bullets:
    items: list[str]
    title: str = ""


@dataclass(frozen=True)
class Listing:
    """Verbatim text, folded under its title."""

    title: str
    text: str


Block = str | Table | Picture | Bullets | Listing


@dataclass(frozen=True)
class Section:
    """`name` is its anchor. A `folded` section shows only its title, until that is clicked."""

    name: str
    title: str
    blocks: list[Block]
    folded: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    lead: list[str]
    sections: list[Section]

    @property
    def is_folded(self) -> bool:
        """Whether the titles of folded sections serve as the table of contents."""
        return any(section.folded for section in self.sections)


def table(
    name: str, caption: str, records: Sequence[Mapping[str, TableCell | str]], **style: Any
) -> list[Block]:
    """A table from one dict a row, without its empty columns; no block at all if it has no rows."""
    columns = dict.fromkeys(key for record in records for key in record)
    header = [key for key in columns if any(record.get(key) for record in records)]
    rows = [[as_cell(record.get(key, "")) for key in header] for record in records]
    return [Table(name, caption, header, rows, **style)] if rows else []
