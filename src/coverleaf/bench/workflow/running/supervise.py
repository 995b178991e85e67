"""Run a fit in a process of its own, so that even a crash or a hang leaves a record."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.specs import FitJob

# Importing these takes longer than many a fit, so jobs are forked from a server that has them.
# Numba is not among them, since it reads its cache folder and its threads on import.
_PRELOADED = [
    *("pandas", "sklearn.ensemble", "sklearn.linear_model", "sklearn.model_selection"),
    *(f"{__package__}.{module}" for module in ("supervise", "fit", "sources")),
]
_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMBA")
# Starting a process polls all others, and two threads must not both read one exit code.
_POLLING = threading.Lock()


def supervise(job: FitJob, threads: int, log: str) -> None:
    output, timeout = Path(job.output), job.method.timeout
    Path(log).write_bytes(b"")
    if job.prepared and (failure := paths.read_description(job.prepared).get("failure")):
        Record("failed", failure).write(output)
        return
    multiprocessing.set_forkserver_preload(_PRELOADED)
    # A fork shares the server's pages, which would flatter a timed job's peak memory.
    fresh, forked = multiprocessing.get_context("spawn"), multiprocessing.get_context("forkserver")
    with TemporaryDirectory(prefix="coverleaf-") as cache:
        # Each job compiles into its own copy, so jobs that start together share no cache file.
        for folder in job.compiled.values():
            shutil.copytree(folder, cache, dirs_exist_ok=True)
        context = fresh if job.timing else forked
        worker = context.Process(target=_work, args=(job, threads, log, cache))
        with _POLLING, _safe_path():
            worker.start()
        if is_late := not wait([worker.sentinel], timeout):
            for child in psutil.Process(worker.pid).children(recursive=True):
                child.kill()
            worker.kill()
        with _POLLING:
            worker.join()
    if is_late:
        Record("timed out", f"It was stopped after {timeout:g} s.").write(output)
    elif worker.exitcode in (-signal.SIGINT, -signal.SIGTERM):
        raise InterruptedError("The fit was interrupted.")  # no record, so the next run makes it
    elif worker.exitcode or not output.exists():
        Record("failed", f"Its process ended with code {worker.exitcode}.").write(output)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A Python that is started meanwhile does not import from the working folder.

    The setting is undone, since a workflow that uses ours as a module has scripts of its own.
    """
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def _work(job: FitJob, threads: int, log: str, cache: str) -> None:
    gc.freeze()  # or each collection would search the preloaded libraries, and copy their pages
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with Path(log).open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    # Snakemake may have put the working folder there. `resolve` admits the files that we need.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    os.environ.update({f"{library}_NUM_THREADS": str(threads) for library in _THREADS})
    os.environ["VECLIB_MAXIMUM_THREADS"] = str(threads)

    from coverleaf.bench.workflow.running.cache import use_cache

    use_cache(cache)

    from joblib.externals.loky import get_reusable_executor
    from threadpoolctl import threadpool_limits

    from coverleaf.bench.workflow.running.fit import run
    from coverleaf.bench.workflow.running.sources import logged

    threadpool_limits(threads)  # for the libraries that were loaded before these variables were set
    try:
        record = run(job)
    except Exception as error:  # a user's method may raise anything
        record = Record("failed", logged(error))
    record.write(Path(job.output))
    if multiprocessing.active_children():
        get_reusable_executor().shutdown(kill_workers=True)  # or exit waits for idle workers
