"""One job: fit a method on each prepared split, or run a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import joblib

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.facts import facts
from coverleaf.bench.workflow.running.measure import timed
from coverleaf.bench.workflow.running.sources import check_fetched
from coverleaf.bench.workflow.running.warmup import start_workers, warm_up
from coverleaf.bench.workflow.specs import FitJob
from coverleaf.features.encoders import TUNER
from coverleaf.pipeline import tuning
from coverleaf.pipeline.costs import weighted_errors
from coverleaf.pipeline.fitting import Fit, Stage, fit
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.split import Split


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

    runs = []
    arrays: dict[str, Any] = {}
    for split in splits:
        entry, predictions = _fit_split(job, split)
        runs.append(entry)
        arrays |= {f"{split.seed}/{name}": array for name, array in predictions.items()}
    status = "done" if all(entry["metrics"]["converged"] for entry in runs) else "not converged"
    return Record(status, runs=runs, checksums=checksums, arrays=arrays)


def _fit_split(job: FitJob, split: Split) -> tuple[dict[str, Any], dict[str, Any]]:
    """A repeat's entry in the record, and its arrays."""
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
    return entry | family.findings(job.method.raw), arrays


def _test_labels(split: Split) -> Any:
    """As the estimator gives them: a user's method may have been fitted on whole numbers."""
    return split.y_test.astype(int) if split.y_train.dtype.kind == "i" else split.y_test


def _timed_fit(job: FitJob, split: Split) -> tuple[Fit, dict[str, float]]:
    """The time covers tuning and embedding the training rows, but not importing torch."""
    encoder = None
    if job.encoder is not None:
        check_fetched(job.encoder)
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
