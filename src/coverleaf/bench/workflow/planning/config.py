"""Load the config and name its mistakes, before any job starts."""

import re
import warnings
from collections.abc import Iterable, Sequence
from copy import deepcopy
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
# The keys of a data set that name columns, sheets or cells.
_NAMES = (
    *("target", "text", "groups", "order", "drop", "categorical", "numeric", "with", "weight"),
    *("taxonomy", "names", "sheet", "book_sheet", "book_columns", "missing"),
)


class _TextLoader(yaml.SafeLoader):
    """Reads numbers, truth values and dates as the text that was typed."""


for _tag in ("int", "float", "bool", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", yaml.SafeLoader.construct_yaml_str)


def load(files: Sequence[Path] = ()) -> Config:
    """The shipped config with `files` merged in, as Snakemake merges them."""
    from snakemake.utils import update_config

    config: Config = {}
    shipped: Config = {}
    for file in (*SHIPPED_CONFIGS, *files):
        try:
            content = yaml.safe_load(file.read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"Cannot read {file}: {' '.join(str(error).split())}") from error
        if not isinstance(content, dict):
            raise InputError(f"{file} must hold keys such as `datasets:` or `methods:`.")
        if file in SHIPPED_CONFIGS:
            update_config(shipped, deepcopy(content))
        else:
            _doubt_names(content, shipped, file.name)
        update_config(config, content)
    return with_names_as_typed(config, files)


def _doubt_names(own: Config, shipped: Config, file: str) -> None:
    """An entry with another file or class may be meant as a new one, and its name be a slip."""
    for part, source in (("datasets", "path"), ("datasets", "files"), ("methods", "make")):
        for name, entry in own[part].items() if isinstance(own.get(part), dict) else ():
            ours = shipped[part].get(name, {})
            is_other = isinstance(entry, dict) and source in entry.keys() & ours.keys()
            if is_other and entry[source] != ours[source] and (taken := ours.keys() - entry.keys()):
                warnings.warn(
                    f"{file}: {_clash(part, name)}, so yours gets our {', '.join(sorted(taken))}. "
                    "If you did not mean that, give yours another name.",
                    stacklevel=1,
                )


def _clash(part: str, name: str) -> str:
    return f"{name!r} is also one of Coverleaf's own {part}, and the two are merged"


def with_names_as_typed(config: Config, files: Iterable[str | Path]) -> Config:
    """YAML reads 61, 1.10 and no as numbers and a truth value; as a column's name each is text."""
    for file in files:
        content = Path(file).read_bytes()
        read, typed = yaml.safe_load(content), yaml.load(content, _TextLoader)
        if not all(isinstance((part or {}).get("datasets"), dict) for part in (read, config)):
            continue
        for name, entry in read["datasets"].items():
            merged, text = config["datasets"].get(name), typed["datasets"].get(name)
            if not all(isinstance(each, dict) for each in (entry, merged, text)):
                continue
            merged |= {
                key: text[key] for key in _NAMES if key in entry and merged[key] == entry[key]
            }
            if isinstance(entry.get("ranges"), dict) and merged["ranges"] == entry["ranges"]:
                merged["ranges"] = dict(zip(text["ranges"], entry["ranges"].values(), strict=False))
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
        if error.validator == "oneOf" and len(error.absolute_path) == 2:
            part, name = error.absolute_path
            if name in load()[part]:
                raise InputError(f"{where}: {_clash(part, name)}. Give yours another name.")
        hint = error.schema.get("description") if error.validator in ("oneOf", "not") else None
        raise InputError(f"{where}: {hint or error.message}")

    for name, dataset in config["datasets"].items():
        require(dataset.get("files", ()), config["downloads"], f"{name} names the unknown download")
    for name, experiment in config["experiments"].items():
        for part in ("datasets", "methods", "suites"):
            what = f"config.experiments.{name}.{part} has the unknown name"
            require(experiment.get(part, ()), config[part], what)
        what = f"config.experiments.{name}.repeats_of has the unknown method"
        require(experiment.get("repeats_of", ()), config["methods"], what)
        for part in ("datasets", "methods"):
            shown = [role(config[part], entry) for entry in experiment.get(part, ())]
            if len(set(shown)) < len(shown):
                raise InputError(f"config.experiments.{name}.{part}: two entries have one role.")
    for name, parts in config["suites"].items():
        known = [*config["experiments"], *(f"suite:{other}" for other in config["suites"])]
        require(parts, known, f"suite {name} names the unknown experiment")
    for name in config["suites"]:
        experiments_of(config, name)
    for part in ("datasets", "methods"):
        for name, entry in config[part].items():
            what = f"config.{part}.{name}.experiments has the unknown name"
            require(entry.get("experiments", ()), config["experiments"], what)
    return config


def experiments_of(config: Config, suite: str, within: tuple[str, ...] = ()) -> list[str]:
    """A suite lists experiments, and as `suite:NAME` all those of another suite."""
    if suite in within:
        raise InputError(f"suite {suite} contains itself.")
    found: list[str] = []
    for part in config["suites"][suite]:
        inner = part.removeprefix("suite:")
        found += [part] if inner == part else experiments_of(config, inner, (*within, suite))
    found += [name for name, e in config["experiments"].items() if suite in e.get("suites", ())]
    return list(dict.fromkeys(found))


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
