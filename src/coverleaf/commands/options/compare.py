"""The options of `compare`."""

from pathlib import Path

from coverleaf.commands.options.grammar import MANY, Parser, proportion, whole_number
from coverleaf.commands.options.suites import add_workflow
from coverleaf.commands.options.table import (
    TABLES,
    add_columns,
    add_features,
    add_format,
    add_taxonomy,
)


def add_compare(parser: Parser) -> None:
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help=TABLES)
    add_columns(parser)
    add_features(parser)
    add_taxonomy(parser)
    add_format(parser)
    add = parser.add_argument
    add("--out", type=Path, default=Path("comparison"), metavar="DIR", help="default: comparison")
    add("--methods", **MANY, metavar="NAME", help="methods of the config, in place of the usual")
    add(
        "--class-weight",
        **MANY,
        metavar="CLASS=W",
        help="the cost of missing a row of this class (1), or `balanced`, in fit and ranking",
    )
    add(
        "--repeats",
        type=whole_number(1),
        metavar="N",
        help="splits (5; 1 for fixed test rows or text)",
    )
    add_workflow(parser)
    add = parser.add_argument_group("the test rows").add_argument
    add("--test", type=Path, metavar="FILE", help="a second table with the same columns")
    add("--groups", metavar="COL", help="keep rows with one value on one side of every split")
    add("--order", metavar="COL", help="test on the last rows by this number or date")
    add("--date-format", metavar="FORMAT", help="of the --order column, such as %%d/%%m/%%Y")
    add("--test-share", type=proportion, default=0.3, metavar="P", help="default: 0.3")
