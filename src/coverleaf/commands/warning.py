"""Warnings on the terminal. It is apart from `training`, which `predict` need not import."""

import sys
from collections.abc import Iterable


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Warning: {note}", file=sys.stderr)
