"""What the reader of each kind of workbook gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from coverleaf.tables.source import CHUNK

# A value, its number format, the steps of its indent, and whether its type is bold.
StoredCell = tuple[Any, str, int, bool]
Lines = Iterator[tuple[int, list[StoredCell]]]

EMPTY: StoredCell = (None, "", 0, False)
# A formula that no spreadsheet has computed. It would read as an empty cell, though it is no gap.
UNCOMPUTED = "uncomputed"  # in place of its number format


class Bold(str):
    """The text of a cell in bold type, by which a code book may mark its headings."""


class Merge(NamedTuple):
    """A range of merged cells, with its ends. Lines and columns count from 1."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Worksheet:
    """`lines` goes through the sheet, and adds the merged cells that it meets to a list.

    `count` is a quick look at how many rows it has that are not empty. It may find too few.
    """

    is_visible: bool
    lines: Callable[[list[Merge]], Lines]
    count: Callable[[], int]


def xml_pieces(stream: IO[bytes], end: bytes) -> Iterator[bytes]:
    """The stream, cut at each `end`. That is many times quicker than to parse it."""
    rest = b""
    while chunk := stream.read(CHUNK):
        *pieces, rest = (rest + chunk).split(end)
        yield from pieces
