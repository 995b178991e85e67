"""What a table that comes back from review says of itself: its model, level and threshold."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables.answers import STAMP, Stamp, added_sets
from coverleaf.tables.cells import Cells


@dataclass(frozen=True)
class Review:
    """The last run of `predict` on a table's rows. Several outputs may have been pasted together.

    `columns` has the added columns by their plain names, such as "review" and "chance". `stamps`
    has a `Stamp` for each row that has one, by its line.
    """

    file: str
    columns: dict[str, str]
    stamps: pd.Series

    def values(self, fact: str) -> dict[Any, int]:
        """Each value that a field of the stamps has, with the first line that has it."""
        firsts = self.stamps.drop_duplicates()
        lines: dict[Any, int] = {}
        for line, stamp in firsts.items():
            lines.setdefault(getattr(stamp, fact), line)
        return lines

    def shared(self, fact: str) -> Any:
        """The value that all stamps have for a field, or None if there are no stamps."""
        lines = self.values(fact)
        if len(lines) > 1:
            (first, line), (second, other_line), *_ = lines.items()
            raise InputError(
                f"{self.file} joins reviews that differ in their {fact}: {first or 'none'} in line "
                f"{line}, and {second or 'none'} in line {other_line}; give each as a table apart"
            )
        return next(iter(lines), None)


def review_of(table: Cells) -> Review:
    """Any table has one. Where `predict` added nothing, it has no columns and no stamps."""
    columns = (added_sets(table.names) or [{}])[-1]
    if STAMP not in columns:
        return Review(table.file, columns, pd.Series([], dtype=object))
    cells = table.column(columns[STAMP])
    cells = cells[cells != ""]
    stamps = {}
    for line, cell in cells.drop_duplicates().items():
        try:
            stamps[cell] = Stamp.parse(cell)
        except (TypeError, ValueError) as why:
            raise InputError(
                f"{table.file}, line {line}: the cell {cell[:40]!r} in column {cells.name!r} is "
                "not as `coverleaf predict` wrote it; copy it from a row of the same review"
            ) from why
    return Review(table.file, columns, cells.map(stamps).astype(object))
