"""Pay for compilation and for starting workers before any clock runs."""

import time
from importlib import import_module

import joblib
import numpy as np
from scipy import sparse

from coverleaf.taxonomy import Taxonomy


def warm_up(learner: str) -> None:
    """Run the compiled code of "covering" or "kernel" on a few rows, or load it from the cache."""
    # Imported by name, so that a job's fingerprint holds only the learner that it uses.
    package = import_module(f"coverleaf.{learner}")
    rng = np.random.default_rng(0)
    y = np.resize(["11", "12", "21"], 30)
    X = rng.normal(size=(30, 3)) + (y == "11")[:, None]
    if learner == "covering":
        fits = [
            (package.SetCoveringMachineCV(), X, y == "11"),
            (package.PacBayesSCMCV(), X, y == "11"),
            (package.PacBayesSCMCV(refine=False), X, y == "11"),
            (package.PacBayesSCMCV(select_by="bound"), X, y == "11"),
        ]
    else:
        tree = {"taxonomy": Taxonomy.from_prefixes(["11", "12", "21"]), "variances": "level"}
        fits = [
            (package.KernelLogisticCV(variances="class", widths="class"), X, y),
            (package.KernelLogisticCV(), X, y == "11"),
            (package.KernelLogisticCV(kernel="linear", **tree), sparse.csr_matrix(X), y),
        ]
    for model, rows, labels in fits:
        model.fit(rows, labels).predict(rows)


def start_workers(jobs: int) -> None:
    """Start joblib's pool, which a search with as many jobs then reuses."""
    if jobs > 1:
        joblib.Parallel(jobs)(joblib.delayed(_load_libraries)() for _ in range(jobs))


def _load_libraries() -> None:
    import_module("sklearn.model_selection")
    import_module("sklearn.svm")
    time.sleep(0.5)  # so that each worker takes one of these tasks
