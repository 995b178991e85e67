"""Small fits that reach all of this package's compiled code."""

import numpy as np
from scipy import sparse

from coverleaf.kernel import KernelLogisticCV
from coverleaf.taxonomy import Taxonomy


def warm_up() -> None:
    y = np.resize(["11", "12", "21"], 30)
    X = np.random.default_rng(0).normal(size=(30, 3)) + (y == "11")[:, None]
    tree = Taxonomy.from_prefixes(["11", "12", "21"])
    for model, rows, labels in (
        (KernelLogisticCV(variances="class", widths="class"), X, y),
        (KernelLogisticCV(), X, y == "11"),
        (KernelLogisticCV("linear", taxonomy=tree, solver="newton"), sparse.csr_matrix(X), y),
        (KernelLogisticCV("linear", taxonomy=tree, solver="rows"), sparse.csr_matrix(X), y),
    ):
        model.fit(rows, labels).predict(rows)
