"""Name a config's mistakes before any job starts, and look up what it says."""

from collections.abc import Sequence
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from coverleaf.bench.workflow.specs import Cell
from coverleaf.config import Config, load, read, replaces_shipped, require, shipped
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED
from coverleaf.reading.spec import TableSpec

OWN_CONFIG = "coverleaf.yaml"
SCHEMA = SHIPPED / "workflow/schemas/config.schema.yaml"


def for_run(files: Sequence[str | Path], overrides: Config) -> Config:
    """The shipped config, then `files` or else the folder's coverleaf.yaml, then `overrides`."""
    return load(list(map(Path, files)) or list(Path().glob(OWN_CONFIG)), overrides)


def check(config: Config) -> None:
    """Raise an InputError unless `config` fits the schema and every name in it is defined."""
    _check_schema(config)
    for name, dataset in config["datasets"].items():
        try:
            table_spec(dataset)
        except InputError as why:
            raise InputError(f"config.datasets.{name}: {why}") from None
        require(dataset.get("files", ()), config["downloads"], f"{name} names the unknown download")
    for part in ("datasets", "methods"):
        for name, entry in config[part].items():
            complaint = f"config.{part}.{name}.experiments has the unknown name"
            require(entry.get("experiments", ()), config["experiments"], complaint)
    for name in config["experiments"]:
        _check_experiment(config, name)
    known = [*config["experiments"], *(f"suite:{suite}" for suite in config["suites"])]
    for name, parts in config["suites"].items():
        require(parts, known, f"suite {name} names the unknown experiment")
    for name in config["suites"]:
        experiments_of(config, name)  # which refuses a suite that contains itself


def _check_schema(config: Config) -> None:
    schema = read(SCHEMA)
    # A table's keys are those of TableSpec, which judges their values.
    schema["$defs"]["dataset"]["properties"] |= dict.fromkeys(TableSpec.config_keys(), True)
    error = best_match(Draft202012Validator(schema).iter_errors(config))
    if error is None:
        return
    where = ".".join(["config", *map(str, error.absolute_path)])
    if error.validator == "additionalProperties":
        require(error.instance, error.schema["properties"], f"{where} has the unknown key")
    if error.validator in ("oneOf", "not"):
        raise InputError(f"{where}: {error.schema['description']}")
    raise InputError(f"{where}: {error.message}")


def _check_experiment(config: Config, name: str) -> None:
    experiment, where = config["experiments"][name], f"config.experiments.{name}"
    for part in ("datasets", "methods", "suites"):
        require(experiment.get(part, ()), config[part], f"{where}.{part} has the unknown name")
    complaint = f"{where}.repeats_of has the unknown method"
    require(experiment.get("repeats_of", ()), config["methods"], complaint)
    listed = [*experiment.get("datasets", ()), *experiment["methods"]]
    for title, choice in experiment.get("choices", {}).items():
        require(choice, listed, f"{where}.choices.{title} replaces the unlisted name")
    for part in ("datasets", "methods"):
        require(members(config, name, part), config[part], f"{where}.choices has the unknown name")
        roles = [role(config[part], entry) for entry in experiment.get(part, ())]
        if len(set(roles)) < len(roles):
            raise InputError(f"{where}.{part}: two entries have one role.")


def refuse_stand_ins(config: Config, cell: Cell) -> None:
    """A shipped experiment must not report a user's data set or method as ours of that name."""
    ours = shipped()["experiments"].get(cell.experiment, {})
    for part, name in (("datasets", cell.dataset), ("methods", cell.method)):
        if name in ours.get(part, ()) and replaces_shipped(part, name, config[part][name]):
            raise InputError(
                f"config.{part}.{name} is your own, but the experiment {cell.experiment} means "
                f"Coverleaf's of that name. Give yours another name. To run it there too, add "
                f"`experiments: [{cell.experiment}]` to it."
            )


def experiments_of(config: Config, suite: str, within: tuple[str, ...] = ()) -> list[str]:
    """A suite lists experiments, and as `suite:NAME` all those of another suite."""
    if suite in within:
        raise InputError(f"suite {suite} contains itself.")
    names = []
    for part in config["suites"][suite]:
        if part.startswith("suite:"):
            names += experiments_of(config, part.removeprefix("suite:"), (*within, suite))
        else:
            names.append(part)
    names += [name for name, e in config["experiments"].items() if suite in e.get("suites", ())]
    return list(dict.fromkeys(names))


def members(config: Config, experiment: str, part: str) -> list[str]:
    """An experiment's "datasets" or "methods": those that it lists, that join it, or that one of
    its choices puts in another's place.
    """
    listed = config["experiments"][experiment].get(part, ())
    choices = config["experiments"][experiment].get("choices", {}).values()
    chosen = [new for choice in choices for old, new in choice.items() if old in listed]
    joined = [name for name, e in config[part].items() if experiment in e.get("experiments", ())]
    return list(dict.fromkeys([*listed, *chosen, *joined]))


def is_fitted(experiment: Config, dataset: str, method: str) -> bool:
    """An experiment with `choices` fits only the pairs that one of them changes."""
    if "choices" not in experiment:
        return True
    return any(
        (choice.get(d, d), choice.get(m, m)) == (dataset, method) != (d, m)
        for choice in experiment["choices"].values()
        for d in experiment.get("datasets", ())
        for m in experiment["methods"]
    )


def role(entries: Config, name: str) -> str:
    """The name under which a data set or method appears in results."""
    return entries.get(name, {}).get("role", name)


def table_spec(dataset: Config) -> TableSpec:
    return TableSpec.of({key: dataset[key] for key in TableSpec.config_keys() if key in dataset})
