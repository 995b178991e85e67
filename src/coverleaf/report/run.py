"""The gathered files of one run, with look-ups that answer for missing results too."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError

FORMAT = 1
CELL = ["experiment", "dataset", "method"]
# `reject_error` is the mean error over these shares of rejected rows.
REJECTED = np.linspace(0.025, 0.25, 10)
# Names are read as typed: a method called NA or 010 keeps its name.
_AS_TYPED = {"dtype": dict.fromkeys([*CELL, "metric"], str), "keep_default_na": False}


def read_run(folder: Path) -> dict[str, Any]:
    """Read run.json, the description of what was run."""
    path = folder / "run.json"
    try:
        run = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        raise InputError(f"{path} is not a run description of format {FORMAT}")
    return run


def read_results(folder: Path) -> pd.DataFrame:
    """Read results.csv, one line for each metric of each repeat."""
    return _read_csv(folder / "results.csv", {"repeat": int, "metric": str, "value": float})


def _read_csv(path: Path, columns: dict[str, Any]) -> pd.DataFrame:
    numbers = [name for name, kind in columns.items() if kind is float]
    try:
        gaps = {name: ["", "nan"] for name in numbers}
        frame = pd.read_csv(path, usecols=[*CELL, *columns], na_values=gaps, **_AS_TYPED)
        return frame.astype(columns)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


@dataclass(frozen=True)
class Experiment:
    """Some methods on some data sets. `run` is all of run.json."""

    name: str
    run: dict[str, Any]
    scores: dict[tuple[str, str], dict[str, dict[int, float]]]
    test_rows: dict[tuple[str, str], pd.DataFrame]

    @cached_property
    def spec(self) -> dict[str, Any]:
        return self.run["experiments"][self.name]

    @cached_property
    def title(self) -> str:
        return self.spec.get("title") or self.name

    @cached_property
    def section(self) -> str:
        return self.spec.get("section", "generic")

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        return [cell for cell in self.run["cells"] if cell["experiment"] == self.name]

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Every (data set, method) that has results or failed, in the config's order."""
        failed = [(c["dataset"], c["method"]) for c in self.cells if c["status"] != "done"]
        found = dict.fromkeys([*self.scores, *failed])
        datasets = list(dict.fromkeys([*self.spec["datasets"], *(d for d, _ in found)]))
        methods = list(dict.fromkeys([*self.spec["methods"], *(m for _, m in found)]))
        return [(d, m) for d in datasets for m in methods if (d, m) in found]

    @cached_property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(dataset for dataset, _ in self.pairs))

    @cached_property
    def methods(self) -> list[str]:
        found = [method for _, method in self.pairs]
        return [m for m in dict.fromkeys([*self.spec["methods"], *found]) if m in found]

    @cached_property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(metric for cell in self.scores.values() for metric in cell))

    def about(self, dataset: str) -> dict[str, Any]:
        return self.run["datasets"].get(dataset, {})

    def values(self, dataset: str, method: str, metric: str) -> dict[int, float]:
        """A metric by repeat; empty where it was not measured."""
        return self.scores.get((dataset, method), {}).get(metric, {})

    def mean(self, dataset: str, method: str, metric: str) -> float:
        """A metric's mean over repeats; NaN where it was not measured."""
        values = self.values(dataset, method, metric)
        return sum(values.values()) / len(values) if values else math.nan

    def having(self, metric: str, dataset: str | None = None) -> list[str]:
        """The methods that have a metric, on one data set or on any."""
        datasets = self.datasets if dataset is None else [dataset]
        return [m for m in self.methods if any(self.values(d, m, metric) for d in datasets)]

    def trouble(self, dataset: str, method: str) -> str:
        """What went wrong with a cell ("failed", "not converged", ...), or nothing."""
        found = {
            c["status"] for c in self.cells if (c["dataset"], c["method"]) == (dataset, method)
        }
        if 0 in self.values(dataset, method, "converged").values():
            found.add("not converged")
        partly = "partly " if (dataset, method) in self.scores else ""
        return ", ".join(
            status if status == "not converged" else partly + status
            for status in sorted(found - {"done"})
        )

    def label(self, dataset: str, method: str) -> str:
        """A method's name, marked with its trouble."""
        trouble = self.trouble(dataset, method)
        return f"{method} ({trouble})" if trouble else method


def reject_curve(rows: pd.DataFrame, shares: np.ndarray) -> np.ndarray:
    """Percent error on the rows kept, when the least confident `shares` of them are rejected."""
    rows = rows.sort_values("confidence", ascending=False, kind="stable")
    errors = np.cumsum(1 - rows.correct.to_numpy())
    # Rows of equal confidence cannot be told apart, so their errors are spread evenly among them.
    ends = np.flatnonzero(np.append(np.diff(rows.confidence) != 0, True))
    kept = np.maximum(1, np.round((1 - shares) * len(rows)))
    return 100 * np.interp(kept, np.append(0, ends + 1), np.append(0, errors[ends])) / kept


def load_experiments(folder: Path, run: dict[str, Any], results: pd.DataFrame) -> list[Experiment]:
    experiments = {name: Experiment(name, run, {}, {}) for name in run["experiments"]}
    measured = results[results.experiment.isin(experiments)].dropna(subset="value")
    for line in measured.itertuples():
        metric = line.metric
        if metric.startswith("bound") and run["datasets"].get(line.dataset, {}).get("void"):
            metric = f"nominal_{metric}"
        cell = experiments[line.experiment].scores.setdefault((line.dataset, line.method), {})
        cell.setdefault(metric, {})[line.repeat] = line.value
    if (folder / "rows.csv.gz").exists():
        columns = {"repeat": int, "row": int, "correct": float, "confidence": float}
        rows = _read_csv(folder / "rows.csv.gz", columns | {"is_probability": float})
        for (name, dataset, method), group in rows[rows.experiment.isin(experiments)].groupby(CELL):
            experiments[name].test_rows[dataset, method] = group
            if group.confidence.notna().all() and (dataset, method) in experiments[name].scores:
                experiments[name].scores[dataset, method]["reject_error"] = {
                    repeat: float(reject_curve(part, REJECTED).mean())
                    for repeat, part in group.groupby("repeat")
                }
    return list(experiments.values())
