"""The command line's grammar. It imports nothing slow."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

Group = argparse._ArgumentGroup

MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
AGAIN: dict[str, Any] = {"action": "append", "default": []}
TABLES = "CSV, TSV, xlsx, xls, ods, ARFF or libsvm; several are matched by column name"
RECIPES = "auto (default), words, pairs, characters, mixed or paper"
BOOK_COLUMNS = (
    "the book's columns, as code=COL parent=COL title=COL; also id=, level=, depth=, path=, text="
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later option shares its start.
        super().__init__(allow_abbrev=False, **options)
        self.register("action", None, Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class Once(argparse.Action):
    """An option with one value. A second one is refused, where argparse would keep the last."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: Any, value: Any, flag: str | None = None
    ) -> None:
        given = vars(args).setdefault("given", {})
        if flag and given.setdefault(self.dest, value) != value:
            parser.error(f"{flag} takes one value, but got {given[self.dest]} and {value}")
        setattr(args, self.dest, value)


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"coverleaf {version('coverleaf')}")
        parser.exit()


def build_parser() -> Parser:
    parser = Parser(
        prog="coverleaf",
        description="Set covering machines and kernel logistic regression over a taxonomy: "
        "reproduce their papers, or try them on your own data.",
    )
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: str, purpose: str) -> Parser:
        own = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        own.set_defaults(action=action)
        return own

    _run(command("run", "suites:run", "run a suite and write its report"))
    init = command("init", "suites:init", "write a config to edit")
    init.add_argument("path", nargs="?", default="coverleaf.yaml", help="default: %(default)s")
    verify = command("verify", "suites:verify", "compare a finished suite with the reference")
    verify.add_argument("suite", nargs="?", default="quick", help="default: %(default)s")
    publish = command("publish", "suites:publish", "make a finished suite's report the reference")
    publish.add_argument("suite")
    _compare(command("compare", "compare:compare", "compare the methods on your table"))
    _fit(command("fit", "fit:fit", "fit a model to your table and save it"))
    _predict(command("predict", "predict:predict", "add a saved model's predictions to a table"))
    _evaluate(command("evaluate", "evaluate:evaluate", "score a saved model on coded rows"))
    _counts(command("count", "count:count", "estimate each code's total, with its interval"))
    _book(command("book", "book:book", "show how a code book is read, and write it as a table"))
    show = command("show", "show:show", "print a model's rules and bound, or its kernel and tree")
    show.add_argument("model", type=Path, metavar="MODEL")
    show.add_argument("--depth", type=_count(1), default=2, metavar="N", help="tree levels (2)")
    return parser


def _run(parser: Parser) -> None:
    add = parser.add_argument
    add("suite", nargs="?", help="quick (default), paper, text, panel, speed, ..., or your own")
    add("--mirror", metavar="DIR", help="take the downloads from this folder")
    add(
        "--only", metavar="DATASET[/METHOD]", help="run just this part, or several joined by commas"
    )
    _workflow(parser)


def _workflow(parser: Parser) -> None:
    parser.epilog = "Arguments after -- go to Snakemake."
    _configfile(parser)
    parser.add_argument("--cores", type=_cores, default="all", metavar="N", help="default: all")
    parser.add_argument("--profile", metavar="NAME", help="slurm, or a Snakemake profile's folder")


def _configfile(parser: Parser | Group) -> None:
    parser.add_argument(
        "--configfile", **AGAIN, type=Path, metavar="FILE", help="merge this into the config"
    )


def _compare(parser: Parser) -> None:
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help=TABLES)
    _columns(parser)
    _features(parser)
    _taxonomy(parser)
    _format(parser)
    add = parser.add_argument
    add("--out", type=Path, default=Path("comparison"), metavar="DIR", help="default: comparison")
    add("--methods", **MANY, metavar="NAME", help="methods of the config, in place of the usual")
    add("--repeats", type=_count(1), metavar="N", help="splits (5; 1 for fixed test rows or text)")
    _workflow(parser)
    add = parser.add_argument_group("the test rows").add_argument
    add("--test", type=Path, metavar="FILE", help="a second table with the same columns")
    add("--groups", metavar="COL", help="keep rows with one value on one side of every split")
    add("--order", metavar="COL", help="test on the last rows by this number or date")
    add("--date-format", metavar="FORMAT", help="of the --order column, such as %%d/%%m/%%Y")
    add("--test-share", type=_share, default=0.3, metavar="P", help="default: 0.3")


def _fit(parser: Parser) -> None:
    parser.usage = "%(prog)s TABLE ... --target COL [--text COL] --out MODEL [options]"
    parser.add_argument("tables", type=Path, nargs="*", metavar="TABLE", help=TABLES)
    add = _columns(parser).add_argument
    add("--id", metavar="COL", help="a later table's row replaces an earlier one with its id")
    add = parser.add_argument_group("what to write").add_argument
    add("--out", type=Path, required=True, metavar="MODEL", help="the model file")
    add("--suspects", type=Path, metavar="FILE", help="a table of the rows whose label looks wrong")
    add("--keep-examples", action="store_true", help="store the texts, for predict --explain")
    add("--compact", action="store_true", help="store no rows, and no words of fewer than 3 rows")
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
    add("--seed", type=_count(0), default=0, metavar="N", help="of the folds (default: 0)")
    _configfile(learning)
    _threads(learning)
    _features(parser)
    _taxonomy(parser)
    _format(parser)


def _predict(parser: Parser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("table", type=Path, metavar="TABLE", help="rows with the columns that the model reads")
    add("--out", type=Path, metavar="FILE", help=".csv, .tsv or .xlsx (default: print CSV)")
    add("--top", type=_count(1), metavar="K", help="add the K most probable classes")
    _answers(parser)
    add(
        "--back-off",
        type=_share,
        metavar="P",
        help="add the deepest node with probability P (no guarantee)",
    )
    review = parser.add_mutually_exclusive_group().add_argument
    review("--accuracy", type=_share, metavar="P", help="mark rows to review so the rest reach P")
    review("--threshold", type=_threshold, metavar="T", help="mark rows below this confidence")
    add("--audit", type=_share, metavar="SHARE", help="also mark a random share of the sure rows")
    add("--seed", type=_count(0), default=0, metavar="N", help="of the audit (default: 0)")
    add("--explain", action="store_true", help="add the reasons for each prediction")
    add("--model-id", action="store_true", help="add the model's id to each row")
    add("--text", **AGAIN, metavar="COL", help="the text (default: the columns fitted on)")
    add("--verbatim", action="store_true", help="put no ' before CSV cells that look like formulas")
    _threads(parser)
    _format(parser)


def _evaluate(parser: Parser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("table", type=Path, metavar="TABLE", help="coded rows that the model has not seen")
    add("--out", type=Path, required=True, metavar="DIR", help="for the page and its tables")
    add("--accuracy", type=_share, metavar="P", help="certify a threshold for this accuracy")
    add("--by", metavar="COL", help="also score each value of this column, such as a month")
    _checked_rows(parser)


def _counts(parser: Parser) -> None:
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


def _answers(parser: Parser) -> None:
    add = parser.add_argument
    add("--level", type=_count(1), metavar="N", help="answer with the tree's nodes at this depth")
    add(
        "--allowed",
        type=Path,
        metavar="FILE",
        help="a column of TABLE, and the codes each value allows",
    )


def _checked_rows(parser: Parser) -> None:
    _answers(parser)
    add = parser.add_argument
    add("--weight", metavar="COL", help="each row's survey weight")
    add("--chance", metavar="COL", help="each row's chance of being checked (default: the audit's)")
    add("--text", **AGAIN, metavar="COL", help="the text (default: the columns fitted on)")
    add("--target", metavar="COL", help="the right codes (default: the column fitted on)")
    _threads(parser)
    _format(parser)


def _book(parser: Parser) -> None:
    add = parser.add_argument
    add("book", type=Path, metavar="FILE", help="the codes and titles, as published")
    add("--book-sheet", metavar="NAME", help="of a workbook")
    add("--book-columns", **MANY, metavar="COL", help=BOOK_COLUMNS)
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--out", type=Path, metavar="TABLE", help="write code, parent and title: .csv, .tsv, .xlsx")


def _threads(parser: Parser | Group) -> None:
    add = parser.add_argument
    add("--cores", dest="threads", type=_cores, default="all", metavar="N", help="to use (all)")


def _columns(parser: Parser) -> Group:
    group = parser.add_argument_group("what each column is")
    add = group.add_argument
    add("--target", metavar="COL", help="the class to predict (libsvm files need none)")
    add("--text", **AGAIN, metavar="COL", help="learn from this text; repeat to join several")
    add(
        "--with",
        **MANY,
        dest="with_columns",
        metavar="COL",
        help="learn from these beside the text",
    )
    add("--weight", metavar="COL", help="each row's weight, on any scale; 0 leaves the row out")
    add("--drop", **MANY, metavar="COL", help="leave these out")
    add("--categorical", **MANY, metavar="COL", help="these numbers are codes")
    add(
        "--numeric", **MANY, metavar="COL", help="these are quantities, though they look like codes"
    )
    return group


def _features(parser: Parser) -> None:
    add = parser.add_argument_group("how to read a text").add_argument
    add("--features", default="auto", metavar="RECIPE", help=RECIPES)
    add("--language", metavar="NAME", help="of the text, or none (default: english)")
    add("--embeddings", nargs="?", const=True, metavar="MODEL", help="add the text's meaning")
    add("--tune", action="store_true", help="adapt that encoder to the codes (needs torch)")
    add = parser.add_argument_group("how to scale a table's numbers").add_argument
    add("--scale", choices=("none", "range", "standard"), help="default: standard")
    add("--range", **MANY, metavar="COL=LOW:HIGH", help="known in advance; no COL means all")


def _taxonomy(parser: Parser) -> None:
    group = parser.add_argument_group("how the codes form a tree")
    add = group.add_argument
    add("--code-book", type=Path, metavar="FILE", help="the codes and titles, as published")
    add("--book-sheet", metavar="NAME", help="of the code book, names file or parents file")
    add("--book-columns", **MANY, metavar="COL", help=BOOK_COLUMNS)
    add = group.add_mutually_exclusive_group().add_argument
    add("--prefix-codes", action="store_true", help="a code's prefixes are its ancestors")
    add("--levels", **MANY, metavar="COL", help="one column a level, from the top")
    add("--parents", type=Path, metavar="FILE", help="a table of child, parent")
    add = group.add_mutually_exclusive_group().add_argument
    add("--names", metavar="COL", help="the column with each class's name")
    add("--names-file", type=Path, metavar="FILE", help="a table of code, name")


def _format(parser: Parser) -> None:
    add = parser.add_argument_group("how the file was saved").add_argument
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--separator", metavar="CHAR", help="such as ';' or tab")
    add("--decimal", metavar="MARK", help="the decimal mark, '.' or ','")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--header", type=_count(0), metavar="LINE", help="the header's line, or 0 for none")
    add("--missing", **MANY, metavar="VALUE", help="further values that stand for a gap")


def _count(least: int) -> Callable[[str], int]:
    def count(word: str) -> int:
        if not word.isdecimal() or not least <= int(word) < 2**31:
            raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from {least} up")
        return int(word)

    return count


def _cores(word: str) -> str | int:
    return word if word == "all" else _count(1)(word)


def _threshold(word: str) -> float:
    try:
        threshold = float(word)
    except ValueError:
        threshold = -1
    if not (0 <= threshold <= 1 or threshold == float("inf")):
        raise argparse.ArgumentTypeError(f"{word!r} is not a confidence from 0 to 1, or inf")
    return threshold


def _share(word: str) -> float:
    try:
        share = float(word[:-1]) / 100 if word.endswith("%") else float(word)
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError(f"{word!r} is not a share between 0 and 1, as 0.9 or 90%")
    return share
