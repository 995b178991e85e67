"""The labels of some rows in the tree of a code book."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from coverleaf import books
from coverleaf.errors import InputError
from coverleaf.reading.places import places_of
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.spellings import changed
from coverleaf.reading.targets import refuse_several, several_codes
from coverleaf.tables.cells import some
from coverleaf.tables.limits import LIMITS
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath

# An office may carry a book on by a level, as the French receipts do in 43% of their rows. Slips
# are rarer, and few of them recur: a table extends its book if this share of its rows has such
# codes, and this many of them recur.
EXTENDING, RECURRING = 0.05, 5


def in_book(
    labels: pd.Series, book: books.CodeBook, spec: TableSpec
) -> tuple[np.ndarray, Taxonomy, list[str]]:
    """The `placed` labels as the book spells them, its tree with any further codes, remarks."""
    tree = book.taxonomy
    paths = {tree.code(node): tree.path(node) for node in range(1, tree.n_nodes)}
    extra = set(spec.extra_codes) - set(paths)
    matching = books.match_labels(set(labels) - extra, tree)
    if matching.doubts and not spec.is_as_is(str(labels.name)):
        raise InputError(f"{matching.doubts[0]} Correct it, or give --as-is {labels.name!r}")
    remarks = list(matching.remarks)

    stems = {label: _stem(label, paths) for label in [*matching.unknown, *extra]}
    may_extend = [c for c in matching.unknown if stems[c] and c not in matching.ambiguous]
    extensions = _extensions(labels, may_extend)
    if strangers := [label for label in matching.unknown if label not in extensions]:
        refused = labels[labels.isin(strangers)]
        if len(several_codes(refused, set(paths))) > len(strangers) / 2:  # a habit, and no slip
            refuse_several(refused, set(paths), has_book=True)
        raise _refusal(refused, matching, book)
    if extensions:
        remarks.append(
            f"{len(extensions):,} labels, in {labels.isin(extensions).sum():,} rows, extend the "
            f"book's codes, and are classes under them: {some(map(repr, sorted(extensions)))}."
        )
    paths |= {label: (*paths[stems[label]], label) for label in extensions}
    # An extra code stands beside the one that it extends, which so remains a leaf.
    paths |= {label: (*paths.get(stems[label], ())[:-1], label) for label in extra}

    y = changed(labels, matching.codes).to_numpy(dtype=str)
    # A leaf that gains children stays a class only if rows have it.
    unused = set(tree.labels.tolist()) - {c for path in paths.values() for c in path[:-1]}
    classes = set(y.tolist()) | extra
    if len(y) and len(unused | classes) > LIMITS["classes"]:
        remarks.append(
            f"The code book has {len(unused):,} leaves, and the limit is {LIMITS['classes']:,} "
            f"classes, so only the {len(classes):,} codes that rows have can be predicted."
        )
        unused = set()
    kept = {code: paths[code] for code in unused | classes}
    return y, Taxonomy.from_paths(kept, node_titles(tree)), remarks


def node_titles(tree: Taxonomy) -> dict[str, str]:
    # Backwards, so that an inner node's name replaces that of its private leaf.
    return {tree.code(node): tree.name(node) for node in range(tree.n_nodes - 1, 0, -1)}


def _extensions(labels: pd.Series, candidates: list[str]) -> set[str]:
    """The `candidates` that some table has, where that table extends the book as a habit."""
    extensions = set()
    if 2 * labels.isin(candidates).sum() <= len(labels):  # or else the book is not theirs
        for _, cells in labels.groupby(level="table"):
            counts = cells[cells.isin(candidates)].value_counts()
            if counts.sum() >= EXTENDING * len(cells) and (counts > 1).sum() >= RECURRING:
                extensions.update(counts.index)
    return extensions


def _stem(label: str, codes: Mapping[str, NodePath]) -> str:
    """The longest code that a label carries on, or "". One with separators is cut only at them."""
    if re.search(r"[\s;,|/?]", label) and " > " not in label:
        return ""
    cuts = [m.start() for m in re.finditer(r"\.| >", label)] or range(1, len(label))
    return next((label[:cut] for cut in reversed(cuts) if label[:cut] in codes), "")


def _refusal(refused: pd.Series, matching: books.Matching, book: books.CodeBook) -> InputError:
    listed = []
    for label, cells in refused.groupby(refused.to_numpy()):
        fits = " or ".join(map(repr, matching.ambiguous.get(label, [])[:5]))
        listed.append(f"{label!r}{fits and f' (which could be {fits})'} in {places_of(cells)}")
    return InputError(
        f"these labels are not in the code book: {some(listed, 20)}. Correct them, leave "
        "their rows out with --missing, or admit them with --extra-code. If the book was misread, "
        f"give --book-sheet or --book-columns; it was read as {book.reading}"
    )
