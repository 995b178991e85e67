"""From each way of writing a taxonomy down to one form: a path for every label."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

MAX_DEPTH = 64

NodePath = tuple[str, ...]
Pairs = Mapping[Any, Any] | Iterable[tuple[Any, Any]]


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python one, which prints and goes into JSON as it was typed."""
    return value.item() if isinstance(value, np.generic) else value


def items(pairs: Pairs) -> Iterable[tuple[Any, Any]]:
    """The pairs of a mapping, a pandas series or a list of pairs."""
    entries = pairs.items() if hasattr(pairs, "items") else pairs
    return ((plain(key), plain(value)) for key, value in entries)


def is_blank(value: Any) -> bool:
    """Whether this is one of the ways a table spells an empty cell."""
    if isinstance(value, str):
        return not value
    return value is None or (isinstance(value, Real) and value != value) or str(value) == "<NA>"


def spell(value: Any) -> str:
    """A node's code as text. A column of whole numbers with gaps arrives as floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def checked_paths(pairs: Pairs) -> dict[Any, NodePath]:
    """One path for each label and one label for each path, sorted by label."""
    paths: dict[Any, NodePath] = {}
    owners: dict[NodePath, Any] = {}
    for label, steps in items(pairs):
        path = _checked_path(label, steps)
        if paths.setdefault(label, path) != path:
            raise ValueError(f"Label {label!r} has two parents: paths {paths[label]} and {path}.")
        if owners.setdefault(path, label) != label:
            raise ValueError(
                f"Labels {owners[path]!r} and {label!r} have the same path {path}. "
                "A path ends with the label's own node."
            )
    if not paths:
        raise ValueError("A taxonomy needs at least one label.")
    examples = {isinstance(label, str): label for label in paths}
    if len(examples) > 1:
        raise ValueError(f"Labels mix text and numbers: {examples[True]!r}, {examples[False]!r}.")
    return dict(sorted(paths.items()))


def _checked_path(label: Any, steps: Any) -> NodePath:
    if is_blank(label) or not isinstance(label, str | Real):
        raise ValueError(f"A label must be a string or a number, and not empty: got {label!r}.")
    if isinstance(steps, str) or not isinstance(steps, Iterable):
        raise ValueError(f"The path of {label!r} must be a sequence of nodes, not {steps!r}.")
    path = [plain(step) for step in steps]
    # A table with one column a level pads its short paths with empty cells.
    while path and is_blank(path[-1]):
        path.pop()
    if not path or any(map(is_blank, path)):
        raise ValueError(f"The path of {label!r} has an empty level: {tuple(path)}.")
    if len(path) > MAX_DEPTH:
        raise ValueError(f"The path of {label!r} is deeper than the limit of {MAX_DEPTH} levels.")
    return tuple(map(spell, path))


def prefix_path(label: Any, lengths: Sequence[int] | None, separator: str | None) -> NodePath:
    """The ancestors that a code spells, then the code."""
    code = spell(label)
    if separator is not None:
        return tuple(accumulate(code.split(separator), lambda a, b: a + separator + b))
    if lengths is None:
        # "01." is no level between "01" and "01.1".
        lengths = [end for end in range(1, len(code)) if code[end - 1].isalnum()]
    return (*(code[:end] for end in sorted(set(lengths)) if 0 < end < len(code)), code)


def parent_paths(pairs: Pairs) -> dict[Any, NodePath]:
    """The path of every node that is nobody's parent, from (child, parent) pairs."""
    parents: dict[str, str | None] = {}
    labels: dict[str, Any] = {}
    for child, above in items(pairs):
        if is_blank(child):
            raise ValueError(f"A child of {above!r} is empty.")
        if many := [
            x for x in (child, above) if isinstance(x, Iterable) and not isinstance(x, str)
        ]:
            raise ValueError(
                f"A child and its parent must each be one code, not a list: got {many[0]!r}. "
                "Map each child to its parent."
            )
        code, parent = spell(child), None if is_blank(above) else spell(above)
        if parents.setdefault(code, parent) != parent:
            first, second = (repr(p) if p else "the root" for p in (parents[code], parent))
            raise ValueError(f"Node {code!r} has two parents: {first} and {second}.")
        labels[code] = child
    # Climb from inner nodes too: a cycle with no leaf under it would otherwise vanish.
    paths = {code: climb(code, parents) for code in parents}
    inner = set(parents.values())
    return {labels[code]: path for code, path in paths.items() if code not in inner}


def climb(code: str, parents: Mapping[str, str | None]) -> NodePath:
    """The path from the top down to a code."""
    trail = [code]
    while (parent := parents.get(trail[-1])) is not None:
        if parent in trail:
            cycle = [*trail[trail.index(parent) :], parent]
            raise ValueError(f"The taxonomy has a cycle: {' -> '.join(map(repr, cycle))}.")
        trail.append(parent)
        if len(trail) > MAX_DEPTH:
            raise ValueError(f"Node {code!r} is deeper than the limit of {MAX_DEPTH} levels.")
    return tuple(reversed(trail))
