"""Parquet, Feather, Stata and SPSS files, and the cells of a data frame as text."""

import itertools
import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables.limits import check_limit
from coverleaf.tables.source import check_file
from coverleaf.tables.workbook import typed

# Such as 9, 98 and 777, and what Stata stores for .a to .z.
_NO_ANSWER = re.compile(r"9*[6-9]|7+|8+|21474836\d\d")


def _arrow_rows(kind: str, path: Path) -> int:
    from pyarrow.dataset import dataset

    return dataset(path, format=kind).count_rows()


def _stata_rows(path: Path) -> int:
    with pd.read_stata(path, iterator=True) as reader:
        reader.variable_labels()  # reads the header, whose count pandas has no public name for
        return reader._nobs


def _spss_rows(path: Path) -> int:
    import pyreadstat

    return pyreadstat.read_sav(path, metadataonly=True)[1].number_rows or 0


def _read_stata(path: Path) -> pd.DataFrame:
    with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        frame, sets = reader.read(), reader.value_labels()
        labels = [sets.get(name, {}) for name in reader._lbllist]  # which has no public name either
    return _labelled(frame, dict(zip(frame, labels, strict=True)))


def _read_spss(path: Path) -> pd.DataFrame:
    import pyreadstat

    frame, facts = pyreadstat.read_sav(path)
    return _labelled(frame, facts.variable_value_labels)


def _labelled(frame: pd.DataFrame, value_labels: dict[str, dict[Any, str]]) -> pd.DataFrame:
    """With labels for values that merely number them. Codes such as 1111 stay, as categories."""
    for name, labels in value_labels.items():
        values = frame[name]
        if labels and _are_numbered(labels):
            frame[name] = values.map(labels).astype(object).where(values.isin(labels), values)
        elif values.dropna().drop_duplicates().isin(labels).mean() > 1 / 2:
            frame[name] = values.astype("category")
    return frame


def _are_numbered(labels: dict[Any, str]) -> bool:
    """Whether different labels have the values 1, 2, 3 and so on, beside any for "no answer"."""
    if len(set(labels.values())) < len(labels) or any(isinstance(value, str) for value in labels):
        return False
    gap = next(number for number in itertools.count(1) if number not in labels)
    return all(value < gap or _NO_ANSWER.fullmatch(f"{value:.0f}") for value in labels)


class FrameFormat(NamedTuple):
    name: str
    library: str
    read: Callable[[Path], pd.DataFrame]
    count_rows: Callable[[Path], int]  # without reading them


# With pandas' own types, whole numbers beside a gap become floats, and a long id loses digits.
_NULLABLE = {"dtype_backend": "numpy_nullable"}
_PARQUET = FrameFormat(
    "Parquet", "pyarrow", partial(pd.read_parquet, **_NULLABLE), partial(_arrow_rows, "parquet")
)
_FEATHER = FrameFormat(
    "Feather", "pyarrow", partial(pd.read_feather, **_NULLABLE), partial(_arrow_rows, "feather")
)
_STATA = FrameFormat("Stata", "pandas", _read_stata, _stata_rows)
_SPSS = FrameFormat("SPSS", "pyreadstat", _read_spss, _spss_rows)
FRAME_FORMATS = {
    ".parquet": _PARQUET,
    ".pq": _PARQUET,
    ".feather": _FEATHER,
    ".arrow": _FEATHER,
    ".dta": _STATA,
    ".sav": _SPSS,
    ".zsav": _SPSS,
}


def read_frame(path: Path) -> pd.DataFrame:
    kind = FRAME_FORMATS[path.suffix.lower()]
    check_file(path)
    if not find_spec(kind.library):
        raise InputError(
            f"{path.name} is {kind.name}, which needs {kind.library}: "
            "pip install 'coverleaf[formats]'"
        )
    try:
        check_limit("rows", kind.count_rows(path), path.name)
        frame = kind.read(path)
    except (InputError, MemoryError):
        raise
    except Exception as why:  # each library has its own errors for a damaged file
        raise InputError(f"cannot read {path} as a {kind.name} file: {why}") from why
    check_limit("rows", len(frame), path.name)
    check_limit("columns", frame.shape[1], path.name)
    stored_index = [name for name in frame.index.names if name and name not in frame]
    return frame.reset_index(stored_index) if stored_index else frame


def column_cells(column: pd.Series, decimal: str) -> list[str]:
    """The cells that a file of this column would hold, with a gap as an empty one."""
    values = column.astype(object).where(column.notna(), None)
    if str(column.dtype).lower() == "float32":  # or 1.1 would come out as 1.100000023841858
        values = [value and float(str(np.float32(value))) for value in values]
    return [_cell(value, decimal) for value in values]


def _cell(value: Any, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value)  # pandas reads True, TRUE and true alike; it writes the first
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return typed(value, decimal=decimal)
