"""What a job asks of a cluster. The figures are generous, since a job past them is killed."""

from pathlib import Path

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.specs import EmbedJob, FitJob, PrepareJob

_BASE_MB = 1500
_STUDY_MB, _STUDY_MINUTES = 6000, 60
_TUNING_MB, _TUNING_MINUTES = 6000, 240  # the most steps, on long texts, without bfloat16
_MOST_SQUARE_MB = 4000  # past their memory budgets our learners stop storing all pairs of rows


def prepare_mb(job: PrepareJob | EmbedJob) -> int:
    """Character n-grams and compressed sources are many times the size of their file."""
    size = _source_mb(job)
    return int(_BASE_MB + min(300 * size, 4000 + 10 * size))


def prepare_minutes(job: PrepareJob | EmbedJob) -> int:
    return int(10 + 2 * _source_mb(job))


def embed_minutes(job: EmbedJob) -> int:
    """A small encoder on one core reads about a megabyte of text in two minutes."""
    return int(10 + 20 * _source_mb(job))


def _source_mb(job: PrepareJob | EmbedJob) -> float:
    """The size of the files that a job reads. One that could not be fetched counts as empty."""
    given = map(Path, job.data.table.path)
    files = [file for path in given for file in (path.rglob("*.*") if path.is_dir() else [path])]
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6


def fit_threads(job: FitJob, cores: int) -> int:
    """A job whose time is compared takes every core, so that nothing runs beside it."""
    return cores if job.timing else job.method.jobs or 1


def fit_mb(job: FitJob) -> int:
    """Room for the pairs of rows, and for a solver's arrays of rows or features by classes."""
    if (size := _size(job)) is None:
        return _STUDY_MB
    square = 0 if size["kind"] in ("text", "counts") else 16e-6 * size["train_rows"] ** 2
    arrays = 1e-6 * size["classes"] * (400 * size["rows"] + 250 * size["features"])
    tuning = _TUNING_MB if job.method.tune else 0
    return int(_BASE_MB + min(square, _MOST_SQUARE_MB) + arrays + tuning)


def fit_minutes(job: FitJob) -> int:
    if job.method.timeout:
        return int(job.method.timeout / 60 + 5)
    if (size := _size(job)) is None:
        return _STUDY_MINUTES
    work = size["train_rows"] * (size["train_rows"] + 200 * size["classes"])
    tuning = _TUNING_MINUTES if job.method.tune else 0
    return int(10 + size["repeats"] * (work / 1e7 + tuning))


def _size(job: FitJob) -> dict | None:
    if job.method.study or not job.prepared:
        return None
    description = paths.read_description(job.prepared)
    return None if "failure" in description else description
