"""One job: fit a method on each prepared split, or run a study."""

import json
from pathlib import Path
from typing import Any

import joblib

from coverleaf.bench.facts import facts
from coverleaf.bench.measure import timed_fit
from coverleaf.bench.record import Record
from coverleaf.bench.warmup import start_workers, warm_up
from coverleaf.pipeline import learner, predictions
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.split import Split


def run(spec: dict[str, Any]) -> Record:
    method = spec["method"]
    for package in spec["compiled"]:
        warm_up(package)
    start_workers(method.get("jobs", 1))
    splits: list[Split] = []
    checksums = {}
    if spec["prepared"]:
        prepared = Path(spec["prepared"])
        splits = joblib.load(prepared)
        checksums = json.loads(prepared.with_suffix(".json").read_bytes())["checksums"]

    if "study" in method:
        data = {"dataset": spec["dataset"], "splits": splits} if splits else {}
        rows = list(resolve(method["study"])(**data, **method.get("params", {})))
        converged = all(row[-1] for row in rows if row[-2] == "converged")
        return Record("done" if converged else "not converged", rows=rows, checksums=checksums)

    runs = []
    arrays: dict[str, Any] = {}
    for split in splits:
        entry, own = _fit_split(method, split, spec["coding"])
        runs.append(entry)
        arrays |= {f"{split.seed}/{name}": array for name, array in own.items()}
    status = "done" if all(entry["metrics"]["converged"] for entry in runs) else "not converged"
    return Record(status, runs=runs, checksums=checksums, arrays=arrays)


def _fit_split(
    method: dict[str, Any], split: Split, coding: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    search = learner.build(method, split)
    measured = timed_fit(search, split.X_train, split.y_train)
    model = learner.chosen(search)
    metrics = facts(search, model)
    measured["converged"] = float(measured["converged"] and metrics.get("converged", True))

    arrays = {"train_rows": split.train_rows, "test_rows": split.test_rows}
    arrays |= predictions.predict(model, split.X_test)
    if coding:
        arrays |= predictions.held_out(model, split)
    learned = {name: getattr(model, name, None) for name in ("variance_", "width_")}
    parameters = getattr(search, "best_params_", {}) | {
        name.rstrip("_"): value for name, value in learned.items() if value is not None
    }
    return {"seed": split.seed, "metrics": metrics | measured, "parameters": parameters}, arrays
