"""The options of `evaluate` and `count`, which read rows that a person has checked."""

from pathlib import Path

from coverleaf.commands.options.grammar import AGAIN, Parser, add_threads, proportion
from coverleaf.commands.options.predict import add_answers
from coverleaf.commands.options.table import add_format


def add_evaluate(parser: Parser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("table", type=Path, metavar="TABLE", help="coded rows that the model has not seen")
    add("--out", type=Path, required=True, metavar="DIR", help="for the page and its tables")
    add("--accuracy", type=proportion, metavar="P", help="certify a threshold for this accuracy")
    add("--by", metavar="COL", help="also score each value of this column, such as a month")
    add("--code-separator", metavar="MARK", help="between several codes (default: the model's)")
    _checked_rows(parser)


def add_count(parser: Parser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("table", type=Path, metavar="TABLE", help="all rows; those with a label were checked")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help=".csv, .tsv or .xlsx; a .png goes beside it",
    )
    _checked_rows(parser)


def _checked_rows(parser: Parser) -> None:
    add_answers(parser)
    add = parser.add_argument
    add("--weight", metavar="COL", help="each row's survey weight")
    add("--chance", metavar="COL", help="each row's chance of being checked (default: the audit's)")
    add(
        "--groups", metavar="COL", help="rows that share a value are related (default: the model's)"
    )
    add(
        "--extra-code",
        **AGAIN,
        dest="extra_codes",
        metavar="LABEL",
        help="a right code that the code book lacks",
    )
    add("--fresh", action="store_true", help="vouch that the model was fitted on none of the rows")
    add("--random", action="store_true", help="vouch that the checked rows were drawn at random")
    add("--text", **AGAIN, metavar="COL", help="the text (default: the columns fitted on)")
    add("--target", metavar="COL", help="the right codes (default: the column fitted on)")
    add_threads(parser)
    add_format(parser)
