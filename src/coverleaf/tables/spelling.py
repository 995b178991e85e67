"""Read numbers however they are spelt, under either decimal mark."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N"})
# Among numbers these are gaps too, while among categories "None" or "-" may be a level.
NUMBER_GAPS = frozenset(map(str.casefold, GAPS)) | {"none", "n.a.", "-", "--", "–", "—", "."}
MOSTLY = 0.8  # a column with this share of numbers is numeric, and its other cells are mistakes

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
