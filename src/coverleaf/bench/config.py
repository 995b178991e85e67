"""Load the config and name its mistakes, before any job starts."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

Config = dict[str, Any]
SHIPPED_CONFIGS = (SHIPPED / "config.yaml", *sorted(SHIPPED.glob("config/*.yaml")))


def load(files: Sequence[Path] = ()) -> Config:
    """The shipped config with `files` merged in, as Snakemake merges them."""
    from snakemake.utils import update_config

    config: Config = {}
    for file in (*SHIPPED_CONFIGS, *files):
        try:
            content = yaml.safe_load(file.read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"Cannot read {file}: {' '.join(str(error).split())}") from error
        if not isinstance(content, dict):
            raise InputError(f"{file} must hold keys such as `datasets:` or `methods:`.")
        update_config(config, content)
    return config


def checked(config: Config) -> Config:
    """`config`, once it fits the schema and every name in it is defined."""
    config = {**config, "methods": _with_numbers(config["methods"])}
    schema = yaml.safe_load((SHIPPED / "workflow/schemas/config.schema.yaml").read_bytes())
    error = best_match(Draft202012Validator(schema).iter_errors(config))
    if error is not None:
        where = ".".join(["config", *map(str, error.absolute_path)])
        if error.validator == "additionalProperties":
            require(error.instance, error.schema["properties"], f"{where} has the unknown key")
        hint = error.schema.get("description") if error.validator in ("oneOf", "not") else None
        raise InputError(f"{where}: {hint or error.message}")

    for name, dataset in config["datasets"].items():
        require(dataset.get("files", ()), config["downloads"], f"{name} names the unknown download")
    for name, experiment in config["experiments"].items():
        for part in ("datasets", "methods", "suites"):
            what = f"config.experiments.{name}.{part} has the unknown name"
            require(experiment.get(part, ()), config[part], what)
        for part in ("datasets", "methods"):
            shown = [role(config[part], entry) for entry in experiment.get(part, ())]
            if len(set(shown)) < len(shown):
                raise InputError(f"config.experiments.{name}.{part}: two entries have one role.")
    for name, experiments in config["suites"].items():
        require(experiments, config["experiments"], f"suite {name} names the unknown experiment")
    for part in ("datasets", "methods"):
        for name, entry in config[part].items():
            what = f"config.{part}.{name}.experiments has the unknown name"
            require(entry.get("experiments", ()), config["experiments"], what)
    return config


def require(names: Iterable[Any], known: Iterable[str], complaint: str) -> None:
    """Raise `complaint` for the first of `names` that is not `known`, with the nearest that is."""
    known = list(known)
    for name in names:
        if name not in known:
            near = get_close_matches(str(name), known, n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(known)}."
            raise InputError(f"{complaint} {name!r}. {hint}")


def role(entries: Config, name: str) -> str:
    """The name under which a data set or method appears in results."""
    return entries[name].get("role", name)


def _with_numbers(value: Any) -> Any:
    """YAML 1.1 reads `1e-3` as text, which is never what a grid means."""
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    is_number = isinstance(value, str) and re.fullmatch(r"-?\d+\.?\d*[eE][-+]?\d+", value)
    return float(value) if is_number else value
