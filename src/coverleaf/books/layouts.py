"""Each row's path from the top of the tree, given the columns that tell it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, dropwhile, pairwise
from typing import Literal

from coverleaf.books.codes import Parents, bare, code_parents, is_code
from coverleaf.books.column import Column
from coverleaf.books.sheet import Sheet
from coverleaf.errors import InputError
from coverleaf.taxonomy.paths import NodePath, climb

SEPARATORS = (">", "»", "::", "|", "\\", "/", ":", " - ")


@dataclass(frozen=True)
class Layout:
    kind: Literal["parents", "levels", "paths", "outline", "spelling", "list"]
    paths: list[NodePath]  # of each row; empty where it has no code
    columns: list[Column]  # those that gave the paths
    how: str
    own: Column | None = None  # a column with each row's code, where the paths spell it otherwise
    in_words: bool = False  # the steps are names

    @property
    def is_flat(self) -> bool:
        return all(len(path) < 2 for path in self.paths)


def by_parents(child: Column, above: Column) -> Layout:
    """Each code beside its parent. A row with no parent needs a code, or it is a note."""
    rows = zip(child.cells, child.codes, above.cells, strict=True)
    parents = set(above.values)
    codes = [
        cell
        if parent or code or cell in parents or " " not in cell or not child.holds_codes
        else ""
        for cell, code, parent in rows
    ]
    # A spreadsheet may have taken the zeros or dots from one of the two columns.
    spelt: dict[str, list[str]] = {}
    for code in set(codes) - {""}:
        spelt.setdefault(bare(code).lstrip("0"), []).append(code)
    parent_of: Parents = {}
    for code, parent in zip(codes, above.cells, strict=True):
        alike = spelt.get(bare(parent).lstrip("0"), []) if parent.strip("0")[:1].isalnum() else []
        parent = alike[0] if len(alike) == 1 and alike != [code] else parent
        own = None if parent in ("", code) else parent
        if code and parent_of.setdefault(code, own) != own:
            raise InputError(f"{code!r} has two parents, {parent_of[code]!r} and {parent!r}")
    paths = _without_root([climb(code, parent_of) if code else () for code in codes])
    how = f"codes in {child} and their parents in {above}"
    return Layout("parents", paths, [child, above], how)


def by_levels(levels: list[Column], cells: list[list[str]], in_words: bool) -> Layout:
    """One column a level. Empty cells on the left repeat the row above, as in stepped columns."""
    if not in_words and any(_clash(upper, lower) for upper, lower in pairwise(cells)):
        cells = [_with_zeros(column, [0] * len(column)) for column in cells]
    paths = [tuple(filter(None, row)) for row in filled_down(cells)]
    paths = _without_repeats(_without_fillers(paths))
    how = f"a level in each of {', '.join(map(str, levels))}"
    return Layout("levels", paths, levels, how, in_words=in_words)


def nested_last(layout: Layout) -> Layout:
    """The last column may hold several levels itself, beside a column of sections."""
    rows = zip(layout.paths, layout.columns[-1].cells, strict=True)
    ends = {path[-1]: path for path, cell in rows if cell and len(path) == len(layout.columns)}
    parents, rules = code_parents([code for code in ends if re.search(r"\d", code)])
    links = [(code, parent) for code, parent in parents.items() if parent]
    is_deep = len(set(map(len, parents))) > 1 or any(parents[parent] for _, parent in links)
    is_inside = all(ends[code][:-1] == ends[parent][:-1] for code, parent in links)
    if not (2 * len(links) > len(parents) and is_deep and is_inside):
        return layout
    paths = [
        path[:-1] + climb(path[-1], parents) if path and ends.get(path[-1]) == path else path
        for path in layout.paths
    ]
    return replace(layout, paths=paths, how=f"{layout.how}, the last with {' and '.join(rules)}")


def by_paths(column: Column, separator: str) -> Layout:
    steps = [filter(None, map(str.strip, cell.split(separator))) for cell in column.cells]
    paths = [tuple(accumulate(path, "{} > {}".format)) for path in steps]
    return Layout("paths", paths, [column], f"paths in {column}", in_words=True)


def by_spelling(sheet: Sheet, column: Column, codes: list[str]) -> Layout:
    codes = _restored(sheet, codes)
    parents, rules = code_parents(list(filter(None, codes)))
    paths = [climb(code, parents) if code else () for code in codes]
    how = " and ".join(rules) if rules else "none above another (but see --prefix-codes)"
    return Layout("spelling", paths, [column], f"codes in {column}, with {how}")


def by_outline(sheet: Sheet, column: Column, codes: list[str], depth: Column) -> Layout:
    """Each code lies under the last one before it that is less deep."""
    codes = _restored(sheet, codes)
    paths: list[NodePath] = []
    for code, above in zip(codes, rows_above(codes, depth.ranks), strict=True):
        trail = () if above is None else paths[above]
        paths.append((*trail, code) if code else ())
    how = f"codes in {column}, in the order and at the depths of {depth}"
    return Layout("outline", _without_root(paths), [column, depth], how)


def as_list(column: Column, codes: list[str]) -> Layout:
    paths: list[NodePath] = [(code,) if code else () for code in codes]
    return Layout("list", paths, [column], f"codes in {column}, with none above another")


def under_headings(layout: Layout, sheet: Sheet) -> Layout:
    if not sheet.headings:
        return layout
    paths = []
    for line, path in zip(sheet.lines, layout.paths, strict=True):
        above = [code for start, (code, _) in sheet.headings.items() if start < line][-1:]
        paths.append((*above, *path) if path and [path[0]] != above else path)
    return replace(layout, paths=paths, how=f"{layout.how}, under the headings of sections")


def rows_above(codes: Sequence[object], depths: list[int]) -> list[int | None]:
    """For each row, the nearest one with a code among those that it is indented under."""
    trail: list[int] = []
    found = []
    for row, depth in enumerate(depths):
        above = [other for other in trail if depths[other] < depth]
        found.append(next((other for other in reversed(above) if codes[other]), None))
        trail = [*above, row] if depth else trail
    return found


def filled_down(columns: list[list[str]]) -> list[list[str]]:
    rows, last = [], [""] * len(columns)
    for row in zip(*columns, strict=True):
        first = next((level for level, cell in enumerate(row) if cell), None)
        if first is not None:
            last = [*last[:first], *row[first:]]
        rows.append([""] * len(row) if first is None else last)
    return rows


def steps_down(sheet: Sheet, column: Column) -> bool:
    """Whether it holds both codes and the titles of the codes on its left."""
    left = sheet.columns[column.place - 1].codes
    titles = [bool(code) for code, word in zip(left, column.words, strict=True) if word]
    is_beside = any(a and b for a, b in zip(left, column.codes, strict=True))
    has_codes = len(set(column.codes) - {""}) > 1 and not is_beside
    return column.place > 0 and has_codes and sum(titles) > 0.8 * len(titles)


def path_separator(column: Column, separators: Sequence[str] = SEPARATORS) -> str | None:
    """The sign that parts most cells into steps, of which the first recur."""
    for separator in separators:
        rows = [[step.strip() for step in cell.split(separator)] for cell in set(column.values)]
        rows = [steps for row in rows if (steps := list(filter(None, row)))]
        long = [steps for steps in rows if len(steps) > 1]
        is_most = bool(long) and 2 * len(long) >= len(rows) > 0.5 * len(set(column.cells))
        if is_most and len({steps[0] for steps in rows}) <= 0.7 * len(rows):
            return None if "://" in column.values[0] else separator
    return None


def _without_root(paths: list[NodePath]) -> list[NodePath]:
    """Drop a single top such as TOTAL or 0, which is the root itself."""
    tops = {path[0] for path in paths if path}
    if len(tops) == 1 and not ((*tops,) in paths and is_code(*tops)):
        return [path[1:] for path in paths]
    return paths


def _without_fillers(paths: list[NodePath]) -> list[NodePath]:
    """A parent's row may have zeros in the levels below it, if every parent has such a row."""
    short = [
        path[:1] + tuple(dropwhile(lambda step: not step.strip("0"), path[:0:-1]))[::-1]
        for path in paths
    ]
    listed = {(), *short}
    return short if all(path[:-1] in listed for path in short) else paths


def _without_repeats(paths: list[NodePath]) -> list[NodePath]:
    """Tell a node's own row, which repeats its code to the right, from a child of the same code.

    Either all the parents of a level have rows of their own, or none has.
    """
    listed = {(), *paths}
    if all(path[:-1] in listed for path in paths):
        return paths
    short = [tuple(b for a, b in pairwise(("", *path)) if a != b) for path in paths]
    inner = {path[:end] for path in short for end in range(1, len(path))}
    rowless = {len(path) for path in inner - set(short)}
    return [
        (*own, own[-1]) if own != path and own in inner and len(own) in rowless else own
        for path, own in zip(paths, short, strict=True)
    ]


def _clash(upper: list[str], lower: list[str]) -> bool:
    """Whether a code stands at two levels in different rows, as when 011 has become 11."""
    return bool(set(upper) & {b for a, b in zip(upper, lower, strict=True) if b and a != b})


def _restored(sheet: Sheet, codes: list[str]) -> list[str]:
    """The codes, with their zeros if they recur at several of the depths that the book states."""
    for depths in (column.depths for column in sheet.columns if column.holds_depths):
        if len({pair for pair in zip(codes, depths, strict=True) if pair[0]}) > len(
            {*codes} - {""}
        ):
            return _with_zeros(codes, depths)
    return codes


def _with_zeros(codes: list[str], levels: list[int]) -> list[str]:
    """Give back the leading zeros of codes that are shorter than others of their level."""
    width: dict[int, int] = {}
    for code, level in zip(codes, levels, strict=True):
        width[level] = max(width.get(level, 0), len(code) * code.isdecimal())
    return [
        code.zfill(width[level]) if code.isdecimal() else code
        for code, level in zip(codes, levels, strict=True)
    ]
