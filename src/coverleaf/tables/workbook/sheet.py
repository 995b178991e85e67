"""What the reader of each kind of workbook gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

StoredCell = tuple[Any, str]  # a value, and its number format
Lines = Iterator[tuple[int, list[StoredCell]]]

EMPTY: StoredCell = (None, "")
# A formula that no spreadsheet has computed. It would read as an empty cell, though it is no gap.
UNCOMPUTED: StoredCell = ("=", "uncomputed")


class Merge(NamedTuple):
    """A range of merged cells, with its ends. Lines and columns count from 1."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Worksheet:
    """`lines` goes through the sheet, and adds the merged cells that it meets to a list."""

    is_visible: bool
    lines: Callable[[list[Merge]], Lines]
