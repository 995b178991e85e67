"""What the reading of any code book satisfies. Each check yields the faults that it finds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from coverleaf.books.codes import code_parents, is_code, is_residual
from coverleaf.books.column import ROLES, Column
from coverleaf.books.layouts import Layout, rows_above
from coverleaf.books.nesting import padding_faults, spelling_faults
from coverleaf.books.sheet import Sheet
from coverleaf.tables.cells import some
from coverleaf.tables.header import name_key
from coverleaf.taxonomy.paths import NodePath

_HEADERS = {"code", "codes", "parent", "title", "name", "label", "description", "level", "notation"}


def faults(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """Every reason not to trust a guess."""
    yield from contradictions(sheet, layout)
    yield from _no_level_respells_another(layout)
    yield from _no_level_is_a_depth(layout)
    yield from _ids_do_not_nest(layout)
    yield from _groups_agree(sheet, layout)
    yield from _a_list_is_flat(sheet, layout)
    yield from _no_cell_lists_codes(sheet)


def contradictions(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """The faults that remain when the user has said which columns hold the tree."""
    yield from _coded_rows_are_nodes(sheet, layout)
    yield from _no_header_is_a_code(sheet, layout)
    yield from _each_code_has_one_parent(sheet, layout)
    yield from _order_is_an_outline(sheet, layout)
    yield from _depths_agree(sheet, layout)
    yield from _indents_agree(sheet, layout)
    yield from spelling_faults(layout)
    yield from padding_faults(layout)
    yield from _codes_agree(sheet, layout)


def depth_columns(sheet: Sheet, layout: Layout) -> list[Column]:
    """Those whose header says so, or else one that has the tree's depth in most rows."""

    def agrees(column: Column) -> bool:
        pairs = zip(layout.paths, column.depths, strict=True)
        return sum(len(path) == depth for path, depth in pairs) > 0.8 * len(layout.paths)

    others = [c for c in sheet.columns if c.depths and c not in layout.columns]
    return [c for c in others if c.holds_depths] or (
        [] if layout.is_flat else [c for c in others if not c.says("property") and agrees(c)][:1]
    )


def _coded_rows_are_nodes(sheet: Sheet, layout: Layout) -> Iterator[str]:
    rows = [row for row, path in enumerate(layout.paths) if path]
    skipped = len(sheet.lines) - len(rows)
    if skipped > max(3, 0.5 * len(sheet.lines)):
        yield f"{skipped} of {len(sheet.lines)} rows have no code"
    has_root = layout.kind in ("parents", "outline")
    for row in range(rows[-1]):
        for column in [] if layout.paths[row] or has_root else layout.columns:
            if cell := column.cells[row]:
                yield f"line {sheet.lines[row]}: {cell[:40]!r} in {column} is no code"
    if layout.kind == "levels" and not layout.in_words:
        for upper, lower in pairwise(layout.columns):
            for row in rows if upper.holds_codes else []:
                if upper.cells[row] and not upper.codes[row] and lower.codes[row]:
                    yield f"line {sheet.lines[row]}: {upper.cells[row]!r} in {upper} is no code"
    for column in sheet.columns:
        if column not in layout.columns and not any(column.cells[row] for row in rows):
            for row, code in enumerate(column.codes):
                if code and any(other.words[row] for other in sheet.columns):
                    yield f"line {sheet.lines[row]}: the code {code!r} in {column} has no place"
        if column is layout.own or (column.holds_codes and not column.counts_rows):
            is_named = column is layout.own or column.says("code") or column.says("level")
            first: dict[NodePath, str] = {}
            for row in rows:
                path, code = layout.paths[row], column.codes[row]
                is_code = is_named or code.startswith(path[-1].rstrip("0") or "0")
                if code and is_code and first.setdefault(path, code) != code:
                    yield f"{first[path]!r} and {code!r} in {column} would be one node"


def _no_header_is_a_code(sheet: Sheet, layout: Layout) -> Iterator[str]:
    first, *rest = filter(None, layout.paths)
    line = sheet.lines[layout.paths.index(first)]
    tops = Counter(path[0] for path in rest)
    if first[0] in tops:
        return
    cells = {name_key(column.cells[layout.paths.index(first)]) for column in sheet.columns}
    has_header = any(column.name for column in sheet.columns)
    is_lone = len(first) > 1 and not has_header and min(tops.values()) > 1
    is_unlike = layout.in_words or not any(step[0].isdigit() for step in first)
    if cells & _HEADERS or (is_lone and is_unlike and layout.kind != "paths"):
        yield f"line {line} would be the code {first[-1]!r}, but looks like a header"


def _each_code_has_one_parent(sheet: Sheet, layout: Layout) -> Iterator[str]:
    if layout.kind == "parents":
        unlisted = {path[:1] for path in layout.paths if path} - set(layout.paths)
        if unlisted and any(len(path) == 1 for path in layout.paths):
            yield f"the parent {min(unlisted)[0]!r} has no row of its own"
        codes = {path[-1] for path in layout.paths if path}
        for (top,) in sorted(unlisted):
            if codes.issuperset(re.split(r" *[|;,/] *| +", top)):
                yield f"{top!r} in {layout.columns[1]} names several parents, and a tree has one"
    above: dict[str, NodePath] = {}
    for line, path in zip(sheet.lines, [] if layout.in_words else layout.paths, strict=False):
        for depth, code in enumerate(path):
            is_namesake = depth and path[depth - 1] == code
            if not is_namesake and above.setdefault(code, path[:depth]) != path[:depth]:
                yield f"line {line}: {code!r} has another parent than in an earlier line"


def _no_level_respells_another(layout: Layout) -> Iterator[str]:
    if layout.kind != "levels" or not layout.in_words:
        return
    for upper, lower in pairwise(layout.columns):
        links = {link for link in zip(upper.names, lower.names, strict=True) if all(link)}
        is_full = len(upper.values) >= len(lower.values)
        if links and is_full and len(links) < 1.1 * len({name for name, _ in links}):
            yield f"{lower} hardly divides {upper}, and may be other names for the same things"


def _no_level_is_a_depth(layout: Layout) -> Iterator[str]:
    """Major and Minor, or Sector and Group, say how deep a row is and not where it belongs."""
    for column in layout.columns[:-1] if layout.kind == "levels" else []:
        kinds = set(map(name_key, column.values))
        name_levels = all(re.search(ROLES["level"], k) and len(k.split()) < 3 for k in kinds)
        in_blocks = len(list(groupby(column.values))) == len(kinds)
        if (_is_outline(column.depths) or (name_levels and not in_blocks)) and len(kinds) > 1:
            yield f"{column} may give each code's depth"


def _ids_do_not_nest(layout: Layout) -> Iterator[str]:
    """Beside levels in words, codes that nest inside those levels are more than ids."""
    if not (layout.in_words and layout.own):
        return
    paths = {code: path for code, path in zip(layout.own.codes, layout.paths, strict=True) if path}
    parents = code_parents([code for code in paths if re.search(r"\d", code)])[0]
    links = [(c, above) for c, above in parents.items() if above and paths[c][0] == paths[above][0]]
    for code, above in links if len(links) > 0.6 * len(paths) else []:
        if paths[code][: len(paths[above])] != paths[above]:
            yield f"{code!r} lies under {above!r} by its code, but not by {layout.columns[0]}"


def _order_is_an_outline(sheet: Sheet, layout: Layout) -> Iterator[str]:
    if layout.kind == "outline":
        depth = layout.columns[1]
        for line, path, rank in zip(sheet.lines, layout.paths, depth.ranks, strict=True):
            if path and not rank:
                yield f"line {line}: {path[-1]!r} has no depth in {depth}"
        ranks = [(line, rank) for line, rank in zip(sheet.lines, depth.ranks, strict=True) if rank]
        if [rank for _, rank in ranks] == sorted(rank for _, rank in ranks):
            yield f"the rows are sorted by {depth}, so their order does not give their parents"
        for (_, last), (line, rank) in pairwise([(0, 0), *ranks]):
            if rank > last + 1:
                yield f"line {line}: {depth} skips a level"


def _depths_agree(sheet: Sheet, layout: Layout) -> Iterator[str]:
    for column in depth_columns(sheet, layout):
        stated = {p: depth for p, depth in zip(layout.paths, column.depths, strict=True) if p}
        top = min(filter(None, stated.values()), default=0)
        outline = rows_above(layout.paths, column.depths)
        for row, (path, depth) in enumerate(zip(layout.paths, column.depths, strict=True)):
            if not (path and depth) or (layout.kind == "spelling" and is_residual(path[-1])):
                continue
            if len(path) == 1:
                agrees = depth == top
            else:
                # A level may be skipped, if the rows' order or a column of parents bears it out.
                above, last = stated.get(path[:-1]) or depth - 1, outline[row]
                follows = last is not None and layout.paths[last] == path[:-1]
                agrees = (
                    depth == above + 1 or (depth > above and layout.kind == "parents") or follows
                )
            if not agrees or stated[path] != depth:
                first = column.cells[column.depths.index(top)]
                yield (
                    f"line {sheet.lines[row]}: {path[-1]!r} would lie at depth {len(path)}, but "
                    f"{column} says {column.cells[row]!r}, and {first!r} for the top"
                )


def _indents_agree(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """A row lies under the one that it is indented under, by spaces or by a column of numbers."""
    outlines = {"the way it is indented": sheet.indents} if sheet.indents else {}
    for column in sheet.columns:
        if column not in layout.columns and not (column.holds_depths or column.says("property")):
            depths = [int(c) + 1 if re.fullmatch(r"\d", c) else 0 for c in column.cells]
            if _could_be_depths(depths, layout.paths):
                outlines[f"{column}, which may give its depth"] = depths
    for source, depths in outlines.items():
        pairs = enumerate(rows_above(layout.paths, depths))
        links = [
            (layout.paths[row], layout.paths[above]) for row, above in pairs if above is not None
        ]
        odd = [(own, above) for own, above in links if own and own[: len(above)] != above]
        if len(odd) > 0.02 * len(links):  # more than slips of the pen
            yield f"{odd[0][0][-1]!r} lies under {odd[0][1][-1]!r} only by {source}"


def _could_be_depths(depths: list[int], paths: list[NodePath]) -> bool:
    """Numbers that rise by one at a time and from parent to child, and are no flag or counter."""
    steps = list(pairwise(filter(None, depths)))
    stated = {path: depth for path, depth in zip(paths, depths, strict=True) if path and depth}
    top = min(stated.values(), default=0)
    return (
        len(set(stated.values())) > 2
        and all(b <= a + 1 for a, b in steps)
        and any(a == b > top for a, b in steps)
        and any(a > b for a, b in steps)
        and all(stated.get(path[:-1], 0) < depth for path, depth in stated.items())
    )


def _no_cell_lists_codes(sheet: Sheet) -> Iterator[str]:
    """A table that was copied from a page may hold all of a parent's codes in one cell."""
    for column in sheet.columns:
        if column.says("text") or column.says("exclusion"):
            continue
        for line, cell in zip(sheet.lines, column.cells, strict=True):
            starts = [part.split()[0] for part in cell.splitlines() if part.strip()]
            if len(starts) > 1 and all(re.search(r"\d\d", s) and is_code(s) for s in starts):
                yield f"line {line}: {column} has several codes in one cell; give each a row"


def _codes_agree(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """Where most codes spell their parents, the tree has those above them."""
    is_stated = layout.kind == "parents" and layout.columns[1].says("parent")
    if layout.in_words or is_stated or layout.kind in ("spelling", "list"):
        return
    nodes = {path[end - 1]: path[:end] for path in layout.paths for end in range(1, len(path) + 1)}
    edges = [path[-2:] for path in nodes.values() if len(path) > 1 and "." in path[-1]]
    odd = [(above, code) for above, code in edges if not code.startswith(f"{above}.")]
    if 0 < len(odd) < 0.3 * len(edges) and odd[0][1].count(".") > odd[0][0].count("."):
        yield f"{odd[0][1]!r} would lie under {odd[0][0]!r}, whose zeros may have been dropped"
    spellings = [nodes]
    for column in sheet.columns:
        is_unique = len(set(column.codes) - {""}) == len(column.cells)
        if (
            is_unique
            and column not in (*layout.columns, layout.own)
            and nodes.keys() & column.codes
        ):
            spellings.append(dict(zip(column.codes, layout.paths, strict=True)))
    for paths in spellings:
        parents = code_parents([code for code in paths if re.search(r"\d", code)])[0]
        links = [(code, parent) for code, parent in parents.items() if parent]
        for code, parent in links if 2 * len(links) > len(parents) else []:
            own, above = paths[code], paths[parent]
            if own[: len(above)] != above and not (paths is nodes and parent in own):
                yield (
                    f"{code!r} lies under {parent!r} by its code, but not by "
                    f"{' and '.join(map(str, layout.columns))}"
                )


def _groups_agree(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """A column that groups the codes, and is no level of the tree, may be one that was missed."""
    has_tops = any(len(path) == 1 for path in layout.paths)  # whose rows say they have no parent
    if layout.kind == "parents" and layout.columns[1].says("parent") and has_tops:
        return
    depths = depth_columns(sheet, layout)
    for column in sheet.columns:
        if column in (*layout.columns, *depths) or column.says("property"):
            continue
        rows = [(c, path) for c, path in zip(column.names, layout.paths, strict=True) if c and path]
        shared: dict[str, NodePath] = {}
        for cell, path in rows:
            shared[cell] = _common(shared.get(cell, path), path)
        if not 1 < len(shared) < 0.8 * len({path for _, path in rows}):
            continue
        matched = len(set(shared.values()) - {()})
        is_level = column.says("level") and not (column.says("text") or column.says("exclusion"))
        is_full = len(rows) > 0.8 * sum(map(bool, layout.paths))
        in_blocks = len(list(groupby(cell for cell, _ in rows))) == len(shared)
        holds_tops = len({(c, path[0]) for c, path in rows}) == len({path[0] for _, path in rows})
        may_be = in_blocks or is_level or not column.name or max(map(len, shared)) > 1
        is_above = holds_tops and is_full and may_be and matched < len(shared)
        if is_above or (is_level and is_full and matched < 0.6 * len(shared)):
            yield f"{column} groups the codes, and may be a level of the tree or a mere property"


def _a_list_is_flat(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """A book that is read as a flat list shows no other sign of a tree."""
    if not layout.is_flat:
        return
    if sheet.is_indented:
        yield "the rows are indented, but the codes do not say what lies under what"
    if len(lines := [sheet.lines[row] for row in uncoded_rows(sheet, layout)]) > 1:
        yield f"lines {some(map(str, lines))} have no code, and may be headings over the codes"
    codes = {path[0] for path in layout.paths if path}
    for column in sheet.columns:
        if column in layout.columns or column.says("property"):
            continue
        if _is_outline(column.depths):
            yield f"{column} may give each code's depth"
        others = {c for c, path in zip(column.cells, layout.paths, strict=True) if (c,) != path}
        if len(others & codes) > max(1, 0.8 * len(others - {""})):
            yield f"{column} may give each code's parent"


def uncoded_rows(sheet: Sheet, layout: Layout) -> list[int]:
    """Rows with words and no code, above the last code."""
    last = max(row for row, path in enumerate(layout.paths) if path)
    rows = [row for row in range(last) if not layout.paths[row]]
    return [row for row in rows if any(column.words[row] for column in sheet.columns)]


def _is_outline(depths: Sequence[int]) -> bool:
    steps = list(pairwise([0, *depths, 1]))
    opens = all(b == a + 1 for a, b in steps if a <= 1)
    return depths.count(1) > 1 and opens and all(b <= a + 1 for a, b in steps)


def _common(first: NodePath, second: NodePath) -> NodePath:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return tuple(step for step, _ in pairs)
