"""Read a sheet by the columns that the user names, and by no others."""

from collections.abc import Sequence
from dataclasses import replace

from coverleaf.books import layouts
from coverleaf.books.column import Column
from coverleaf.books.guesses import parent_pair
from coverleaf.books.layouts import Layout
from coverleaf.books.sheet import Sheet
from coverleaf.errors import InputError

ROLES = ("code", "id", "parent", "level", "depth", "path", "title", "text")

Roles = dict[str, list[Column]]


def split_role(entry: str) -> tuple[str, str]:
    """The role and the column of `parent=Above`. A column alone has the role ""."""
    role, _, name = entry.partition("=")
    return (role.lower(), name) if name and role.lower() in ROLES else ("", entry)


def find_roles(sheet: Sheet, wanted: Sequence[str]) -> Roles:
    roles: Roles = {role: [] for role in ("", *ROLES)}
    for role, name in map(split_role, wanted):
        roles[role].append(sheet.find(name))
    plain = roles.pop("")
    if plain and (roles["code"] or roles["id"] or roles["level"] or roles["path"]):
        raise InputError(f"give {plain[0]} a role too, such as title=COL")
    if plain:
        found = _in_order(sheet, plain)
        roles = {role: [*found.get(role, []), *columns] for role, columns in roles.items()}
    for role in ("code", "id", "parent", "depth", "path"):
        if len(roles[role]) > 1:
            raise InputError(f"only one column can be the {role}")
    if len(shapes := [role for role in ("parent", "level", "depth", "path") if roles[role]]) > 1:
        raise InputError(f"the tree comes from {shapes[0]}= or from {shapes[1]}=, not from both")
    if not (roles["code"] or roles["id"] or roles["level"] or roles["path"]):
        raise InputError("name the column of the codes too, as code=COL")
    if 1 < len(roles["title"]) != len(roles["level"]) + bool(roles["code"] or roles["id"]):
        raise InputError("name one column of titles, or one for each level")
    return roles


def named_layout(sheet: Sheet, roles: Roles) -> Layout:
    keys = roles["id"] + roles["code"]
    own = keys[-1] if keys else None
    if roles["path"]:
        column = roles["path"][0]
        signs = [sign for sign in layouts.SEPARATORS if any(sign in c for c in column.values)]
        separator = layouts.path_separator(column) or (*signs, ">")[0]
        return replace(layouts.by_paths(column, separator), own=own)
    if levels := roles["level"]:
        # The codes are the lowest level, unless the levels already tell them apart.
        layout = _by_levels(sheet, levels)
        if own and len(set(zip(layout.paths, own.cells, strict=True))) > len(set(layout.paths)):
            layout = _by_levels(sheet, [*levels, own])
            return layout if roles["id"] else layouts.nested_last(layout)
        return replace(layout, own=own)
    key, codes = keys[0], _steps(sheet, keys[0])
    if roles["parent"]:
        layout = layouts.by_parents(key, roles["parent"][0])
    elif roles["depth"]:
        layout = layouts.by_outline(sheet, key, codes, roles["depth"][0])
    elif roles["id"]:
        layout = layouts.as_list(key, codes)
    else:
        layout = layouts.by_spelling(sheet, key, codes)
    return replace(layout, own=None if own is key else own)


def _by_levels(sheet: Sheet, levels: list[Column]) -> Layout:
    in_words = not any(column.holds_codes for column in levels)
    return layouts.by_levels(levels, [_steps(sheet, column) for column in levels], in_words)


def _steps(sheet: Sheet, column: Column) -> list[str]:
    """Every cell is a code, except the titles in stepped columns, and notes alone in their rows."""
    if any(column.words) and layouts.steps_down(sheet, column):
        return column.codes
    if not column.holds_codes:
        return column.names
    others = [other for other in sheet.columns if other is not column]
    return [
        code or ("" if " " in cell and not any(other.cells[row] for other in others) else cell)
        for row, (cell, code) in enumerate(zip(column.cells, column.codes, strict=True))
    ]


def _in_order(sheet: Sheet, columns: list[Column]) -> Roles:
    """The roles of columns that come as the tree's, then the titles, then descriptions."""
    roles: Roles = {"depth": [c for c in columns if c.holds_depths and len(columns) > 1][:1]}
    columns = [column for column in columns if column not in roles["depth"]]
    paths = [c for c in columns[:2] if layouts.path_separator(c, layouts.SEPARATORS[:2])]
    coded = [c for c in columns if c.holds_codes or layouts.steps_down(sheet, c)]
    if pair := parent_pair(columns[:2]) or _serial_parents(columns):
        roles = {"code": [pair[0]], "parent": [pair[1]]}
        end = 2
    elif paths:
        roles = {"path": paths[:1], "code": [c for c in coded if c in columns[:2]][:1]}
        end = max(map(columns.index, roles["path"] + roles["code"])) + 1
    else:
        end = columns.index(coded[-1]) + 1 if coded else 1
        # Words are a level if they divide the rows further, and otherwise titles.
        while not coded and end < len(columns) and _size(columns[: end + 1]) > _size(columns[:end]):
            end += 1
        levels = [
            column
            for place, column in enumerate(columns[:end])
            if column in coded or not coded or not _names_neighbour(columns[:end], place)
        ]
        if len(levels) < end and end == len(columns) == 2:  # the titles, then the codes
            return roles | {"code": levels, "title": columns[:1]}
        if len(levels) == 1:
            roles["code"] = levels
        elif coded and _size(levels) > _size(levels[:-1]):
            roles = {"level": levels[:-1], "code": levels[-1:]}
        else:
            roles = {"level": levels}
    return roles | {"title": columns[end : end + 1], "text": columns[end + 1 :]}


def _serial_parents(columns: list[Column]) -> tuple[Column, Column] | None:
    """Code and parent, where the codes count the rows or each top is its own parent."""
    if len(columns) < 2 or len(set(columns[0].values)) < len(columns[0].cells):
        return None
    parents = set(columns[1].values)
    is_listed = len(parents & set(columns[0].values)) > 0.6 * len(parents)
    return (columns[0], columns[1]) if is_listed and len(parents) < len(columns[0].cells) else None


def _names_neighbour(columns: list[Column], place: int) -> bool:
    """Whether these words are the titles of the codes that are named next to them."""
    beside = [c for c in columns[max(place - 1, 0) : place + 2] if c.holds_codes]
    names = len(set(columns[place].names))
    return any(_size([c, columns[place]]) == _size([c]) <= 1.25 * names for c in beside)


def _size(columns: list[Column]) -> int:
    return len(set(map(tuple, layouts.filled_down([column.names for column in columns]))))
