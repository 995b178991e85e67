"""The one checker: what the reading of any code book satisfies. Each check yields its faults."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books import witnesses
from coverleaf.books.codes import is_code
from coverleaf.books.column import Column, says
from coverleaf.books.layouts import Layout
from coverleaf.books.nesting import spelling_faults
from coverleaf.books.wording import level_titles, node_texts
from coverleaf.tables.cells import some
from coverleaf.tables.header import name_key
from coverleaf.taxonomy.paths import NodePath

_HEADERS = {"code", "codes", "parent", "title", "name", "label", "description", "level", "notation"}


def errors(layout: Layout) -> Iterator[str]:
    """Why the columns give no tree, whoever named them."""
    for check in (
        _no_cell_lists_parents,
        _order_gives_parents,
        _each_code_has_one_title,
        spelling_faults,
    ):
        yield from check(layout)


def contradictions(layout: Layout) -> Iterator[str]:
    """What in the sheet speaks against the tree. A user who names the columns overrules it."""
    for check in (
        _no_header_is_a_code,
        _each_parent_has_a_row,
        _each_code_has_one_parent,
        _order_is_an_outline,
        _no_heading_is_lost,
        witnesses.depths_agree,
        witnesses.outlines_agree,
        witnesses.codes_agree,
        _no_top_is_padded,
        _no_level_lost_a_zero,
        _further_titles,
        _rows_of_a_code_agree,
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
    ):
        yield from check(layout)


def _has_words(layout: Layout, row: int) -> bool:
    return any(column.words[row] for column in layout.sheet.columns)


def _each_code_is_a_node(layout: Layout) -> Iterator[str]:
    lines = layout.sheet.lines
    if (skipped := len(lines) - len(layout.rows)) > max(3, 0.5 * len(lines)):
        yield f"{skipped} of {len(lines)} rows have no code"
    for column in layout.unused:
        if not any(map(column.cells.__getitem__, layout.rows)):
            is_level = layout.in_words and column.holds_names
            for row, code in enumerate(column.cells if is_level else column.codes):
                if code and _has_words(layout, row):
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
    if first[0] not in tops and (
        has_header_words or (is_lone and is_unlike and not layout.roles.path)
    ):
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


def _order_gives_parents(layout: Layout) -> Iterator[str]:
    """Depths and stepped columns give a tree only if each code is listed after its parent."""
    is_filled = [
        list(map(bool, row)) for row in zip(*(c.cells for c in layout.columns), strict=True)
    ]
    if layout.roles.depth:
        depths = [layout.roles.depth.ranks[row] for row in layout.rows]
    elif len(layout.columns) > 1 and layout.roles.level and max(map(sum, is_filled)) == 1:
        depths = [is_filled[row].index(True) + 1 for row in layout.rows]
    else:
        return
    lines = [layout.sheet.lines[row] for row in layout.rows]
    if 0 in depths:
        yield f"line {lines[depths.index(0)]} has no depth in {layout.roles.depth}; fill it in"
    elif depths[0] > min(depths) or (depths[0] == depths[1] and depths == sorted(depths)):
        yield (
            f"from line {lines[0]} on, the rows are not in the tree's order, so that does not give "
            "their parents; list each code after its parent"
        )


def _order_is_an_outline(layout: Layout) -> Iterator[str]:
    if not (depth := layout.roles.depth):
        return
    ranks = {line: rank for line, rank in zip(layout.sheet.lines, depth.ranks, strict=True) if rank}
    for last, line in pairwise(ranks):
        if ranks[line] > ranks[last] + 1:
            yield f"line {line}: {depth} skips a level"
    # Depths in words are ranked as they first appear, which is upside down if parents come last.
    children = Counter(node[:-1] for node in layout.nodes if len(node) > 1)
    order = list(ranks.values())
    comes_last = order.index(max(order)) + order.count(max(order)) == len(order)
    if not re.search(r"\d", depth.values[0]) and (
        max(children.values(), default=1) == 1 or comes_last
    ):
        yield f"by {depth}, the rows may list parents after their codes"


def _no_heading_is_lost(layout: Layout) -> Iterator[str]:
    """Rows with no code are left out, which loses a level if they stand over the top codes."""
    lines, first = layout.sheet.lines, min(layout.rows)
    if layout.sheet.headings and max(layout.sheet.headings) > lines[-1] > lines[first] < min(
        layout.sheet.headings
    ):
        yield f"the heading in line {max(layout.sheet.headings)} may belong to the codes above it"
    tops = [row for row, path in layout.rows.items() if len(path) == 1 and row]
    above = [row - 1 for row in tops if row - 1 not in layout.rows and _has_words(layout, row - 1)]
    if len(above) > 1 and (layout.is_flat or above[0] < first):
        shown = some(str(lines[row]) for row in above)
        yield f"lines {shown} have no code, and may be headings over the codes"


def _no_top_is_padded(layout: Layout) -> Iterator[str]:
    """In a column of upper codes, 110 with nothing under it may head 111 and 112."""
    sizes = Counter(node[0] for node in layout.nodes if layout.roles.level)
    lone = {top for top in sizes if sizes[top] == 1}
    rounds = [(top, after) for top, after in pairwise(sizes) if top in lone and top.endswith("0")]
    heads = [(top, after) for top, after in rounds if after.startswith(top.rstrip("0") or "0")]
    if len(heads) > max(1, len(lone) / 2) and len(lone) < len(sizes):
        yield "{!r} looks like a parent of {!r} that is padded with zeros".format(*heads[0])


def _each_code_has_one_title(layout: Layout) -> Iterator[str]:
    if not layout.is_index:
        yield from _further_titles(layout)


def _further_titles(layout: Layout) -> Iterator[str]:
    """A code has several only in adjacent rows of an index, or if the user says so."""
    title, lines = layout.roles.row_title, layout.sheet.lines
    if title is None or title in layout.roles.text:
        return
    for row, path in layout.rows.items():
        first = layout.first_rows[path]
        is_entry = layout.is_index and layout.paths[row - 1] == path
        if title.names[row] not in ("", title.names[first]) and not is_entry:
            yield (
                f"{path[-1]!r} has different titles in lines {lines[first]} and {lines[row]}, as "
                "when a spreadsheet has dropped a code's zeros; if the further titles are "
                f"examples, add {shlex.quote(f'text={layout.sheet.name_of(title)}')}"
            )


def _no_level_lost_a_zero(layout: Layout) -> Iterator[str]:
    """A level's title may vary by a slip of the pen, but 1.1 with two titles was also 1.10."""
    for depth, titles in enumerate(layout.roles.title[:-1]):
        for node, count in Counter(n for n, _ in set(level_titles(layout, depth, titles))).items():
            if count > 1 and re.fullmatch(r"\d+\.\d", node[-1]):
                yield f"{node[-1]!r} has different titles in {titles}, as if it had lost a zero"


def _rows_of_a_code_agree(layout: Layout) -> Iterator[str]:
    """Two rows with one code are one thing, so that no other code or name tells them apart."""
    wording = (layout.roles.row_title, *layout.roles.text)
    repeats, lines = set(node_texts(layout)[1]), layout.sheet.lines
    for column in layout.sheet.columns:
        for row, path in () if column in wording else layout.rows.items():
            first = layout.first_rows[path]
            if column.names[row] == column.names[first]:
                continue
            is_name = column.words[row] and (row in repeats or not layout.is_index)
            if is_name or _is_own_code(layout, column, row):
                yield (
                    f"lines {lines[first]} and {lines[row]} would be one code, but differ in "
                    f"{column}"
                )


def _is_own_code(layout: Layout, column: Column, row: int) -> bool:
    """Whether the cell is a code of the row's node or of one below it, and not a mere number."""
    code, stem = column.codes[row], layout.paths[row][-1].rstrip("0") or "0"
    if not code or column in layout.columns:
        return False
    is_related = column.says("code", "level") or code.startswith(stem)
    return column is layout.label or (is_related and column.holds_codes and not column.counts_rows)


def _each_level_is_one(layout: Layout) -> Iterator[str]:
    """A level divides the one above, and says where a row belongs, not how deep it is."""
    for upper, lower in pairwise(layout.columns if layout.roles.level else []):
        links = set(filter(all, zip(upper.names, lower.names, strict=True)))
        is_same = len(links) < 1.1 * len(dict(links)) and len(upper.values) >= len(lower.values)
        # Ids beside names become a level only where they part rows that have one name.
        if not upper.holds_codes and (is_same or (links and lower is layout.roles.code)):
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
