"""Run a fit in a process of its own, so that even a crash or a hang leaves a record."""

import multiprocessing
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from coverleaf.bench import paths
from coverleaf.bench.record import Record
from coverleaf.bench.specs import FitJob


def supervise(job: FitJob) -> None:
    output, timeout = Path(job.output), job.method.timeout
    if job.prepared and (failure := paths.read_description(job.prepared).get("failure")):
        Record("failed", failure).write(output)
        return
    with TemporaryDirectory(prefix="coverleaf-") as cache:
        # Each job compiles into its own copy, so jobs that start together share no cache file.
        for folder in job.compiled.values():
            shutil.copytree(folder, cache, dirs_exist_ok=True)
        os.environ["NUMBA_CACHE_DIR"] = cache
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=(job,))
        worker.start()
        worker.join(timeout)
        if worker.is_alive():
            for child in psutil.Process(worker.pid).children(recursive=True):
                child.kill()
            worker.kill()
            worker.join()
            Record("timed out", f"It was stopped after {timeout:g} s.").write(output)
        elif worker.exitcode or not output.exists():
            Record("failed", f"Its process ended with code {worker.exitcode}.").write(output)


def _work(job: FitJob) -> None:
    from joblib.externals.loky import get_reusable_executor

    from coverleaf.bench.running.fit import run
    from coverleaf.bench.running.sources import logged

    try:
        record = run(job)
    except Exception as error:  # a user's method may raise anything
        record = Record("failed", logged(error))
    record.write(Path(job.output))
    if multiprocessing.active_children():
        get_reusable_executor().shutdown(kill_workers=True)  # or exit waits for idle workers
