"""The gathered files of one run, with look-ups that answer for missing results too."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.bench.report.grids import VIEWS_FILE, GridView, views_of
from coverleaf.bench.report.titles import Titles
from coverleaf.errors import InputError
from coverleaf.pages.document import TableRow

FORMAT = 1
CELL = ["experiment", "dataset", "method"]
Pair = tuple[str, str]  # (data set, method)
Scores = dict[Pair, dict[str, dict[int, float]]]  # by metric, then by repeat
# `reject_error` is the mean error over these shares of rejected rows.
REJECTED = np.linspace(0.025, 0.25, 10)
_ROWS = {"repeat": int, "row": int, "correct": float, "confidence": float, "is_probability": float}
_GRID = {"params": str, "metric": str, "mean": float, "sd": float, "repeats": int}
# What a row adds to each of a taxonomy's scores. Only some experiments have these columns.
TREE_COLUMNS = ("prec", "taxo", "taxo_argmax", "pacc", "pacc_argmax")
_OPTIONAL = dict.fromkeys(TREE_COLUMNS, float) | {"label": object}
# Names are read as typed: a method called NA or 010 keeps its name.
_AS_TYPED = {"dtype": dict.fromkeys([*CELL, "metric", "label"], str), "keep_default_na": False}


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


def _read_csv(path: Path, columns: dict[str, Any], optional: dict[str, Any]) -> pd.DataFrame:
    try:
        header = pd.read_csv(path, nrows=0).columns
        columns = columns | {name: kind for name, kind in optional.items() if name in header}
        gaps = {name: ["", "nan"] for name, kind in columns.items() if kind is float}
        gaps["label"] = [""]
        frame = pd.read_csv(path, usecols=[*CELL, *columns], na_values=gaps, **_AS_TYPED)
        return frame.astype(columns)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


def _ordered(names: list[str], order: list[str]) -> list[str]:
    return [name for name in dict.fromkeys([*order, *names]) if name in names]


def is_on_the_papers(run: dict[str, Any]) -> bool:
    sections = {spec.get("section") for spec in run["experiments"].values()}
    return bool(sections & {"covering", "choices", "satimage", "hierarchy", "wider"})


def _titles(run: dict[str, Any], entries: dict[str, Any]) -> Titles:
    given = {name: entry.get("title") for name, entry in entries.items()}
    return Titles(given, quotation_marks=not is_on_the_papers(run))


def run_titles(run: dict[str, Any], kind: str) -> Titles:
    """The titles of all the run's "datasets", "methods" or "experiments"."""
    # A data set that could not be read is described in the config alone.
    entries = run["config"].get(kind, {}).items()
    return _titles(run, {entry.get("role", name): entry for name, entry in entries} | run[kind])


def curves(methods: Iterable[str]) -> dict[str, list[str]]:
    """The points of each learning curve. A method named M-250 is that of M at 250 rows."""
    points = defaultdict(list)
    for method in methods:
        points[re.sub(r"-\d+$", "", method)].append(method)
    return points


class Experiment:
    """Some methods on some data sets. `run` is all of run.json.

    `pairs` lists every (data set, method) that has results or failed, in the config's order.
    """

    def __init__(
        self, name: str, run: dict[str, Any], scores: Scores, test_rows: dict[Pair, pd.DataFrame]
    ) -> None:
        self.name, self.run, self.scores, self.test_rows = name, run, scores, test_rows
        self.views: dict[Pair, list[GridView]] = {}  # of each grid that was searched
        self.spec: dict[str, Any] = run["experiments"][name]
        self.config: dict[str, Any] = run["config"].get("experiments", {}).get(name, {})
        self.title: str = self.spec.get("title") or name
        self.section: str = self.spec.get("section", "generic")
        self.cells = [cell for cell in run["cells"] if cell["experiment"] == name]
        failed = [(c["dataset"], c["method"]) for c in self.cells if c["status"] != "done"]
        attempted = dict.fromkeys([*scores, *failed])
        self.datasets = _ordered([dataset for dataset, _ in attempted], self.spec["datasets"])
        self.methods = _ordered([method for _, method in attempted], self.spec["methods"])
        self.pairs = [pair for pair in product(self.datasets, self.methods) if pair in attempted]
        self.metrics = list(dict.fromkeys(metric for cell in scores.values() for metric in cell))
        self.dataset_titles = run_titles(run, "datasets")
        # Entries that share a role may differ in their titles, and run.json has only the last.
        described = {m: self.entry(m) or run["methods"].get(m, {}) for m in self.methods}
        self.method_titles = _titles(run, described)

    def about(self, dataset: str) -> dict[str, Any]:
        return self.run["datasets"].get(dataset, {})

    def entry(self, method: str) -> dict[str, Any]:
        """A method's entry in the config, such as its `inputs` and `rows`; empty for a study's."""
        listed = self.config.get("methods", ())
        for name, entry in self.run["config"].get("methods", {}).items():
            is_here = name in listed or self.name in entry.get("experiments", ())
            if is_here and entry.get("role", name) == method:
                return entry
        return {}

    def varies(self, other: "Experiment") -> bool:
        """Whether this experiment has choices, whose usual results the other one holds."""
        return self.section == "choices" and other.section == "covering" and self.run is other.run

    @property
    def repeats(self) -> set[int]:
        return {repeat for job in self.cells for repeat in job["repeats"]}

    @property
    def guests(self) -> list[str]:
        """The methods that joined by their own `experiments` key."""
        return [m for m in self.methods if self.name in self.entry(m).get("experiments", ())]

    @property
    def peers(self) -> list[str]:
        """The methods that the config marks `peer: true`. A section counts them as rivals."""
        return [method for method in self.methods if self.entry(method).get("peer")]

    def values(self, dataset: str, method: str, metric: str) -> dict[int, float]:
        """A metric by repeat; empty where it was not measured."""
        return self.scores.get((dataset, method), {}).get(metric, {})

    def mean(self, dataset: str, method: str, metric: str) -> float:
        """A metric's mean over repeats; NaN where it was not measured."""
        values = self.values(dataset, method, metric)
        return sum(values.values()) / len(values) if values else math.nan

    def means(self, metric: str) -> pd.DataFrame:
        """`mean` for data sets by methods."""
        means = [[self.mean(d, method, metric) for method in self.methods] for d in self.datasets]
        return pd.DataFrame(means, self.datasets, self.methods, dtype=float)

    def jobs(self, dataset: str, method: str) -> list[dict[str, Any]]:
        """What run.json says of each job that fitted some repeats of this pair."""
        return [job for job in self.cells if (job["dataset"], job["method"]) == (dataset, method)]

    def first_rules(self) -> dict[Pair, str]:
        """The rule that each method found on a data set's first split, if it gives one."""
        rules: dict[Pair, str] = {}
        for cell in self.cells:
            if cell.get("rule"):
                rules.setdefault((cell["dataset"], cell["method"]), cell["rule"])
        return rules

    def having(self, metric: str, dataset: str | None = None) -> list[str]:
        """The methods that have a metric, on one data set or on any."""
        datasets = self.datasets if dataset is None else [dataset]
        return [m for m in self.methods if any(self.values(d, m, metric) for d in datasets)]

    def trouble(self, dataset: str, method: str) -> str:
        """What went wrong with a cell ("failed", "not converged", ...), or nothing."""
        statuses = {job["status"] for job in self.jobs(dataset, method)} - {"done"}
        if 0 in self.values(dataset, method, "converged").values():
            statuses.add("not converged")
        partly = "partly " if (dataset, method) in self.scores else ""
        return ", ".join(s if s == "not converged" else partly + s for s in sorted(statuses))

    def label(self, dataset: str, method: str) -> str:
        """A method's title, marked with its trouble."""
        title, trouble = self.method_titles[method], self.trouble(dataset, method)
        return f"{title} ({trouble})" if trouble else title

    def named(self, dataset: str, method: str) -> TableRow:
        """The columns that open a table's row."""
        return {"Data set": self.dataset_titles[dataset], "Method": self.label(dataset, method)}


def reject_curve(rows: pd.DataFrame, shares: np.ndarray) -> np.ndarray:
    """Percent error on the rows kept, when the least confident `shares` of them are rejected."""
    rows = rows.sort_values("confidence", ascending=False, kind="stable")
    errors = np.cumsum(1 - rows.correct.to_numpy())
    # Rows of equal confidence cannot be told apart, so their errors are spread evenly among them.
    ends = np.flatnonzero(np.append(np.diff(rows.confidence) != 0, True))
    kept = np.maximum(1, np.round((1 - shares) * len(rows)))
    return 100 * np.interp(kept, np.append(0, ends + 1), np.append(0, errors[ends])) / kept


def load_experiments(folder: Path) -> list[Experiment]:
    """Read a gathered folder, or a report's, which lacks the test rows."""
    run = read_run(folder)
    scores: dict[str, Scores] = defaultdict(dict)
    test_rows: dict[str, dict[Pair, pd.DataFrame]] = defaultdict(dict)
    results = _read_csv(folder / "results.csv", {"repeat": int, "metric": str, "value": float}, {})
    for line in results.dropna(subset="value").itertuples():
        metric = line.metric
        is_void = run["datasets"].get(line.dataset, {}).get("void")
        if is_void and metric.startswith(("bound", "gibbs")):
            metric = f"nominal_{metric}"
        cell = scores[line.experiment].setdefault((line.dataset, line.method), {})
        cell.setdefault(metric, {})[line.repeat] = line.value
    if (folder / "rows.csv.gz").exists():
        every = _read_csv(folder / "rows.csv.gz", _ROWS, _OPTIONAL)
        for (name, dataset, method), rows in every.groupby(CELL):
            test_rows[name][dataset, method] = rows
            if rows.confidence.notna().all() and (dataset, method) in scores[name]:
                scores[name][dataset, method]["reject_error"] = {
                    repeat: float(reject_curve(part, REJECTED).mean())
                    for repeat, part in rows.groupby("repeat")
                }
    experiments = {n: Experiment(n, run, scores[n], test_rows[n]) for n in run["experiments"]}
    if (folder / VIEWS_FILE).exists():
        views = _read_csv(folder / VIEWS_FILE, _GRID, {})
        for (name, dataset, method), rows in views.groupby(CELL):
            experiments[name].views[dataset, method] = views_of(rows)
    return list(experiments.values())
