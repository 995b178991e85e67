"""A correspondence as publishers lay it out: which columns are meant, and what their cells list."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, permutations

import pandas as pd

from coverleaf.books import BLANKS, is_code, match_labels, shape
from coverleaf.errors import InputError
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.header import lines_of, name_key
from coverleaf.taxonomy import Taxonomy

_BETWEEN_CODES = re.compile(r"(?:[\s,;|/+&]|\b(?:and|or)\b)+")
# The ways to say that only a part of a class is meant.
_PARTLY = re.compile(r"(?i)\bex\.? ?(?=\d)|\bpart of |\*|\((?:p|pt|part)\.?\)|(?-i:(?<=\d)p\b)")


def read_correspondence(
    file: Cells, table: Cells, tree: Taxonomy, target: str
) -> tuple[str, list[tuple[str, str]]]:
    """The name of the table's column, and each of its values with a code that it allows.

    Codes are spelt as in the model's `tree`, if it has them. `target` is the model's column.
    """
    by_place = replace(file, names=list(map(str, range(len(file.names)))))
    columns = [by_place.column(name).replace(list(BLANKS), "") for name in by_place.names]
    value_place, code_place = _choose(file, columns, table, tree, target)
    # A cell is written once for all the rows that have something to its right.
    left, right = sorted((value_place, code_place))
    columns[left] = columns[left].mask(columns[left] == "").ffill().fillna("")
    if left == value_place and (orphans := (columns[left] == "") & (columns[right] != "")).any():
        where = lines_of(orphans.index[orphans].tolist(), file.file)
        raise InputError(f"{where}: a code has no {file.names[left]!r} beside it or above it")
    rows = pd.DataFrame({"value": columns[value_place], "code": columns[code_place]})
    rows = rows[(rows != "").all(axis=1)]
    codes = _codes(rows.code, tree, file.file)
    pairs = [
        (value, code)
        for cell, listed in zip(rows.value, rows.code, strict=True)
        for value in ([cell] if is_code(cell) else [cell, *_listed(cell)])
        for code in codes[listed]
    ]
    return file.names[value_place], pairs


def _choose(
    file: Cells, columns: list[pd.Series], table: Cells, tree: Taxonomy, target: str
) -> tuple[int, int]:
    """The places of the values, which are named as in the table, and of the model's codes."""
    n_codes = [_count_codes(column, tree) for column in columns]
    if not any(n_codes):
        raise InputError(
            f"{file.file} has none of the model's codes, which are such as "
            f"{some(map(repr, tree.labels.tolist()), 3)}"
        )
    merits = {}
    for values, codes in permutations(range(len(columns)), 2):
        if n_codes[codes] and table.has(file.names[values]):
            # Old codes may be codes of the model too. If these signs differ, the order decides.
            is_target = name_key(file.names[codes]) == name_key(target)
            signs = is_target + (n_codes[codes] == max(n_codes))
            n_listed = table.column(file.names[values]).isin(columns[values]).sum()
            merits[values, codes] = signs, n_listed > 0, values < codes, n_listed
    if not merits:
        others = [
            repr(name) for name, n in zip(file.names, n_codes, strict=True) if n < max(n_codes)
        ]
        raise InputError(
            f"{table.file} has no column {' or '.join(others or map(repr, file.names))}; in "
            f"{file.file}, name the column beside the codes as it is named in {table.file}"
        )
    return max(merits, key=merits.__getitem__)


def _count_codes(cells: Iterable[str], tree: Taxonomy) -> int:
    parts = {part for cell in set(cells) for part in (cell, *_listed(cell))}
    return len(set(match_labels(parts, tree).codes.values()))


def _listed(cell: str) -> list[str]:
    """The codes in a cell such as "121, 122*" or "121 Bakers, cooks". Nothing, if it has none."""
    parts = _BETWEEN_CODES.split(_PARTLY.sub("", cell).strip(" ,;"))
    if all(map(is_code, parts)):
        return parts
    first, *title = parts
    has_title = not any(re.match(r"\d", word) for word in title)
    return [first] if is_code(first) and re.search(r"\d", first) and has_title else []


def _codes(cells: pd.Series, tree: Taxonomy, file: str) -> dict[str, list[str]]:
    """The codes that each cell allows. One that the tree lacks must look like those that it has."""
    whole = match_labels(cells, tree).codes
    parts = {cell: [cell] if cell in whole else _listed(cell) for cell in set(cells)}
    matched = match_labels(chain(*parts.values()), tree)
    known = sorted(set(map(tree.code, range(1, tree.n_nodes))))
    shapes = set(map(shape, known))

    def meant(part: str) -> list[str]:
        if part in matched.codes:
            return [matched.codes[part]]
        if shape(part) in shapes:
            return [] if part in matched.ambiguous else [part]
        low, *high = re.split("[-–]", part)  # a range, such as 121-123
        is_range = len(high) == 1 and shape(low) == shape(high[0])
        return [c for c in known if is_range and shape(c) == shape(low) and low <= c <= high[0]]

    codes = {cell: list(map(meant, listed)) for cell, listed in parts.items()}
    is_unclear = cells.map(lambda cell: not (codes[cell] and all(codes[cell])))
    if is_unclear.any():
        raise InputError(
            f"{lines_of(cells.index[is_unclear].tolist(), file)}: cannot tell which of the model's "
            f"codes are meant by {some(map(repr, cells[is_unclear].unique()))}. Correct the cells "
            "or, if they are further classes, fit with a --code-book that lists them"
        )
    return {cell: list(chain(*lists)) for cell, lists in codes.items()}
