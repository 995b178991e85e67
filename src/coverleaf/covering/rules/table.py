"""A user's frame or array as columns of numbers and of text. Nothing here is learned from rows."""

import warnings
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils.validation import check_array, validate_data

from coverleaf.covering.printing import exact
from coverleaf.frames import as_pandas

#: A table is a list of columns: floats with NaN for a gap, or strings with "" for one.
RawTable = list[np.ndarray]
_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")


def read_frame(estimator: Any, X: Any, *, reset: bool) -> pd.DataFrame:
    """Check the shape and the names of the columns, as scikit-learn does."""
    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame) or X.empty:
        # A list that mixes numbers and text would otherwise become all text.
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        cells = check_array(cells, dtype=None, ensure_all_finite=False, estimator=estimator)
        validate_data(estimator, X, skip_check_array=True, reset=reset)
        return pd.DataFrame(cells)
    return validate_data(estimator, X, skip_check_array=True, reset=reset)


def text_columns(frame: pd.DataFrame) -> set[int]:
    """The places of the columns that hold levels: text, categories, and true or false."""
    for name, column in frame.items():
        if column.dtype.kind in "mMc":
            raise ValueError(f"Column {name!r} holds {column.dtype}; make it numbers or text.")
    return {at for at, (_, cells) in enumerate(frame.items()) if infer_dtype(cells) not in _NUMBERS}


def flag_columns(frame: pd.DataFrame, text: Collection[int]) -> list[int]:
    """The places of those `text` columns that hold true or false."""
    kinds = {at: infer_dtype(frame.iloc[:, at].dropna().astype(object)) for at in text}
    return [at for at, kind in kinds.items() if kind == "boolean"]


def read_table(
    frame: pd.DataFrame, text: Collection[int], used: Collection[int], flags: Collection[int] = ()
) -> RawTable:
    """Columns that are not `used` are left unread, as gaps. In `flags`, 1 is true and 0 false."""
    unread = np.full(len(frame), np.nan)
    table = [
        unread if at not in used else _levels(column) if at in text else _numbers(column)
        for at, (_, column) in enumerate(frame.items())
    ]
    for cells in (table[at] for at in flags if at in used):
        cells[cells == "1"], cells[cells == "0"] = "True", "False"
    return table


def respellings(cells: np.ndarray, level: str) -> list[str]:
    """The other levels that are this one but for case, spacing or the way to write a number."""
    plain = _plain(level)
    return sorted(cell for cell in set(cells) if cell != level and _plain(cell) == plain)


def warn_of_respelling(name: str, cells: np.ndarray, level: str, known: Collection[str]) -> None:
    """A rule compares levels as written. `known` were levels of their own in training."""
    if new := [cell for cell in respellings(cells, level) if cell not in known]:
        warnings.warn(
            f"Column {name!r} holds {new[0]!r}, which the rule does not take for its level "
            f"{level!r}. If they are the same, spell it as in training.",
            stacklevel=4,
        )


def _plain(level: str) -> str:
    folded = "".join(level.casefold().split())
    try:
        return exact(float({"true": "1", "false": "0"}.get(folded, folded)))
    except ValueError:
        return folded


def missing(cells: np.ndarray) -> np.ndarray:
    """Where a column has a gap."""
    return cells == "" if cells.dtype == object else np.isnan(cells)


def _levels(column: pd.Series) -> np.ndarray:
    """1 and 1.0 are one level, since a gap turns a column of whole numbers into floats."""

    def spell(cell: Any) -> str:
        is_float = isinstance(cell, Real) and not isinstance(cell, int | np.integer)
        return exact(float(str(cell))) if is_float else str(cell)

    cells = column.astype(object).to_numpy(na_value="")
    return np.array([cell if type(cell) is str else spell(cell) for cell in cells], dtype=object)


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "f" and column.dtype.itemsize < 8:
        column = column.astype(str)  # so that a cell that shows as 0.3 is not above 0.3
    try:
        if column.dtype.kind in "mM":
            raise TypeError(f"it holds {column.dtype}")
        cells = column.astype(object).replace("", None) if column.dtype.kind == "O" else column
        return cells.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as why:
        raise ValueError(f"Column {column.name!r} must hold numbers, but {why}.") from why
