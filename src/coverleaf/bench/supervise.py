"""Run a fit in a process of its own, so that even a crash or a hang leaves a record."""

import multiprocessing
import os
import shutil
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from coverleaf.bench.record import Record


def supervise(spec: dict[str, Any], output: Path) -> None:
    timeout = spec["method"].get("timeout")
    with TemporaryDirectory(prefix="coverleaf-") as cache:
        # Each job compiles into its own copy, so jobs that start together share no cache file.
        for folder in spec["compiled"].values():
            shutil.copytree(folder, cache, dirs_exist_ok=True)
        os.environ["NUMBA_CACHE_DIR"] = cache
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=(spec, output))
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


def _work(spec: dict[str, Any], output: Path) -> None:
    from joblib.externals.loky import get_reusable_executor

    from coverleaf.bench.fit import run

    try:
        record = run(spec)
    except Exception as error:  # a user's method may raise anything
        traceback.print_exc()
        record = Record("failed", f"{type(error).__name__}: {' '.join(str(error).split())[:400]}")
    record.write(output)
    if multiprocessing.active_children():
        get_reusable_executor().shutdown(kill_workers=True)  # or exit waits for idle workers
