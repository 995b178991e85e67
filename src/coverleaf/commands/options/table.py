"""The options that describe a table."""

from pathlib import Path

from coverleaf.commands.options.grammar import AGAIN, MANY, Group, Parser, whole_number

TABLES = "CSV, TSV, xlsx, xls, ods, ARFF or libsvm; several are matched by column name"
RECIPES = "auto (default), words, pairs, characters, mixed or paper"
BOOK_COLUMNS = (
    "the book's columns, as code=COL parent=COL title=COL; also id=, level=, depth=, path=, "
    "text=, digits="
)


def add_columns(parser: Parser) -> Group:
    group = parser.add_argument_group("what each column is")
    add = group.add_argument
    add("--target", metavar="COL", help="the class to predict (libsvm files need none)")
    add("--code-separator", metavar="MARK", help="between several codes in one cell, such as ';'")
    add("--text", **AGAIN, metavar="COL", help="learn from this text; repeat to join several")
    add("--with", **MANY, metavar="COL", help="learn from these beside the text")
    add("--weight", metavar="COL", help="each row's weight, on any scale; 0 leaves the row out")
    add("--drop", **MANY, metavar="COL", help="leave these out")
    add("--categorical", **MANY, metavar="COL", help="these numbers are codes")
    add(
        "--numeric", **MANY, metavar="COL", help="these are quantities, though they look like codes"
    )
    add("--as-is", **MANY, metavar="COL", help="these are right as they stand: doubt nothing")
    return group


def add_features(parser: Parser) -> None:
    add = parser.add_argument_group("how to read a text").add_argument
    add("--features", default="auto", metavar="RECIPE", help=RECIPES)
    add("--language", metavar="NAME", help="of the text, or none (default: as detected)")
    add("--embeddings", nargs="?", const=True, metavar="MODEL", help="add the text's meaning")
    add("--tune", action="store_true", help="adapt that encoder to the codes (needs torch)")
    add = parser.add_argument_group("how to scale a table's numbers").add_argument
    add("--scale", choices=("none", "range", "standard"), help="default: standard")
    add("--range", **MANY, metavar="COL=LOW:HIGH", help="known in advance; no COL means all")


def add_taxonomy(parser: Parser) -> None:
    group = parser.add_argument_group("how the codes form a tree")
    add = group.add_argument
    add("--code-book", type=Path, metavar="FILE", help="the codes and titles, as published")
    add("--book-sheet", metavar="NAME", help="of the code book, names file or parents file")
    add("--book-columns", **MANY, metavar="COL", help=BOOK_COLUMNS)
    add("--extra-code", **MANY, dest="extra_codes", metavar="LABEL", help="not in the code book")
    add(
        "--inner-codes",
        choices=("own", "open"),
        help="whether a code above the leaves is a class of its own, or means some code under it",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--prefix-codes", action="store_true", help="a code's prefixes are its ancestors")
    add("--levels", **MANY, metavar="COL", help="one column a level, from the top")
    add("--parents", type=Path, metavar="FILE", help="a table of child, parent")
    add = group.add_mutually_exclusive_group().add_argument
    add("--names", metavar="COL", help="the column with each class's name")
    add("--names-file", type=Path, metavar="FILE", help="a table of code, name")


def add_format(parser: Parser) -> None:
    add = parser.add_argument_group("how the file was saved").add_argument
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--separator", metavar="CHAR", help="such as ';' or tab")
    add("--decimal", metavar="MARK", help="the decimal mark, '.' or ','")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--header", type=whole_number(0), metavar="LINE", help="the header's line, or 0 for none")
    add(
        "--quotes",
        choices=("standard", "plain"),
        help='whether " encloses cells, or is a plain character',
    )
    add("--missing", **MANY, metavar="VALUE", help="further values that stand for a gap")
