"""What every command's options are made of: the parser, and the kinds of value."""

import argparse
import re
from collections.abc import Callable
from typing import Any, NoReturn

Group = argparse._ArgumentGroup

MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
AGAIN: dict[str, Any] = {"action": "append", "default": []}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later option shares its start.
        super().__init__(allow_abbrev=False, **options)
        self.register("action", None, Once)
        # Values such as -1=3, -ve=3 and -1:1, which argparse would take for unknown options.
        self._negative_number_matcher = re.compile(r"-[\d.]|-[^-=]*=")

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


def add_threads(parser: Parser | Group) -> None:
    add = parser.add_argument
    add("--cores", dest="threads", type=core_count, default="all", metavar="N", help="to use (all)")


def whole_number(least: int) -> Callable[[str], int]:
    def count(word: str) -> int:
        if not word.isdecimal() or not least <= int(word) < 2**31:
            raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from {least} up")
        return int(word)

    return count


def core_count(word: str) -> str | int:
    return word if word == "all" else whole_number(1)(word)


def proportion(word: str) -> float:
    try:
        share = float(word[:-1]) / 100 if word.endswith("%") else float(word)
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError(f"{word!r} is not a share between 0 and 1, as 0.9 or 90%")
    return share
