"""The options of `predict`."""

import argparse
from pathlib import Path

from coverleaf.commands.options.grammar import (
    AGAIN,
    Parser,
    add_threads,
    proportion,
    whole_number,
)
from coverleaf.commands.options.table import add_format


def add_predict(parser: Parser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("table", type=Path, metavar="TABLE", help="rows with the columns that the model reads")
    add("--out", type=Path, metavar="FILE", help=".csv, .tsv or .xlsx (default: print CSV)")
    add("--top", type=whole_number(1), metavar="K", help="add the K most probable classes")
    add_answers(parser)
    add(
        "--back-off",
        type=proportion,
        metavar="P",
        help="add the deepest node with probability P (no guarantee)",
    )
    review = parser.add_mutually_exclusive_group().add_argument
    review(
        "--accuracy", type=proportion, metavar="P", help="mark rows to review so the rest reach P"
    )
    review(
        "--threshold",
        type=confidence,
        metavar="DIR|T",
        help="mark rows below the confidence that `evaluate` certified in DIR, or below T",
    )
    add(
        "--audit",
        type=proportion,
        metavar="SHARE",
        help="also mark a random share of the sure rows",
    )
    add("--seed", type=whole_number(0), default=0, metavar="N", help="of the audit (default: 0)")
    add("--explain", action="store_true", help="add the reasons for each prediction")
    add("--model-id", action="store_true", help="add the model's id to each row")
    add("--text", **AGAIN, metavar="COL", help="the text (default: the columns fitted on)")
    add("--verbatim", action="store_true", help="put no ' before CSV cells that look like formulas")
    add_threads(parser)
    add_format(parser)


def add_answers(parser: Parser) -> None:
    add = parser.add_argument
    add("--encoder", type=Path, metavar="DIR", help="the model's encoder, if its folder has moved")
    add(
        "--level",
        type=whole_number(1),
        metavar="N",
        help="answer with the tree's nodes at this depth",
    )
    add(
        "--allowed",
        type=Path,
        metavar="FILE",
        help="a column of TABLE, and the codes each value allows",
    )


def confidence(word: str) -> float | Path:
    """A number, or an evaluation's folder, which may be called 2024."""
    try:
        threshold = float(word)
    except ValueError:
        return Path(word)
    if threshold > 1 and Path(word).is_dir():
        return Path(word)
    if not (0 <= threshold <= 1 or threshold == float("inf")):
        raise argparse.ArgumentTypeError(f"{word!r} is not a confidence from 0 to 1, or inf")
    return threshold
