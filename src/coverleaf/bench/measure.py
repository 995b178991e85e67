"""Time and memory of a fit."""

import resource
import sys
import time
import warnings
from typing import Any

import psutil
from sklearn.exceptions import ConvergenceWarning


def timed_fit(model: Any, X: Any, y: Any) -> dict[str, float]:
    """Fit `model`. It has converged if nothing in the fit, a search's folds included, warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        wall, cpu = time.perf_counter(), time.process_time()
        model.fit(X, y)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(message, file=sys.stderr)
    return {
        "fit_seconds": wall,
        "fit_cpu_seconds": cpu,
        "peak_memory_mb": peak_memory_mb(),
        "converged": not any(issubclass(w.category, ConvergenceWarning) for w in caught),
    }


def peak_memory_mb() -> float:
    """The peak of this process so far, plus what its workers hold of their own."""
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    workers = psutil.Process().children(recursive=True)
    return (peak + sum(worker.memory_full_info().uss for worker in workers)) / 2**20
