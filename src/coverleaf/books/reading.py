"""One sheet as a code book: by the columns that the user names, or the first guess that passes."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from coverleaf.books import checks
from coverleaf.books.clean import read_clean, titled_tree
from coverleaf.books.guesses import guesses
from coverleaf.books.layouts import Layout, read_layout, with_ancestors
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
    codes, titles = _codes(layout), node_titles(layout)
    titles |= {(code,): title for code, title in layout.sheet.headings.values() if title}
    paths = [tuple(map(codes.__getitem__, with_ancestors([node]))) for node in codes]
    texts, repeats = node_texts(layout)
    reasons = _left_out(layout, repeats)
    account = list(_account(layout, reasons))
    if overruled:
        account.append(f"as you named them, though {overruled}")
    return CodeBook(
        titled_tree(paths, {code: titles.get(node, "") for node, code in codes.items()}),
        {codes[node]: tuple(cells) for node, cells in texts.items() if cells},
        f"{where}: {'; '.join(account)}.",
        tuple((n, reasons[n], " ".join(" ".join(c).split())) for n, c in rows if n in reasons),
        layout.roles.entries(layout.sheet),
    )


def _left_out(layout: Layout, repeats: list[int]) -> dict[int, str]:
    """Why each line that gives no node is left out."""
    lines, tops = layout.sheet.lines, {path[0] for path in layout.placed.values()}
    reasons = dict.fromkeys(layout.sheet.notes, "a title or a note")
    reasons |= {line: "no code" for row, line in enumerate(lines) if row not in layout.rows}
    reasons |= {lines[row]: f"repeats line {lines[layout.first_rows[row]]}" for row in repeats}
    for line, (code, _) in layout.sheet.headings.items():
        if code not in tops:
            reasons[line] = "no codes follow"
    return reasons


def _account(layout: Layout, left_out: dict[int, str]) -> Iterator[str]:
    """How the sheet was read, in words."""
    yield layout.how + (", under the headings of sections" if layout.sheet.headings else "")
    parts: dict[str, Sequence[object]] = {
        "each row's code in": [layout.label],
        "titles in": layout.roles.title,
        "descriptions in": layout.roles.text,
        "left out, with no new code: line": sorted(left_out.keys() & layout.sheet.lines),
    }
    for words, things in parts.items():
        if any(things):
            yield f"{words} {some(map(str, filter(None, things)))}"


def _codes(layout: Layout) -> dict[NodePath, str]:
    """Each node's code: its last step or, if others end alike, its whole path."""
    nodes = {node: node[-1] for node in with_ancestors(layout.placed.values())}
    for row, path in layout.placed.items():
        if layout.label and layout.label.cells[row]:
            nodes[path] = layout.label.cells[row]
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
