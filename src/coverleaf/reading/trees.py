"""A table's taxonomy: from a code book, code prefixes, one column a level, or a file of parents."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf import books
from coverleaf.errors import InputError
from coverleaf.reading.spec import TableSpec
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.limits import LIMITS, check_limit
from coverleaf.tables.workbook import is_workbook
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath


@dataclass
class Tree:
    """Builds the tree that a spec describes, and keeps the book and what there is to say."""

    spec: TableSpec
    book: books.CodeBook | None = None
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def build(
        self, y: np.ndarray, paths: Sequence[NodePath] = (), row_titles: Sequence[str] = ()
    ) -> tuple[np.ndarray, Taxonomy | None]:
        """The labels as the tree spells them, and the tree."""
        if self.spec.taxonomy is None and self.spec.names is None and not self.spec.code_book:
            return y, None
        labels = sorted(set(y.tolist()))
        try:
            titles = self._names(labels, paths) | _commonest(y, row_titles)
            if self.spec.code_book:
                y, tree = self._from_book(Path(self.spec.code_book), y)
            elif file := self.spec.parents_file:
                tree = Taxonomy.from_parents(self._parents(Path(file), labels))
            elif self.spec.taxonomy == "prefixes":
                listed = list(titles) if self.spec.names_file else []
                tree = books.listed_tree(listed, labels) or self._from_prefixes(labels)
            else:
                routes = zip(y.tolist(), paths or [(c,) for c in y.tolist()], strict=True)
                tree = Taxonomy.from_paths(dict(routes))
            check_limit("levels of taxonomy", int(tree.depth.max()), "the tree")
            tree = tree.with_labels(y).with_names(titles)
        except ValueError as why:
            raise InputError(str(why)) from why
        check_limit("classes", len(tree.labels), "the tree")
        if file := self.spec.names_file:
            self._doubt_names(Path(file).name, titles, tree)
        return y, tree

    def _from_prefixes(self, labels: list[str]) -> Taxonomy:
        tree, doubts = books.prefix_tree(labels)
        self.notes += doubts
        return tree

    def _from_book(self, path: Path, y: np.ndarray) -> tuple[np.ndarray, Taxonomy]:
        labels = set(y.tolist())
        self.book = books.read_book(
            path, self.spec.book_sheet, self.spec.book_columns, self.spec.encoding, labels
        )
        tree = self.book.taxonomy
        if self.spec.taxonomy == "prefixes":
            if tree.depth.max() > 1:
                raise InputError(f"{path.name} has a tree of its own: leave out --prefix-codes")
            tree = self._from_prefixes(tree.labels.tolist()).with_names(_titles(tree))
        found = books.match_labels(labels, tree)
        self.remarks += found.remarks
        self.notes += [*self.book.doubts, *found.doubts]
        y = np.array([found.codes.get(label, label) for label in y.tolist()], dtype=str)
        paths = {tree.code(node): tree.path(node) for node in range(1, tree.n_nodes)}
        paths |= self._unknown_paths(paths, found, y, self.book.reading) if found.unknown else {}
        # A leaf that gains children stays a class only if rows have it.
        unused = set(tree.labels.tolist()) - {c for path in paths.values() for c in path[:-1]}
        classes = set(y.tolist())
        if classes and len(unused | classes) > LIMITS["classes"]:
            self.notes.append(
                f"{path.name} has {len(unused):,} leaves, and the limit is {LIMITS['classes']:,} "
                f"classes, so only the {len(classes):,} codes that rows have can be predicted."
            )
            unused = set()
        return y, Taxonomy.from_paths({c: paths[c] for c in unused | classes}, _titles(tree))

    def _unknown_paths(
        self, nodes: dict[str, NodePath], found: books.Matching, y: np.ndarray, reading: str
    ) -> dict[str, NodePath]:
        """Keep labels that are not in the book under the code that they extend, or refuse them."""
        above = {label: _stem(label, nodes) for label in found.unknown}
        rows = int(np.isin(y, found.unknown).sum())
        if found.ambiguous or None in above.values() or 2 * rows > len(y):
            # Name at once each label that would be refused after the others are corrected.
            extending = [c for c, stem in above.items() if stem and c not in found.ambiguous]
            kept = set() if 2 * np.isin(y, extending).sum() > len(y) else set(extending)
            listed = [
                f"{label!r} (which could be {' or '.join(map(repr, codes[:5]))})"
                if (codes := found.ambiguous.get(label))
                else repr(label)
                for label in [label for label in above if label not in kept] or above
            ]
            raise InputError(
                f"these labels are not in the code book: {', '.join(listed)}. "
                "Correct them, or leave their rows out with --missing. If the book was misread, "
                f"give --book-sheet or --book-columns; it was read as {reading}"
            )
        self.notes.append(
            f"{len(above):,} of the labels, in {rows:,} rows, are not in the code book, and are "
            f"kept as classes under the codes that they begin with: {some(map(repr, above), 20)}."
        )
        return {label: (*nodes[stem], label) for label, stem in above.items() if stem}

    def _parents(self, path: Path, labels: list[str]) -> dict[str, str]:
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

    def _doubt_names(self, file: str, titles: Collection[str], tree: Taxonomy) -> None:
        codes = _titles(tree)
        unused = [code for code in titles if code not in codes]
        if len(unused) == len(titles):
            self.notes.append(f"{file} names no class; give its columns with --book-columns.")
        elif unused:
            self.notes.append(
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
    """The table with the levels that each of its labels has in `source`."""
    columns = [target, *levels]
    known = pd.DataFrame({place: source.column(name) for place, name in enumerate(columns)})
    known = known.drop_duplicates().drop_duplicates(0, keep=False).set_index(0)
    labels = table.column(target)
    if (lost := ~labels.isin(known.index)).any():
        raise InputError(
            f"{table.file}, line {lost.idxmax()}: {source.file} does not say where in the tree "
            f"{labels[lost].iloc[0]!r} is; add the columns {some(map(repr, levels))}"
        )
    for place, name in enumerate(levels, start=1):
        table = table if table.has(name) else table.with_column(name, labels.map(known[place]))
    return table


def path_labels(paths: list[tuple[str, ...]]) -> tuple[list[str], list[str]]:
    """Label each row by its path's end, or by the whole path if several end alike; with notes."""
    ends = Counter(path[-1] for path in set(paths))
    notes = [
        f"{end!r} occurs under {count} parents, so these classes are labelled by their paths."
        for end, count in sorted(ends.items())
        if count > 1
    ]
    return [path[-1] if ends[path[-1]] == 1 else " > ".join(path) for path in paths], notes[:5]


def _commonest(y: np.ndarray, titles: Sequence[str]) -> dict[str, str]:
    counts = pd.Series(list(zip(y.tolist(), titles, strict=False))).value_counts(ascending=True)
    return {label: title for label, title in counts.index if title}


def _titles(tree: Taxonomy) -> dict[str, str]:
    # Backwards, so that an inner node's name replaces that of its private leaf.
    return {tree.code(node): tree.name(node) for node in range(tree.n_nodes - 1, 0, -1)}


def _stem(label: str, codes: Mapping[str, NodePath]) -> str | None:
    """The longest code that a label begins with. A label with separators is cut only at them."""
    cuts = [m.start() for m in re.finditer(r"\.| >", label)] or range(1, len(label))
    return next((label[:cut] for cut in reversed(cuts) if label[:cut] in codes), None)
