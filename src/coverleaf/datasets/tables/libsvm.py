"""Files in the libsvm format: a label, then index:value pairs."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from coverleaf.datasets.tables.limits import check_limit
from coverleaf.datasets.tables.source import OPENERS, read_text
from coverleaf.errors import InputError

SUFFIXES = (".libsvm", ".svm", ".svmlight")
NARROW = 1000  # with no index above this, the rows are treated as an ordinary table


def is_libsvm(path: Path) -> bool:
    unpacked = path.with_suffix("") if path.suffix.lower() in OPENERS else path
    return unpacked.suffix.lower() in SUFFIXES


def read_libsvm(path: Path, encoding: str) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Return the rows, with index i in column i, and the labels as typed."""
    lines = [line.partition("#")[0].split() for line in read_text(path, encoding).splitlines()]
    rows = [words for words in lines if words]
    if not rows:
        raise InputError(f"{path.name} is empty")
    check_limit("rows", len(rows), path.name)
    # The library reads labels as floats, so it gets a stand-in. Rows to predict may have none.
    labels = ["" if re.match(r"\d+:", words[0]) else words.pop(0) for words in rows]
    pairs = "\n".join(" ".join(["0", *words]) for words in rows)
    try:
        X, _ = load_svmlight_file(io.BytesIO(pairs.encode()), zero_based=True)
    except (ValueError, OverflowError) as why:
        raise InputError(
            f"{path.name} is not in the libsvm format ({str(why)[:80]}); a table needs --target"
        ) from why
    check_limit("sparse features", X.shape[1], path.name)
    if not np.isfinite(X.data).all():
        raise InputError(f"{path.name} holds a value that is not a finite number")
    parts = (X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32))
    return sparse.csr_matrix(parts, shape=X.shape), np.array(labels)


def with_width(X: sparse.csr_matrix, width: int) -> sparse.csr_matrix:
    resized = X.copy()
    resized.resize(X.shape[0], width)
    return resized


def as_table(X: sparse.csr_matrix, indices: list[int]) -> pd.DataFrame:
    dense = with_width(X, max(indices) + 1)[:, indices].toarray()
    return pd.DataFrame(dense, columns=[str(index) for index in indices])
