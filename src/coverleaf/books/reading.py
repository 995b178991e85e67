"""One sheet as a code book: by the columns that the user names, or the first guess that passes."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from coverleaf.books import checks
from coverleaf.books.clean import read_clean, titled_tree
from coverleaf.books.guesses import guesses
from coverleaf.books.layouts import Layout, read_layout
from coverleaf.books.roles import Roles, header_names
from coverleaf.books.sheet import Sheet
from coverleaf.books.wording import node_texts, node_titles, with_wording
from coverleaf.errors import InputError
from coverleaf.tables.cells import some
from coverleaf.tables.header import Row
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath

_CLEAN = ("code=code", "parent=parent", "title=title")


@dataclass(frozen=True)
class CodeBook:
    taxonomy: Taxonomy  # its labels are the book's leaves
    texts: Mapping[str, tuple[str, ...]]  # descriptions and examples by code, without the title
    reading: str  # how the file was read
    left_out: tuple[tuple[int, str, str], ...] = ()  # each such row's line, the reason and its text
    columns: tuple[str, ...] = ()  # the `--book-columns` that give this reading
    sheet: str = ""  # and its `--book-sheet`, in a workbook
    doubts: tuple[str, ...] = ()


def read_sheet(
    rows: list[Row], wanted: Sequence[str], labels: Collection[str], where: str
) -> CodeBook:
    """`wanted` are the user's columns, if any, and `where` names the sheet in messages."""
    if tuple(wanted) in ((), _CLEAN, ("code", "parent", "title")) and (tree := read_clean(rows)):
        how = "codes in 'code' and their parents in 'parent'; titles in 'title'"
        return CodeBook(tree, {}, f"{where}: {how}.", columns=_CLEAN)
    sheet = Sheet.of(rows, header_names(wanted))
    if not wanted:
        return _book(rows, _first_sound_guess(sheet, labels), where)
    layout = _read(sheet, wanted)
    if error := next(checks.errors(layout), None):
        raise InputError(error)
    return _book(rows, layout, where, overruled=next(checks.contradictions(layout), ""))


def _read(sheet: Sheet, entries: Sequence[str]) -> Layout:
    return with_wording(read_layout(sheet, Roles.parse(sheet, entries)))


def _first_sound_guess(sheet: Sheet, labels: Collection[str]) -> Layout:
    """Each guess is read as if the user had typed it. If none passes, the first one says why."""
    faults = []
    tops: set[str] = set()
    try:
        for roles in guesses(sheet, labels):
            layout = _read(sheet, roles.entries(sheet))
            # A plainer reading must not pass by losing the upper levels of one that failed.
            if not tops <= set(chain(*layout.nodes)):
                continue
            doubt, error = next(checks.doubts(layout), ""), next(checks.errors(layout), "")
            if not doubt and not error:
                return layout
            option = shlex.join(["--book-columns", *layout.roles.entries(sheet)])
            cure = error or f"to read it so all the same, give {option}"
            faults.append(f"{doubt}; {cure}" if doubt not in ("", error) else cure)
            tops.update(node[0] for node in layout.nodes)
    except ValueError as why:
        faults.append(str(why))
    raise InputError(faults[0] if faults else "no column holds codes, paths or levels")


def _book(rows: list[Row], layout: Layout, where: str, overruled: str = "") -> CodeBook:
    """`overruled` is what spoke against the columns that the user named."""
    sheet = layout.sheet
    placed = _under_headings(layout)
    codes = _codes(layout, placed)
    texts, repeats = node_texts(layout)
    titles: dict[NodePath, str] = {(code,): title for code, title in sheet.headings.values()}
    titles |= {placed[node]: title for node, title in node_titles(layout).items()}
    taxonomy = titled_tree(
        [tuple(codes[path[:end]] for end in range(1, len(path) + 1)) for path in codes],
        {code: titles.get(path, "") for path, code in codes.items()},
    )
    reasons = dict.fromkeys(sheet.notes, "a title or a note")
    reasons |= {sheet.lines[row]: "no code" for row, path in enumerate(layout.paths) if not path}
    for row in repeats:
        first = layout.first_rows[layout.paths[row]]
        reasons[sheet.lines[row]] = f"repeats line {sheet.lines[first]}"
    reasons |= {n: "no codes follow" for n, (c, _) in sheet.headings.items() if (c,) not in codes}
    account = "; ".join(_account(layout, repeats))
    return CodeBook(
        taxonomy,
        {codes[placed[node]]: tuple(cells) for node, cells in texts.items() if cells},
        f"{where}: {account}; as you named them, though {overruled}."
        if overruled
        else f"{where}: {account}.",
        tuple((n, reasons[n], " ".join(" ".join(c).split())) for n, c in rows if n in reasons),
        layout.roles.entries(sheet),
    )


def _account(layout: Layout, repeats: Collection[int]) -> Iterator[str]:
    """How the sheet was read, in words."""
    lines = layout.sheet.lines
    yield layout.how + (", under the headings of sections" if layout.sheet.headings else "")
    parts = {
        "each row's code in": [layout.label],
        "titles in": layout.roles.title,
        "descriptions in": layout.roles.text,
        "left out for want of a code: line": [
            n for r, n in enumerate(lines) if r not in layout.rows
        ],
        "left out as repeats: line": [lines[row] for row in repeats],
    }
    for words, things in parts.items():
        if any(things):
            yield f"{words} {some(map(str, filter(None, things)))}"


def _under_headings(layout: Layout) -> dict[NodePath, NodePath]:
    """Each node's path, after the heading such as "Section A" that its top code follows."""
    headings = layout.sheet.headings
    section: dict[str, NodePath] = {}
    for row, path in layout.rows.items():
        above = [code for line, (code, _) in headings.items() if line < layout.sheet.lines[row]]
        section.setdefault(path[0], () if path[0] in above else tuple(above[-1:]))
    return {node: section[node[0]] + node for node in layout.nodes}


def _codes(layout: Layout, placed: dict[NodePath, NodePath]) -> dict[NodePath, str]:
    """Each node's code: its last step or, if others end alike, its whole path."""
    nodes = {path[:end]: path[end - 1] for path in placed.values() for end in (1, len(path))}
    for row, path in layout.rows.items():
        if layout.label and layout.label.cells[row]:
            nodes[placed[path]] = layout.label.cells[row]
    # A block that is named after its first code leaves the name to that code.
    uses = Counter(nodes.values())
    for path, code in list(nodes.items()):
        if uses[code] == 2 and nodes.get(path[:-1]) == code:
            nodes[path[:-1]] = f"{code} (level {len(path) - 1})"
    uses = Counter(nodes.values())
    codes = {path: code if uses[code] == 1 else " > ".join(path) for path, code in nodes.items()}
    if twice := [code for code, count in Counter(codes.values()).items() if count > 1]:
        raise InputError(f"{twice[0]!r} would be the code of two nodes")
    return codes
