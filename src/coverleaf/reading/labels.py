"""Which rows of some tables have a label, and how it is spelt."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading import trees
from coverleaf.reading.ids import FEW
from coverleaf.reading.places import codes_in, each_code, placed, with_cells
from coverleaf.reading.spec import TableSpec
from coverleaf.reading.spellings import changed, lost_zeros, merged_spellings, told
from coverleaf.reading.targets import doubtful
from coverleaf.tables.cells import Cells, some
from coverleaf.tables.header import TOTALS
from coverleaf.tables.review import review_of
from coverleaf.tables.spelling import GAPS, parse_number


def labelled_tables(tables: list[Cells], spec: TableSpec, listed: set[str]) -> list[Cells]:
    """Each table's rows that have a label, in one spelling. `listed` are the codes of a book.

    A reviewer gives only the label, so a later table may lack the levels and the names.
    """
    target, levels = str(spec.target), spec.levels
    if separator := spec.code_separator:  # a cell of separators alone is empty
        tables = [
            with_cells(
                table,
                target,
                table.column(target).map(lambda cell: cell if codes_in(cell, separator) else ""),
            )
            for table in tables
        ]
    for name in dict.fromkeys(map(tables[0].find, [target, *levels])):
        if not spec.is_as_is(name):
            tables = _in_one_spelling(tables, name, spec, listed)
    first = labelled(tables[0], target, levels)
    kept = [first]
    for table in tables[1:]:
        if not all(map(table.has, levels)):
            table = trees.with_levels(labelled(table, target, []), first, levels, target)
        if spec.names_column:
            table = table.with_empty(spec.names_column)
        kept.append(labelled(table, target, levels))
    if spec.is_as_is(target) or separator:
        return kept
    return [_without_second_header(table, target, listed) for table in kept]


def labelled(table: Cells, target: str, levels: Sequence[str]) -> Cells:
    labels = trees.level_paths(table, levels, target) if levels else table.column(target)
    unlabelled = pd.Series([not label for label in labels], index=table.frame.index, dtype=bool)
    table = table.without(unlabelled, f"no {table.find(target)!r}")
    if table.frame.empty:
        raise InputError(f"{table.file} has no row with a value for {target!r}")
    return without_totals(table)


def without_totals(table: Cells) -> Cells:
    """A spreadsheet's last row may sum the others, with its caption where a label would be."""
    first_named = next(place for place, name in enumerate(table.names) if name)
    is_total = table.frame[first_named].str.strip(" :").str.casefold().isin(TOTALS)
    is_last = is_total.sum() == 1 and is_total.iloc[-1]
    return table.without(is_total & is_last, "a row of totals")


def without_gap_labels(table: Cells, target: str, classes: Collection[str]) -> Cells:
    """With an empty cell for each label such as NA or ? that is not among the `classes`."""
    labels = table.column(target)
    gaps = sorted(GAPS.intersection(labels).difference(classes, [""]))
    if not gaps:
        return table
    note = f"Took {some(map(repr, gaps))} in column {labels.name!r} of {table.file} for no label."
    table = with_cells(table, target, labels.mask(labels.isin(gaps), ""))
    return replace(table, notes=(*table.notes, note))


def review_levels(table: Cells) -> pd.Series:
    """The level of the tree at which each row was reviewed; NaN for the full code."""
    levels = review_of(table).stamps.map(lambda stamp: stamp.level)
    return levels.reindex(table.frame.index).astype(float)


def _in_one_spelling(
    tables: list[Cells], name: str, spec: TableSpec, listed: set[str]
) -> list[Cells]:
    """With the cells of the target, or of a level, rid of slips and of words for a gap."""
    separator = spec.code_separator
    cells = each_code(placed([table.with_empty(name) for table in tables], name), separator)
    codes = set(cells) - GAPS
    if codes and all(re.fullmatch("[A-Z]{2}", code) for code in codes):
        listed = listed | {"NA"}  # as among countries or regions
    unclear = {"N/A", "n/a", "NA"} if all(map(str.isupper, codes)) else {"N/A", "n/a"}
    is_unclear = cells.isin(unclear - listed)
    is_answer = not (spec.taxonomy or spec.code_book or any(re.search(r"\d", c) for c in codes))
    if is_answer and is_unclear.any():  # as in yes, no, not applicable
        cure = f"For no label, give --missing {cells[is_unclear].iloc[0]}"
        raise doubtful(cells[is_unclear], "may be an answer, or the lack of one", cure)
    cells = cells[cells.isin(codes)]
    # A book knows better which of its codes a label is.
    spellings = {} if spec.code_book else merged_spellings(cells, listed)
    mended = []
    for number, table in enumerate(tables):
        if table.has(name):
            table = _with_changes(
                without_gap_labels(table, name, listed), name, spellings, separator
            )
            if not spec.code_book and review_levels(table).isna().all():
                others = cells[cells.index.get_level_values("table") != number]
                padded = lost_zeros(each_code(table.column(name), separator), others)
                table = _with_changes(table, name, padded, separator)
        mended.append(table)
    return mended


def _with_changes(table: Cells, name: str, changes: dict[str, str], separator: str | None) -> Cells:
    cells = table.column(name)
    changes = {
        code: changes[code] for code in each_code(cells, separator).unique() if code in changes
    }
    if not changes:
        return table
    note = told(changes, f"column {cells.name!r} of {table.file}")
    if separator:
        mark = separator.replace("\\n", "\n")
        changes = {
            cell: mark.join(changes.get(code, code) for code in codes_in(cell, mark))
            for cell in cells.unique()
        }
    return replace(with_cells(table, name, changed(cells, changes)), notes=(*table.notes, note))


def _without_second_header(table: Cells, target: str, listed: set[str]) -> Cells:
    """A header may go on for a few rows, whose words would be learned as classes of one row."""
    labels = table.column(target)
    is_word = ~labels.str.contains(r"\d") | labels.str.contains(r"[^\W\d]{4}")
    is_single = ~labels.duplicated(keep=False) & ~labels.isin(listed)
    is_top = (is_single & is_word).cummin()
    if len(labels) < FEW or not 0 < is_top.sum() <= 3:
        return table
    if not is_word[~is_top].any():
        return table.without(is_top, "words above the codes, as of a header that goes on")
    has_number = any(np.isfinite(parse_number(cell.strip(), ".")) for cell in table.frame.iloc[0])
    if not (listed or has_number or is_single[~is_top].any()):
        raise doubtful(
            placed([table], target)[is_top.to_numpy()],
            "is unlike all labels below it, so the header may go on there",
            "Delete that part",
        )
    return table
