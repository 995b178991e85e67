"""`--class-weight`: what it costs to miss a row of each class."""

import math
from typing import Literal

import numpy as np

from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.cells import some


def read_costs(words: list[str], data: Dataset) -> dict[str, float] | Literal["balanced"] | None:
    """A method's `class_weight`. A class that is not named costs 1. Each fit does its balancing."""
    if not words:
        return None
    if words == ["balanced"]:
        if not len(data.y):
            raise InputError("--class-weight balanced needs a table of coded rows")
        return "balanced"
    classes = data.y if data.taxonomy is None else data.taxonomy.labels
    costs = dict.fromkeys(np.unique(classes).astype(str).tolist(), 1.0)
    given: dict[str, float] = {}
    for label, cost in map(_pair, words):
        if label not in costs:
            raise InputError(f"--class-weight names {label!r}; the classes are {some(costs, 10)}")
        if given.setdefault(label, cost) != cost:
            raise InputError(f"--class-weight gives {label!r} two weights")
    return costs | given


def _pair(word: str) -> tuple[str, float]:
    label, _, number = word.rpartition("=")
    try:
        cost = float(number)
    except ValueError:
        cost = math.nan
    if not label or not 0 < cost < math.inf:
        raise InputError(
            f"--class-weight is `balanced` alone, or weights above 0 as in fraud=10, not {word!r}"
        )
    return label, cost
