"""From a config to what the workflow's rules ask: which jobs make a suite, and their files."""

from importlib.util import find_spec
from typing import Any

from coverleaf.bench.workflow import fingerprint
from coverleaf.bench.workflow.planning import encoders, jobs
from coverleaf.bench.workflow.planning.config import (
    check,
    experiments_of,
    is_fitted,
    members,
    refuse_stand_ins,
    role,
)
from coverleaf.bench.workflow.specs import Cell, EmbedJob, Encoder, FitJob, GatherJob, PrepareJob
from coverleaf.config import Config, require
from coverleaf.errors import InputError
from coverleaf.features.encoders import extras

NO_DATASET = "study"  # stands for the data set of an experiment that has none


class Plan:
    """Jobs are worked out on demand, so that a suite needs only its own files to exist."""

    def __init__(self, config: Config) -> None:
        check(config)
        self.config = config
        self.downloads = jobs.downloads(config)
        self._jobs: dict[str, Any] = {}  # by their outputs
        self._gathers: dict[str, GatherJob] = {}

    def gather(self, suite: str) -> GatherJob:
        """The job that scores a suite's records."""
        if suite not in self._gathers:
            self._gathers[suite] = self._plan_suite(suite)
        return self._gathers[suite]

    def job(self, output: str, dataset: str) -> Any:
        """The PrepareJob or FitJob that writes `output`."""
        # A job on a cluster reads the Snakefile anew and is told only its output.
        for experiment in self.config["experiments"]:
            if output not in self._jobs and dataset in self._datasets(experiment):
                self._cells(experiment, dataset)
        return self._jobs[output]

    def shared(self, output: str) -> EmbedJob | Encoder:
        """What several data sets may share, so that its path names none."""
        for experiment in self.config["experiments"]:
            methods = self._methods(experiment)
            for dataset in members(self.config, experiment, "datasets"):
                if output not in self._jobs and jobs.encoders_of(self.config, dataset, methods):
                    self._cells(experiment, dataset)
        return self._jobs[output]

    def parts(self, suite: str) -> list[str]:
        """The suites that `suite` includes whole, each of which gets its own report too."""
        named = [] if self.config.get("only") else self.config["suites"][suite]
        return [part.removeprefix("suite:") for part in named if part.startswith("suite:")]

    def downloads_of(self, suite: str) -> list[str]:
        """The names of the downloads that a suite reads."""
        readers = [self._jobs[output] for output in self.gather(suite).prepared]
        return sorted({name for job in readers for name in job.data.downloads})

    def _plan_suite(self, suite: str) -> GatherJob:
        config = self.config
        require([suite], config["suites"], "There is no suite")
        cells: list[Cell] = []
        absent: dict[str, str] = {}
        for experiment in experiments_of(config, suite):
            absent |= self._absent(experiment)
            self._look_up_encoders(experiment)
            for dataset in self._datasets(experiment):
                cells += self._cells(experiment, dataset)
        cells = _selected(config, suite, cells)
        for cell in cells:
            refuse_stand_ins(config, cell)
        datasets = [cell.dataset for cell in cells if cell.dataset in config["datasets"]]
        used = {
            "experiments": {c.experiment: config["experiments"][c.experiment] for c in cells},
            "datasets": {name: config["datasets"][name] for name in datasets},
            "methods": {cell.method: config["methods"][cell.method] for cell in cells},
        }
        compiled = {path for cell in cells for path in self._jobs[cell.record].compiled.values()}
        code = fingerprint.code("coverleaf.bench.workflow.running.gather")
        return GatherJob(suite, used, cells, config.get("only"), absent, sorted(compiled), code)

    def _cells(self, name: str, dataset: str) -> list[Cell]:
        """Plan the jobs of one experiment on one data set. Each fit is a cell."""
        experiment = self.config["experiments"][name]
        first_seed = experiment.get("first_seed", 0)
        seeds = list(range(first_seed, first_seed + experiment.get("repeats", 1)))
        per_job = experiment.get("repeats_per_job", len(seeds))
        grid_repeats = experiment.get("grid_repeats", 0 if experiment.get("timing") else 3)
        cells = []
        for start in range(0, len(seeds), per_job):
            batch, prepared = seeds[start : start + per_job], None
            if dataset != NO_DATASET:
                if embed := jobs.embed_job(self.config, dataset, batch):
                    self._add(embed)
                folds = experiment.get("folds", 5), experiment.get("folds_used")
                prepared = self._add(jobs.prepare_job(self.config, dataset, batch, *folds))
            for method in self._methods(name):
                end = first_seed + experiment.get("repeats_of", {}).get(method, len(seeds))
                repeats = [seed for seed in batch if seed < end]
                if repeats and is_fitted(experiment, dataset, method):
                    limit = None if repeats == batch else len(repeats)
                    grid_tests = sum(seed < first_seed + grid_repeats for seed in repeats)
                    fit = jobs.fit_job(
                        self.config, dataset, method, prepared, experiment, limit, grid_tests
                    )
                    cells.append(Cell(name, dataset, method, repeats, self._add(fit), prepared))
        return cells

    def _add(self, job: EmbedJob | PrepareJob | FitJob) -> str:
        self._jobs[job.output] = job
        if not isinstance(job, PrepareJob) and job.encoder:
            self._jobs[job.encoder.receipt] = job.encoder
        return job.output

    def _look_up_encoders(self, experiment: str) -> None:
        """Stop if tuning lacks torch, and learn the revision of each encoder that is new here."""
        methods = self._methods(experiment)
        for dataset in members(self.config, experiment, "datasets"):
            if any(jobs.method_on(self.config, method, dataset).tune for method in methods):
                extras.require_torch()
            for model in jobs.encoders_of(self.config, dataset, methods):
                encoders.look_up(model)

    def _datasets(self, experiment: str) -> list[str]:
        """Those of an experiment's data sets that can be had."""
        names = members(self.config, experiment, "datasets")
        return [name for name in names if not self._lacks_data(name)] if names else [NO_DATASET]

    def _methods(self, experiment: str) -> list[str]:
        """Those of an experiment's methods that can run here."""
        names = members(self.config, experiment, "methods")
        return [name for name in names if not self._lacks_library(name)]

    def _absent(self, experiment: str) -> dict[str, str]:
        """What the report says of each of the others."""
        config, absent = self.config, {}
        for name in filter(self._lacks_data, members(config, experiment, "datasets")):
            absent[name] = config["datasets"][name]["absent"]
        for name in filter(self._lacks_library, members(config, experiment, "methods")):
            absent[role(config["methods"], name)] = config["methods"][name]["absent"]
        return absent

    def _lacks_data(self, dataset: str) -> bool:
        folder = self.config["datasets"][dataset].get("folder")
        return folder is not None and not self.config.get(folder)

    def _lacks_library(self, method: str) -> bool:
        library = self.config["methods"][method].get("needs")
        return library is not None and find_spec(library) is None


def _selected(config: Config, suite: str, cells: list[Cell]) -> list[Cell]:
    """The cells that `only` takes: DATASET, METHOD or DATASET/METHOD, or several with commas."""
    if not cells:
        raise InputError(f"The suite {suite} has no data set and method that can run here.")
    if not config.get("only"):
        return cells
    wanted = [part.strip() for part in config["only"].split(",")]
    for part in wanted:
        if not any(part in _names(config, cell) for cell in cells):
            raise InputError(f"only={part} matches no data set or method of the suite {suite}.")
    return [cell for cell in cells if _names(config, cell).intersection(wanted)]


def _names(config: Config, cell: Cell) -> set[str]:
    datasets = {cell.dataset, role(config["datasets"], cell.dataset)}
    methods = {cell.method, role(config["methods"], cell.method)}
    return datasets | methods | {f"{d}/{m}" for d in datasets for m in methods}
