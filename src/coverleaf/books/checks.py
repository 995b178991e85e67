"""The one checker: what the reading of any code book satisfies. Each check yields its faults."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books import witnesses
from coverleaf.books.codes import is_code
from coverleaf.books.column import Column, says
from coverleaf.books.layouts import Layout
from coverleaf.books.nesting import padding_faults, spelling_faults
from coverleaf.books.wording import level_titles, node_texts
from coverleaf.tables.cells import some
from coverleaf.tables.header import name_key
from coverleaf.taxonomy.paths import NodePath

_HEADERS = {"code", "codes", "parent", "title", "name", "label", "description", "level", "notation"}


def contradictions(layout: Layout) -> Iterator[str]:
    """The faults that remain when the user has said which columns hold the tree."""
    for check in (
        _no_header_is_a_code,
        _each_parent_is_one_row,
        _each_code_has_one_parent,
        _order_is_an_outline,
        witnesses.depths_agree,
        witnesses.outlines_agree,
        spelling_faults,
        padding_faults,
        witnesses.codes_agree,
        _each_code_has_one_title,
        _rows_of_a_code_agree,
    ):
        yield from check(layout)


def faults(layout: Layout) -> Iterator[str]:
    """Every reason not to trust a guess."""
    for check in (
        _each_code_is_a_node,
        _each_node_is_a_code,
        contradictions,
        _each_level_is_one,
        witnesses.groups_agree,
        _a_list_is_flat,
        _no_cell_lists_codes,
    ):
        yield from check(layout)


def uncoded_rows(layout: Layout) -> list[int]:
    """Rows with words and no code, above the last code."""
    rows = set(range(max(layout.rows))) - layout.rows.keys()
    return [row for row in sorted(rows) if _has_words(layout, row)]


def _has_words(layout: Layout, row: int) -> bool:
    return any(column.words[row] for column in layout.sheet.columns)


def _each_code_is_a_node(layout: Layout) -> Iterator[str]:
    lines = layout.sheet.lines
    if (skipped := len(lines) - len(layout.rows)) > max(3, 0.5 * len(lines)):
        yield f"{skipped} of {len(lines)} rows have no code"
    for column in layout.unused:
        if not any(map(column.cells.__getitem__, layout.rows)):
            for row, code in enumerate(column.codes):
                if code and _has_words(layout, row):
                    yield f"line {lines[row]}: the code {code!r} in {column} has no place"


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


def _each_parent_is_one_row(layout: Layout) -> Iterator[str]:
    if not layout.roles.parent:
        return
    codes = {path[-1] for path in layout.rows.values()}
    for parent in sorted({path[0] for path in layout.rows.values()} - codes):
        if codes.issuperset(re.split(r" *[|;,/] *| +", parent)):
            yield f"{parent!r} in {layout.roles.parent} names several parents, and a tree has one"
        elif 1 in map(len, layout.paths):
            yield f"the parent {parent!r} has no row of its own"


def _each_code_has_one_parent(layout: Layout) -> Iterator[str]:
    above: dict[str, NodePath] = {}
    for row, path in () if layout.in_words else layout.rows.items():
        for depth, (parent, code) in enumerate(pairwise(("", *path))):
            if code != parent and above.setdefault(code, path[:depth]) != path[:depth]:
                line = layout.sheet.lines[row]
                yield f"line {line}: {code!r} has another parent than in an earlier line"


def _order_is_an_outline(layout: Layout) -> Iterator[str]:
    if not (depth := layout.roles.depth):
        return
    last = 0
    for line, path, rank in zip(layout.sheet.lines, layout.paths, depth.ranks, strict=True):
        if path and not rank:
            yield f"line {line}: {path[-1]!r} has no depth in {depth}"
        if rank > last + 1:
            yield f"line {line}: {depth} skips a level"
        last = rank or last
    if (ranks := list(filter(None, depth.ranks))) == sorted(ranks):
        yield f"the rows are sorted by {depth}, so their order does not give their parents"


def _each_code_has_one_title(layout: Layout) -> Iterator[str]:
    """Only in an index may a code have several, in adjacent rows."""
    title, lines = layout.roles.row_title, layout.sheet.lines
    for row, path in layout.rows.items():
        first = layout.first_rows[path]
        is_entry = layout.is_index and layout.paths[row - 1] == path
        if title and title.names[row] not in ("", title.names[first]) and not is_entry:
            yield (
                f"{path[-1]!r} has different titles in lines {lines[first]} and {lines[row]}, "
                "as when a spreadsheet has dropped a code's zeros"
            )
    # A level's title may vary by a slip of the pen, but 1.1 with two titles was also 1.10.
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


def _a_list_is_flat(layout: Layout) -> Iterator[str]:
    """A book that is read as a flat list shows no other sign of a tree."""
    if not layout.is_flat:
        return
    if len(lines := [layout.sheet.lines[row] for row in uncoded_rows(layout)]) > 1:
        yield f"lines {some(map(str, lines))} have no code, and may be headings over the codes"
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
