"""The jobs that a config asks for.

A job's output is named by a digest of everything that it depends on. So an edit reruns just the
jobs it touches, suites share their common jobs, and no stale file can pass for a fresh one.
"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from coverleaf.bench.workflow import fingerprint, paths
from coverleaf.bench.workflow.planning import encoders
from coverleaf.bench.workflow.planning.config import table_spec
from coverleaf.bench.workflow.specs import (
    DataSpec,
    Download,
    EmbedJob,
    FitJob,
    PrepareJob,
    is_function,
)
from coverleaf.config import Config
from coverleaf.errors import InputError
from coverleaf.features.encoders import ON_ONNX, ON_TORCH, TUNER
from coverleaf.features.encoders.files import DEFAULT_MODEL, tunable
from coverleaf.files import SHIPPED
from coverleaf.pipeline import PILOT
from coverleaf.pipeline.specs import MethodSpec


def downloads(config: Config) -> dict[str, Download]:
    """Each file that may be fetched, by its path in a mirror."""
    by_url = {
        _download_name(name, entry): {"urls": [entry["url"]], "sha256": entry["sha256"]}
        for name, entry in config["datasets"].items()
        if "url" in entry
    }
    return {
        name: Download(name, entry["urls"], entry["sha256"].lower())
        for name, entry in (config["downloads"] | by_url).items()
    }


def frozen_encoder(dataset: Config) -> str | None:
    table = table_spec(dataset)
    named = table.embeddings or table.tune
    return DEFAULT_MODEL if named is True else named or None


def method_on(config: Config, name: str, dataset: str) -> MethodSpec:
    """A data set's `tune` holds for each method that can follow it and does not say otherwise."""
    entry = config["methods"][name]
    method = MethodSpec.from_config(entry, name)
    if "tune" not in entry and method.can_follow_tuning:
        return replace(method, tune=config["datasets"].get(dataset, {}).get("tune", False))
    if method.tune and not (method.can_follow_tuning or method.raw == "text"):
        raise InputError(f"methods.{name}: `tune` needs KernelLogisticCV with meaning and no grid.")
    return method


def encoders_of(config: Config, dataset: str, methods: list[str]) -> set[str]:
    entry = config["datasets"][dataset]
    is_tuned = any(method_on(config, method, dataset).tune for method in methods)
    tuned = tunable(table_spec(entry).embeddings) if is_tuned else None
    return {model for model in (frozen_encoder(entry), tuned) if model}


def embed_job(config: Config, name: str, repeats: list[int]) -> EmbedJob | None:
    if (model := frozen_encoder(config["datasets"][name])) is None:
        return None
    data, identity = _data(config, name)
    encoder = encoders.encoder(model, "best")
    runtimes = [ON_ONNX] if model == DEFAULT_MODEL else [ON_ONNX, ON_TORCH]
    code = fingerprint.code("coverleaf.bench.workflow.running.embed", *_readers(data), *runtimes)
    split = config["datasets"][name].get("split", {})
    if not {"keep", "keep_test"} & set(split):
        split, repeats = {}, []
    key = fingerprint.digest(identity, encoder.receipt, split, repeats, code)
    return EmbedJob(paths.EMBEDDED.format(key=key), data, encoder, split, repeats)


def prepare_job(
    config: Config, name: str, repeats: list[int], folds: int, folds_used: int | None = None
) -> PrepareJob:
    entry = config["datasets"][name]
    data, identity = _data(config, name)
    embed = embed_job(config, name, repeats)
    split = entry.get("split", {})
    embedded = embed.output if embed else None
    job = PrepareJob("", data, split, repeats, folds, embedded, folds_used)
    is_text = data.table.text or data.table.embeddings or data.table.code_book
    pilot = [PILOT] if is_text and data.table.features == "auto" else []
    code = fingerprint.code("coverleaf.bench.workflow.running.prepare", *_readers(data), *pilot)
    key = fingerprint.digest(asdict(job) | {"data": identity}, code)
    return replace(job, output=paths.PREPARED.format(dataset=name, key=key))


def fit_job(
    config: Config,
    dataset: str,
    name: str,
    prepared: str | None,
    experiment: Config,
    limit: int | None,
    grid_tests: int = 0,
) -> FitJob:
    method, entry = method_on(config, name, dataset), config["datasets"].get(dataset, {})
    encoder = (
        encoders.encoder(tunable(table_spec(entry).embeddings), "torch") if method.tune else None
    )
    job = FitJob(
        "",
        method,
        dataset,
        prepared,
        compiled={package: _compiled(package) for package in fingerprint.learners(method.maker)},
        timing=experiment.get("timing", False),
        coding=experiment.get("coding", False),
        limit=limit,
        encoder=encoder,
        grid_tests=grid_tests,
        metrics=list(filter(is_function, experiment.get("metrics", []))),
    )
    adapters = [f"coverleaf.pipeline.families.{package}" for package in job.compiled]
    tuner = [TUNER] if method.tune else []
    names = [method.maker, *adapters, *tuner, *job.metrics]
    code = fingerprint.code("coverleaf.bench.workflow.running.fit", *names)
    key = fingerprint.digest(asdict(job), code)
    return replace(job, output=paths.RECORD.format(dataset=dataset, method=name, key=key))


def _data(config: Config, name: str) -> tuple[DataSpec, Any]:
    """How to read a data set, and what identifies it wherever Coverleaf is installed."""
    entry, known = config["datasets"][name], downloads(config)
    stated, reader, options = table_spec(entry), entry.get("reader"), entry.get("options", {})
    fetched = [_download_name(name, entry)] if "url" in entry else list(entry.get("files", []))
    files = [paths.DOWNLOAD.format(name=file) for file in fetched]
    checksums = {file: known[file].sha256 for file in fetched}

    def place(given: str) -> str:
        if given in known and not Path(given).exists():
            fetched.append(given)
            checksums[given] = known[given].sha256
            return paths.DOWNLOAD.format(name=given)
        checksums[given] = fingerprint.checksum(_local(given))
        return str(_local(given))

    if "folder" in entry:
        stated = replace(stated, path=(config[entry["folder"]],))
    table = stated.relocated(place)
    table = replace(table, path=(*files, *table.path))
    data = DataSpec(table, reader, options, list(dict.fromkeys(fetched)), checksums)
    return data, [reader, replace(stated, path=()).stated(), options, checksums]


def _readers(data: DataSpec) -> list[str]:
    return [data.reader] if data.reader else []


def _compiled(learner: str) -> str:
    """The folder of Numba's cache for one of our packages."""
    key = fingerprint.code(f"coverleaf.{learner}.warmup")
    return paths.COMPILED.format(learner=learner, key=key)


def _download_name(name: str, entry: Config) -> str:
    return f"{name}/{Path(urlsplit(entry['url']).path).name or 'data.csv'}"


def _local(path: str) -> Path:
    if path.startswith("examples:"):
        return SHIPPED / "data/examples" / path.removeprefix("examples:")
    return Path(path).expanduser()
