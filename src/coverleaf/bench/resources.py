"""What a job asks of a cluster. The figures are generous, since a job past them is killed."""

import json
from pathlib import Path

from coverleaf.bench.jobs import Job

_BASE_MB = 1500
_STUDY_MB, _STUDY_MINUTES = 6000, 60
_MOST_SQUARE_MB = 4000  # past their memory budgets our learners stop storing all pairs of rows


def prepare_mb(job: Job) -> int:
    """Character n-grams and compressed sources are many times the size of their file."""
    size = _source_mb(job)
    return int(_BASE_MB + min(300 * size, 4000 + 10 * size))


def prepare_minutes(job: Job) -> int:
    return int(10 + 2 * _source_mb(job))


def _source_mb(job: Job) -> float:
    """The size of the files that a prepare job reads."""
    paths = [Path(file) for file in job.spec["files"]]
    files = [file for path in paths for file in (path.rglob("*.*") if path.is_dir() else [path])]
    return sum(file.stat().st_size for file in files) / 1e6


def fit_threads(job: Job, cores: int) -> int:
    """A job whose time is compared takes every core, so that nothing runs beside it."""
    return cores if job.spec["timing"] else job.spec["method"].get("jobs", 1)


def fit_mb(job: Job) -> int:
    """Room for the pairs of rows, and for a solver's arrays of rows or features by classes."""
    if "study" in job.spec["method"]:
        return _STUDY_MB
    size = _size(job)
    square = 0 if size["kind"] in ("text", "counts") else 16e-6 * size["train_rows"] ** 2
    arrays = 1e-6 * size["classes"] * (400 * size["rows"] + 250 * size["features"])
    return int(_BASE_MB + min(square, _MOST_SQUARE_MB) + arrays)


def fit_minutes(job: Job) -> int:
    if "timeout" in job.spec["method"]:
        return int(job.spec["method"]["timeout"] / 60 + 5)
    if "study" in job.spec["method"]:
        return _STUDY_MINUTES
    size = _size(job)
    work = size["train_rows"] * (size["train_rows"] + 200 * size["classes"])
    return int(10 + size["repeats"] * work / 1e7)


def _size(job: Job) -> dict:
    return json.loads(Path(job.spec["prepared"]).with_suffix(".json").read_bytes())
