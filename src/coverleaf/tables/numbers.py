"""Tell numeric columns from categorical ones, and read numbers however they are spelt."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables import workbook
from coverleaf.tables.cells import Cells

GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N"})
# Among numbers these are gaps too, while among categories "None" or "-" may be a level.
NUMBER_GAPS = frozenset(map(str.casefold, GAPS)) | {"none", "n.a.", "-", "--", "–", "—", "."}
MOSTLY = 0.8  # a column with this share of numbers is numeric, and its other cells are mistakes
LARGEST = 1e100  # the squares of larger numbers, and sums of them, would overflow

KnownNumbers = Mapping[str, Mapping[str, Any]]  # each column's "decimal" mark, "low" and "high"
Record = KnownNumbers

_PLAIN = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")  # nearly every cell, so it goes first
_CODE = re.compile(r"0\d+")
_ASCII = str.maketrans("０１２３４５６７８９．，＋－％−–", "0123456789.,+-%--")
_CURRENCY = re.compile(r"^([-+(]?)\s*[$€£¥₹]\s*|\s*[$€£¥₹](?=\)?$)")
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} \u202f'’]\d{{2,3}})*[{group} \u202f'’]\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def parse_number(cell: str, decimal: str) -> float:
    """The value of 1234.5, 1,234.5, $12, (12), 12- or 12%, given the decimal mark; or else NaN."""
    if plain := _PLAIN.fullmatch(cell):
        if decimal == "." or not plain[1]:
            return float(cell)
        if len(plain[1]) != len(".000"):
            return np.nan
    cell = _CURRENCY.sub(r"\1", cell.translate(_ASCII))
    if cell.startswith("(") and cell.endswith(")"):
        cell = f"-{cell[1:-1]}"
    elif cell.endswith("-"):
        cell = f"-{cell[:-1]}"
    digits = cell.removesuffix("%").rstrip()
    if not _SPELLINGS[decimal].fullmatch(digits):
        return np.nan
    value = float(re.sub(rf"[^-+\deE{decimal}]", "", digits).replace(",", "."))
    return np.nan if np.isinf(value) else value / 100 if cell.endswith("%") else value


@dataclass(frozen=True)
class Readings:
    """A column's distinct cells, and their values (or NaN) under each decimal mark."""

    cells: pd.Series
    distinct: np.ndarray
    codes: np.ndarray  # each row's place in `distinct`
    is_gap: np.ndarray
    values: dict[str, np.ndarray]

    @classmethod
    def of(cls, cells: pd.Series) -> "Readings":
        codes, distinct = pd.factorize(cells.to_numpy())
        is_gap = np.array([cell.casefold() in NUMBER_GAPS for cell in distinct])
        values = {mark: np.array([parse_number(cell, mark) for cell in distinct]) for mark in ".,"}
        return cls(cells, distinct, codes, is_gap, values)

    def either(self) -> np.ndarray:
        """A value of each distinct cell, for questions that do not turn on the decimal mark."""
        return np.fmin(self.values["."], self.values[","])

    def are_numbers(self) -> bool:
        numbers = np.isfinite(self.either())[self.codes].sum()
        is_mostly = numbers > 0 and numbers >= MOSTLY * (~self.is_gap[self.codes]).sum()
        return bool(is_mostly) and not any(map(_CODE.fullmatch, self.distinct))

    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        point, comma = np.isfinite(self.values["."]), np.isfinite(self.values[","])
        return {mark for mark, only in ((".", point > comma), (",", comma > point)) if only.any()}

    def place(self, wrong: np.ndarray, file: str) -> str:
        """Where the first of some distinct cells is."""
        line = self.cells.index[wrong[self.codes].argmax()]
        return f"{file}, line {line}: {self.cells[line][:40]!r} in column {self.cells.name!r}"


def read_columns(
    table: Cells, numeric: Mapping[str, bool | None], record: KnownNumbers | None = None
) -> pd.DataFrame:
    """Read each named column as numbers (True), as categories (False) or as it looks (None).

    `record` is a data set's `numbers`. It settles a decimal mark that these rows leave open.
    """
    return read_marked(table, numeric, record or {})[0]


def read_marked(
    table: Cells, numeric: Mapping[str, bool | None], record: KnownNumbers, cure: str = ""
) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """The columns, and each numeric one's decimal mark if anything said which it is."""
    numbers = {}
    for name, is_numeric in numeric.items():
        if is_numeric is not False:
            readings = Readings.of(table.column(name))
            if is_numeric or readings.are_numbers():
                numbers[name] = readings
    spelt = [readings for readings in numbers.values() if readings.cells.name not in table.typed]
    file_marks = set().union(*(readings.marks() for readings in spelt))
    columns, marks = {}, {}
    for name in numeric:
        if name in numbers:
            earlier = record.get(name, {}).get("decimal")
            marks[name] = _decimal(numbers[name], file_marks, earlier, table)
            columns[name] = _numbers(numbers[name], marks[name] or ".", table, cure)
        else:
            cells = table.column(name)
            columns[name] = cells.mask(cells.isin(GAPS)).reset_index(drop=True)
    return pd.DataFrame(columns), marks


def _numbers(readings: Readings, decimal: str, table: Cells, cure: str) -> np.ndarray:
    values = readings.values[decimal]
    if (wrong := np.isnan(values) & ~readings.is_gap).any():
        raise InputError(
            f"{readings.place(wrong, table.file)} is not a number like the others; "
            f"correct it, or declare it a gap with --missing{cure}"
        )
    # -999.0 is the gap -999, however either is spelt.
    gaps = [parse_number(gap, decimal) for gap in table.form.missing]
    values = np.where(np.isin(values, gaps), np.nan, values)
    if (wrong := np.abs(values) > LARGEST).any():
        raise InputError(
            f"{readings.place(wrong, table.file)} is too large to compute with (the limit is "
            f"{LARGEST:g}); rescale the column, or declare the value a gap with --missing"
        )
    return values[readings.codes]


def _decimal(
    readings: Readings, file_marks: set[str], earlier: str | None, table: Cells
) -> str | None:
    """The user decides, then the column's own cells, the other columns, and the earlier rows."""
    values = readings.values
    if readings.cells.name in table.typed:
        return "."
    if table.form.decimal:
        return table.form.decimal
    if readings.marks():
        return max(values, key=lambda mark: np.isfinite(values[mark]).sum())
    if len(file_marks) == 1:
        return next(iter(file_marks))
    doubtful = np.abs(values["."] - values[","]) > 0
    if not doubtful.any():
        return None
    has_comma = any("," in cell for cell in readings.distinct[doubtful])
    # A workbook's own numbers arrive with a point, whatever mark the earlier rows had.
    if earlier and not (workbook.is_workbook(Path(table.file)) and earlier == ","):
        return earlier
    if earlier or has_comma or table.form.separator == ";":
        raise InputError(
            f"{readings.place(doubtful, table.file)} may hold a decimal mark or a thousands "
            "separator; give --decimal . or --decimal ,"
        )
    return "."
