"""A taxonomy from code prefixes, from one column a level, or from a parent-child file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.datasets.tables.cells import Cells, read_rows
from coverleaf.datasets.tables.header import filled, name_key, tidy
from coverleaf.datasets.tables.limits import check_limit
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError
from coverleaf.taxonomy import Taxonomy

Spec = str | Mapping[str, Any] | None


def tree_columns(taxonomy: Spec, names: Spec) -> tuple[list[str], list[str]]:
    """The table's columns that hold the levels, and the one that holds the classes' names."""
    if taxonomy not in (None, "prefixes") and _key(taxonomy) not in ("levels", "parents"):
        raise InputError("taxonomy must be prefixes, {levels: [COLUMNS]} or {parents: FILE}")
    if names is not None and _key(names) not in ("column", "file"):
        raise InputError("names must be {column: COLUMN} or {file: FILE}")
    title = _entry(names, "column")
    return list(map(str, _entry(taxonomy, "levels") or ())), [str(title)] if title else []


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


def path_labels(paths: list[tuple[str, ...]]) -> tuple[list[str], list[str]]:
    """Label each row by its path's end, or by the whole path if several end alike; with notes."""
    ends = Counter(path[-1] for path in set(paths))
    notes = [
        f"{end!r} occurs under {count} parents, so these classes are labelled by their paths."
        for end, count in sorted(ends.items())
        if count > 1
    ]
    return [path[-1] if ends[path[-1]] == 1 else " > ".join(path) for path in paths], notes[:5]


def build_tree(
    y: np.ndarray,
    taxonomy: Spec,
    names: Spec,
    form: Format,
    paths: Sequence[tuple[str, ...]] = (),
    row_titles: Sequence[str] = (),
) -> Taxonomy | None:
    if taxonomy is None and names is None:
        return None
    labels = sorted(set(y.tolist()))
    titles = _commonest(y, row_titles) if len(row_titles) else {}
    if file := _entry(names, "file"):
        titles = dict(_pairs(Path(file), form, set(labels)))
    try:
        if taxonomy == "prefixes":
            tree = Taxonomy.from_prefixes(labels, names=titles)
        elif file := _entry(taxonomy, "parents"):
            tree = Taxonomy.from_parents(_parents(Path(file), form, set(labels)), names=titles)
        else:
            routes = zip(y.tolist(), paths, strict=True) if paths else ((c, (c,)) for c in labels)
            tree = Taxonomy.from_paths(dict(routes), names=titles)
        check_limit("levels of taxonomy", int(tree.depth.max()), "the tree")
        return tree.with_labels(y)
    except ValueError as why:
        raise InputError(str(why)) from why


def _key(spec: Spec) -> str | None:
    return next(iter(spec)) if isinstance(spec, Mapping) and len(spec) == 1 else None


def _entry(spec: Spec, key: str) -> Any:
    return spec.get(key) if isinstance(spec, Mapping) else None


def _commonest(y: np.ndarray, titles: Sequence[str]) -> dict[str, str]:
    counts = pd.Series(list(zip(y.tolist(), titles, strict=True))).value_counts(ascending=True)
    return {label: title for label, title in counts.index if title}


def _parents(path: Path, form: Format, labels: set[str]) -> dict[str, Any]:
    parents: dict[str, Any] = {}
    for child, parent in _pairs(path, form, labels, second="parent"):
        if parents.setdefault(child, parent or None) != (parent or None):
            raise InputError(
                f"{path.name}: {child!r} has two parents, {parents[child]!r} and {parent!r}; "
                "the child goes first, unless a header names the column 'parent'"
            )
    return parents


def _pairs(path: Path, form: Format, labels: set[str], second: str = "") -> list[tuple[str, str]]:
    """Two columns of a side file, whose header is optional and may say which is `second`."""
    found, _ = read_rows(path, (), Format(encoding=form.encoding))
    rows = [[*map(tidy, cells), ""] for _, cells in found]
    start = next((index for index, cells in enumerate(rows) if filled(cells) > 1), None)
    if start is None:
        raise InputError(f"{path.name} must have two columns")
    known = labels.union(*rows[start + 1 :]) - {""}
    left, right = 0, 1
    named = [i for i, cell in enumerate(rows[start]) if second and second in name_key(cell)]
    if named and rows[start][named[0]] not in known:
        left, right = int(named[0] == 0), named[0]
    # Rows at the top that name nothing seen elsewhere are a title or a header.
    top = [cells for cells in rows[: start + 1] if known.intersection(cells)]
    padded = [cells + [""] * right for cells in top + rows[start + 1 :]]
    return [(cells[left], cells[right]) for cells in padded if cells[left]]
