"""Checks of the rows that have one code, which may have been two before the book was saved."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator

from coverleaf.books.column import Column
from coverleaf.books.layouts import Layout
from coverleaf.books.wording import level_titles, node_texts


def each_code_has_one_title(layout: Layout) -> Iterator[str]:
    if not layout.is_index:
        yield from further_titles(layout)


def further_titles(layout: Layout) -> Iterator[str]:
    """A code has several only in adjacent rows of an index, or if the user says so."""
    title, lines = layout.roles.row_title, layout.sheet.lines
    if title is None or title in layout.roles.text:
        return
    for row, path in layout.rows.items():
        first = layout.first_rows[row]
        is_entry = layout.is_index and layout.paths[row - 1] == path
        if title.names[row] not in ("", title.names[first]) and not is_entry:
            yield (
                f"{path[-1]!r} has different titles in lines {lines[first]} and {lines[row]}, as "
                "when a spreadsheet has dropped a code's zeros; if the further titles are "
                f"examples, add {shlex.quote(f'text={layout.sheet.name_of(title)}')}"
            )


def no_level_lost_a_zero(layout: Layout) -> Iterator[str]:
    """A level's title may vary by a slip of the pen, but 1.1 with two titles was also 1.10."""
    for depth, titles in enumerate(layout.roles.title[:-1]):
        for node, count in Counter(n for n, _ in set(level_titles(layout, depth, titles))).items():
            if count > 1 and re.fullmatch(r"\d+\.\d", node[-1]):
                yield f"{node[-1]!r} has different titles in {titles}, as if it had lost a zero"


def rows_of_a_code_agree(layout: Layout) -> Iterator[str]:
    """Two rows with one code are one thing, so that no other code or name tells them apart."""
    wording = (layout.roles.row_title, *layout.roles.text)
    repeats, lines = set(node_texts(layout)[1]), layout.sheet.lines
    for column in layout.sheet.columns:
        for row, first in () if column in wording else layout.first_rows.items():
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
