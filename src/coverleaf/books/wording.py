"""The titles and descriptions of a book's nodes: which columns have them, and what they say."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coverleaf.books.codes import is_code
from coverleaf.books.column import Column
from coverleaf.books.layouts import Layout, steps, with_ancestors
from coverleaf.tables.header import filled
from coverleaf.taxonomy.paths import NodePath

_EXCLUSIONS = re.compile(
    r"(?is)(^|(?<=[\n.;]))[^\n.;]{0,40}\b(exclu(des?|ded|sions?)\d?\b|cross-references|"
    r"not include|ne comprend pas|classified elsewhere:).*"
)


def with_wording(layout: Layout) -> Layout:
    """The layout, with a guess at the columns of titles and descriptions that are not named."""
    roles, n_nodes = layout.roles, len(set(layout.paths))
    taken = (layout.label, *roles.text)
    free = [column for column in layout.unused if _may_hold_wording(column) and column not in taken]
    # In an index, the title is the same in all rows of a code, and the entries are not.
    steady, entries = [], []
    for column in free if layout.is_index else []:
        is_steady = len(set(zip(layout.paths, column.cells, strict=True))) == n_nodes
        if is_steady and 2 * len(column.distinct) > n_nodes and not column.says("text"):
            steady.append(column)
        elif column.says("title"):
            entries.append(column)
    titles = roles.title if len(roles.title) > 1 else _guess_titles(layout, steady or free)
    texts = [c for c in free if (c.says("text") or c in entries) and c not in titles]
    return replace(layout, roles=replace(roles, title=titles, text=roles.text or tuple(texts)))


def title_column(columns: list[Column]) -> Column | None:
    """Among columns of words, the one that names the codes: in English, if there is a choice."""
    most = max((len(column.distinct) for column in columns), default=0)
    varied = [column for column in columns if 2 * len(column.distinct) > most]
    return max(
        varied, key=lambda c: (c.says("title"), c.says("english"), not c.holds_prose), default=None
    )


def node_titles(layout: Layout) -> dict[NodePath, str]:
    """The last column of titles names each row's node, and those before it the upper levels."""
    upper, of_row = layout.roles.title[:-1], layout.roles.row_title
    titles: dict[NodePath, str] = {}
    for depth, column in enumerate(upper):
        for node, title in level_titles(layout, depth, column):
            titles.setdefault(node, title)
    for row, path in layout.placed.items():
        if of_row and of_row.cells[row]:
            titles.setdefault(path, of_row.cells[row])
    nodes = with_ancestors(layout.placed.values()) if layout.in_words else []
    names = {node: node[-1].rpartition(" > ")[2] for node in nodes}
    return {node: " ".join(title.split()) for node, title in (names | titles).items()}


def level_titles(
    layout: Layout, depth: int, titles: Column | None
) -> Iterator[tuple[NodePath, str]]:
    """Each node of the level at this depth, with the title in its row."""
    codes = steps(layout.sheet, layout.columns[depth])
    for row, path in layout.rows.items():
        node, code = path[: depth + 1], codes[row]
        while node and node[-1] != code.zfill(len(node[-1])):  # a row may skip a level
            node = node[:-1]
        if node and code and titles and titles.names[row]:
            yield layout.sections[row] + node, titles.names[row]


def node_texts(layout: Layout) -> tuple[dict[NodePath, list[str]], list[int]]:
    """Each node's descriptions and further titles; and the rows that add nothing to an earlier."""
    titles = layout.roles.row_title
    described = [column for column in layout.roles.text if column is not titles]
    texts: dict[NodePath, list[str]] = {}
    repeats = []
    for row, path in layout.placed.items():
        cells = [_EXCLUSIONS.sub("", column.cells[row]).strip() for column in described]
        if titles and titles.names[row] != titles.names[layout.first_rows[row]]:
            cells.append(titles.names[row])
        merged = list(dict.fromkeys(filter(None, texts.get(path, []) + cells)))
        if merged == texts.get(path):
            repeats.append(row)
        texts[path] = merged
    return texts, repeats


def _may_hold_wording(column: Column) -> bool:
    if column.values and column.says("title") and not column.says("code", "exclusion", "parent"):
        return True  # though its cells may look like codes, as B12 does
    is_other = column.holds_codes or column.holds_depths or column.says("exclusion", "parent")
    return any(column.words) and not is_other


def _guess_titles(layout: Layout, free: list[Column]) -> tuple[Column | None, ...]:
    """A column for each level, if the upper ones have any; else the one for each row."""
    named = layout.roles.title
    if layout.in_words and not all(is_code(node[-1]) for node in layout.nodes):
        return named
    depths = range(len(layout.columns) - (not layout.label) if layout.roles.level else 0)
    # Titles stand all to the right of their levels, or all to the left.
    sides = [[_titles_beside(layout, depth, side) for depth in depths] for side in (1, -1)]
    upper = min(sides, key=lambda side: side.count(None))
    of_row = named[0] if named else title_column([c for c in free if c not in upper])
    if any(upper) and (of_row is None or of_row not in upper):
        return (*upper, of_row)
    return (of_row,) if of_row else named


def _titles_beside(layout: Layout, depth: int, side: int) -> Column | None:
    """The next column on this side of a level, if it has about one title for each of its codes."""
    level = layout.columns[depth]
    for column in layout.sheet.columns[level.place + side : level.place + side + 1]:
        words = set(column.words) - {""}
        titled = {pair for pair in level_titles(layout, depth, column) if pair[1] in words}
        is_one_each = len(words) / 2 < len(titled) < min(1.1 * len(dict(titled)), 2 * len(words))
        is_other = column.says("exclusion") or column.holds_depths
        if is_one_each and filled(column.words) < 1.5 * len(level.values) and not is_other:
            return column
    return None
