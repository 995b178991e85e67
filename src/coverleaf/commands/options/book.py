"""The options of `book`."""

from pathlib import Path

from coverleaf.commands.options.grammar import MANY, Parser
from coverleaf.commands.options.table import BOOK_COLUMNS


def add_book(parser: Parser) -> None:
    add = parser.add_argument
    add("book", type=Path, metavar="FILE", help="the codes and titles, as published")
    add("--book-sheet", metavar="NAME", help="of a workbook")
    add("--book-columns", **MANY, metavar="COL", help=BOOK_COLUMNS)
    add("--prefix-codes", action="store_true", help="put the codes under their prefixes")
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--out", type=Path, metavar="TABLE", help="write code, parent and title: .csv, .tsv, .xlsx")
