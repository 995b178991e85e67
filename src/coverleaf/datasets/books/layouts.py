"""Tell a sheet's layout, and find each row's path from the top of the tree."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise

from coverleaf.datasets.books.codes import Parents, bare, code_parents, is_code
from coverleaf.datasets.books.sheet import Column, Sheet
from coverleaf.datasets.tables.cells import some
from coverleaf.errors import InputError
from coverleaf.taxonomy.paths import NodePath, climb


@dataclass(frozen=True)
class Layout:
    paths: list[NodePath]  # of each row; empty where it has no code
    columns: list[Column]  # those that gave the paths
    how: str
    own: Column | None = None  # a column with each row's code, where the paths spell it otherwise
    in_words: bool = False  # the steps are names
    doubts: list[str] = field(default_factory=list)


def find_layout(sheet: Sheet, named: Sequence[Column], labels: Collection[str]) -> Layout:
    """`named` are the user's choice of columns, and `labels` those of a table to be coded."""
    columns = list(named) or [column for column in sheet.columns if column.values]
    if layout := _by_parents(columns, labels, bool(named)):
        return layout
    coded = [c for c in columns if c.holds_codes and not (c.says("depth") and c.depths)]
    coded = coded if named else [c for c in coded if not c.counts_rows] or coded[-1:]
    for column in columns:
        if 2 * sum(bool(re.search("[>»]", cell)) for cell in column.values) >= len(column.cells):
            steps = [filter(None, re.split(r"\s*[>»]+\s*", cell)) for cell in column.cells]
            paths = [tuple(accumulate(path, "{} > {}".format)) for path in steps]
            return Layout(paths, [column], f"paths in {column}", _ids(coded, labels), True)
    if named:
        # A column of words is a level if it groups the rows, and otherwise holds titles.
        levels = [c for c in named if c.holds_codes or len(set(c.values)) < 0.8 * len(c.cells)]
        if not coded:
            return _by_levels(sheet, list(named) if named[0] in levels else [named[0]], True)
        last = max(map(named.index, coded))
        return _by_levels(sheet, [c for c in levels if named.index(c) <= last], False)
    stepped = [c for c in columns if c in coded or (not c.holds_codes and _steps_down(sheet, c))]
    if len(levels := _longest_chain(stepped, False)) > 1:
        return _checked(_by_levels(sheet, levels, False, _respelt(coded, levels)), sheet)
    return _by_codes_or_words(sheet, columns, coded, labels)


def _by_codes_or_words(
    sheet: Sheet, columns: list[Column], coded: list[Column], labels: Collection[str]
) -> Layout:
    """Levels in words win only over codes that say nothing of the tree, and so are mere ids."""
    layout = _by_levels(sheet, [_code_column(coded, labels)], False) if coded else None
    if layout and not layout.doubts and max(map(len, layout.paths)) > 1:
        return layout
    levels = _longest_chain([column for column in columns if column.holds_names], True)
    # In an index, each code has many rows, and its entries are no level below its title.
    if len(levels) > 1 and (layout is None or _ids(layout.columns, ())):
        return _by_levels(sheet, levels, True, _ids(coded, labels))
    if layout is None:
        raise InputError("no column holds codes, paths or levels")
    apart = _apart(layout.paths)
    if 0 < len(apart) < 0.3 * len(layout.paths) and re.fullmatch(r"[1-9]", apart[0][-2]):
        raise InputError(f"{layout.doubts[0]}, as when a spreadsheet has dropped leading zeros")
    return layout


def _by_parents(columns: list[Column], labels: Collection[str], is_chosen: bool) -> Layout | None:
    """A column whose values are those of another, in other rows, holds parents."""
    found = []
    keys = [c for c in columns if len(set(c.values)) > 0.5 * len(c.cells) and not c.says("parent")]
    for above in columns:
        parents, is_named = set(above.values), above.says("parent")
        for child in keys if parents else []:
            listed = len(parents & set(child.values)) / len(parents)
            selves = sum(a == b != "" for a, b in zip(above.cells, child.cells, strict=True))
            is_plain = not selves and not child.counts_rows and not above.says("depth")
            if is_named or (is_plain and listed > 0.6 and len(parents) < len(above.values)):
                is_key = child.holds_codes and not child.counts_rows
                found.append(((is_named, listed, child.says("code"), is_key), child, above))
    if not found:
        return None
    _, child, above = max(found, key=lambda candidate: candidate[0])
    codes = [
        cell if parent or code or not child.holds_codes else ""
        for cell, code, parent in zip(child.cells, child.codes, above.cells, strict=True)
    ]
    parent_of: Parents = {}
    for code, parent in zip(codes, above.cells, strict=True):
        own = None if parent in ("", code) else parent
        if code and parent_of.setdefault(code, own) != own:
            raise InputError(f"{code!r} has two parents, {parent_of[code]!r} and {parent!r}")
    if not (is_chosen or above.says("parent")) and child.holds_codes:
        # A grade from 1 to 5 also takes its values among the codes.
        spelt = [parent_of[c] == p for c, p in code_parents(list(parent_of))[0].items() if p]
        if 2 * len(spelt) > len(parent_of) and 2 * sum(spelt) < len(spelt):
            raise InputError(f"the parents of {child} may be its prefixes, or be in {above}")
    paths = [climb(code, parent_of) if code else () for code in codes]
    tops = {path[0] for path in paths if path}
    if len(tops) == 1 and not (tops <= set(codes) and is_code(*tops)):
        paths = [path[1:] for path in paths]  # such as TOTAL or 0, which is the root itself
    unlisted = sorted({path[0] for path in paths if path} - set(codes))
    doubts = []
    if unlisted and any(len(path) == 1 for path in paths):
        doubts.append(f"the parent {unlisted[0]!r} has no row of its own, so it is put at the top")
    others = [c for c in columns if c.says("code") and not c.says("parent") and c.holds_codes]
    own_codes = None if child.says("code") else _ids(others, labels)
    how = f"codes in {child} and their parents in {above}"
    return Layout(paths, [child, above], how, own_codes, doubts=doubts)


def _by_levels(
    sheet: Sheet, levels: list[Column], in_words: bool, own: Column | None = None
) -> Layout:
    """One column a level. Empty cells on the left repeat the row above, as in stepped columns."""
    cells = [_steps(sheet, column, in_words) for column in levels]
    if len(levels) > 1 and not in_words and any(set(a) & set(b) - {""} for a, b in pairwise(cells)):
        cells = [_with_zeros(column, [0] * len(column)) for column in cells]
    paths = [tuple(step for step, _ in groupby(filter(None, row))) for row in _filled_down(cells)]
    how = f"a level in each of {', '.join(map(str, levels))}"
    if len(levels) == 1:
        return _by_codes(sheet, levels[0], cells[0])
    # The last column may hold several levels itself, beside a column of sections.
    parents, rules = code_parents(list(filter(None, cells[-1]))) if not in_words else ({}, [])
    if 2 * sum(map(bool, parents.values())) > len(parents) > len(set(cells[-2])) and (
        len(set(map(len, parents))) > 1 or any(parents.get(p or "") for p in parents.values())
    ):
        paths = [
            tuple(dict.fromkeys(path[:-1] + climb(code, parents))) if code else path
            for path, code in zip(paths, cells[-1], strict=True)
        ]
        how += f", the last with {' and '.join(rules)}"
    return Layout(paths, levels, how, own, in_words)


def _checked(layout: Layout, sheet: Sheet) -> Layout:
    """A slip in a column of codes would otherwise put the rest of its row under another parent."""
    above: dict[str, NodePath] = {}
    for row, path in enumerate(layout.paths):
        where = f"line {sheet.lines[row]}"
        for upper, lower in pairwise(layout.columns):
            if upper.cells[row] and not upper.codes[row] and lower.codes[row]:
                raise InputError(f"{where}: {upper.cells[row]!r} in {upper} is no code")
        for depth, code in enumerate(path):
            if above.setdefault(code, path[:depth]) != path[:depth]:
                raise InputError(f"{where}: {code!r} has another parent than in an earlier line")
    return layout


def _by_codes(sheet: Sheet, column: Column, codes: list[str]) -> Layout:
    """One column of codes. A column of depths mends it, or gives the tree where codes do not."""
    stated = [c for c in sheet.columns if c.depths and c is not column]
    named = next((c for c in stated if c.says("depth")), None)
    if named and len(set(codes) - {""}) < sum(map(bool, codes)):
        codes = _with_zeros(codes, named.depths)
    parents, rules = code_parents(list(filter(None, codes)))
    depths = [len(climb(code, parents)) if code else 0 for code in codes]

    def agreement(other: Column) -> float:
        return sum(a == b for a, b in zip(depths, other.depths, strict=True)) / len(depths)

    outline = named or next((c for c in stated if agreement(c) > 0.8), None)
    if outline and (moved := _outlined(codes, outline.depths, parents, agreement(outline) > 0.5)):
        parents |= moved
        rules = [*rules * (agreement(outline) > 0.5), f"the depths in {outline}"]
    paths = [climb(code, parents) if code else () for code in codes]
    how = " and ".join(rules) if rules else "none above another (but see --prefix-codes)"
    return Layout(paths, [column], f"codes in {column}, with {how}", doubts=_doubts(paths))


def _outlined(codes: list[str], depths: list[int], parents: Parents, trusted: bool) -> Parents:
    """New parents by the rows' order and depths. `trusted` parents are only made more precise."""
    rows = [(code, depth) for code, depth in zip(codes, depths, strict=True) if code and depth]
    if [depth for _, depth in rows] == sorted(depth for _, depth in rows):
        return {}
    moved: Parents = {}
    trail: list[tuple[str, int]] = []
    for code, depth in rows:
        trail = [step for step in trail if step[1] < depth]
        above: list[str | None] = [step for step, _ in trail] or [None]
        is_finer = parents[code] in above[:-1] and len(above[-1] or "") == len(code)
        if above[-1] != parents[code] and (is_finer or not trusted):
            moved[code] = above[-1]
        trail.append((code, depth))
    return moved


def _doubts(paths: list[NodePath]) -> list[str]:
    """Signs that one code begins with another by chance."""
    for *_, parent, code in _apart(paths)[:1]:
        return [f"{code!r} lies under {parent!r} by its code, but is listed apart from it"]
    tops = {path[0] for path in paths if path}
    nested = [path for path in paths if len(path) > 1]
    lone = sorted(tops - {path[0] for path in nested})
    if nested and nested[0][1].isdecimal() and len(lone) > 0.4 * len(tops):
        return [f"{nested[0][1]!r} lies under {nested[0][0]!r}, yet nothing under {some(lone)}"]
    return []


def _apart(paths: list[NodePath]) -> list[NodePath]:
    """A book lists codes after their parents or level by level. These do not, and have no dot."""
    paths = list(dict.fromkeys(filter(None, paths)))
    sizes = [len(path) for path in paths], [len(path[-1]) for path in paths]
    if any(size == sorted(size) for size in sizes):
        return []
    apart = [b for a, b in pairwise([(), *paths]) if b[:-1] != a[: len(b) - 1]]
    return [path for path in apart if not path[-1].startswith(f"{path[-2]}.")]


def _with_zeros(codes: list[str], levels: list[int]) -> list[str]:
    """Give back the leading zero of codes that are a digit shorter than others of their level."""
    width: dict[int, int] = {}
    for code, level in zip(codes, levels, strict=True):
        width[level] = max(width.get(level, 0), len(code))
    return [
        f"0{code}" if code.isdecimal() and len(code) == width[level] - 1 else code
        for code, level in zip(codes, levels, strict=True)
    ]


def _steps(sheet: Sheet, column: Column, in_words: bool) -> list[str]:
    is_coded = not in_words and (column.holds_codes or _steps_down(sheet, column))
    return column.codes if is_coded else column.names


def _steps_down(sheet: Sheet, column: Column) -> bool:
    """Whether it holds both codes and the titles of the codes on its left."""
    left = sheet.columns[column.place - 1].codes
    titles = [bool(code) for code, word in zip(left, column.words, strict=True) if word]
    return column.place > 0 and any(column.codes) and sum(titles) > 0.8 * len(titles)


def _filled_down(columns: list[list[str]]) -> list[list[str]]:
    rows, last = [], [""] * len(columns)
    for row in zip(*columns, strict=True):
        first = next((level for level, cell in enumerate(row) if cell), None)
        if first is not None:
            last = [*last[:first], *row[first:]]
        rows.append([""] * len(row) if first is None else last)
    return rows


def _longest_chain(columns: list[Column], in_words: bool) -> list[Column]:
    """The most columns, from the left or else from the right, that each divide the one before."""
    best: list[Column] = []
    for ordered in (columns[:30], columns[:30][::-1]):
        for start, top in enumerate(ordered):
            chain = [top]
            for column in ordered[start + 1 :] if len(ordered) - start > len(best) else []:
                if _divides(chain, column, in_words):
                    chain.append(column)
            best = max(best, chain, key=len)
    return best


def _divides(chain: list[Column], column: Column, in_words: bool) -> bool:
    cells = [c.names if in_words else c.codes for c in (*chain, column)]
    rows = _filled_down(cells)
    pairs = [(row[-2], row[-1]) for row in rows if row[-1] and row[-1] != row[-2]]
    links = {pair for pair in pairs if pair[0]}
    upper, lower = {a for a, _ in links}, {b for _, b in links}
    # Each has a parent, and only one; though a name such as Other may recur.
    if not links or sum(not a for a, _ in pairs) > max(1, 0.1 * len(pairs)):
        return False
    if len(lower) < (0.6 if in_words else 0.9) * len(links):
        return False
    extends = sum(bare(b).startswith(bare(a).rstrip("0")) and bare(a) != bare(b) for a, b in links)
    if not in_words and extends > 0.8 * len(links):
        return True
    has_own_rows = any(row[-2] and not row[-1] for row in rows)
    if len(upper) == len(links) or (len(upper) == 1 and not has_own_rows):
        return not any(a and b for a, b in zip(*cells[-2:], strict=True))
    in_blocks = len(list(groupby(a for a, _ in pairs))) <= 1.2 * len(upper)
    by_length = len({(a, len(b)) for a, b in links}) == len(upper) == len(set(map(len, lower)))
    return (in_blocks or chain[-1].says("level")) and (in_words or not by_length)


def _respelt(coded: list[Column], levels: list[Column]) -> Column | None:
    """A further column that gives each row's own code, padded to the length that coders use."""
    own = [
        next(filter(None, row[::-1]), "") for row in zip(*(c.codes for c in levels), strict=True)
    ]
    for column in coded:
        pairs = list(zip(own, column.codes, strict=True))
        if column not in levels and all(
            b.startswith(a) and not b[len(a) :].strip("0") for a, b in pairs
        ):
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
    if len({tuple(map(bare, column.codes)) for column in best}) > 1:
        raise InputError(f"the codes may be in {' or '.join(map(str, best))}")
    return best[0]


def _shared(column: Column, labels: Collection[str]) -> int:
    return len({bare(c).lstrip("0") for c in column.values} & {bare(c).lstrip("0") for c in labels})
