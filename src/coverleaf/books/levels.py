"""Paths from one column a level, where each row has its whole path or the columns step down."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from coverleaf.books.column import Column
from coverleaf.books.spelling import spelt_links
from coverleaf.taxonomy.paths import NodePath, climb


def filled_down(levels: Iterable[Sequence[str]]) -> list[NodePath]:
    """The rows of these columns, in which empty cells on the left repeat the row above."""
    rows, last = [], ()
    for row in zip(*levels, strict=True):
        if any(row):
            first = list(map(bool, row)).index(True)
            row = last = (*(last or row)[:first], *row[first:])
        rows.append(row)
    return rows


def count_paths(levels: Sequence[Column]) -> int:
    return len(set(filled_down(level.names for level in levels)))


def level_paths(levels: list[list[str]]) -> list[NodePath]:
    """Each row's path, from the cells of each level."""
    paths = [tuple(filter(None, row)) for row in filled_down(levels)]
    # A parent's row may have zeros in the levels below it, if every parent has such a row.
    unpadded = list(map(_without_zeros, paths))
    if has_every_parent(unpadded):
        return unpadded
    return paths if has_every_parent(paths) else _without_repeats(paths)


def has_every_parent(paths: list[NodePath]) -> bool:
    """Whether each parent has a row of its own."""
    return {path[:-1] for path in paths} <= {(), *paths}


def nested_last(paths: list[NodePath], depth: int) -> list[NodePath]:
    """The paths, with the levels that the codes at this depth spell, as beside their sections."""
    above = {path[-1]: path[:-1] for path in paths if len(path) == depth}
    links = spelt_links(above)
    is_deep = len(set(map(len, above))) > 1 or not links.keys().isdisjoint(links.values())
    if not is_deep or any(above[code] != above[parent] for code, parent in links.items()):
        return paths
    return [path[:-1] + climb(path[-1], links) if len(path) == depth else path for path in paths]


def lost_zeros(levels: list[list[str]]) -> bool:
    """Whether a code stands at two levels in different rows, as when 011 has become 11."""
    for upper, lower in pairwise(levels):
        codes = {code for above, code in zip(upper, lower, strict=True) if code not in ("", above)}
        if codes.intersection(upper):
            return True
    return False


def with_zeros(codes: list[str], depths: Sequence[int]) -> list[str]:
    """Give back the leading zeros of numbers that are shorter than others of their depth."""
    rows = list(zip(codes, depths, strict=True))
    width = dict(sorted((depth, len(code)) for code, depth in rows if code.isdecimal()))
    return [code.zfill(width[depth]) if code.isdecimal() else code for code, depth in rows]


def _without_zeros(path: NodePath) -> NodePath:
    while len(path) > 1 and not path[-1].strip("0"):
        path = path[:-1]
    return path


def _without_repeats(paths: list[NodePath]) -> list[NodePath]:
    """Tell a node's own row, which repeats its code to the right, from a child of the same code.

    Either all the parents of a level have rows of their own, or none has.
    """
    short = {path: tuple(step for step, _ in groupby(path)) for path in paths}
    inner = {path[:end] for path in short.values() for end in range(1, len(path))}
    rowless_depths = set(map(len, inner - set(short.values())))
    for path, node in short.items():
        if node != path and node in inner and len(node) in rowless_depths:
            short[path] = (*node, node[-1])
    return [short[path] for path in paths]
