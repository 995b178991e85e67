"""Let a later table's row replace an earlier one's that has the same id."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading.ids import id_keys
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.spellings import spelling_key
from coverleaf.tables.cells import Cells
from coverleaf.tables.spelling import GAPS, parse_number

COMPARED = 200  # pairs of rows that are enough to tell whether two tables share their ids


def corrected(tables: list[Cells], spec: TableSpec, content: list[str]) -> tuple[list[Cells], str]:
    """The tables without the rows that were replaced, and a remark on those.

    `content` are the columns that say what a row is. A row with no id replaces none, and stays.
    """
    name = str(spec.id)
    ids = [cells[cells != ""] for cells in id_keys([table.column(name) for table in tables])]
    for table, cells in zip(tables, ids, strict=True):
        if (again := cells.duplicated()).any():
            raise InputError(
                f"{table.file}, line {again.idxmax()}: the {name!r} "
                f"{table.column(name)[again.idxmax()]!r} occurs twice in this table, so --id "
                "cannot tell which row is meant"
            )
    if not spec.is_as_is(name):
        for earlier, later in combinations(zip(tables, ids, strict=True), 2):
            _refuse_other_rows(*earlier, *later, spec, content)
    kept, count = [], 0
    for number, (table, cells) in enumerate(zip(tables, ids, strict=True), start=1):
        replaced = cells.index[cells.isin(set().union(*ids[number:]))]
        kept.append(replace(table, frame=table.frame.drop(replaced)))
        count += len(replaced)
    return kept, f"{count:,} of the rows gave way to a later one with the same {name!r}."


def _refuse_other_rows(
    earlier: Cells,
    earlier_ids: pd.Series,
    later: Cells,
    later_ids: pd.Series,
    spec: TableSpec,
    content: list[str],
) -> None:
    """Where most rows are unlike those that they would replace, each table counts afresh."""
    line_of = pd.Series(earlier_ids.index, index=earlier_ids.to_numpy())
    shared = later_ids[later_ids.isin(line_of.index)]
    shared = shared.iloc[:: 1 + len(shared) // COMPARED]
    old_lines, new_lines = line_of[shared].to_numpy(), shared.index
    old, new = (
        zip(*(table.column(name)[lines] for name in content), strict=True)
        for table, lines in ((earlier, old_lines), (later, new_lines))
    )
    differs = list(map(_other_text if spec.text else _other_cells, old, new))
    if 2 * sum(differs) > len(differs):
        first = int(np.argmax(differs))
        raise InputError(
            f"line {new_lines[first]} of {later.file} would replace line {old_lines[first]} of "
            f"{earlier.file}, but is another row, as are most that share their {spec.id!r}. If "
            f"each table counts afresh, leave out --id; if the rows were rewritten, give --as-is "
            f"{spec.id!r}"
        )


def _other_text(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether one is more than the other with words added or taken away."""
    before, after = (set(re.findall(r"\w+", " ".join(cells).casefold())) for cells in (old, new))
    return not (before <= after or after <= before)


def _other_cells(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether more than one cell was corrected, or the only one."""
    changes = sum(not _readings(a) & _readings(b) for a, b in zip(old, new, strict=True))
    return changes >= min(2, len(old))


def _readings(cell: str) -> set[str]:
    """What a cell may stand for, however its file was saved."""
    numbers = (parse_number(cell, mark) for mark in ".,")
    text = "" if cell in GAPS else spelling_key(cell)
    return {text, *(f"{number:.6g}" for number in numbers if np.isfinite(number))}
