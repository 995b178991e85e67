"""The labels that people gave to checked rows, as the model's codes.

They stay in arrays of objects: in one of strings, every row takes the room of the longest.
"""

from collections.abc import Collection
from statistics import mode

import numpy as np
import pandas as pd

from coverleaf.books import match_labels
from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level, node_paths
from coverleaf.reading import trees
from coverleaf.reading.places import each_code
from coverleaf.reading.targets import several_codes
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.header import lines_of
from coverleaf.taxonomy import Taxonomy


def typed_labels(model: FittedPipeline, table: Cells, target: str | None) -> np.ndarray:
    """Each row's label, from the column `target`, or else from those that the model learned."""
    levels = model.record.levels
    if target or not levels or not all(map(table.has, levels)):
        return table.column(target or model.target).to_numpy()
    known = set(model.family.classes)  # a name that recurs under parents is labelled by its path
    paths = [path or ("",) for path in trees.level_paths(table, levels, model.target)]
    return np.array([" > ".join(p) if " > ".join(p) in known else p[-1] for p in paths], object)


def settled_labels(
    level: Level,
    table: Cells,
    typed: np.ndarray,
    admitted: Collection[str],
    separator: str | None = None,
) -> tuple[pd.Series, list[str]]:
    """`each_code` of the labels as the model spells it, by its line; and remarks on that.

    A label stops the command if it lies above the `level`, could be several codes, or is not in
    the model's code book, unless it is `admitted` as a code.
    """
    model, admitted = level.model, set(admitted)
    tree = model.taxonomy or Taxonomy.flat(model.family.classes.tolist())
    paths, codes = node_paths(tree), set(level.codes(tree.labels))
    cells = each_code(pd.Series(typed, table.frame.index, object), separator)
    place, distinct = pd.factorize(cells.to_numpy())
    matched = match_labels(distinct, tree)
    spelt = [label if label in admitted else matched.codes.get(label, label) for label in distinct]
    labels = pd.Series(np.array(spelt, object)[place], cells.index, object)

    def refuse(wrong: Collection[str], fault: str, cure: str = "") -> None:
        if len(refused := labels[labels.isin(set(wrong) - admitted)]):
            lines = refused.index.unique()
            shown = some(repr(label[:40]) for label in refused.unique())
            raise InputError(
                f"in {lines_of(lines.tolist(), table.file)}, the label {fault}: {shown}. Correct "
                f"it{cure}, or admit it as a code of its own with --extra-code"
            )

    lists = several_codes(labels[labels.isin(matched.unknown)], set(paths) | admitted)
    has_slips = model.record.has_book and set(matched.unknown).difference(lists, admitted)
    if lists and not has_slips:  # else all are named together below
        refuse(lists, "is several codes", f", give --code-separator {mode(lists.values())!r}")
    refuse(matched.ambiguous, "could be several codes")
    # 141 may be a group, or 0141 without its zero. At the groups' own level it is the group.
    if matched.doubts:
        twins = [label for label in spelt if f"0{label}" in set(tree.labels) and label in paths]
        refuse([t for t in twins if len(paths[t]) != level.depth], "may have lost a leading zero")
    coarse = [label for label in spelt if label in paths and level.codes([label])[0] not in codes]
    # Where the training rows' codes stop short of the leaves, a few more may.
    inner = {path[:-1] for path in paths.values()}
    is_ragged = any(paths[label] in inner for label in tree.labels)
    if coarse and not (is_ragged and labels.isin(coarse).sum() < (labels != "").sum() / 2):
        depth = min(len(paths[label]) for label in coarse)
        refuse(coarse, "is a whole group of codes", f", give --level {depth}")
    if model.record.has_book:
        slips = [label for label in matched.unknown if not (is_ragged and _extends(label, tree))]
        refuse(slips, "is not in the model's code book")
    return labels, matched.remarks


def _extends(label: str, tree: Taxonomy) -> bool:
    """Whether a label goes on from a class, as some other class of its length does."""
    classes = set(tree.labels)

    def has_stem(code: str) -> bool:
        return any(code[:end] in classes for end in range(1, len(code)))

    return any(len(code) == len(label) and has_stem(code) for code in classes) and has_stem(label)
