"""Files in the libsvm format: a label, then index:value pairs."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.reading.targets import check_target
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.limits import check_limit
from coverleaf.tables.numbers import LARGEST
from coverleaf.tables.source import Format, check_rows, plain_suffix, read_text

SUFFIXES = (".libsvm", ".svm", ".svmlight")
NARROW = 1000  # with no index above this, the rows are treated as an ordinary table


def is_libsvm(path: Path) -> bool:
    return plain_suffix(path) in SUFFIXES


def load_libsvm(files: list[Path], n_training: int, form: Format, are_codes: bool) -> Dataset:
    """The files' rows as one data set, with no tree. Files past `n_training` hold test rows."""
    blocks, labels, lines = zip(*(_read(file, form.encoding) for file in files), strict=True)
    training = blocks[:n_training]
    X = sparse.vstack([with_width(b, max(t.shape[1] for t in training)) for b in blocks]).tocsr()
    places = [
        (file.name, line) for file, numbers in zip(files, lines, strict=True) for line in numbers
    ]
    if not blocks[0].nnz:
        raise InputError(f"{files[0].name} has no index:value pairs; a table needs --target")
    # The format's labels are numbers, so +1, 1 and 1.0 are one class, spelt as it is first.
    spelt: dict[float | str, str] = {}
    y = []
    for (file, line), label in zip(places, np.concatenate(labels).tolist(), strict=True):
        if not label or "," in label:
            fault = f"several labels, {label!r}, which is not supported" if label else "no label"
            raise InputError(f"{file}, line {line}: the row has {fault}")
        is_number = re.fullmatch(r"[-+]?(0|[1-9]\d*)(\.0*)?", label) and not are_codes
        y.append(spelt.setdefault(float(label) if is_number else label, label))
    n_train = sum(block.shape[0] for block in training)
    check_target(pd.Series(y[:n_train], name="label"), are_codes)
    data = Dataset(
        X,
        np.array(y),
        "vectors",
        is_test=np.arange(len(y)) >= n_train if len(files) > n_training else None,
        origin=pd.DataFrame(places, columns=["file", "line"]),
    )
    if X.shape[1] > NARROW + 1:
        return data
    indices = range(min(X[:n_train].indices.min(), 1), X.shape[1])
    return replace(data, X=as_table(X, list(indices)), kind="table")


def read_libsvm(path: Path, encoding: str) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Return the rows, with index i in column i, and the labels as typed."""
    return _read(path, encoding)[:2]


def _read(path: Path, encoding: str) -> tuple[sparse.csr_matrix, np.ndarray, list[int]]:
    from sklearn.datasets import load_svmlight_file  # slow to import, and seldom needed

    check_rows(path, encoding, header=0, comments=("#",))
    lines = enumerate(read_text(path, encoding).splitlines(), start=1)
    rows = {n: words for n, line in lines if (words := line.partition("#")[0].split())}
    if not rows:
        raise InputError(f"{path.name} is empty")
    check_limit("rows", len(rows), path.name)
    # The library reads labels as floats, so it gets a stand-in. Rows to predict may have none.
    labels = ["" if re.match(r"\d+:", words[0]) else words.pop(0) for words in rows.values()]
    # It wants the indices in order, and goes through a file line by line.
    pairs = (
        sorted(words, key=lambda word: (word[0].isdigit(), word.find(":"), word))
        for words in rows.values()
    )
    stream = io.BytesIO("".join(f"0 {' '.join(words)}\n" for words in pairs).encode())
    try:
        X, _ = load_svmlight_file(stream, zero_based=True)
    except (ValueError, OverflowError) as why:
        line = list(rows)[stream.getvalue().count(b"\n", 0, stream.tell()) - 1]
        advice = "" if is_libsvm(path) else "; a table needs --target"
        raise InputError(
            f"{path.name}, line {line} is not in the libsvm format ({str(why)[:80]}){advice}"
        ) from why
    check_limit("sparse features", X.shape[1], path.name)
    if (wrong := ~(np.abs(X.data) <= LARGEST)).any():
        line = list(rows)[np.searchsorted(X.indptr, wrong.argmax(), side="right") - 1]
        raise InputError(f"{path.name}, line {line}: a value is no finite number up to {LARGEST:g}")
    parts = (X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32))
    return sparse.csr_matrix(parts, shape=X.shape), np.array(labels), list(rows)


def with_width(X: sparse.csr_matrix, width: int) -> sparse.csr_matrix:
    resized = X.copy()
    resized.resize(X.shape[0], width)
    return resized


def as_table(X: sparse.csr_matrix, indices: list[int]) -> pd.DataFrame:
    dense = with_width(X, max(indices) + 1)[:, indices].toarray()
    return pd.DataFrame(dense, columns=[str(index) for index in indices])
