"""A table as named columns of text, before anything is taken for a number or a gap."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables import workbook
from coverleaf.tables.arff import WEIGHT
from coverleaf.tables.frames import FRAME_FORMATS, column_cells, read_frame
from coverleaf.tables.header import Row, find_header, lines_of, name_key, tidy
from coverleaf.tables.limits import check_limit
from coverleaf.tables.opening import file_rows, without_guards
from coverleaf.tables.ragged import misplaced_lines, refuse_long_rows
from coverleaf.tables.source import Format


@dataclass(frozen=True)
class Cells:
    """`frame` holds strings. Its index is the line of each row, and its columns are positions."""

    file: str
    names: list[str]
    frame: pd.DataFrame
    form: Format  # with the separator that was found
    notes: tuple[str, ...]
    typed: frozenset[str] = frozenset()  # columns that came as numbers, whose mark is the point
    coded: frozenset[str] = frozenset()  # columns that came as categories, whatever they look like

    @property
    def weight_column(self) -> str | None:
        """The column of weights that came with the format, as those in braces of an ARFF file."""
        return WEIGHT if self.names[-1] == WEIGHT and self.form.separator is None else None

    def find(self, name: str) -> str:
        """The file's spelling of a column's name."""
        alike = self._spellings.get(name_key(name), [])
        meant = [spelling for spelling in alike if spelling == name] or alike
        if len(meant) > 1:
            raise InputError(f"{self.file} has {len(meant)} columns called {name!r}; rename one")
        if not meant:
            raise InputError(f"{self.file} has no column {name!r}; {self._hint(name)}")
        return meant[0]

    def has(self, name: str) -> bool:
        return name_key(name) in self._spellings

    def with_empty(self, name: str) -> Cells:
        """With an empty column of this name, if it has none."""
        return self if self.has(name) else self.with_column(name, "")

    def with_column(self, name: str, cells: pd.Series | str) -> Cells:
        frame = self.frame.copy()
        frame[len(self.names)] = cells
        return replace(self, names=[*self.names, name], frame=frame)

    def column(self, name: str) -> pd.Series:
        """A column's cells without stray spaces, and empty where `missing` says so."""
        spelling = self.find(name)
        cells = map(tidy, self.frame[self.names.index(spelling)].tolist())
        missing = set(self.form.missing)
        values = ["" if cell in missing else cell for cell in cells]
        return pd.Series(values, index=self.frame.index, name=spelling, dtype=object)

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
        shown = ", ".join(repr(column[:40]) for column in self.names[:12])
        more = ", ..." if len(self.names) > 12 else ""
        return f"it has {shown}{more} (if that is no header, give --header or --separator)"


def read_cells(path: Path, wanted: Sequence[str], form: Format) -> Cells:
    """Read a table that should have the columns `wanted`, which help to find its header."""
    if path.suffix.lower() in FRAME_FORMATS:
        table = _of_frame(read_frame(path), path.name, form)
    else:
        table = _of_rows(path, wanted, form)
    for name in wanted:
        table.find(name)
    if table.frame.empty:
        raise InputError(f"{path.name} has a header but no rows")
    return table


def _of_rows(path: Path, wanted: Sequence[str], form: Format) -> Cells:
    rows, form = file_rows(path, wanted, form)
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
    table = Cells(path.name, names, frame, form, tuple(notes))
    # An unknown column explains more than the ragged rows that a wrong header leads to.
    for name in wanted:
        table.find(name)
    refuse_long_rows(rows, len(names), path.name)
    table = table.without(_survey_header(table), "the rest of a survey's header")
    table = table.without(_repeats_header(table), "the header again")
    if form.separator:
        lines = table.frame.index.to_series()
        remaining = [row for row in rows if row[0] in table.frame.index]
        is_note = lines.isin(misplaced_lines(remaining, len(names), path.name))
        table = table.without(is_note, "a note, and no row")
    return table


def read_sheets(path: Path, sheet: str | None, encoding: str) -> dict[str, list[Row]]:
    """The rows of a code book's sheets, by title. A text file is one sheet with no title."""
    if workbook.is_workbook(path):
        return {
            title: without_guards(rows) for title, rows in workbook.sheet_rows(path, sheet).items()
        }
    if sheet is not None:
        raise InputError(f"--book-sheet applies to a workbook, which {path.name} is not")
    if path.suffix.lower() in FRAME_FORMATS:
        table = read_cells(path, (), Format())
        return {"": list(enumerate([table.names, *table.frame.to_numpy().tolist()]))}
    rows, form = file_rows(path, (), Format(encoding))
    # In a plain list of codes or paths, commas belong to the titles.
    if form.separator == "," and len({len(cells) for _, cells in rows}) > 1:
        lines, _ = file_rows(path, (), Format(encoding, "\t"))
        text = "\n".join(cells[0] for _, cells in lines)
        in_words = sum(" " in cells[0] for _, cells in rows) > 0.8 * len(rows)
        if in_words and text.count(", ") > 0.8 * text.count(","):
            rows = lines
    return {"": rows}


def frame_cells(frame: pd.DataFrame, missing: Sequence[str] = ()) -> Cells:
    """A data frame as the cells that a file of it would hold. Its rows count from 1."""
    return _of_frame(frame, "the data frame", Format(missing=tuple(missing)))


def _of_frame(frame: pd.DataFrame, file: str, form: Format) -> Cells:
    names = [" ".join(tidy(str(name)).split()) for name in frame.columns]
    columns = (column_cells(column, form.decimal or ".") for _, column in frame.items())
    cells = pd.DataFrame(dict(enumerate(columns)), index=range(1, len(frame) + 1), dtype=object)
    is_number = map(pd.api.types.is_numeric_dtype, frame.infer_objects().dtypes)
    typed = frozenset(() if form.decimal else compress(names, is_number))
    coded = frozenset(compress(names, frame.dtypes == "category"))
    return Cells(file, names, cells, replace(form, separator=None), (), typed, coded)


def some(items: Iterable[str], limit: int = 5) -> str:
    items = list(items)
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def _survey_header(table: Cells) -> pd.Series:
    """Qualtrics puts each question's words under its name, and then a row of ids in JSON."""
    are_ids = table.frame[0].iloc[:2].str.match(r"\{[\"']ImportId[\"']:").tolist()
    count = are_ids.index(True) + 1 if any(are_ids) else 0
    return pd.Series(range(len(table.frame)), index=table.frame.index) < count


def _repeats_header(table: Cells) -> pd.Series:
    """Files that were joined end to end repeat their header."""
    same = pd.Series(len(table.names) > 1 and table.form.header != 0, index=table.frame.index)
    for place, name in enumerate(table.names):
        if not same.any():
            break
        same &= table.frame[place].map(tidy) == name
    return same
