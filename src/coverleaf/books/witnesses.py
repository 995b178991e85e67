"""Check a tree against all else that the sheet says of one: depths, indents, codes and groups."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from coverleaf.books.codes import is_residual
from coverleaf.books.column import Column
from coverleaf.books.layouts import Layout, rows_above
from coverleaf.books.sheet import INDENT
from coverleaf.books.spelling import spelt_links
from coverleaf.taxonomy.paths import NodePath


def depth_columns(layout: Layout) -> list[Column]:
    """Those whose header says so, or else one that has the tree's depth in most rows."""
    if named := [column for column in layout.unused if column.holds_depths]:
        return named
    for column in [] if layout.is_flat else layout.unused:
        if column.may_hold_depths and not column.says("property"):
            agreeing = sum(len(path) == column.ranks[row] for row, path in layout.rows.items())
            if agreeing > 0.8 * len(layout.paths):
                return [column]
    return []


def depths_agree(layout: Layout) -> Iterator[str]:
    """A code is one deeper than its parent, unless the order or a column of parents says more."""
    for column in depth_columns(layout):
        ranks = _ranks_by_tree(layout, column)
        stated = {path: ranks[row] for row, path in layout.rows.items() if ranks[row]}
        top = min(stated.values(), default=0)
        outline = rows_above(layout.paths, ranks)
        for row, path in layout.rows.items():
            if not ranks[row] or (layout.is_spelt and is_residual(path[-1])):
                continue
            above = stated.get(path[:-1], ranks[row] - 1) if len(path) > 1 else top - 1
            follows = row in outline and layout.paths[outline[row]] == path[:-1]
            may_skip = len(path) > 1 and ranks[row] > above and (follows or layout.roles.parent)
            if stated[path] != ranks[row] or not (ranks[row] == above + 1 or may_skip):
                yield (
                    f"line {layout.sheet.lines[row]}: {path[-1]!r} would lie at depth {len(path)}, "
                    f"but {column} says {column.cells[row]!r}, and "
                    f"{column.cells[ranks.index(top)]!r} for the top"
                )


def _ranks_by_tree(layout: Layout, column: Column) -> list[int]:
    """The column's ranks. Words go by their codes' depths, as a book need not begin at its top."""
    if re.search(r"\d", column.values[0]):
        return column.ranks
    depths = defaultdict(list)
    for row, path in layout.rows.items():
        if column.ranks[row] and not is_residual(path[-1]):
            depths[column.ranks[row]].append(len(path))
    order = sorted(depths, key=lambda rank: (median(depths[rank]), rank))
    return [order.index(rank) + 1 if rank in order else 0 for rank in column.ranks]


def outlines_agree(layout: Layout) -> Iterator[str]:
    """A row lies under the one that it is indented under, by spaces or by a column of numbers."""
    outlines = {
        f"{c}, which may give its depth": c for c in layout.unused if _is_outline(layout, c)
    }
    if (indent := layout.sheet.indent) and indent.name == INDENT:
        outlines["the way it is indented"] = indent
    elif indent and layout.is_flat:  # beside any other tree, bold type may be mere emphasis
        outlines["its type, which is not bold"] = indent
    paths = layout.paths
    for source, column in outlines.items():
        links = [(paths[row], paths[up]) for row, up in rows_above(paths, column.ranks).items()]
        odd = [(path, above) for path, above in links if path and not _is_within(path, above)]
        if len(odd) > 0.02 * len(links):  # more than slips of the pen
            yield f"{odd[0][0][-1]!r} lies under {odd[0][1][-1]!r} only by {source}"


def codes_agree(layout: Layout) -> Iterator[str]:
    """Where most codes spell their parents, the tree has those above them."""
    if layout.has_stated_parents or (len(layout.columns) == 1 and not layout.in_words):
        return
    columns = " and ".join(map(str, layout.columns))
    for paths in _spellings(layout):
        links = spelt_links(paths)
        if layout.in_words:  # mere ids nest by chance, but seldom within one top level
            links = {c: above for c, above in links.items() if paths[c][0] == paths[above][0]}
            links = links if len(links) > 0.6 * len(paths) else {}
        for code, above in links.items():
            is_namesake = paths[above][-1] == above and above in paths[code]
            if not _is_within(paths[code], paths[above]) and not is_namesake:
                yield f"{code!r} lies under {above!r} by its code, but not by {columns}"
    edges = [node[-2:] for node in layout.nodes if len(node) > 1 and "." in node[-1]]
    odd = [(above, code) for above, code in edges if not code.startswith(f"{above}.")]
    if (
        0 < len(odd) < 0.3 * len(edges)
        and odd[0][1].count(".") > odd[0][0].count(".")
        and not layout.in_words
    ):
        yield f"{odd[0][1]!r} would lie under {odd[0][0]!r}, whose zeros may have been dropped"


def _spellings(layout: Layout) -> Iterator[dict[str, NodePath]]:
    """The nodes by their codes, and by any other column that spells each row's code."""
    nodes = {node[-1]: node for node in layout.nodes}
    if not layout.in_words:
        yield nodes
    for column in layout.unused:
        is_unique = len(set(column.codes) - {""}) == len(column.cells)
        is_other = is_unique and not nodes.keys().isdisjoint(column.codes)
        if layout.in_words if column is layout.label else is_other:
            yield {column.codes[row]: path for row, path in layout.rows.items()}


def groups_agree(layout: Layout) -> Iterator[str]:
    """A column that groups the codes, and is no level of the tree, may be one that was missed."""
    if layout.has_stated_parents and 1 in map(len, layout.paths):
        return  # the rows of the top codes say that they have no parent
    depths = depth_columns(layout)
    for column in layout.unused:
        if column not in depths and not column.says("property") and _is_missed(layout, column):
            yield f"{column} groups the codes, and may be a level of the tree or a mere property"


def _is_missed(layout: Layout, column: Column) -> bool:
    rows = [(column.names[row], path) for row, path in layout.rows.items() if column.cells[row]]
    groups: dict[str, list[NodePath]] = {}
    for name, path in rows:
        groups.setdefault(name, []).append(path)
    is_full = len(rows) > 0.8 * len(layout.rows)
    if not is_full or not 1 < len(groups) < 0.8 * len({path for _, path in rows}):
        return False
    # A group that is a node of the tree is all that its rows' paths have in common.
    n_nodes = len(set(map(_common_ancestor, groups.values())) - {()})
    is_level = column.says("level") and not column.says("text", "exclusion")
    if is_level and n_nodes < 0.6 * len(groups):
        return True
    tops = {(path[0], name) for name, path in rows}
    is_flag = column.name and max(map(len, groups)) == 1 and not (is_level or column.is_in_blocks)
    return len(dict(tops)) == len(tops) and n_nodes < len(groups) and not is_flag


def opens_each_level(column: Column) -> bool:
    """Whether its ranks run like depths: each top has children, and no level is skipped."""
    if not column.may_hold_depths or column.ranks.count(1) < 2:
        return False
    return all(b == a + 1 if a <= 1 else b <= a + 1 for a, b in pairwise([0, *column.ranks, 1]))


def _is_outline(layout: Layout, column: Column) -> bool:
    """Ranks that rise by one at a time and from parent to child, and are no flag or counter."""
    if column.holds_depths or column.says("property"):
        return False
    if layout.is_flat and opens_each_level(column):
        return True
    digits = list(map(int, filter(re.compile(r"\d").fullmatch, column.values)))
    stated = {path: column.ranks[row] for row, path in layout.rows.items() if column.ranks[row]}
    return (
        len(set(digits)) > 2
        and max(b - a for a, b in pairwise(digits)) == 1
        and any(a == b > min(digits) for a, b in pairwise(digits))
        and digits != sorted(digits)
        and all(stated.get(path[:-1], 0) < rank for path, rank in stated.items())
    )


def _common_ancestor(paths: list[NodePath]) -> NodePath:
    ancestor = min(paths)
    while not _is_within(max(paths), ancestor):
        ancestor = ancestor[:-1]
    return ancestor


def _is_within(path: NodePath, above: NodePath) -> bool:
    return path[: len(above)] == above
