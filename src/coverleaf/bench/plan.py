"""From a config to what the workflow's rules ask: which jobs make a suite, and their files."""

from importlib.util import find_spec
from typing import Any

from coverleaf.bench import fingerprint, jobs
from coverleaf.bench.config import Config, checked, require, role
from coverleaf.bench.jobs import Job
from coverleaf.errors import InputError

NO_DATASET = "study"


class Plan:
    """Jobs are worked out on demand, so that a suite needs only its own files to exist."""

    def __init__(self, config: Config) -> None:
        self.config = checked(config)
        self.downloads = jobs.downloads(self.config)
        self._jobs: dict[str, Job] = {}
        self._gathers: dict[str, Job] = {}

    def gather(self, suite: str) -> Job:
        """The job that scores a suite's records."""
        if suite not in self._gathers:
            self._gathers[suite] = self._plan_suite(suite)
        return self._gathers[suite]

    def job(self, output: str, dataset: str) -> Job:
        """The prepare or fit job that writes `output`."""
        # A job on a cluster reads the Snakefile anew and is told only its output.
        for name in self.config["experiments"]:
            if output in self._jobs:
                break
            if dataset in (self._members(name, "datasets") or [NO_DATASET]):
                self._cells(name, dataset)
        return self._jobs[output]

    def _plan_suite(self, suite: str) -> Job:
        config = self.config
        require([suite], config["suites"], "There is no suite")
        joined = [name for name, e in config["experiments"].items() if suite in e.get("suites", ())]
        experiments, cells = {}, []
        absent: dict[str, str] = {}
        for name in dict.fromkeys([*config["suites"][suite], *joined]):
            datasets, methods = self._members(name, "datasets"), self._members(name, "methods")
            absent |= {d: config["datasets"][d]["absent"] for d in datasets if self._lacks_data(d)}
            absent |= {
                role(config["methods"], m): config["methods"][m]["absent"]
                for m in methods
                if self._lacks_library(m)
            }
            own = [c for d in datasets or [NO_DATASET] for c in self._cells(name, d)]
            own = [cell for cell in own if self._is_wanted(cell)]
            if own:
                experiments[name] = config["experiments"][name]
                cells += own
        if not cells:
            raise InputError(
                f"only={config.get('only')} matches no data set or method of the suite {suite}."
            )
        used = {"experiments": experiments}
        for part in ("dataset", "method"):
            entries = config[f"{part}s"]
            used[f"{part}s"] = {c[part]: entries[c[part]] for c in cells if c[part] in entries}
        records = tuple(dict.fromkeys(cell["record"] for cell in cells))
        compiled = {f for record in records for f in self._jobs[record].spec["compiled"].values()}
        spec = {
            "suite": suite,
            "only": config.get("only"),
            "config": used,
            "absent": absent,
            "cells": cells,
            "compiled": sorted(compiled),
            "code": fingerprint.code("coverleaf.bench.gather"),
        }
        prepared = sorted({cell["prepared"] for cell in cells} - {None})
        return Job(f"results/gathered/{suite}", spec, (*records, *prepared, *sorted(compiled)))

    def _members(self, experiment: str, part: str) -> list[str]:
        """The experiment's own data sets or methods, and those that join it."""
        joined = [n for n, e in self.config[part].items() if experiment in e.get("experiments", ())]
        return list(dict.fromkeys([*self.config["experiments"][experiment].get(part, ()), *joined]))

    def _cells(self, name: str, dataset: str) -> list[dict[str, Any]]:
        if self._lacks_data(dataset):
            return []
        experiment = self.config["experiments"][name]
        count = experiment.get("repeats", 1)
        step = experiment.get("repeats_per_job", count)
        cells = []
        for first in range(0, count, step):
            repeats = list(range(first, min(first + step, count)))
            prepared = None
            if dataset != NO_DATASET:
                folds = experiment.get("folds", 5)
                prepared = jobs.prepare_job(self.config, dataset, repeats, folds)
                self._jobs[prepared.output] = prepared
            for method in self._members(name, "methods"):
                if self._lacks_library(method):
                    continue
                fit = jobs.fit_job(self.config, dataset, method, prepared, experiment)
                self._jobs[fit.output] = fit
                cell = {"experiment": name, "dataset": dataset, "method": method}
                files = {"record": fit.output, "prepared": prepared and prepared.output}
                cells.append(cell | files | {"repeats": repeats})
        return cells

    def _lacks_data(self, dataset: str) -> bool:
        folder = self.config["datasets"].get(dataset, {}).get("folder")
        return folder is not None and not self.config.get(folder)

    def _lacks_library(self, method: str) -> bool:
        library = self.config["methods"][method].get("needs")
        return library is not None and find_spec(library) is None

    def _is_wanted(self, cell: dict[str, Any]) -> bool:
        """Whether `only`, which is DATASET, METHOD or DATASET/METHOD, takes the cell."""
        dataset, method = cell["dataset"], cell["method"]
        datasets = {dataset, self.config["datasets"].get(dataset, {}).get("role")}
        methods = {method, role(self.config["methods"], method)}
        first, slash, second = (self.config.get("only") or "").partition("/")
        if slash:
            return first in datasets and second in methods
        return not first or first in datasets | methods
