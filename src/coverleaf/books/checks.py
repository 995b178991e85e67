"""The one checker: what the reading of any code book satisfies. Each check yields its faults.

These must hold for any columns:

- A code has one title, unless the book is an index of examples, and a cell names one parent.
- Where the rows' order gives the tree, each code follows its parent.
- Where the spelling gives it, codes do not nest by chance, as 17 under 1 in a list of ids, and it
  is clear whether a round code such as 110 is a parent.

A guess must also agree with the rest of the sheet:

- Each row with a code is a node, and no header is. No heading over the codes is left out.
- Depths and indents agree with the tree, but for a residual code such as 9999.
- Where most codes spell their parents, the tree has those above them, unless a column of parents
  says otherwise.
- No level merely respells the one above, or names the rows' depths.
- No column groups the codes and is left out of the tree, unless its header names a property.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books import order, repeats, witnesses
from coverleaf.books.codes import is_code
from coverleaf.books.column import says
from coverleaf.books.layouts import Layout
from coverleaf.books.nesting import spelling_faults
from coverleaf.books.sheet import BOLD
from coverleaf.tables.header import name_key
from coverleaf.taxonomy.paths import NodePath

_HEADERS = {"code", "codes", "parent", "title", "name", "label", "description", "level", "notation"}


def errors(layout: Layout) -> Iterator[str]:
    """Why the columns give no tree, whoever named them."""
    for check in (
        _no_cell_lists_parents,
        order.order_gives_parents,
        repeats.each_code_has_one_title,
        spelling_faults,
    ):
        yield from check(layout)


def contradictions(layout: Layout) -> Iterator[str]:
    """What in the sheet speaks against the tree. A user who names the columns overrules it."""
    for check in (
        _no_header_is_a_code,
        _each_parent_has_a_row,
        _each_code_has_one_parent,
        order.order_is_an_outline,
        order.no_heading_is_lost,
        witnesses.depths_agree,
        witnesses.outlines_agree,
        witnesses.codes_agree,
        _no_top_is_padded,
        repeats.no_level_lost_a_zero,
        repeats.further_titles,
        repeats.rows_of_a_code_agree,
    ):
        yield from check(layout)


def doubts(layout: Layout) -> Iterator[str]:
    """Every reason not to trust a guess, besides its errors."""
    for check in (
        _each_code_is_a_node,
        _each_node_is_a_code,
        contradictions,
        _each_level_is_one,
        witnesses.groups_agree,
        _no_column_has_parents,
        _no_cell_lists_codes,
        _bold_rows_are_one_level,
    ):
        yield from check(layout)


def _each_code_is_a_node(layout: Layout) -> Iterator[str]:
    lines = layout.sheet.lines
    if (skipped := len(lines) - len(layout.rows)) > max(3, 0.5 * len(lines)):
        yield f"{skipped} of {len(lines)} rows have no code"
    for column in layout.unused:
        if not any(map(column.cells.__getitem__, layout.rows)):
            is_level = layout.in_words and column.holds_names
            for row, code in enumerate(column.cells if is_level else column.codes):
                if code and layout.sheet.has_words(row):
                    yield f"line {lines[row]}: {code!r} in {column} has no place"


def _each_node_is_a_code(layout: Layout) -> Iterator[str]:
    """Words in a column of codes are a heading or a slip. Among capitals, UKC is a code too."""
    if layout.roles.parent or layout.roles.id or layout.in_words:
        return
    for column in layout.columns[: 1 if layout.roles.depth else None]:
        has_titles = any(column.words) and layout.sheet.steps_down(column)
        for row in () if has_titles else range(max(layout.rows) + 1):
            cell = column.cells[row]
            is_sound = column.codes[row] or re.fullmatch(r"[A-Z\d._-]*", cell)
            is_root = layout.roles.depth and row not in layout.rows
            if not (is_sound or is_root):
                yield f"line {layout.sheet.lines[row]}: {cell[:40]!r} in {column} is no code"


def _no_header_is_a_code(layout: Layout) -> Iterator[str]:
    (row, first), *rest = layout.rows.items()
    tops = Counter(path[0] for _, path in rest)
    columns = layout.sheet.columns
    has_header_words = not _HEADERS.isdisjoint(name_key(column.cells[row]) for column in columns)
    # With no header, a first row of levels that alone has its top may be one in another language.
    is_lone = len(first) > 1 and min(tops.values()) > 1 and not any(c.name for c in columns)
    is_unlike = layout.in_words or not any(step[0].isdigit() for step in first)
    may_be_foreign = is_lone and is_unlike and not layout.roles.path
    if first[0] not in tops and (has_header_words or may_be_foreign):
        line = layout.sheet.lines[row]
        yield f"line {line} would be the code {first[-1]!r}, but looks like a header"


def _rowless_tops(layout: Layout) -> list[str]:
    """The parents that a column of parents names, and that have no row."""
    tops = {node for node in layout.nodes if len(node) == 1 and layout.roles.parent}
    return sorted(top for (top,) in tops - set(layout.paths))


def _no_cell_lists_parents(layout: Layout) -> Iterator[str]:
    codes = {path[-1] for path in layout.rows.values()}
    for parent in _rowless_tops(layout):
        if codes.issuperset(re.split(r" *[|;,/] *| +", parent)):
            line = layout.sheet.lines[[path[:1] for path in layout.paths].index((parent,))]
            yield f"line {line}: {parent!r} names several parents, and a tree has one; keep one"


def _each_parent_has_a_row(layout: Layout) -> Iterator[str]:
    for parent in _rowless_tops(layout) if 1 in map(len, layout.paths) else ():
        yield f"the parent {parent!r} has no row of its own"


def _each_code_has_one_parent(layout: Layout) -> Iterator[str]:
    above: dict[str, NodePath] = {}
    for row, path in () if layout.in_words else layout.rows.items():
        for depth, (parent, code) in enumerate(pairwise(("", *path))):
            if code != parent and above.setdefault(code, path[:depth]) != path[:depth]:
                line = layout.sheet.lines[row]
                yield f"line {line}: {code!r} has another parent than in an earlier line"


def _no_top_is_padded(layout: Layout) -> Iterator[str]:
    """In a column of upper codes, 110 with nothing under it may head 111 and 112."""
    sizes = Counter(node[0] for node in layout.nodes if layout.roles.level)
    lone = {top for top in sizes if sizes[top] == 1}
    rounds = [(top, after) for top, after in pairwise(sizes) if top in lone and top.endswith("0")]
    heads = [(top, after) for top, after in rounds if after.startswith(top.rstrip("0") or "0")]
    if len(heads) > max(1, len(lone) / 2) and len(lone) < len(sizes):
        yield "{!r} looks like a parent of {!r} that is padded with zeros".format(*heads[0])


def _each_level_is_one(layout: Layout) -> Iterator[str]:
    """A level divides the one above, and says where a row belongs, not how deep it is."""
    in_words = not any(level.holds_codes for level in layout.roles.level)
    for upper, lower in pairwise(layout.columns if layout.roles.level else []):
        links = set(filter(all, zip(upper.names, lower.names, strict=True)))
        is_same = len(links) < 1.1 * len(dict(links)) and len(upper.values) >= len(lower.values)
        # Ids beside names become a level only where they part rows that have one name.
        if in_words and (is_same or (links and lower is layout.roles.code)):
            yield f"{lower} hardly divides {upper}, and may be other names for the same things"
        names_levels = all(says(name, "level") and len(name.split()) < 3 for name in upper.distinct)
        if witnesses.opens_each_level(upper) or (names_levels and not upper.is_in_blocks):
            yield f"{upper} may give each code's depth"


def _no_column_has_parents(layout: Layout) -> Iterator[str]:
    """In a list that is read as flat, no column has the codes of other rows."""
    if not layout.is_flat:
        return
    codes = {path[0] for path in layout.rows.values()}
    for column in layout.unused:
        others = {c for c, path in zip(column.cells, layout.paths, strict=True) if (c,) != path}
        if len(others & codes) > max(1, 0.8 * len(others - {""})) and not column.says("property"):
            yield f"{column} may give each code's parent"


def _no_cell_lists_codes(layout: Layout) -> Iterator[str]:
    """A table that was copied from a page may hold all of a parent's codes in one cell."""
    for column in layout.sheet.columns:
        for row, cell in enumerate([] if column.says("text", "exclusion") else column.cells):
            starts = re.findall(r"(?m)^\s*(\S+)", cell)
            if len(starts) > 1 and all(re.search(r"\d\d", s) and is_code(s) for s in starts):
                line = layout.sheet.lines[row]
                yield f"line {line}: {column} has several codes in one cell; give each a row"


def _bold_rows_are_one_level(layout: Layout) -> Iterator[str]:
    if (depth := layout.roles.depth) and depth.name == BOLD:
        for line, pair in zip(layout.sheet.lines, pairwise([*depth.cells, "0"]), strict=True):
            if pair == ("0", "0"):
                yield f"line {line} is bold like a heading, but no plain row follows it"
