"""What a model remembers of its training data: the files, the columns and a digest of each row."""

import hashlib
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.datasets.dataset import Dataset
from coverleaf.errors import InputError
from coverleaf.features.columns import MAX_LEVELS


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def provenance(data: Dataset, inputs: list[Path], options: list[str]) -> dict[str, Any]:
    """`inputs` are the tables of coded rows, in their order, then files such as a code book."""
    origin = pd.DataFrame(data.origin)
    starts = (origin.file != origin.file.shift()) | (origin.line.diff() <= 0)
    counts = origin.groupby(starts.cumsum()).size().tolist()
    sums = list(map(checksum, inputs))
    for place, own in enumerate(sums[: len(counts)]):
        if (first := sums.index(own)) < place:  # its rows would vouch for themselves in the folds
            raise InputError(f"{inputs[place]} is a copy of {inputs[first]}; give each table once")
    files = zip_longest(inputs, counts, sums)
    return {
        "files": [{"name": file.name, "rows": rows, "sha256": own} for file, rows, own in files],
        "options": options,
        "version": version("coverleaf"),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
    }


def column_record(data: Dataset) -> dict[str, Any]:
    """The `columns` other than the text, with the levels of those that have few; the `numbers`."""
    table = pd.DataFrame(data.X if data.kind == "table" else data.extra)
    numbers = {name: {"low": 0, "high": 0} for name in table.select_dtypes("number")} | data.numbers

    def levels(name: str, values: pd.Series) -> list[str] | None:
        # Values that seldom repeat are a text or an id, and may be private.
        is_few = values.nunique() <= min(MAX_LEVELS, len(values) / 2)
        return sorted(set(values.dropna())) if is_few and name not in numbers else None

    return {"columns": {name: levels(name, own) for name, own in table.items()}, "numbers": numbers}


def row_texts(data: Dataset) -> list[str]:
    """Each row as a person can recognise it."""
    if data.kind == "text":
        return [" ".join(text.split()) for text in data.X]
    if data.kind != "table":
        return [f"{file}, line {line}" for file, line in np.asarray(data.origin)]
    rows = data.X.astype(object).where(data.X.notna(), "").to_dict("records")
    return [", ".join(f"{k}={v}".removesuffix(".0") for k, v in row.items()) for row in rows]


def digests(X: Any, extra: pd.DataFrame | None) -> np.ndarray:
    """64 bits for each row as the model reads it, equal for equal rows."""
    if sparse.issparse(X):
        X = sparse.lil_array(X)
        rows = [[*columns, *values] for columns, values in zip(X.rows, X.data, strict=True)]
    else:
        parts = [pd.DataFrame(part).astype(object) for part in (X, extra) if part is not None]
        rows = np.hstack([part.where(part.notna(), "") for part in parts]).tolist()
    spelt = ("\0".join(map(str, row)).encode(errors="replace") for row in rows)
    return np.frombuffer(b"".join(hashlib.sha256(row).digest()[:8] for row in spelt), "<u8")
