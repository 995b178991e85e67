"""From the codes in each row's cell to the classes that the row may have."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading.inner import classes_under, open_rows
from coverleaf.reading.places import codes_by_row, places_of
from coverleaf.reading.trees import Tree
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.label_sets import Codes, LabelSets
from coverleaf.tables.cells import some
from coverleaf.taxonomy import Taxonomy

FULL = 5  # rows with a full code that fill the usual folds


def with_sets(data: Dataset, codes: pd.Series, levels: pd.Series, tree: Tree) -> Dataset:
    """The data set with its `sets`, if it needs any, and without the classes that are none.

    `codes` has `each_code` of the rows, and `levels` the level of each row's review, or NaN.
    """
    assert data.taxonomy is not None
    under = classes_under(data.taxonomy)
    if not under and len(codes) == len(data.y):
        return data
    listed = tree.listed
    is_upper = open_rows(data, levels, tree.spec, listed)
    inner_classes = set(data.y[~is_upper].tolist()).intersection(under)
    if tree.spec.inner_codes == "own":
        inner_classes |= set(codes.drop(levels.index[is_upper])).intersection(under)
    no_classes = set(under) - inner_classes

    def meaning(code: str, is_upper: bool) -> list[str]:
        if code not in no_classes and not (is_upper and code in under):
            return [code]
        return [label for label in (code, *under[code]) if label not in no_classes]

    def classes_of(cell: Codes, is_upper: bool) -> tuple[Codes, bool]:
        """A cell's classes, and whether it is open."""
        # A code adds nothing to a finer one beside it.
        finest = [code for code in cell if not set(under.get(code, ())).intersection(cell)]
        meanings = [meaning(code, is_upper) for code in finest]
        classes = tuple(dict.fromkeys(label for labels in meanings for label in labels))
        # Only a book can say that the one code under another is all that there is.
        is_sure = all(len(m) == 1 and (m[0] in cell or m[0] in listed) for m in meanings)
        return classes, not is_sure

    cells = list(zip(codes_by_row(codes), is_upper.tolist(), strict=True))
    known = {cell: classes_of(*cell) for cell in set(cells)}
    sets = LabelSets([known[cell][0] for cell in cells], np.array([known[c][1] for c in cells]))
    if sets.is_open.any() and np.sum(~sets.is_open) < FULL:
        raise InputError(
            f"{places_of(levels[sets.is_open])}: codes such as {str(data.y[sets.is_open][0])!r} "
            "mean some code under them, and too few rows have a full code to tell which. To learn "
            "them as they are, give --inner-codes own"
        )
    paths = {label: path for label, path in data.taxonomy._paths.items() if label not in no_classes}
    return replace(
        data,
        y=np.where(sets.is_open, data.y, [classes[0] for classes in sets.classes]),
        taxonomy=Taxonomy.from_paths(paths, data.taxonomy._names),
        sets=sets if sets.is_open.any() or sets.is_several.any() else None,
        remarks=(*data.remarks, *_remarks(data.y, sets, inner_classes, levels)),
    )


def _remarks(
    y: np.ndarray, sets: LabelSets, inner_classes: set[str], levels: pd.Series
) -> list[str]:
    remarks = []
    if several := sets.is_several.sum():
        remarks.append(f"{several:,} rows have several codes. Each of them is a right answer.")
    if sets.is_open.any():
        remarks.append(
            f"In {places_of(levels[sets.is_open])}, a code above the leaves means some code under "
            f"it: {some(map(repr, sorted(set(y[sets.is_open].tolist()))))}. Such rows teach, but "
            "are not scored. --inner-codes own makes the codes classes."
        )
    if inner_classes:
        remarks.append(
            f"These codes above the leaves are classes of their own: "
            f"{some(map(repr, sorted(inner_classes)))}. --inner-codes open takes them for some "
            "code under them."
        )
    return remarks
