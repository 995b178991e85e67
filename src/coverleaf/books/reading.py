"""One sheet's reading: the first guess that passes every check, or the one that the user names."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from coverleaf.books import checks
from coverleaf.books.clean import read_clean, titled_tree
from coverleaf.books.guesses import guesses
from coverleaf.books.layouts import Layout, under_headings
from coverleaf.books.named import find_roles, named_layout, split_role
from coverleaf.books.nesting import skipping_codes
from coverleaf.books.sheet import Sheet
from coverleaf.books.wording import Wording, find_wording
from coverleaf.errors import InputError
from coverleaf.tables.cells import some
from coverleaf.tables.header import Row
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath

_CLEAN = ((), ("code", "parent", "title"), ("code=code", "parent=parent", "title=title"))


@dataclass(frozen=True)
class CodeBook:
    taxonomy: Taxonomy  # its labels are the book's leaves
    texts: Mapping[str, tuple[str, ...]]  # descriptions and examples by code, without the title
    reading: str  # how the file was read
    doubts: tuple[str, ...] = ()
    left_out: tuple[tuple[int, str, str], ...] = ()  # each such row's line, the reason and its text


def read_sheet(
    rows: list[Row], wanted: Sequence[str], labels: Collection[str], where: str
) -> CodeBook:
    if tuple(wanted) in _CLEAN and (tree := read_clean(rows)):
        how = "codes in 'code' and their parents in 'parent'; titles in 'title'"
        return CodeBook(tree, {}, f"{where}: {how}.")
    if wanted:
        return _as_named(rows, wanted, where)
    sheet, refusals = Sheet.of(rows), []
    tops: set[str] = set()
    try:
        for layout in filter(_has_codes, guesses(sheet, labels)):
            # A plainer reading must not pass by losing the upper levels of one that failed.
            if not tops <= set(chain.from_iterable(layout.paths)):
                continue
            tops |= {path[0] for path in layout.paths if path}
            whole = under_headings(layout, sheet)
            wording = find_wording(sheet, whole)
            if not (fault := next(chain(checks.faults(sheet, layout), wording.clashes), None)):
                return _book(rows, sheet, whole, wording, where)
            refusals.append(fault)
    except ValueError as why:
        refusals.append(str(why))
    raise InputError(refusals[0] if refusals else "no column holds codes, paths or levels")


def _as_named(rows: list[Row], wanted: Sequence[str], where: str) -> CodeBook:
    """The user has the last word, so a check that fails is only a warning."""
    given, names = zip(*map(split_role, wanted), strict=True)
    sheet = Sheet.of(rows, names, has_headings=not {"id", "parent"}.intersection(given))
    roles = find_roles(sheet, wanted)
    layout = named_layout(sheet, roles)
    if not _has_codes(layout):
        raise InputError(f"there are fewer than two codes in {layout.columns[0]}")
    whole = under_headings(layout, sheet)
    wording = find_wording(sheet, whole, roles["title"], roles["text"])
    book = _book(rows, sheet, whole, wording, where)
    faults = islice(chain(checks.contradictions(sheet, layout), wording.clashes), 1)
    doubts = [f"{where} is read as you named its columns, but {fault}." for fault in faults]
    return replace(book, doubts=(*doubts, *book.doubts))


def _has_codes(layout: Layout) -> bool:
    return len(set(layout.paths) - {()}) > 1


def _book(rows: list[Row], sheet: Sheet, layout: Layout, wording: Wording, where: str) -> CodeBook:
    titles = wording.titles | {(code,): title for code, title in sheet.headings.values() if title}
    codes = _codes(layout)
    taxonomy = titled_tree(
        [tuple(codes[path[:end]] for end in range(1, len(path) + 1)) for path in codes],
        {code: titles.get(path, "") for path, code in codes.items()},
    )
    skipped = [line for line, path in zip(sheet.lines, layout.paths, strict=True) if not path]
    own = [f"each row's code in {layout.own}"] if layout.own else []
    parts = [layout.how, *own, *wording.sources]
    if skipped:
        parts.append(f"left out for want of a code: line {some(map(str, skipped))}")
    if wording.repeats:
        parts.append(f"left out as repeats: line {some(map(str, wording.repeats))}")
    reasons = sheet.left_out | dict.fromkeys(skipped, "no code")
    reasons |= {line: f"repeats line {first}" for line, first in wording.repeats.items()}
    reasons |= {n: "no codes follow" for n, (c, _) in sheet.headings.items() if (c,) not in codes}
    return CodeBook(
        taxonomy,
        {codes[path]: tuple(cells) for path, cells in wording.texts.items() if cells},
        f"{where}: {'; '.join(parts)}.",
        tuple(f"{where}: {doubt}." for doubt in _doubts(sheet, layout)),
        tuple((n, reasons[n], " ".join(" ".join(c).split())) for n, c in rows if n in reasons),
    )


def _doubts(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """What sound books also have, but may mean that a level is missing."""
    lines = [sheet.lines[row] for row in checks.uncoded_rows(sheet, layout)]
    if lines and layout.kind != "parents" and not any(c.holds_depths for c in sheet.columns):
        yield (
            f"rows with no code are left out (line {some(map(str, lines))}). If they are "
            "headings, the tree lacks them"
        )
    if skipping := skipping_codes(layout):
        places = some(f"{path[-1]!r} under {path[-2]!r}" for path in skipping)
        yield f"codes whose own parent is not listed are put under the nearest one: {places}"


def _codes(layout: Layout) -> dict[NodePath, str]:
    """Each node's code: its last step or, if others end alike, its whole path."""
    nodes = {path[:end]: path[end - 1] for path in layout.paths for end in range(1, len(path) + 1)}
    if layout.own:
        pairs = zip(layout.paths, layout.own.cells, strict=True)
        nodes |= {path: code for path, code in pairs if path and code}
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
