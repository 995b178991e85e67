"""How numbers, counts and lists are written."""

import math
from collections.abc import Collection

import numpy as np

from coverleaf.pages.document import TableCell

LEVEL = 0.95
INTERVAL = f"{LEVEL:.0%} interval"


def written(value: float, places: int | None = None, *, signed: bool = False) -> str:
    """Without `places`, a number under 100 has three significant digits."""
    form = ".3g" if places is None and abs(value) < 100 else f".{places or 0}f"
    return format(value, f"+z{form}" if signed else f"z{form}").replace("-", "−")


def number(value: float, places: int | None = None, *, signed: bool = False) -> TableCell | str:
    """One number; an empty cell for NaN."""
    return (
        "" if math.isnan(value) else TableCell(written(value, places, signed=signed), {"": value})
    )


def interval_cell(low: float, high: float, places: int | None, *, signed: bool = True) -> TableCell:
    if math.isnan(low):
        return TableCell("too few runs", {" low": "", " high": ""})
    text = " to ".join(written(end, places, signed=signed) for end in (low, high))
    return TableCell(text, {" low": low, " high": high})


def rounded_up(bound: float, places: int) -> float:
    """A printed bound must not promise more than the computed one."""
    return float(np.ceil(round(bound * 10**places, 9))) / 10**places


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def code_and_name(code: str, name: str) -> str:
    return code if name in ("", code) else f"{code} {name}"


def listed(names: Collection[str]) -> str:
    """As in a sentence: a, b and c."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
