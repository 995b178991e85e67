"""Labels, or a distribution for each row, as the solver's targets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import type_of_target

from coverleaf.taxonomy import Taxonomy

Targets = tuple[Array, Array, Array]  # a distribution a row, as the three arrays of a CSR matrix


@dataclass(frozen=True)
class Labels:
    """`taxonomy` has gained a leaf for each inner node among the labels."""

    classes: Array
    shares: Any  # CSR, (rows, classes)
    taxonomy: Taxonomy | None

    @property
    def likeliest(self) -> Array:
        return likeliest(self.shares)

    @property
    def targets(self) -> Targets:
        shares = self.shares
        return shares.indptr.astype(np.int64), shares.indices.astype(np.int64), shares.data


def likeliest(shares: Any) -> Array:
    """The column of each row's largest entry, in a CSR matrix with no empty row."""
    entries = shares.tocoo()
    return entries.col[np.lexsort((entries.col, -entries.data, entries.row))[shares.indptr[:-1]]]


def read_labels(y: Any, taxonomy: Taxonomy | None) -> Labels:
    """Encode y. Two or more columns are soft targets, named by a data frame's columns."""
    if not (taxonomy is None or isinstance(taxonomy, Taxonomy)):
        raise ValueError(f"taxonomy must be a Taxonomy or None, not {type(taxonomy).__name__}.")
    shape = y.shape if hasattr(y, "shape") else np.asarray(y).shape
    soft = len(shape) == 2 and shape[1] > 1
    names, shares = _soft(y, taxonomy) if soft else _hard(y)
    if taxonomy is None:
        classes, columns = np.unique(names, return_inverse=True)
    else:
        taxonomy = _with_labels(taxonomy, names)
        classes = taxonomy.labels.copy()
        column_of = {leaf: c for c, leaf in enumerate(taxonomy.leaves(classes))}
        columns = np.array([column_of[leaf] for leaf in taxonomy.leaves(names)])
    if len(classes) < 2:
        raise ValueError(f"At least two classes are needed, but y has one class: {classes[0]}.")
    if len(set(columns)) < len(columns):
        raise ValueError("The soft targets have two columns for one class.")
    arrays = shares.data, columns[shares.indices], shares.indptr
    return Labels(classes, sparse.csr_array(arrays, (shares.shape[0], len(classes))), taxonomy)


def _with_labels(taxonomy: Taxonomy, names: Array) -> Taxonomy:
    try:
        return taxonomy.with_labels(names)
    except ValueError as error:
        if names.dtype.kind not in "iu" or names.min() < 0 or names.max() >= len(taxonomy.labels):
            raise
        raise ValueError(
            f"{error} cross_val_predict and CalibratedClassifierCV recode y as 0, 1, 2, …, which "
            "a taxonomy cannot follow. KernelLogisticCV gives held-out probabilities as "
            "cv_proba_, and calibrates with calibrate=True."
        ) from error


def _hard(y: Any) -> tuple[Array, Any]:
    y = column_or_1d(y, warn=True)
    try:
        assert_all_finite(y, input_name="y")
        names, index = np.unique(y, return_inverse=True)
    except TypeError as error:
        raise ValueError("y has missing labels, or mixes text with numbers.") from error
    # Shown a sample, since it warns of many classes with few rows each, which are usual here.
    kind = type_of_target(names[:20] if y.dtype.kind != "f" else np.repeat(names, 2), "y")
    if kind not in ("binary", "multiclass"):
        raise ValueError(f"Unknown label type: {kind}. y must hold classes.")
    return names, sparse.csr_array((np.ones(len(y)), index, np.arange(len(y) + 1)))


def _soft(y: Any, taxonomy: Taxonomy | None) -> tuple[Array, Any]:
    shares = sparse.csr_array(check_array(y, accept_sparse=True, dtype=np.float64, input_name="y"))
    totals = shares.sum(axis=1)
    wrong = (np.abs(totals - 1) > 1e-4) | (shares.min(axis=1).toarray().ravel() < 0)
    if wrong.any():
        raise ValueError(
            "A y with several columns must hold a distribution in each row, "
            f"but row {wrong.argmax()} has a negative entry or does not sum to 1."
        )
    if hasattr(y, "columns"):
        names = np.asarray(y.columns)
    else:
        names = np.arange(shares.shape[1]) if taxonomy is None else taxonomy.labels
    if len(names) != shares.shape[1]:
        raise ValueError(f"y has {shares.shape[1]} columns, but the taxonomy {len(names)} labels.")
    return names, sparse.csr_array(sparse.diags_array(1 / totals) @ shares)
