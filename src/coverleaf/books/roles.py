"""What each column of a book holds: the words of `--book-columns`, given or guessed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, takewhile, zip_longest
from typing import Any

from coverleaf.books.column import ARROWS, Column
from coverleaf.books.levels import count_paths
from coverleaf.books.sheet import BOLD, INDENT, Sheet
from coverleaf.errors import InputError
from coverleaf.tables.header import name_key

SINGLE = ("id", "code", "parent", "depth", "path")
REPEATED = ("level", "title", "text", "digits")


@dataclass(frozen=True)
class Roles:
    id: Column | None = None
    code: Column | None = None
    parent: Column | None = None
    depth: Column | None = None
    path: Column | None = None
    level: tuple[Column, ...] = ()
    title: tuple[Column | None, ...] = ()  # one, or one for each level; None is written "-"
    text: tuple[Column, ...] = ()
    digits: tuple[int, ...] = ()  # at which the levels of the codes end

    @classmethod
    def parse(cls, sheet: Sheet, entries: Sequence[str]) -> Roles:
        """From entries such as `code=Key`. Entries with no role take one by their order."""
        given: dict[str, list[Any]] = {role: [] for role in ("", *SINGLE, *REPEATED)}
        for role, name in map(split_role, entries):
            if role != "digits":
                given[role].append(None if (role, name) == ("title", "-") else sheet.find(name))
            elif re.fullmatch(r"[1-9]\d?(,[1-9]\d?)*", name):
                given[role] = sorted(set(map(int, name.split(","))))
            else:
                raise InputError(f"digits= takes numbers, as in digits=2,3,5, and not {name!r}")
        has_codes = any(map(given.get, ("code", "id", "level", "path")))
        if given[""] and has_codes:
            raise InputError(f"give {given[''][0]} a role too, such as title=COL")
        if not given[""] and not has_codes:
            raise InputError("name the column of the codes too, as code=COL")
        for role, columns in _in_order(sheet, given[""]).items() if given[""] else ():
            given[role] = columns + given[role]
        if twice := [role for role in SINGLE if len(given[role]) > 1]:
            raise InputError(f"only one column can be the {twice[0]}")
        if (
            len(trees := list(filter(given.get, ("parent", "level", "depth", "path", "digits"))))
            > 1
        ):
            raise InputError(f"the tree comes from {trees[0]}= or from {trees[1]}=, not from both")
        if 1 < len(given["title"]) != len(given["level"]) + bool(given["code"] + given["id"]):
            raise InputError("name one column of titles, or one for each level")
        return cls.of(given)

    @classmethod
    def of(cls, columns: dict[str, list[Any]]) -> Roles:
        """From the columns of each role."""
        single = {role: columns[role][0] for role in SINGLE if columns.get(role)}
        repeated: dict[str, Any] = {role: tuple(columns.get(role, ())) for role in REPEATED}
        return cls(**single, **repeated)

    def entries(self, sheet: Sheet) -> tuple[str, ...]:
        """The entries that `parse` turns into these roles."""
        pairs = [("level", column) for column in self.level]
        pairs += [(role, getattr(self, role)) for role in SINGLE if getattr(self, role)]
        pairs += [(role, column) for role in ("title", "text") for column in getattr(self, role)]
        entries = [f"{role}={sheet.name_of(c) if c else '-'}" for role, c in pairs]
        if self.digits:
            entries.append(f"digits={','.join(map(str, self.digits))}")
        return tuple(entries)

    @property
    def label(self) -> Column | None:
        """The column that has each row's own code."""
        return self.code or self.id

    @property
    def row_title(self) -> Column | None:
        """The column that has each row's own title."""
        return self.title[-1] if self.title else None


def split_role(entry: str) -> tuple[str, str]:
    """The role and the column of `parent=Above`. A column alone has the role ""."""
    role, _, name = entry.partition("=")
    return (role.lower(), name) if name and role.lower() in SINGLE + REPEATED else ("", entry)


def header_names(entries: Sequence[str]) -> set[str]:
    """The headers that these entries name, as against the columns' numbers."""
    names = {name_key(name) for _, name in map(split_role, entries)} - {INDENT, BOLD}
    return {name for name in names if not re.fullmatch(r"[\d.,]+|-", name)}


def _in_order(sheet: Sheet, columns: list[Column]) -> dict[str, list[Column]]:
    """The codes from the top level down, or code and parent; then titles; then descriptions."""
    depth = [column for column in columns if column.holds_depths and len(columns) > 1][:1]
    columns = [column for column in columns if column not in depth]
    first, second = columns[0], columns[:2][-1]
    coded = [column for column in columns if column.holds_codes or sheet.steps_down(column)]
    paths = [column for column in (first, second) if column.separator in ARROWS]
    if first.says("parent") or second.says("parent") or second.lists_parents_of(first):
        pair = sorted((first, second), key=lambda column: column.says("parent"))
        tree = {"code": pair[:1], "parent": pair[1:]}
    elif paths:
        tree = {"path": paths[:1], "code": [c for c in coded[:1] if c in (first, second)]}
    else:
        levels = _levels(columns[: columns.index(coded[-1]) + 1] if coded else columns, coded)
        tree = level_roles(levels) if coded else {"level": levels}
        if len(levels) == 1:
            tree = {"code": levels, "depth": depth}
    used = list(chain(*tree.values()))
    rest = list(takewhile(lambda column: column not in used, reversed(columns)))[::-1]
    return tree | {"title": rest[:1], "text": rest[1:]}


def _levels(columns: list[Column], coded: list[Column]) -> list[Column]:
    """The codes, and the words that divide the rows further and are no titles of the next codes."""
    levels: list[Column] = []
    for column, after in zip_longest(columns, columns[1:]):
        count = count_paths([*levels, column])
        is_title = after in coded and count_paths([*levels, column, after]) <= 1.25 * count
        if column in coded or (count > count_paths(levels) and not is_title):
            levels.append(column)
    return levels


def level_roles(levels: list[Column]) -> dict[str, list[Column]]:
    """The last column is the codes, whose spelling may add levels, if it divides the rows."""
    if count_paths(levels) > count_paths(levels[:-1]):
        return {"level": levels[:-1], "code": levels[-1:]}
    return {"level": levels}
