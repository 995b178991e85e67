"""The readings that a sheet's columns suggest, the likeliest first. The checks judge them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby

from coverleaf.books import layouts
from coverleaf.books.checks import depth_columns
from coverleaf.books.codes import bare, respells
from coverleaf.books.column import Column
from coverleaf.books.layouts import SEPARATORS, Layout
from coverleaf.books.nesting import spelling_faults
from coverleaf.books.sheet import Sheet
from coverleaf.errors import InputError


def guesses(sheet: Sheet, labels: Collection[str]) -> Iterator[Layout]:
    """`labels` are those of a table to be coded, and help to choose among columns of codes."""
    columns = [c for c in sheet.columns if c.values and not c.holds_depths]
    columns = [c for c in columns if c.says("code") or c.says("title") or not c.says("property")]
    columns = [c for c in columns if len(set(c.cells)) > 1 or c.says("level") or c.says("parent")]
    if pair := parent_pair(columns):
        others = [c for c in columns if c.says("code") and not c.says("parent") and c.holds_codes]
        own = None if pair[0].says("code") else _ids(others, labels)
        yield replace(layouts.by_parents(*pair), own=own)
        return
    coded = [column for column in columns if column.holds_codes]
    # With no header to say so, only a column at the edge is taken for row numbers.
    inner = [column for column in columns[1:-1] if not column.name]
    coded = [column for column in coded if column in inner or not column.counts_rows] or coded[-1:]
    yield from _paths(columns, SEPARATORS[:2], _ids(coded, labels))
    stepped = [
        c for c in columns if c in coded or (not c.holds_codes and layouts.steps_down(sheet, c))
    ]
    if len(levels := _longest_chain(stepped, in_words=False, has_codes=True)) > 1:
        layout = layouts.by_levels(levels, [column.codes for column in levels], False)
        yield replace(layouts.nested_last(layout), own=_padded_own(coded, levels))
    column = _code_column(coded, labels) if coded else None
    spelt = layouts.by_spelling(sheet, column, column.keys) if column else None
    # Words give the tree if they list every node, or if the codes are mere ids.
    for layout in _in_words(columns, coded, labels):
        # In an index, each code has many rows, and its entries are no level below its title.
        if spelt is None or (
            _ids(spelt.columns, ())
            and (spelt.is_flat or _is_whole(layout) or any(spelling_faults(spelt)))
        ):
            yield layout
    if spelt and column:
        yield spelt
        for depth in depth_columns(sheet, spelt):
            yield layouts.by_outline(sheet, column, column.keys, depth)
    elif len(columns) > 1 and all(re.fullmatch(r"\S*[\d:/_]\S*", c) for c in columns[0].values):
        yield layouts.as_list(columns[0], columns[0].cells)


def parent_pair(columns: list[Column]) -> tuple[Column, Column] | None:
    """Codes and parents: a column whose values are those of another, in other rows."""
    found = []
    keys = [c for c in columns if len(set(c.values)) > 0.5 * len(c.cells) and not c.says("parent")]
    for above in columns:
        parents, is_named = set(above.values), above.says("parent")
        for child in keys if parents else []:
            listed = len(parents & set(child.values)) / len(parents)
            selves = sum(a == b != "" for a, b in zip(above.cells, child.cells, strict=True))
            has_top = not set(above.cells) <= set(child.values)
            is_plain = has_top and not selves and not child.counts_rows and not above.says("depth")
            if is_named or (is_plain and listed > 0.6 and len(parents) < len(above.values)):
                is_key = child.holds_codes and not child.counts_rows
                found.append(((is_named, listed, child.says("code"), is_key), (child, above)))
    return max(found, key=lambda candidate: candidate[0])[1] if found else None


def _in_words(
    columns: list[Column], coded: list[Column], labels: Collection[str]
) -> Iterator[Layout]:
    named, own = [column for column in columns if column.holds_names], _ids(coded, labels)
    yield from _paths(named, SEPARATORS[2:], own)
    if len(levels := _longest_chain(named, in_words=True, has_codes=bool(coded))) > 1:
        yield replace(layouts.by_levels(levels, [level.names for level in levels], True), own=own)


def _is_whole(layout: Layout) -> bool:
    """Whether each of its parents has a row of its own."""
    listed = {(), *layout.paths}
    return all(path[:-1] in listed for path in listed)


def _paths(columns: list[Column], separators: tuple[str, ...], own: Column | None) -> list[Layout]:
    found = [
        replace(layouts.by_paths(column, separator), own=own)
        for column in columns
        if (separator := layouts.path_separator(column, separators))
    ]
    return sorted(found, key=lambda layout: -len(set(layout.paths)))


def _longest_chain(columns: list[Column], in_words: bool, has_codes: bool) -> list[Column]:
    """The most columns that each divide the one before: from the left, the right, or by size."""
    columns = columns[:30]
    by_size = sorted(columns, key=lambda column: len(set(column.values)))
    best: list[Column] = []
    for ordered in dict.fromkeys(map(tuple, (columns, columns[::-1], by_size))):
        for start, top in enumerate(ordered):
            chain = [top]
            for column in ordered[start + 1 :] if len(ordered) - start > len(best) else []:
                if _divides(chain, column, in_words, has_codes):
                    chain.append(column)
            best = max(best, chain, key=len)
    return best


def _divides(chain: list[Column], column: Column, in_words: bool, has_codes: bool) -> bool:
    cells = [c.names if in_words else c.codes for c in (*chain, column)]
    rows = layouts.filled_down(cells)
    pairs = [(row[-2], row[-1]) for row in rows if row[-1] and row[-1] != row[-2]]
    links = {pair for pair in pairs if pair[0]}
    upper, lower = {a for a, _ in links}, {b for _, b in links}
    # Each has a parent, and only one; though a name such as Other may recur.
    if not links or sum(not a for a, _ in pairs) > max(1, 0.1 * len(pairs)):
        return False
    if len(lower) < (0.6 if in_words else 0.9) * len(links):
        return False
    if not any(a and b for a, b in zip(*cells[-2:], strict=True)):
        return chain[-1].place < column.place and (len(lower) > 1 or column.says("level"))
    with_rows = {row[-2] for row in rows if row[-2] and row[-1] in ("", row[-2])}
    has_own_rows = bool(with_rows)
    extends = sum(bare(b).startswith(bare(a).rstrip("0")) for a, b in links)
    is_spelt = not in_words and extends > 0.8 * len(links)
    if len(upper) == len(links):  # a level that divides nothing may be another spelling
        recurs = len({row[-2] for row in rows}) < len(rows)
        return is_spelt and recurs and (has_own_rows or not all(respells(*link) for link in links))
    if is_spelt:
        return True
    by_length = len({(a, len(b)) for a, b in links}) == len(upper) == len(set(map(len, lower)))
    if (len(upper) == 1 and not has_own_rows) or (by_length and not in_words):
        return False
    # A property such as a status also divides the codes, so something must speak for a level.
    in_blocks = len(list(groupby(a for a, _ in pairs))) <= 1.2 * len(upper)
    is_likely = has_own_rows or not has_codes or not chain[-1].name
    is_shown = (in_blocks and is_likely) or with_rows >= upper
    return chain[-1].says("level") or (is_shown and chain[-1].place < column.place)


def _padded_own(coded: list[Column], levels: list[Column]) -> Column | None:
    """A further column that gives each row's own code, padded to the length that coders use."""
    rows = zip(*(level.codes for level in levels), strict=True)
    own = [next(filter(None, row[::-1]), "") for row in rows]
    for column in coded:
        pairs = zip(own, column.codes, strict=True)
        if column not in levels and all(b == a.ljust(len(b), "0") for a, b in pairs):
            return column
    return None


def _ids(coded: list[Column], labels: Collection[str]) -> Column | None:
    """The column of codes beside names or keys, unless the table's labels are not among them."""
    unique = [c for c in coded if len(set(c.values)) == len(c.values) > 0.8 * len(c.cells)]
    return next((c for c in unique if not labels or _shared(c, labels)), None)


def _code_column(coded: list[Column], labels: Collection[str]) -> Column:
    most = max(len(set(column.codes)) for column in coded)
    best = [column for column in coded if len(set(column.codes)) > 0.6 * most]
    for merit in (lambda c: _shared(c, labels), lambda c: c.says("code")):
        best = [column for column in best if merit(column) == max(map(merit, best))]
    if not all(all(map(respells, best[0].codes, column.codes)) for column in best):
        raise InputError(f"the codes may be in {' or '.join(map(str, best))}")
    return max(best, key=lambda column: column.name.casefold() == "code")


def _shared(column: Column, labels: Collection[str]) -> int:
    return len({bare(c).lstrip("0") for c in column.values} & {bare(c).lstrip("0") for c in labels})
