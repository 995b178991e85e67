"""From a config to what the workflow's rules ask: which jobs make a suite, and their files."""

from importlib.util import find_spec
from typing import Any

from coverleaf.bench.workflow import fingerprint
from coverleaf.bench.workflow.planning import encoders, jobs
from coverleaf.bench.workflow.planning.config import Config, checked, experiments_of, require, role
from coverleaf.bench.workflow.specs import Cell, EmbedJob, Encoder, GatherJob
from coverleaf.errors import InputError
from coverleaf.features.encoders import extras

NO_DATASET = "study"


class Plan:
    """Jobs are worked out on demand, so that a suite needs only its own files to exist."""

    def __init__(self, config: Config) -> None:
        self.config = checked(config)
        self.downloads = jobs.downloads(self.config)
        self._jobs: dict[str, Any] = {}
        self._gathers: dict[str, GatherJob] = {}

    def gather(self, suite: str) -> GatherJob:
        """The job that scores a suite's records."""
        if suite not in self._gathers:
            self._gathers[suite] = self._plan_suite(suite)
        return self._gathers[suite]

    def job(self, output: str, dataset: str) -> Any:
        """The PrepareJob or FitJob that writes `output`."""
        # A job on a cluster reads the Snakefile anew and is told only its output.
        for name in self.config["experiments"]:
            if output in self._jobs:
                break
            if dataset in (self._members(name, "datasets") or [NO_DATASET]):
                self._cells(name, dataset)
        return self._jobs[output]

    def shared(self, output: str) -> EmbedJob | Encoder:
        """What several data sets may share, so that its path names none."""
        for name in self.config["experiments"]:
            methods = self._members(name, "methods")
            for dataset in self._members(name, "datasets"):
                if output not in self._jobs and jobs.encoders_of(self.config, dataset, methods):
                    self._cells(name, dataset)
        return self._jobs[output]

    def parts(self, suite: str) -> list[str]:
        """The suites that `suite` includes whole, each of which gets its own report too."""
        named = [] if self.config.get("only") else self.config["suites"][suite]
        return [part.removeprefix("suite:") for part in named if part.startswith("suite:")]

    def _plan_suite(self, suite: str) -> GatherJob:
        config = self.config
        require([suite], config["suites"], "There is no suite")
        experiments, cells = {}, []
        absent: dict[str, str] = {}
        for name in experiments_of(config, suite):
            datasets, methods = self._members(name, "datasets"), self._members(name, "methods")
            absent |= {d: config["datasets"][d]["absent"] for d in datasets if self._lacks_data(d)}
            absent |= {
                role(config["methods"], m): config["methods"][m]["absent"]
                for m in methods
                if self._lacks_library(m)
            }
            runnable = [method for method in methods if not self._lacks_library(method)]
            if any(jobs.method_on(config, m, d).tune for d in datasets for m in runnable):
                extras.require_torch()
            for model in {m for d in datasets for m in jobs.encoders_of(config, d, runnable)}:
                encoders.look_up(model)
            own = [c for d in datasets or [NO_DATASET] for c in self._cells(name, d)]
            own = [cell for cell in own if self._is_wanted(cell)]
            if own:
                experiments[name] = config["experiments"][name]
                cells += own
        for part in (config.get("only") or "").split(","):
            if not any(self._takes(part.strip(), cell) for cell in cells):
                raise InputError(f"only={part} matches no data set or method of the suite {suite}.")
        named = [cell.dataset for cell in cells if cell.dataset in config["datasets"]]
        used = {
            "experiments": experiments,
            "datasets": {name: config["datasets"][name] for name in named},
            "methods": {cell.method: config["methods"][cell.method] for cell in cells},
        }
        compiled = {f for cell in cells for f in self._jobs[cell.record].compiled.values()}
        code = fingerprint.code("coverleaf.bench.workflow.running.gather")
        return GatherJob(suite, used, cells, config.get("only"), absent, sorted(compiled), code)

    def _members(self, experiment: str, part: str) -> list[str]:
        """The experiment's own data sets or methods, and those that join it."""
        joined = [n for n, e in self.config[part].items() if experiment in e.get("experiments", ())]
        return list(dict.fromkeys([*self.config["experiments"][experiment].get(part, ()), *joined]))

    def _cells(self, name: str, dataset: str) -> list[Cell]:
        if self._lacks_data(dataset):
            return []
        experiment = self.config["experiments"][name]
        start = experiment.get("first_seed", 0)
        seeds = list(range(start, start + experiment.get("repeats", 1)))
        step = experiment.get("repeats_per_job", len(seeds))
        methods = [m for m in self._members(name, "methods") if not self._lacks_library(m)]
        cells = []
        for first in range(0, len(seeds), step):
            repeats, prepared = seeds[first : first + step], None
            if dataset != NO_DATASET:
                self._add(jobs.embed_job(self.config, dataset, repeats))
                folds = experiment.get("folds", 5), experiment.get("folds_used")
                prepared = self._add(jobs.prepare_job(self.config, dataset, repeats, *folds))
            for method in methods:
                end = start + experiment.get("repeats_of", {}).get(method, len(seeds))
                if own := [seed for seed in repeats if seed < end]:
                    limit = None if own == repeats else len(own)
                    fit = jobs.fit_job(self.config, dataset, method, prepared, experiment, limit)
                    cells.append(Cell(name, dataset, method, own, self._add(fit), prepared))
        return cells

    def _add(self, job: Any) -> str:
        if job is None:
            return ""
        self._jobs[job.output] = job
        if encoder := getattr(job, "encoder", None):
            self._jobs[encoder.receipt] = encoder
        return job.output

    def _lacks_data(self, dataset: str) -> bool:
        folder = self.config["datasets"].get(dataset, {}).get("folder")
        return folder is not None and not self.config.get(folder)

    def _lacks_library(self, method: str) -> bool:
        library = self.config["methods"][method].get("needs")
        return library is not None and find_spec(library) is None

    def _is_wanted(self, cell: Cell) -> bool:
        """Whether `only` takes the cell: DATASET, METHOD or DATASET/METHOD, or several."""
        parts = (self.config.get("only") or "").split(",")
        return any(self._takes(part.strip(), cell) for part in parts)

    def _takes(self, part: str, cell: Cell) -> bool:
        datasets = {cell.dataset, self.config["datasets"].get(cell.dataset, {}).get("role")}
        methods = {cell.method, role(self.config["methods"], cell.method)}
        first, slash, second = part.partition("/")
        if slash:
            return first in datasets and second in methods
        return not self.config.get("only") or first in datasets | methods
