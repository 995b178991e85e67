"""One job: fit a method on each prepared split, or run a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone

from coverleaf.bench.workflow import paths, receipts
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.facts import facts, settings
from coverleaf.bench.workflow.running.grid_record import stored
from coverleaf.bench.workflow.running.measure import timed
from coverleaf.bench.workflow.running.warmup import start_workers, warm_up
from coverleaf.bench.workflow.specs import FitJob
from coverleaf.features.encoders import TUNER
from coverleaf.pipeline import tuning
from coverleaf.pipeline.costs import weighted_errors
from coverleaf.pipeline.fitting import Fit, Stage, fit
from coverleaf.pipeline.grids import SearchedGrid
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.refits import searched_by, with_test_errors
from coverleaf.pipeline.split import Split


@dataclass(frozen=True)
class _Searched:
    """A repeat's grid and, if its points are to be tested, an unfitted copy of what searched it."""

    grid: SearchedGrid
    estimator: Any = None
    split: Any = None


def run(job: FitJob) -> Record:
    method = job.method
    for package in job.compiled:
        warm_up(package)
    start_workers(method.jobs or 1)
    splits: list[Split] = joblib.load(job.prepared)[: job.limit] if job.prepared else []
    checksums = paths.read_description(job.prepared)["checksums"] if job.prepared else {}

    if method.study:
        data = {"dataset": job.dataset, "splits": splits} if splits else {}
        rows = list(resolve(method.study)(**data, **method.params))
        converged = all(row[-1] for row in rows if row[-2] == "converged")
        return Record("done" if converged else "not converged", rows=rows, checksums=checksums)

    runs, searches = [], []
    arrays: dict[str, Any] = {}
    for number, split in enumerate(splits):
        entry, predictions, search = _fit_split(job, split, number < job.grid_tests)
        runs.append(entry)
        searches.append(search)
        arrays |= {f"{split.seed}/{name}": array for name, array in predictions.items()}
    # Only after the last timed fit, whose peak memory would otherwise count this work.
    for entry, search in zip(runs, searches, strict=True):
        if search is not None:
            entry["grid"], scores = stored(_tested(job, search, entry["metrics"]), entry["seed"])
            arrays |= scores
    status = "done" if all(entry["metrics"]["converged"] for entry in runs) else "not converged"
    return Record(status, runs=runs, checksums=checksums, arrays=arrays)


def _tested(job: FitJob, search: _Searched, metrics: dict[str, float]) -> SearchedGrid:
    """The grid, with its test errors if they are wanted. Their cost is added to `metrics`."""
    if search.estimator is None:
        return search.grid
    with timed() as cost:
        grid = with_test_errors(search.grid, job.method, search.estimator, search.split)
    metrics["grid_test_cpu_seconds"] = cost["fit_cpu_seconds"]
    return grid


def _fit_split(
    job: FitJob, split: Split, tests_grid: bool
) -> tuple[dict[str, Any], dict[str, Any], _Searched | None]:
    """A repeat's entry in the record, its arrays, and what it searched."""
    fitted, measured = _timed_fit(job, split)
    search, family, split = fitted.search, fitted.family, fitted.split
    metrics = facts(search, fitted.estimator) | family.training_facts(split.X_train, split.y_train)
    for name in job.metrics:
        metrics[name] = float(resolve(name)(fitted.estimator, split.X_test, _test_labels(split)))
    measured["converged"] = float(measured["converged"] and metrics.get("converged", True))

    arrays = {"train_rows": split.train_rows, "test_rows": split.test_rows}
    arrays |= family.predict(split.X_test)
    if family.costs:
        metrics |= weighted_errors(split, arrays["predicted"], family.costs)
    if job.coding:
        arrays |= family.held_out(split)
    parameters = getattr(search, "best_params_", {}) | family.parameters()
    entry = {"seed": split.seed, "metrics": metrics | measured, "parameters": parameters}
    grid = searched_by(fitted)
    entry |= family.findings(job.method.raw) | {"settings": settings(search, grid, metrics)}
    if path := getattr(search, "path_", None):
        entry["path"] = path if np.ndim(search.variance_) == np.ndim(search.width_) == 0 else None
    if grid is None:
        return entry, arrays, None
    searched = _Searched(grid, clone(search), split) if tests_grid else _Searched(grid)
    return entry, arrays, searched


def _test_labels(split: Split) -> Any:
    """As the estimator gives them: a user's method may have been fitted on whole numbers."""
    return split.y_test.astype(int) if split.y_train.dtype.kind == "i" else split.y_test


def _timed_fit(job: FitJob, split: Split) -> tuple[Fit, dict[str, float]]:
    """The time covers tuning and embedding the training rows, but not importing torch."""
    encoder = None
    if job.encoder is not None:
        receipts.check(job.encoder.receipt)
        encoder = tuning.base_encoder(job.encoder.model, job.encoder.revision)
        import_module(TUNER)
    costs: dict[Stage, dict[str, float]] = {}

    @contextmanager
    def clock(stage: Stage, _: Split) -> Iterator[None]:
        with timed() as costs[stage]:
            yield

    fitted = fit(job.method, split, encoder, watch=clock)
    measured = costs["fitting"]
    if "tuning" in costs:
        for name in ("fit_seconds", "fit_cpu_seconds"):
            measured[name] += costs["tuning"][name]
        measured["tuning_cpu_seconds"] = costs["tuning"]["fit_cpu_seconds"]
        measured["tuned"] = float(fitted.is_tuned)
    return fitted, measured
