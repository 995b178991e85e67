"""The one reader: each row's path from the top of the tree, given the roles of the columns."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from coverleaf.books import levels
from coverleaf.books.codes import as_number, is_code
from coverleaf.books.column import SEPARATORS, Column
from coverleaf.books.roles import Roles
from coverleaf.books.sheet import Sheet
from coverleaf.books.spelling import Parents, code_parents
from coverleaf.errors import InputError
from coverleaf.tables.header import filled
from coverleaf.taxonomy.paths import NodePath, climb


@dataclass(frozen=True)
class Layout:
    """A sheet as it is read under some roles."""

    sheet: Sheet
    roles: Roles
    paths: list[NodePath]  # of each row; empty where it has no code
    columns: list[Column]  # those that gave the paths
    how: str
    in_words: bool = False  # the steps are names

    @cached_property
    def rows(self) -> dict[int, NodePath]:
        """The paths of the rows that have one."""
        return {row: path for row, path in enumerate(self.paths) if path}

    @cached_property
    def sections(self) -> dict[int, NodePath]:
        """What a heading such as "Section A" puts before each row's path."""
        lines, codes = list(self.sheet.headings), [code for code, _ in self.sheet.headings.values()]
        sections = {}
        for row, path in self.rows.items():
            above = tuple(codes[: bisect(lines, self.sheet.lines[row])][-1:])
            sections[row] = () if above == path[:1] else above
        return sections

    @cached_property
    def placed(self) -> dict[int, NodePath]:
        """The rows' paths under their sections. The checks judge them without."""
        return {row: self.sections[row] + path for row, path in self.rows.items()}

    @cached_property
    def first_rows(self) -> dict[int, int]:
        """For each row, the first one of the same node."""
        first: dict[NodePath, int] = {}
        return {row: first.setdefault(path, row) for row, path in self.placed.items()}

    @cached_property
    def nodes(self) -> list[NodePath]:
        return with_ancestors(self.paths)

    @cached_property
    def unused(self) -> list[Column]:
        """The columns that had no say in the tree."""
        return [column for column in self.sheet.columns if column not in self.columns]

    @property
    def label(self) -> Column | None:
        """A column with each row's code, where the paths spell it otherwise."""
        return None if self.roles.label in self.columns else self.roles.label

    @property
    def is_flat(self) -> bool:
        return max(map(len, self.paths)) < 2

    @property
    def is_spelt(self) -> bool:
        """Whether the tree rests on the codes' spelling alone."""
        return self.columns == [self.roles.code]

    @property
    def has_stated_parents(self) -> bool:
        """Whether a header says that its column has the parents. That has the last word."""
        return self.roles.parent is not None and self.roles.parent.says("parent")

    @property
    def is_index(self) -> bool:
        """An index repeats each code beside many entries, which are examples of it."""
        return len(self.rows) > 1.5 * len(set(self.placed.values()))


def read_layout(sheet: Sheet, roles: Roles) -> Layout:
    key = roles.id or roles.code
    if roles.path:
        layout = _by_paths(sheet, roles, roles.path)
    elif roles.level or key is None:
        layout = _by_levels(sheet, roles)
    elif roles.parent:
        layout = _by_parents(sheet, roles, key, roles.parent)
    elif roles.depth:
        layout = _by_depths(sheet, roles, key, roles.depth)
    else:
        layout = _by_spelling(sheet, roles, key)
    if len(set(layout.rows.values())) < 2:
        raise InputError(f"there are fewer than two codes in {layout.columns[0]}")
    return layout


def with_ancestors(paths: Iterable[NodePath]) -> list[NodePath]:
    return list(dict.fromkeys(path[:end] for path in paths for end in range(1, len(path) + 1)))


def steps(sheet: Sheet, column: Column) -> list[str]:
    """The nodes that a column names: every cell but notes, and titles in stepped columns."""
    if any(column.words) and sheet.steps_down(column):
        return column.codes
    if not column.holds_codes:
        return column.names
    cells = list(column.codes)
    last = max(row for row, code in enumerate(cells) if code)
    for row, cell in enumerate(column.cells):
        if cell and not cells[row]:
            is_alone = filled([other.cells[row] for other in sheet.columns]) == 1
            is_note = " " in cell and (is_alone or row > last)
            cells[row] = "" if is_note else cell
    return cells


def rows_above(codes: Sequence[object], depths: list[int]) -> dict[int, int]:
    """For each row of an outline, the nearest one with a code among those that it lies under."""
    trail: list[int] = []
    parents = {}
    for row, depth in enumerate(depths):
        if not depth:
            continue
        trail = [other for other in trail if depths[other] < depth]
        if trail:
            parents[row] = trail[-1]
        if codes[row]:
            trail.append(row)
    return parents


def _by_paths(sheet: Sheet, roles: Roles, column: Column) -> Layout:
    text = "".join(column.values)
    separator = column.separator or next(filter(text.__contains__, SEPARATORS), ">")
    names = [filter(None, map(str.strip, cell.split(separator))) for cell in column.cells]
    paths = [tuple(accumulate(path, "{} > {}".format)) for path in names]
    return Layout(sheet, roles, paths, [column], f"paths in {column}", in_words=True)


def _by_levels(sheet: Sheet, roles: Roles) -> Layout:
    """The codes are the lowest level, unless the levels already tell them apart."""
    layout = _read_levels(sheet, roles, list(roles.level))
    codes = roles.label
    if not codes or len(set(zip(layout.paths, codes.cells, strict=True))) == len(set(layout.paths)):
        return layout
    layout = _read_levels(sheet, roles, [*roles.level, codes])
    paths = layout.paths if roles.id else levels.nested_last(layout.paths, len(layout.columns))
    more = "" if paths == layout.paths else ", and the levels that the last one's codes spell"
    return replace(layout, paths=paths, how=layout.how + more)


def _read_levels(sheet: Sheet, roles: Roles, columns: list[Column]) -> Layout:
    cells = [steps(sheet, column) for column in columns]
    in_words = not any(column.holds_codes for column in columns)
    if not in_words and levels.lost_zeros(cells):
        cells = [levels.with_zeros(level, [0] * len(level)) for level in cells]
    how = f"a level in each of {', '.join(map(str, columns))}"
    return Layout(sheet, roles, levels.level_paths(cells), columns, how, in_words)


def _by_parents(sheet: Sheet, roles: Roles, key: Column, above: Column) -> Layout:
    # A spreadsheet may have taken the zeros or dots from one of the two columns.
    alike = defaultdict(list)
    for code in key.distinct:
        alike[as_number(code)].append(code)
    codes, parents = [], Parents()
    for cell, code, parent in zip(key.cells, steps(sheet, key), above.cells, strict=True):
        is_note = not (code or parent or cell in above.distinct)
        codes.append(code := "" if is_note else cell)
        same = alike[as_number(parent)] if parent.strip("0")[:1].isalnum() else []
        if len(same) == 1 and same != [code]:
            parent = same[0]
        stated = None if parent in ("", code) else parent
        if code and parents.setdefault(code, stated) != stated:
            raise InputError(f"{code!r} has two parents, {parents[code]!r} and {parent!r}")
    how = f"codes in {key} and their parents in {above}"
    return Layout(sheet, roles, _without_root(_climbed(codes, parents)), [key, above], how)


def _by_depths(sheet: Sheet, roles: Roles, key: Column, depth: Column) -> Layout:
    """Each code lies under the last one before it that is less deep."""
    codes = _restored(sheet, steps(sheet, key))
    above = rows_above(codes, depth.ranks)
    paths: list[NodePath] = []
    for row, code in enumerate(codes):
        trail = paths[above[row]] if row in above else ()
        paths.append((*trail, code) if code else ())
    how = f"codes in {key}, in the order and at the depths of {depth}"
    return Layout(sheet, roles, _without_root(paths), [key, depth], how, len(sheet.columns) == 1)


def _by_spelling(sheet: Sheet, roles: Roles, key: Column) -> Layout:
    """Ids spell nothing, so they are a flat list."""
    codes = _restored(sheet, steps(sheet, key))
    parents, rules = Parents(), ["none above another"]
    if roles.digits or not roles.id:
        parents, rules = code_parents(codes, roles.digits)
    how = " and ".join(rules) or "none above another (but see --prefix-codes)"
    return Layout(sheet, roles, _climbed(codes, parents), [key], f"codes in {key}, with {how}")


def _climbed(codes: list[str], parents: Parents) -> list[NodePath]:
    return [climb(code, parents) if code else () for code in codes]


def _without_root(paths: list[NodePath]) -> list[NodePath]:
    """Drop a single top such as TOTAL or 0, which is the root itself."""
    tops = {path[0] for path in paths if path}
    if len(tops) == 1 and not ((*tops,) in paths and is_code(*tops)):
        return [path[1:] for path in paths]
    return paths


def _restored(sheet: Sheet, codes: list[str]) -> list[str]:
    """The codes, with their zeros if they recur at several of the depths that the book states."""
    for column in sheet.columns:
        if column.holds_depths:
            stated = set(filter(itemgetter(0), zip(codes, column.ranks, strict=True)))
            if len(stated) > len(dict(stated)):
                return levels.with_zeros(codes, column.ranks)
    return codes
