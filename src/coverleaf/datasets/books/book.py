"""From a code book's file to its tree, names and descriptions."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coverleaf.datasets.books.codes import bare
from coverleaf.datasets.books.labels import match_labels
from coverleaf.datasets.books.layouts import Layout, find_layout
from coverleaf.datasets.books.sheet import Column, Sheet, title_column
from coverleaf.datasets.tables.cells import read_sheets, some
from coverleaf.datasets.tables.limits import check_limit
from coverleaf.errors import InputError
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath

_EXCLUSIONS = re.compile(
    r"(?is)(^|(?<=[\n.;]))[^\n.;]{0,40}\b(exclu(des?|ded|sions?)\d?\b|cross-references|"
    r"not include|ne comprend pas|classified elsewhere:).*"
)


@dataclass(frozen=True)
class CodeBook:
    taxonomy: Taxonomy  # its labels are the book's leaves
    texts: Mapping[str, tuple[str, ...]]  # descriptions and examples by code, without the title
    reading: str  # how the file was read
    doubts: tuple[str, ...] = ()


def read_code_book(
    path: str | Path,
    sheet: str | None = None,
    columns: Sequence[str] | None = None,
    *,
    encoding: str = "utf-8",
) -> Taxonomy:
    """The tree of a code book, with its names. Its labels are the book's leaves.

    `sheet` and `columns` settle what the file leaves open. `columns` are headers or numbers from
    1: those of the codes from the top level down, or of code and parent; then that of the titles.
    """
    book = read_book(Path(path), sheet, columns, encoding)
    for doubt in book.doubts:
        warnings.warn(doubt, stacklevel=2)
    return book.taxonomy


def read_book(
    path: Path,
    sheet: str | None = None,
    columns: Sequence[str] | None = None,
    encoding: str = "utf-8",
    labels: Collection[str] = (),
) -> CodeBook:
    """A table's `labels` help to choose among sheets, and among columns of codes."""
    wanted = [columns] if isinstance(columns, str | int) else columns or ()
    books, faults = {}, []
    for title, rows in read_sheets(path, sheet, encoding).items():
        where = f"{path.name}, sheet {title!r}" if title else path.name
        try:
            books[title] = _book(Sheet.of(rows), list(map(str, wanted)), labels, where)
        except ValueError as why:
            faults.append((len(rows), f"{where}: {why}"))
    size = max((book.taxonomy.n_nodes for book in books.values()), default=0)
    # A sheet of contents must not stand in for a larger one that could not be read.
    if faults and 2 * size < max(faults)[0] and not (labels and books):
        also = ", or another sheet with --book-sheet" if len(faults) + len(books) > 1 else ""
        raise InputError(
            f"{max(faults)[1].rstrip('.')}; name the columns of the codes, from the top level "
            f"down, with --book-columns{also}"
        )
    book = _choose(books, labels, path.name)
    check_limit("levels of taxonomy", int(book.taxonomy.depth.max()), path.name)
    return book


def _choose(books: dict[str, CodeBook], labels: Collection[str], file: str) -> CodeBook:
    """The sheet that knows most labels, or else the one that holds the codes of all others."""
    if len(books) == 1:
        return next(iter(books.values()))
    lacks = {title: len(match_labels(labels, b.taxonomy).unknown) for title, b in books.items()}
    trees = {title: books[title].taxonomy for title in books if lacks[title] == min(lacks.values())}
    codes = {
        title: {bare(tree.code(node)).rstrip("0") for node in range(1, tree.n_nodes)}
        for title, tree in trees.items()
    }
    names = {
        t: {tree.name(n).casefold() for n in range(1, tree.n_nodes)} for t, tree in trees.items()
    }
    best = max(trees, key=lambda title: trees[title].n_nodes)
    for title in trees:
        is_aside = len(codes[title]) < 0.02 * len(codes[best])
        is_same = 2 * len(names[title] & names[best]) > len(names[title])
        if not is_aside and not (is_same and codes[title] <= codes[best]):
            raise InputError(f"{file} has the sheets {list(trees)}; choose one with --book-sheet")
    return books[best]


def _book(sheet: Sheet, wanted: list[str], labels: Collection[str], where: str) -> CodeBook:
    named = list(map(sheet.find, wanted))
    layout = _under_headings(find_layout(sheet, named, labels), sheet)
    skipped = [line for line, path in zip(sheet.lines, layout.paths, strict=True) if not path]
    if len(skipped) > max(3, 0.5 * len(sheet.lines)) or len(set(layout.paths) - {()}) < 2:
        raise InputError(f"{len(skipped)} of {len(sheet.lines)} rows have no code")
    titles, texts, sources = _wording(sheet, layout, named)
    titles |= {(code,): title for code, title in sheet.headings.values()}
    codes = _codes(layout)
    inner = {path[:-1] for path in codes}
    taxonomy = Taxonomy.from_paths(
        {
            code: [codes[path[:end]] for end in range(1, len(path) + 1)]
            for path, code in codes.items()
            if path not in inner
        },
        {code: titles.get(path, "") for path, code in codes.items()},
    )
    parts = [layout.how, *([f"each row's code in {layout.own}"] if layout.own else []), *sources]
    if skipped:
        parts.append(f"left out for want of a code: line {some(map(str, skipped))}")
    return CodeBook(
        taxonomy,
        {codes[path]: tuple(cells) for path, cells in texts.items() if cells},
        f"{where}: {'; '.join(parts)}.",
        tuple(
            f"{where}: {doubt}. If that is wrong, give --book-columns." for doubt in layout.doubts
        ),
    )


def _under_headings(layout: Layout, sheet: Sheet) -> Layout:
    if not sheet.headings:
        return layout
    paths = []
    for line, path in zip(sheet.lines, layout.paths, strict=True):
        above = [code for start, (code, _) in sheet.headings.items() if start < line]
        paths.append((*above[-1:], *path) if path else ())
    return replace(layout, paths=paths, how=f"{layout.how}, under the headings of sections")


def _codes(layout: Layout) -> dict[NodePath, str]:
    """Each node's code: its last step or, if others end alike, its whole path."""
    nodes = {path[:end]: path[end - 1] for path in layout.paths for end in range(1, len(path) + 1)}
    if layout.own:
        nodes |= {
            p: code for p, code in zip(layout.paths, layout.own.cells, strict=True) if p and code
        }
    uses = Counter(nodes.values())
    return {path: code if uses[code] == 1 else " > ".join(path) for path, code in nodes.items()}


def _wording(
    sheet: Sheet, layout: Layout, named: list[Column]
) -> tuple[dict[NodePath, str], dict[NodePath, list[str]], list[str]]:
    """The nodes' titles and descriptions, and where they were found."""
    titles = _level_titles(sheet, layout)
    free = [c for c in sheet.columns if any(c.words) and c not in layout.columns]
    free = [c for c in free if not (c.holds_codes or c.says("exclusion") or c.says("parent"))]
    chosen = [column for column in named if column in free]
    # An index repeats each code and its title beside many entries, which are examples.
    n_nodes = len(set(layout.paths))
    steady = [c for c in free if len(set(zip(layout.paths, c.cells, strict=True))) == n_nodes]
    steady = [c for c in steady if 2 * len(set(c.values)) > n_nodes and not c.says("text")]
    is_index = bool(steady) and len(layout.paths) > 1.5 * n_nodes
    options = chosen[:1] or (steady if is_index else free)
    title = None if layout.in_words else title_column(options)
    entries = [c for c in free if is_index and c.says("title") and c not in steady]
    described = chosen[1:] or [c for c in free if c.says("text") or c in entries]
    described = [c for c in described if c is not title]
    texts: dict[NodePath, list[str]] = {}
    last: dict[NodePath, int] = {}
    for row, path in enumerate(layout.paths):
        if not path:
            continue
        own = title.cells[row] if title and path not in titles else ""
        cells = [_EXCLUSIONS.sub("", column.cells[row]).strip() for column in described]
        if title and path in last and title.cells[row] not in ("", title.cells[last[path]]):
            if layout.paths[row - 1] != path:
                raise InputError(
                    f"{path[-1]!r} has different titles in lines {sheet.lines[last[path]]} and "
                    f"{sheet.lines[row]}, as when a spreadsheet has dropped a code's zeros"
                )
            cells.append(title.cells[row])
        last[path] = row
        if own:
            titles[path] = own
        texts[path] = list(dict.fromkeys(filter(None, texts.get(path, []) + cells)))
    sources = [f"titles in {title}"] if title else []
    sources += [f"descriptions in {', '.join(map(str, described))}"] if described else []
    return {path: " ".join(name.split()) for path, name in titles.items()}, texts, sources


def _level_titles(sheet: Sheet, layout: Layout) -> dict[NodePath, str]:
    """Titles that are the steps themselves, or that stand beside each level's codes."""
    if layout.in_words:
        nodes = {path[:end] for path in layout.paths for end in range(1, len(path) + 1)}
        return {path: path[-1].rpartition(" > ")[2] for path in nodes}
    sides: list[dict[NodePath, str]] = [{}, {}]
    for titles, side in zip(sides, (1, -1), strict=True):
        for level in layout.columns if layout.how.startswith("a level") else []:
            if not 0 <= level.place + side < len(sheet.columns):
                continue
            beside = sheet.columns[level.place + side]
            words = set(beside.words) - {""}
            found = {
                (path[: path.index(step) + 1], word)
                for path, code, word in zip(layout.paths, level.codes, beside.names, strict=True)
                for step in (code, f"0{code}")
                if code and word in words and step in path
            }
            is_title = len(found) < min(1.1 * len(dict(found)), 2 * len({w for _, w in found}))
            if is_title and not beside.says("exclusion") and not beside.says("depth"):
                titles |= dict(sorted(found))
    return max(sides, key=len)
