"""The roles that a sheet's columns suggest, the likeliest first. The checks judge them."""

import re
from collections.abc import Collection, Iterator
from itertools import product

from coverleaf.books.chains import longest_chain
from coverleaf.books.codes import as_number, respells
from coverleaf.books.column import ARROWS, Column
from coverleaf.books.layouts import read_layout
from coverleaf.books.levels import has_every_parent
from coverleaf.books.nesting import spelling_faults
from coverleaf.books.roles import Roles, level_roles
from coverleaf.books.sheet import Sheet
from coverleaf.books.witnesses import depth_columns
from coverleaf.errors import InputError


def guesses(sheet: Sheet, labels: Collection[str]) -> Iterator[Roles]:
    """`labels` are those of a table to be coded, and help to choose among columns of codes."""
    columns = list(filter(_may_hold_tree, sheet.columns))
    if pair := _parent_pair(columns):
        yield _with_parents(*pair, columns, labels)
        return
    coded = _coded(columns)
    ids = _ids(coded, labels)
    paths = sorted(filter(_holds_paths, columns), key=lambda column: -len(column.distinct))
    yield from (Roles(path=path, code=ids) for path in paths if path.separator in ARROWS)

    stepped = [c for c in columns if c in coded or (not c.holds_codes and sheet.steps_down(c))]
    if levels := longest_chain(stepped, in_words=False, has_codes=True):
        padded = _padded_codes(coded, levels)
        yield Roles(level=tuple(levels), code=padded) if padded else Roles.of(level_roles(levels))

    in_words = [Roles(path=path, code=ids) for path in paths if path.separator not in ARROWS]
    names = [column for column in columns if column.holds_names]
    if levels := longest_chain(names, in_words=True, has_codes=bool(coded)):
        in_words.append(Roles(level=tuple(levels), code=ids))
    if coded:
        yield from _with_codes(sheet, _code_column(coded, labels), in_words)
        return
    yield from in_words
    keys = columns[0].values if columns else []
    is_name = re.compile(r"\w.*" if len(columns) == 1 else r"\w\S*").fullmatch
    if sheet.indent and keys and all(map(is_name, keys)):
        yield Roles(id=columns[0], depth=sheet.indent)
    if len(columns) > 1 and all(map(re.compile(r"\S*[\d:/_]\S*").fullmatch, keys)):
        yield Roles(id=columns[0])


def _may_hold_tree(column: Column) -> bool:
    is_property = column.says("property") and not column.says("code", "title")
    varies = len(set(column.cells)) > 1 or column.says("level", "parent")
    return bool(column.values) and varies and not is_property and not column.holds_depths


def _coded(columns: list[Column]) -> list[Column]:
    """The columns of codes, without those that count the rows, unless all do."""
    coded = [column for column in columns if column.holds_codes]
    # With no header to say so, only a column at the edge is taken for row numbers.
    counters = [c for c in coded if c.counts_rows and (c.name or c not in columns[1:-1])]
    return [column for column in coded if column not in counters] or coded[-1:]


def _with_parents(
    key: Column, parent: Column, columns: list[Column], labels: Collection[str]
) -> Roles:
    """The parents may refer to a key, beside which another column has the codes."""
    named = [c for c in columns if c.holds_codes and c.says("code") and not c.says("parent")]
    code = None if key.says("code") else _ids(named, labels)
    return Roles(id=key, code=code, parent=parent) if code else Roles(code=key, parent=parent)


def _holds_paths(column: Column) -> bool:
    return column.separator in ARROWS or bool(column.separator and column.holds_names)


def _parent_pair(columns: list[Column]) -> tuple[Column, Column] | None:
    """Codes and their parents: a column that says so, or has the codes of other rows."""
    keys = [c for c in columns if 2 * len(c.distinct) > len(c.cells) and not c.says("parent")]
    merits = {}
    for above, key in product(columns, keys):
        listed = len(above.distinct & key.distinct) / len(above.distinct)
        has_top = not key.distinct.issuperset(above.cells)
        has_self = any(a == b != "" for a, b in zip(above.cells, key.cells, strict=True))
        recurs = len(above.distinct) < len(above.values)
        is_other = has_self or key.counts_rows or above.says("depth")
        if above.says("parent") or (listed > 0.6 and has_top and recurs and not is_other):
            is_coded = key.holds_codes and not key.counts_rows
            merits[key, above] = above.says("parent"), listed, key.says("code"), is_coded
    return max(merits, key=merits.__getitem__, default=None)


def _with_codes(sheet: Sheet, codes: Column, in_words: list[Roles]) -> Iterator[Roles]:
    """Words give the tree if they list every node, or if the codes are mere ids."""
    spelt = read_layout(sheet, Roles(code=codes))
    # In an index, each code has many rows, and its entries are no level below its title.
    for roles in in_words if _ids([codes], ()) else []:
        is_whole = has_every_parent(read_layout(sheet, roles).paths)
        if is_whole or spelt.is_flat or any(spelling_faults(spelt)):
            yield roles
    yield spelt.roles
    for depth in filter(None, (*depth_columns(spelt), sheet.indent)):
        yield Roles(code=codes, depth=depth)


def _padded_codes(coded: list[Column], levels: list[Column]) -> Column | None:
    """A further column that gives each row's own code, padded to the length that coders use."""
    rows = zip(*(level.codes for level in reversed(levels)), strict=True)
    deepest = [next(filter(None, row), "") for row in rows]
    for column in coded:
        pairs = zip(deepest, column.codes, strict=True)
        if column not in levels and all(b == a.ljust(len(b), "0") for a, b in pairs):
            return column
    return None


def _ids(coded: list[Column], labels: Collection[str]) -> Column | None:
    """A column with a code of its own for each row, unless the labels are not among them."""
    for column in coded:
        is_unique = len(column.distinct) == len(column.values) > 0.8 * len(column.cells)
        if is_unique and (not labels or _shared(column, labels)):
            return column
    return None


def _code_column(coded: list[Column], labels: Collection[str]) -> Column:
    """Of the columns with most codes, the one that has the labels or whose header says so."""
    most = max(len(set(column.codes)) for column in coded)
    merits = {
        c: (_shared(c, labels), c.says("code")) for c in coded if len(set(c.codes)) > 0.6 * most
    }
    best = [column for column in merits if merits[column] == max(merits.values())]
    if not all(all(map(respells, best[0].codes, column.codes)) for column in best):
        raise InputError(f"the codes may be in {' or '.join(map(str, best))}")
    return max(best, key=lambda column: column.name.casefold() == "code")


def _shared(column: Column, labels: Collection[str]) -> int:
    return len(set(map(as_number, column.distinct)) & set(map(as_number, labels)))
