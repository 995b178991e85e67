"""The UCI files, read as the papers (or, where they are silent, we) use them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf.rows.dataset import Dataset


@dataclass(frozen=True)
class _FileFormat:
    target: int = -1
    has_id: bool = False
    columns: str = ""  # the features' names; A1, A2, ... where none are given
    classes: dict[str, str] = field(default_factory=dict)
    other_class: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    separator: str = ","
    drop_contradictions: bool = False
    logarithms: bool = False  # for counts and frequencies, whose long tails would rule distances
    train_rows: int | None = None


_LAYOUTS = {
    "breastw": _FileFormat(has_id=True, classes={"2": "benign", "4": "malignant"}),
    "bupa": _FileFormat(),
    "credit": _FileFormat(),
    "glass": _FileFormat(has_id=True, classes={"1": "float", "3": "float"}, other_class="other"),
    "glass-windows": _FileFormat(
        has_id=True, classes=dict.fromkeys("1234", "window"), other_class="other"
    ),
    "glass-type-2": _FileFormat(has_id=True, classes={"2": "type 2"}, other_class="other"),
    "heart": _FileFormat(
        columns="age sex cp trestbps chol fbs restecg thalach exang oldpeak slope ca thal",
        classes={"0": "absent"},
        other_class="present",
    ),
    "haberman": _FileFormat(classes={"1": "survived", "2": "died"}, drop_contradictions=True),
    "usvotes": _FileFormat(target=0, values={"y": "1", "n": "-1", "?": "0"}),
    "satimage": _FileFormat(separator=" "),
    "spambase": _FileFormat(logarithms=True),
    "magic": _FileFormat(),
    "letter": _FileFormat(target=0, train_rows=16000),
}


def read_uci(path: Path, test: Path | None = None, *, name: str) -> Dataset:
    """Read the UCI set `name`. `test` is its file of test rows, where it has one."""
    layout = _LAYOUTS[name]
    parts = [
        pd.read_csv(file, sep=layout.separator, header=None, dtype=str, keep_default_na=False)
        for file in (path, test)
        if file is not None
    ]
    cells = pd.concat(parts, ignore_index=True)
    labels = cells.pop(cells.columns[layout.target])
    y = np.array([layout.classes.get(label, layout.other_class or label) for label in labels])
    cells = cells.iloc[:, int(layout.has_id) :].replace(layout.values)
    cells.columns = layout.columns.split() or [f"A{j + 1}" for j in range(cells.shape[1])]

    notes = []
    keep = (cells != "?").all(axis=1).to_numpy()
    if not keep.all():
        notes.append(f"{np.sum(~keep)} rows with a missing value are left out.")
    if layout.drop_contradictions:
        twins = pd.Series(y).groupby([cells[column] for column in cells])
        clear = twins.transform("nunique").to_numpy() == 1
        notes.append(f"{np.sum(~clear)} rows whose features occur with both labels are left out.")
        keep = keep & clear

    X = cells[keep].apply(_as_numbers).reset_index(drop=True)
    train_rows = len(parts[0]) if test else layout.train_rows
    return Dataset(
        X=np.log1p(X) if layout.logarithms else X,
        y=y[keep],
        kind="table",
        is_test=None if train_rows is None else (np.arange(len(y)) >= train_rows)[keep],
        notes=tuple(notes),
    )


def read_panel(
    path: Path,
    *,
    target: int,
    separator: str = "comma",
    skip_lines: int = 0,
    drop: Sequence[int] = (),
    categorical: Sequence[int] = (),
    classes: str = "two",
) -> Dataset:
    """Read a table of the panel, keeping its gaps. Columns count from 1, and A3 is the third.

    `classes` is "two" for the commonest against the rest, or "own".
    """
    cells = pd.read_csv(
        path,
        sep={"comma": ",", "space": r"\s+"}[separator],
        header=None,
        skiprows=skip_lines,
        dtype=str,
        keep_default_na=False,
    ).apply(lambda column: column.str.strip())
    cells.columns += 1
    y = cells.pop(target).to_numpy(dtype=str)
    if {"two": True, "own": False}[classes]:
        labels, counts = np.unique(y, return_counts=True)
        y = np.where(y == labels[counts.argmax()], y, "rest")
    cells = cells.drop(columns=list(drop)).mask(cells.isin(["?", ""]))
    X = {f"A{j}": cells[j] if j in categorical else cells[j].astype(float) for j in cells}
    return Dataset(X=pd.DataFrame(X), y=y, kind="table")


def _as_numbers(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    return column if numbers.isna().any() else numbers.astype(float)
