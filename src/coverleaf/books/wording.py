"""The titles and descriptions of a reading's nodes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from coverleaf.books.codes import is_code
from coverleaf.books.column import Column, title_column
from coverleaf.books.layouts import Layout
from coverleaf.books.sheet import Sheet
from coverleaf.taxonomy.paths import NodePath

_EXCLUSIONS = re.compile(
    r"(?is)(^|(?<=[\n.;]))[^\n.;]{0,40}\b(exclu(des?|ded|sions?)\d?\b|cross-references|"
    r"not include|ne comprend pas|classified elsewhere:).*"
)


@dataclass
class Wording:
    titles: dict[NodePath, str]
    texts: dict[NodePath, list[str]] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)  # where they were found
    clashes: list[str] = field(default_factory=list)  # of a code with two titles
    repeats: dict[int, int] = field(default_factory=dict)  # a line, and the one that it repeats


def find_wording(
    sheet: Sheet, layout: Layout, titles: Sequence[Column] = (), texts: Sequence[Column] = ()
) -> Wording:
    """`titles` and `texts` are the columns that the user names."""
    found, used = _level_titles(sheet, layout, titles)
    free = [c for c in sheet.columns if any(c.words) and c not in (*layout.columns, layout.own)]
    free = [c for c in free if not (c.holds_codes or c.says("exclusion") or c.says("parent"))]
    free = [c for c in free if not c.holds_depths and c not in texts]
    # An index repeats each code and its title beside many entries, which are examples.
    n_nodes = len(set(layout.paths))
    steady = [c for c in free if len(set(zip(layout.paths, c.cells, strict=True))) == n_nodes]
    steady = [c for c in steady if 2 * len(set(c.values)) > n_nodes and not c.says("text")]
    is_index = len(layout.paths) > 1.5 * n_nodes
    is_titled = layout.in_words and not all(map(is_code, found.values()))
    title = None if is_titled else title_column((steady if is_index else []) or free)
    title = titles[-1] if titles else title
    entries = [c for c in free if is_index and c.says("title") and c not in steady]
    described = texts or [c for c in free if c.says("text") or c in entries]
    described = [c for c in described if c is not title and c not in used]
    wording = Wording(found, clashes=list(_merged_numbers(layout, used)))
    is_first_choice = len(titles) == 1 or layout.in_words
    # The titles of an upper level recur in the rows of the codes under it.
    upper = dict(found) if title in used and not titles else {}
    first: dict[NodePath, int] = {}
    for row, path in enumerate(layout.paths):
        if not path:
            continue
        cells = [_EXCLUSIONS.sub("", column.cells[row]).strip() for column in described]
        start = first.setdefault(path, row)
        own, usual = (title.names[row], title.names[start]) if title else ("", "")
        is_own = row == start and own not in ("", *(upper.get(path[:n]) for n in range(len(path))))
        if title and is_own and (is_first_choice or path not in found):
            found[path] = title.cells[row]
        if own not in ("", usual):
            cells.append(own)
            if not is_index or layout.paths[row - 1] != path:
                wording.clashes.append(
                    f"{path[-1]!r} has different titles in lines {sheet.lines[start]} and "
                    f"{sheet.lines[row]}, as when a spreadsheet has dropped a code's zeros"
                )
        earlier = wording.texts.get(path, [])
        wording.texts[path] = list(dict.fromkeys(filter(None, earlier + cells)))
        if row > start and wording.texts[path] == earlier:
            wording.repeats[sheet.lines[row]] = sheet.lines[start]
        if row > start and (wording.texts[path] == earlier or not is_index):
            wording.clashes += [
                f"lines {sheet.lines[start]} and {sheet.lines[row]} would be one code, but differ "
                f"in {column}"
                for column in (*free, *layout.columns)
                if column.words[row]
                and column.names[row] != column.names[start]
                and column not in (title, *described)
            ]
    wording.titles = {path: " ".join(name.split()) for path, name in found.items()}
    if used := list(dict.fromkeys([*used, *([title] if title else [])])):
        wording.sources.append(f"titles in {', '.join(map(str, used))}")
    if described:
        wording.sources.append(f"descriptions in {', '.join(map(str, described))}")
    return wording


def _merged_numbers(layout: Layout, titles: list[Column]) -> Iterator[str]:
    """A level's title may vary by a slip of the pen, but 1.1 with two titles was also 1.10."""
    for level, beside in product(layout.columns, titles):
        if abs(level.place - beside.place) == 1 and len(titles) > 1:
            pairs = {pair for pair in zip(level.codes, beside.names, strict=True) if all(pair)}
            is_title = len(pairs) < 1.1 * len(dict(pairs))
            for code, count in Counter(code for code, _ in pairs).items():
                if is_title and count > 1 and re.fullmatch(r"\d+\.\d", code):
                    yield f"{code!r} has different titles in {beside}, as if it had lost a zero"


def _level_titles(
    sheet: Sheet, layout: Layout, named: Sequence[Column]
) -> tuple[dict[NodePath, str], list[Column]]:
    """Titles that are the steps themselves, or that stand beside each level's codes."""
    if len(named) > 1:
        pairs = zip(layout.columns, named, strict=False)
        return {p: t for pair in pairs for p, t in _beside(layout, *pair)[::-1]}, list(named)
    if layout.in_words:
        nodes = {path[:end] for path in layout.paths for end in range(1, len(path) + 1)}
        return {path: path[-1].rpartition(" > ")[2] for path in nodes}, []
    sides: list[tuple[dict[NodePath, str], list[Column]]] = [({}, []), ({}, [])]
    for (titles, used), side in zip(sides, (1, -1), strict=True):
        for level in layout.columns if layout.kind == "levels" else []:
            if not 0 <= level.place + side < len(sheet.columns):
                continue
            beside = sheet.columns[level.place + side]
            words = set(beside.words)
            found = {pair for pair in _beside(layout, level, beside) if pair[1] in words}
            is_title = len(found) < min(1.1 * len(dict(found)), 2 * len({w for _, w in found}))
            if is_title and not beside.says("exclusion") and not beside.holds_depths:
                titles |= dict(sorted(found))
                used.append(beside)
    return max(sides, key=lambda side: len(side[1]))


def _beside(layout: Layout, level: Column, titles: Column) -> list[tuple[NodePath, str]]:
    """The nodes of a level, each with the cell of `titles` in its row."""
    found = []
    steps = level.codes if level.holds_codes or any(level.codes) else level.names
    for path, code, title in zip(layout.paths, steps, titles.names, strict=True):
        places = [n for n, step in enumerate(path, 1) if step == code.zfill(len(step))]
        if code and title and places:
            exact = [n for n in places if path[n - 1] == code] or places
            found.append((path[: exact[-1 if level is layout.columns[-1] else 0]], title))
    return found
