"""Rank rows by a column of numbers or dates."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format
from scipy.stats import rankdata

from coverleaf.errors import InputError
from coverleaf.tables.cells import Cells
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.spelling import GAPS, Readings


def rank_rows(tables: list[Cells], name: str, date_format: str | None) -> np.ndarray:
    """Each row's rank, from 0. Rows with equal values have equal ranks."""
    cells = pd.concat([table.column(name) for table in tables], ignore_index=True)
    places = [f"{table.file}, line {line}" for table in tables for line in table.frame.index]
    if (gaps := cells.isin(GAPS)).any():
        raise InputError(f"{places[gaps.idxmax()]}: no {name!r} to order the row by")
    if date_format is None and np.isfinite(Readings.of(cells).either()).all():
        return _ranks(pd.concat(read_columns(table, {name: True})[name] for table in tables))
    formats = [date_format] if date_format else date_formats(cells.iloc[0])
    try:
        readings = [pd.to_datetime(cells, format=f, errors="coerce", utc=True) for f in formats]
    except ValueError as why:
        raise InputError(f"--date-format {date_format!r} is not valid: {why}") from why
    whole = [_ranks(dates.astype("int64")) for dates in readings if dates.notna().all()]
    if not whole:
        row = max(dates.isna().idxmax() for dates in readings)
        raise InputError(
            f"{places[row]}: cannot read {cells[row]!r} in column {name!r} as a "
            "number or a date; give --date-format, such as %d/%m/%Y"
        )
    if any(not np.array_equal(whole[0], ranks) for ranks in whole):
        raise InputError(
            f"{places[0]}: dates such as {cells.iloc[0]!r} in column {name!r} may have the day or "
            f"the month first; give --date-format {' or '.join(formats[1:])}"
        )
    return whole[0]


def date_formats(example: str) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns when an example rules out `dayfirst`
        guesses = [guess_datetime_format(example, dayfirst=first) for first in (False, True)]
    usable = [guess for guess in guesses if guess and not guess.startswith(("%Y-%d", "%Y/%d"))]
    return ["ISO8601", *dict.fromkeys(usable)]


def _ranks(values: pd.Series) -> np.ndarray:
    return rankdata(values, method="dense") - 1
