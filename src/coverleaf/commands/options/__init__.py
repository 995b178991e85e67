"""The command line's grammar. It imports nothing slow."""

import argparse
from pathlib import Path
from typing import Any

from coverleaf.commands.options.book import add_book
from coverleaf.commands.options.checked import add_count, add_evaluate
from coverleaf.commands.options.compare import add_compare
from coverleaf.commands.options.fit import add_fit
from coverleaf.commands.options.grammar import (
    Parser,
    whole_number,
)
from coverleaf.commands.options.predict import add_predict
from coverleaf.commands.options.suites import add_run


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
        subparser = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        subparser.set_defaults(action=action)
        return subparser

    add_run(command("run", "suites:run", "run a suite and write its report"))
    init = command("init", "suites:init", "write a config to edit")
    init.add_argument("path", nargs="?", default="coverleaf.yaml", help="default: %(default)s")
    verify = command("verify", "suites:verify", "compare a finished suite with the reference")
    verify.add_argument("suite", nargs="?", default="quick", help="default: %(default)s")
    publish = command("publish", "suites:publish", "make a finished suite's report the reference")
    publish.add_argument("suite")
    add_compare(command("compare", "compare:compare", "compare the methods on your table"))
    add_fit(command("fit", "fit:fit", "fit a model to your table and save it"))
    add_predict(command("predict", "predict:predict", "add a saved model's predictions to a table"))
    add_evaluate(command("evaluate", "evaluate:evaluate", "score a saved model on coded rows"))
    add_count(command("count", "count:count", "estimate each code's total, with its interval"))
    add_book(command("book", "book:book", "show how a code book is read, and write it as a table"))
    show = command("show", "show:show", "print a model's rules and bound, or its kernel and tree")
    show.add_argument("model", type=Path, metavar="MODEL")
    show.add_argument(
        "--depth", type=whole_number(1), default=2, metavar="N", help="tree levels (2)"
    )
    return parser
