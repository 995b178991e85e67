"""Know the columns that `coverleaf predict` added, in a table that comes back from review."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from coverleaf.tables.header import name_key

STAMP = "coverleaf"  # the column that says how each row was answered
_ADDED = (
    r"(prediction|node|runner up|top \d+)( name| confidence)?|confidence|review|chance"
    rf"|why|no known word|nearest \d|model id|{STAMP}"
)
_TYPES = {"level": int, "threshold": float, "audit": float, "rows": int}


@dataclass(frozen=True)
class Entry:
    """The column that a person is to fill in, and the codes of its drop-down list."""

    column: str
    codes: Sequence[str]


@dataclass(frozen=True)
class Stamp:
    """What one run of `predict` was told, as a cell: `model=967c295a1588 threshold=0.8 ...`.

    It is in every row, to survive sorting and pasting. It is one text, since a spreadsheet would
    turn an id such as 1234567e1234 into a number, and 0.8 into 0,8.
    """

    model: str  # its id
    level: int | None = None
    threshold: float | None = None
    audit: float | None = None  # the chance with which a sure row was marked
    allowed: str | None = None  # the start of the SHA-256 of the file of allowed codes
    decimal: str | None = None  # of the input's cells such as 1.200: point, comma or open
    rows: int | None = None  # that the run answered
    batch: str | None = None  # tells these rows from those of another run

    def __str__(self) -> str:
        return " ".join(f"{key}={fact}" for key, fact in asdict(self).items() if fact is not None)

    @classmethod
    def parse(cls, cell: str) -> Stamp:
        """Raises a ValueError or a TypeError if the cell is no stamp."""
        facts = dict(word.split("=") for word in cell.split())
        return cls(**{key: _TYPES.get(key, str)(fact) for key, fact in facts.items()})


def added_sets(names: Sequence[str]) -> list[dict[str, str]]:
    """For each run of `predict`, earliest first, its columns by their plain names.

    A later run's columns end in _2, _3 and so on.
    """
    spellings = {name_key(name): name for name in names}
    sets = {}
    for key in spellings:
        if (run := re.fullmatch(r"prediction( \d+|)", key)) and f"confidence{run[1]}" in spellings:
            matches = (re.fullmatch(rf"({_ADDED}){run[1]}", other) for other in spellings)
            sets[int(run[1] or 1)] = {match[1]: spellings[match[0]] for match in matches if match}
    return [sets[number] for number in sorted(sets)]


def added_names(names: Sequence[str]) -> list[str]:
    return [name for columns in added_sets(names) for name in columns.values()]
