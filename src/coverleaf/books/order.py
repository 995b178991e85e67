"""Checks of a tree that rests on the order of the rows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books.layouts import Layout
from coverleaf.tables.cells import some


def order_gives_parents(layout: Layout) -> Iterator[str]:
    """Depths and stepped columns give a tree only if each code is listed after its parent."""
    depths = _stated_depths(layout)
    lines = [layout.sheet.lines[row] for row in layout.rows]
    if 0 in depths:
        yield f"line {lines[depths.index(0)]} has no depth in {layout.roles.depth}; fill it in"
    elif depths and (
        depths[0] > min(depths) or (depths[0] == depths[1] and depths == sorted(depths))
    ):
        yield (
            f"from line {lines[0]} on, the rows are not in the tree's order, so that does not give "
            "their parents; list each code after its parent"
        )


def order_is_an_outline(layout: Layout) -> Iterator[str]:
    if not (depth := layout.roles.depth):
        return
    ranks = {line: rank for line, rank in zip(layout.sheet.lines, depth.ranks, strict=True) if rank}
    for last, line in pairwise(ranks):
        if ranks[line] > ranks[last] + 1:
            yield f"line {line}: {depth} skips a level"
    # Depths in words are ranked as they first appear, which is upside down if parents come last.
    order = list(ranks.values())
    deepest_come_last = order.index(max(order)) + order.count(max(order)) == len(order)
    parents = [node[:-1] for node in layout.nodes if len(node) > 1]
    never_branches = len(set(parents)) == len(parents)
    if not re.search(r"\d", depth.values[0]) and (never_branches or deepest_come_last):
        yield f"by {depth}, the rows may list parents after their codes"


def no_heading_is_lost(layout: Layout) -> Iterator[str]:
    """Rows with no code are left out, which loses a level if they stand over the top codes."""
    lines, headings, first = layout.sheet.lines, list(layout.sheet.headings), min(layout.rows)
    if headings and lines[first] < headings[0] and lines[-1] < headings[-1]:
        yield f"the heading in line {headings[-1]} may belong to the codes above it"
    before_tops = [row - 1 for row, path in layout.rows.items() if len(path) == 1 and row]
    uncoded = [row for row in before_tops if row not in layout.rows and layout.sheet.has_words(row)]
    if len(uncoded) > 1 and (layout.is_flat or uncoded[0] < first):
        shown = some(str(lines[row]) for row in uncoded)
        yield f"lines {shown} have no code, and may be headings over the codes"


def _stated_depths(layout: Layout) -> list[int]:
    """Each coded row's depth, by a column of depths or by the one level that it fills."""
    if layout.roles.depth:
        return [layout.roles.depth.ranks[row] for row in layout.rows]
    is_filled = [[bool(column.cells[row]) for column in layout.columns] for row in layout.rows]
    is_stepped = not layout.is_flat and layout.roles.level and max(map(sum, is_filled)) == 1
    return [row.index(True) + 1 for row in is_filled] if is_stepped else []
