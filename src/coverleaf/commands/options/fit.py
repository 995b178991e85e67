"""The options of `fit`."""

from pathlib import Path

from coverleaf.commands.options.grammar import MANY, Parser, add_threads, whole_number
from coverleaf.commands.options.suites import add_configfile
from coverleaf.commands.options.table import (
    TABLES,
    add_columns,
    add_features,
    add_format,
    add_taxonomy,
)


def add_fit(parser: Parser) -> None:
    parser.usage = "%(prog)s TABLE ... --target COL [--text COL] --out MODEL [options]"
    parser.add_argument("tables", type=Path, nargs="*", metavar="TABLE", help=TABLES)
    add = add_columns(parser).add_argument
    add("--id", metavar="COL", help="a later table's row replaces an earlier one with its id")
    add = parser.add_argument_group("what to write").add_argument
    add("--out", type=Path, required=True, metavar="MODEL", help="the model file")
    add("--suspects", type=Path, metavar="FILE", help="a table of the rows whose label looks wrong")
    add("--keep-examples", action="store_true", help="store the rows, for predict --explain")
    add("--compact", action="store_true", help="leave out the words of fewer than 3 rows")
    learning = parser.add_argument_group("how to learn")
    add = learning.add_argument
    add(
        "--method",
        metavar="NAME",
        help="for a table, kernel-logistic (default), rules, rules-bound, scm, scm-pb or "
        "scm-bound; for text, hierarchical (default with a taxonomy) or flat",
    )
    add(
        "--class-weight",
        **MANY,
        metavar="CLASS=W",
        help="the cost of missing a row of this class (1), or `balanced` for classes of equal say",
    )
    add("--groups", metavar="COL", help="keep rows with one value in one cross-validation fold")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="of the folds (default: 0)")
    add_configfile(learning)
    add_threads(learning)
    add_features(parser)
    add_taxonomy(parser)
    add_format(parser)
