"""A table's taxonomy: from a code book, code prefixes, one column a level, or a file of parents."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf import books
from coverleaf.errors import InputError
from coverleaf.reading.booked import in_book, node_titles
from coverleaf.reading.places import with_cells
from coverleaf.reading.spec import TableSpec
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.limits import check_limit
from coverleaf.tables.workbook import is_workbook
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath


@dataclass
class Tree:
    """Builds the tree that a spec describes, and keeps the book and what there is to say."""

    spec: TableSpec
    book: books.CodeBook | None = None
    parents: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def open(cls, spec: TableSpec, labels: set[str]) -> Tree:
        """Read the book or the file of parents. The rows' `labels` help to find its columns."""
        tree = cls(spec)
        if spec.code_book:
            tree.book = books.read_book(
                Path(spec.code_book), spec.book_sheet, spec.book_columns, spec.encoding, labels
            )
            if spec.taxonomy == "prefixes":
                tree.book = books.with_prefixes(tree.book)
        elif spec.parents_file:
            tree.parents = tree._read_parents(Path(spec.parents_file), sorted(labels))
        return tree

    @property
    def listed(self) -> set[str]:
        """The codes, of any level, that are known without the rows."""
        codes = () if self.book is None else node_titles(self.book.taxonomy)
        return {*codes, *self.spec.extra_codes, *self.parents, *self.parents.values()} - {""}

    def build(
        self, labels: pd.Series, paths: Sequence[NodePath] = (), row_titles: Sequence[str] = ()
    ) -> tuple[np.ndarray, Taxonomy | None]:
        """The `placed` labels as the tree spells them, and the tree."""
        y = labels.to_numpy(dtype=str)
        spec = self.spec
        # A tree, if only a flat one, also lists the codes that are no row's first.
        if not (spec.taxonomy or spec.names or spec.code_book or spec.code_separator):
            return y, None
        classes = sorted(set(y.tolist()))
        try:
            titles = self._names(classes, paths) | _commonest(y, row_titles)
            if self.book is not None:
                y, tree, remarks = in_book(labels, self.book, self.spec)
                self.remarks += remarks
            elif self.spec.parents_file:
                tree = Taxonomy.from_parents(self.parents)
            elif self.spec.taxonomy == "prefixes":
                listed = list(titles) if self.spec.names_file else []
                tree = books.listed_tree(listed, classes) or self._from_prefixes(classes)
            else:
                routes = zip(y.tolist(), paths or [(c,) for c in y.tolist()], strict=True)
                tree = Taxonomy.from_paths(dict(routes))
            check_limit("levels of taxonomy", int(tree.depth.max()), "the tree")
            tree = tree.with_labels(y).with_names(titles)
        except ValueError as why:
            raise InputError(str(why)) from why
        check_limit("classes", len(tree.labels), "the tree")
        if file := self.spec.names_file:
            self._check_names(Path(file).name, titles, tree)
        return y, tree

    def _from_prefixes(self, labels: list[str]) -> Taxonomy:
        tree, doubts = books.prefix_tree(labels)
        target = self.spec.target or "label"
        if doubts and not self.spec.is_as_is(target):
            raise InputError(f"{doubts[0]} If the labels are right, give --as-is {target!r}")
        return tree

    def _read_parents(self, path: Path, labels: list[str]) -> dict[str, str]:
        parents: dict[str, str] = {}
        for child, parent in self._pairs(path, self.spec.book_columns, labels, "parent"):
            if parents.setdefault(child, parent) != parent:
                raise InputError(
                    f"{path.name}: {child!r} has two parents, {parents[child]!r} and {parent!r}; "
                    "name the columns of child and parent with --book-columns"
                )
        return parents

    def _names(self, labels: list[str], paths: Sequence[NodePath]) -> dict[str, str]:
        if not (file := self.spec.names_file):
            return {}
        known = {label[:end] for label in labels for end in range(1, len(label) + 1)}.union(*paths)
        columns = () if self.spec.parents_file else self.spec.book_columns
        return dict(self._pairs(Path(file), columns, known, "title"))

    def _pairs(
        self, path: Path, columns: Sequence[str], known: Collection[str], second: str
    ) -> list[tuple[str, str]]:
        # Of two side files, perhaps only one is a workbook.
        sheet = (
            self.spec.book_sheet
            if is_workbook(path) or not any(map(is_workbook, self.spec.book_files))
            else None
        )
        return books.read_pairs(path, sheet, columns, self.spec.encoding, known, second)

    def _check_names(self, file: str, titles: Collection[str], tree: Taxonomy) -> None:
        codes = node_titles(tree)
        unused = [code for code in titles if code not in codes]
        if len(unused) == len(titles):
            raise InputError(f"{file} names no class; give its columns with --book-columns")
        if unused:
            self.remarks.append(
                f"{file} lists codes that no row has, which are left out: "
                f"{some(map(repr, unused))}. To keep them as classes, give it as --code-book."
            )


def level_paths(table: Cells, levels: Sequence[str], target: str) -> list[tuple[str, ...]]:
    """Each row's path. A row whose last levels are empty is labelled at an inner node."""
    columns = list(dict.fromkeys(map(table.find, levels)))
    is_level = table.find(target) in columns
    if is_level:
        columns = columns[: columns.index(table.find(target)) + 1]
    paths = []
    for label, *steps in zip(table.column(target), *map(table.column, columns), strict=True):
        path = tuple(filter(None, steps))
        if not is_level and path[-1:] != (label,):
            path = (*path, label) if label else ()
        paths.append(path)
    return paths


def with_levels(table: Cells, source: Cells, levels: Sequence[str], target: str) -> Cells:
    """The table with the levels that each of its labels has in `source`.

    A label may also be a node above those of `source`, or a path such as "Falls > Other".
    """
    columns = [*dict.fromkeys(map(source.find, [*levels, target]))]
    rows = set(zip(*map(source.column, columns), strict=True))
    classes, nodes = defaultdict[str, set](set), defaultdict[str, set](set)
    for row in rows:
        classes[row[columns.index(source.find(target))]].add(row)
        for end in (place + 1 for place, cell in enumerate(row) if cell):
            cells = (*row[:end], *[""] * (len(row) - end))
            if source.find(target) not in map(source.find, levels):
                cells = (*cells[:-1], row[end - 1])
            nodes[row[end - 1]].add(cells)
            nodes[" > ".join(filter(None, row[:end]))].add(cells)
    known = {label: min(fits) for label, fits in (nodes | classes).items() if len(fits) == 1}
    labels = table.column(target)
    if (lost := ~labels.isin(list(known))).any():
        raise InputError(
            f"{table.file}, line {lost.idxmax()}: {source.file} does not say where in the tree "
            f"{labels[lost].iloc[0]!r} is; add the columns {some(map(repr, levels))}"
        )
    for place, name in enumerate(columns):
        cells = labels.map({label: row[place] for label, row in known.items()})
        table = with_cells(table.with_empty(name), name, cells)
    return table


def path_labels(paths: list[tuple[str, ...]]) -> tuple[list[str], list[str]]:
    """Label each row by its path's end, or by the whole path if several end alike; with remarks."""
    ends = Counter(path[-1] for path in set(paths))
    remarks = [
        f"{end!r} occurs under {count} parents, so these classes are labelled by their paths."
        for end, count in sorted(ends.items())
        if count > 1
    ]
    return [path[-1] if ends[path[-1]] == 1 else " > ".join(path) for path in paths], remarks[:5]


def _commonest(y: np.ndarray, titles: Sequence[str]) -> dict[str, str]:
    counts = pd.Series(list(zip(y.tolist(), titles, strict=False))).value_counts(ascending=True)
    return {label: title for label, title in counts.index if title}
