"""A table as named columns of text, before anything is taken for a number or a gap."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from coverleaf.datasets.tables import workbook
from coverleaf.datasets.tables.delimited import split_rows
from coverleaf.datasets.tables.header import Row, filled, find_header, name_key, tidy
from coverleaf.datasets.tables.limits import check_limit
from coverleaf.datasets.tables.source import Format, read_text
from coverleaf.errors import InputError

UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json", ".jsonl", ".arff")


@dataclass(frozen=True)
class Cells:
    """`frame` holds strings. Its index is the line of each row, and its columns are positions."""

    file: str
    names: list[str]
    frame: pd.DataFrame
    form: Format  # with the separator that was found
    notes: tuple[str, ...]

    def find(self, name: str) -> str:
        """The file's spelling of a column's name."""
        alike = self._spellings.get(name_key(name), [])
        found = [own for own in alike if own == name] or alike
        if len(found) > 1:
            raise InputError(f"{self.file} has {len(found)} columns called {name!r}; rename one")
        if not found:
            raise InputError(f"{self.file} has no column {name!r}; {self._hint(name)}")
        return found[0]

    def column(self, name: str) -> pd.Series:
        """A column's cells without stray spaces, and empty where `missing` says so."""
        own = self.find(name)
        cells = map(tidy, self.frame[self.names.index(own)].tolist())
        values = ["" if cell in self.form.missing else cell for cell in cells]
        return pd.Series(values, index=self.frame.index, name=own, dtype=object)

    def without(self, unwanted: pd.Series, why: str) -> Cells:
        """Leave rows out, and say so."""
        if not unwanted.any():
            return self
        note = f"Left out {lines_of(self.frame.index[unwanted], self.file)}: {why}."
        return replace(self, frame=self.frame[~unwanted], notes=(*self.notes, note))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in filter(None, self.names):
            spellings.setdefault(name_key(name), []).append(name)
        return spellings

    def _hint(self, name: str) -> str:
        if nearest := difflib.get_close_matches(name_key(name), self._spellings, n=1):
            return f"did you mean {self._spellings[nearest[0]][0]!r}?"
        shown = ", ".join(repr(own[:40]) for own in self.names[:12])
        more = ", ..." if len(self.names) > 12 else ""
        return f"it has {shown}{more} (if that is no header, give --header or --separator)"


def read_cells(path: Path, wanted: Sequence[str], form: Format) -> Cells:
    """Read a table that should have the columns `wanted`, which help to find its header."""
    rows, form = read_rows(path, wanted, form)
    notes = []
    if form.header == 0:
        names = [str(place + 1) for place in range(max(len(cells) for _, cells in rows))]
    else:
        start = find_header(rows, wanted, form.header)
        if start:
            notes.append(f"Took line {rows[start][0]} of {path.name} as the header.")
        names = [" ".join(tidy(name).split()) for name in rows[start][1]]
        rows = rows[start + 1 :]
    while len(names) > 1 and not names[-1]:
        names.pop()
    if len(names) > 1:
        rows = [row for row in rows if row[1] != [""]]
    check_limit("columns", len(names), path.name)
    frame = pd.DataFrame(
        [(cells + [""] * len(names))[: len(names)] for _, cells in rows],
        index=[line for line, _ in rows],
        columns=range(len(names)),
        dtype=object,
    )
    if form.separator and (short := [line for line, cells in rows if len(cells) < len(names)]):
        notes.append(f"Too few cells in {lines_of(short, path.name)}; the last count as empty.")
    table = Cells(path.name, names, frame, form, tuple(notes))
    # An unknown column explains more than the ragged rows that a wrong header leads to.
    for name in wanted:
        table.find(name)
    _refuse_long_rows(rows, len(names), path.name)
    if not rows:
        raise InputError(f"{path.name} has a header but no rows")
    return table.without(_repeats_header(table), "the header again")


def read_rows(path: Path, wanted: Sequence[str], form: Format) -> tuple[list[Row], Format]:
    """The rows that are not empty, and the format with the separator that was found."""
    suffix = path.suffix.lower()
    if suffix in UNSUPPORTED:
        raise InputError(f"{path.name}: {suffix} files are not read; save it as .csv or .xlsx")
    if suffix in workbook.SUFFIXES:
        rows, separator = workbook.workbook_rows(path, wanted, form), None
    else:
        rows, separator = split_rows(read_text(path, form.encoding), path.name, wanted, form)
    if not any(filled(cells) for _, cells in rows):
        raise InputError(f"{path.name} is empty")
    return rows, replace(form, separator=separator)


def lines_of(lines: Sequence[int], file: str) -> str:
    if len(lines) == 1:
        return f"line {lines[0]} of {file}"
    more = ", ..." if len(lines) > 5 else ""
    return f"{len(lines)} rows of {file} (lines {', '.join(map(str, lines[:5]))}{more})"


def _refuse_long_rows(rows: list[Row], width: int, file: str) -> None:
    usual = max(width, Counter(len(cells) for _, cells in rows).most_common(1)[0][0]) if rows else 0
    for line, cells in rows:
        if filled(cells[width:]):
            cure = "name every column" if len(cells) <= usual else "quote cells with a separator"
            raise InputError(
                f"{file}, line {line}: {len(cells)} cells under a header of {width}; {cure}, "
                "or give --header or --separator"
            )


def _repeats_header(table: Cells) -> pd.Series:
    """Files that were joined end to end repeat their header."""
    same = pd.Series(len(table.names) > 1 and table.form.header != 0, index=table.frame.index)
    for place, name in enumerate(table.names):
        if not same.any():
            break
        same &= table.frame[place].map(tidy) == name
    return same
