"""From a code book's file to its tree, names and descriptions."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from coverleaf.books.codes import bare
from coverleaf.books.files import open_sheets
from coverleaf.books.labels import match_labels
from coverleaf.books.reading import CodeBook, read_sheet
from coverleaf.books.roles import header_names
from coverleaf.errors import InputError
from coverleaf.tables.header import Row, tidy
from coverleaf.tables.limits import check_limit
from coverleaf.taxonomy import Taxonomy

ADVICE = (
    "To name other columns, give --book-columns code=COL title=COL; add parent=COL, depth=COL or "
    "level=COL for each upper level, or give id=COL for the codes of a flat list"
)


class BookTaxonomy(Taxonomy):
    """A book's tree that keeps the `book`, so that a learner can read its titles and texts."""

    __slots__ = ("book",)

    def __init__(self, book: CodeBook) -> None:
        super().__init__(book.taxonomy._paths, book.taxonomy._names)
        self.book = book

    def __reduce__(self) -> tuple[type, tuple[CodeBook]]:
        return BookTaxonomy, (self.book,)


def read_code_book(
    path: str | Path,
    sheet: str | None = None,
    columns: Sequence[str] | None = None,
    *,
    encoding: str = "utf-8",
) -> BookTaxonomy:
    """The tree of a code book, with its names. Its labels are the book's leaves.

    `sheet` and `columns` settle what the file leaves open. `columns` are headers or numbers from
    1, each with its role, as in ["code=Key", "parent=Above", "title=Name"]. Without roles they are
    the codes from the top level down, or code and parent; then the titles.
    """
    return BookTaxonomy(read_book(Path(path), sheet, columns, encoding))


def read_book(
    path: Path,
    sheet: str | None = None,
    columns: Sequence[str] | None = None,
    encoding: str = "utf-8",
    labels: Collection[str] = (),
) -> CodeBook:
    """A table's `labels` help to choose among sheets, and among columns of codes."""
    wanted = list(map(str, [columns] if isinstance(columns, str | int) else columns or ()))
    sheets = open_sheets(path, sheet, encoding, header_names(wanted))
    books, faults = {}, {}
    for title, rows in sheets.items():
        where = f"{path.name}, sheet {title!r}" if title else path.name
        try:
            books[title] = replace(read_sheet(rows, wanted, labels, where), sheet=title)
        except ValueError as why:
            faults[title] = f"{where}: {str(why).rstrip('.')}"
    book = _choose(books, labels, path.name) if books else None
    for title in sorted(faults, key=lambda title: -len(sheets[title])):
        if book is None or _may_be_the_book(sheets[title], book.taxonomy, labels):
            also = "; or choose a sheet with --book-sheet" if len(sheets) > 1 else ""
            raise InputError(f"{faults[title]}. {ADVICE}{also}")
    if book is None:
        raise InputError(f"{path.name} is empty")
    check_limit("levels of taxonomy", int(book.taxonomy.depth.max()), path.name)
    return book


def _may_be_the_book(rows: list[Row], tree: Taxonomy, labels: Collection[str]) -> bool:
    """A summary or a list of contents must not stand in for a larger sheet that was refused."""
    if len(rows) < 1.1 * tree.n_nodes:
        return False
    cells = {tidy(cell) for _, row in rows for cell in row}
    if 2 * len(cells.intersection(tree.labels.tolist())) > len(tree.labels):
        return True
    if labels:
        known = len(set(labels)) - len(match_labels(labels, tree).unknown)
        return len(cells.intersection(labels)) > known
    return len(rows) > 2 * tree.n_nodes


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
