"""One job: fit a method on each prepared split, or run a study."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import joblib

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.facts import facts
from coverleaf.bench.workflow.running.measure import timed
from coverleaf.bench.workflow.running.sources import check_fetched
from coverleaf.bench.workflow.running.warmup import start_workers, warm_up
from coverleaf.bench.workflow.specs import Encoder, FitJob
from coverleaf.features.encoders import TUNER
from coverleaf.pipeline import learner, tuning
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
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
        entry, own = _fit_split(job, learner.rows_for(method, split))
        runs.append(entry)
        arrays |= {f"{split.seed}/{name}": array for name, array in own.items()}
    status = "done" if all(entry["metrics"]["converged"] for entry in runs) else "not converged"
    return Record(status, runs=runs, checksums=checksums, arrays=arrays)


def _fit_split(job: FitJob, split: Split) -> tuple[dict[str, Any], dict[str, Any]]:
    if job.encoder is None:
        search = learner.build(job.method, split)
        _, measured = timed(partial(learner.fit, search, split))
    else:
        search, split, measured = _fit_with_tuning(job.method, job.encoder, split)
    model = learner.finish(search, job.method, split)
    family = adapt(model)
    metrics = facts(search, model) | family.training_facts(split.X_train, split.y_train)
    measured["converged"] = float(measured["converged"] and metrics.get("converged", True))

    arrays = {"train_rows": split.train_rows, "test_rows": split.test_rows}
    arrays |= family.predict(split.X_test)
    if job.coding:
        arrays |= family.held_out(split)
    parameters = getattr(search, "best_params_", {}) | family.parameters()
    entry = {"seed": split.seed, "metrics": metrics | measured, "parameters": parameters}
    return entry | family.findings(job.method.raw), arrays


def _fit_with_tuning(method: MethodSpec, named: Encoder, given: Split) -> tuple[Any, Split, dict]:
    """The time covers tuning and embedding the training rows, but not importing torch."""
    check_fetched(named)
    encoder = tuning.base_encoder(named.model, named.revision)
    import_module(TUNER)
    if method.raw:  # it does its own tuning
        folder = {"encoder": str(encoder._files().folder)}
        search = learner.build(replace(method, params=folder | method.params), given)
        return search, given, timed(partial(learner.fit, search, given))[1]

    split, first = timed(partial(tuning.tune, given, encoder))
    search = learner.build(method, split)
    _, measured = timed(partial(learner.fit, search, split))
    measured |= {name: measured[name] + first[name] for name in ("fit_seconds", "fit_cpu_seconds")}
    measured |= {
        "tuning_cpu_seconds": first["fit_cpu_seconds"],
        "tuned": float(split.X_final is not None),
    }
    return search, replace(split, X_test=tuning.new_features(given, encoder)), measured
