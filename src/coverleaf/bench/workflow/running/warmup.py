"""Pay for compilation and for starting workers before any clock runs."""

import time
from importlib import import_module

import joblib


def warm_up(learner: str) -> None:
    """Run the compiled code of "covering" or "kernel" on a few rows, or load it from the cache."""
    # Imported by name, so that a job's fingerprint holds only the learner that it uses.
    import_module(f"coverleaf.{learner}.warmup").warm_up()


def start_workers(jobs: int) -> None:
    """Start joblib's pool, which a search with as many jobs then reuses."""
    if jobs > 1:
        joblib.Parallel(jobs)(joblib.delayed(_load_libraries)() for _ in range(jobs))


def _load_libraries() -> None:
    import_module("sklearn.model_selection")
    import_module("sklearn.svm")
    time.sleep(0.5)  # so that each worker takes one of these tasks
