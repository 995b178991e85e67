"""Time and memory of a fit."""

import multiprocessing
import re
import resource
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from sklearn.exceptions import ConvergenceWarning

from coverleaf.bench.workflow.running.warmup import warm_up


def timed_fit(model: Any, X: Any, y: Any) -> dict[str, float]:
    with timed() as cost:
        model.fit(X, y)
    return cost


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Yield the cost of the block, filled in at its end.

    It has converged if nothing in it warned, a search's folds included.
    """
    cost: dict[str, float] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        wall, cpu = time.perf_counter(), time.process_time()
        yield cost
        cost["fit_seconds"] = time.perf_counter() - wall
        cost["fit_cpu_seconds"] = time.process_time() - cpu
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(message, file=sys.stderr)
    cost["peak_memory_mb"] = peak_memory_mb()
    cost["converged"] = not any(issubclass(w.category, ConvergenceWarning) for w in caught)


def isolated_fit(model: Any, X: Any, y: Any, *learners: str) -> tuple[Any, dict[str, float]]:
    """`timed_fit` in a new process, so that the peak memory is that of this fit alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_warm_fit, model, X, y, learners).result()


def _warm_fit(model: Any, X: Any, y: Any, learners: tuple[str, ...]) -> tuple[Any, dict]:
    for learner in learners:
        warm_up(learner)
    return model, timed_fit(model, X, y)


def peak_memory_mb() -> float:
    """The peak of this process so far, plus what its workers hold of their own."""
    if sys.platform == "linux":  # where getrusage would count the parent's peak as well
        peak = 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    else:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    workers = psutil.Process().children(recursive=True)
    return (peak + sum(map(_own_bytes, workers))) / 2**20


def _own_bytes(worker: psutil.Process) -> int:
    try:
        try:
            return worker.memory_full_info().uss
        except psutil.AccessDenied:  # as on macOS; the resident size counts shared pages too
            return worker.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
