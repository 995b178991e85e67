"""The jobs that a config asks for.

A job's output is named by a digest of everything that it depends on. So an edit reruns just the
jobs it touches, suites share their common jobs, and no stale file can pass for a fresh one.
"""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from coverleaf.bench import fingerprint
from coverleaf.bench.config import Config
from coverleaf.files import SHIPPED

# Keys that change how a report reads, and no result.
_WORDING = ("title", "role", "notes", "credit", "published", "void", "absent", "experiments")


@dataclass(frozen=True)
class Job:
    """One run of `python -m coverleaf.bench STEP`, which is given `spec` as JSON."""

    output: str
    spec: dict[str, Any]
    inputs: tuple[str, ...] = ()


def downloads(config: Config) -> dict[str, dict[str, Any]]:
    """URLs and checksum of each file, by its path in a mirror."""
    own = {
        _download_name(name, entry): {"urls": [entry["url"]], "sha256": entry["sha256"]}
        for name, entry in config["datasets"].items()
        if "url" in entry
    }
    return config["downloads"] | own


def prepare_job(config: Config, name: str, repeats: list[int], folds: int) -> Job:
    """Read a data set, and make the splits, folds and features of some repeats."""
    entry = _settings(config["datasets"][name])
    names = [_download_name(name, entry)] if "url" in entry else entry.get("files", [])
    fetched = tuple(f"data/downloads/{file}" for file in names)
    checksums = {file: downloads(config)[file]["sha256"].lower() for file in names}
    if "folder" in entry:
        entry["path"] = config[entry["folder"]]
    reader = entry.get("reader", "coverleaf.datasets.tables.load_table")
    code = fingerprint.code("coverleaf.bench.prepare", reader)
    settings = deepcopy(entry)

    places: list[tuple[Any, str]] = [(entry, "path"), (entry, "test")]
    places += [(entry.get("taxonomy"), "parents"), (entry.get("names"), "file")]
    for holder, key in places:
        if isinstance(holder, dict) and key in holder:
            given = holder[key]
            holder[key] = _local(given)
            checksums[given] = fingerprint.checksum(Path(holder[key]))

    key = fingerprint.digest(settings, checksums, repeats, folds, code)
    spec = {
        "entry": entry,
        "reader": reader,
        "files": fetched or [entry["path"]],
        "fetched": dict(zip(fetched, names, strict=True)),
        "checksums": checksums,
        "repeats": repeats,
        "folds": folds,
    }
    return Job(f"results/prepared/{name}/{key}.joblib", spec, fetched)


def fit_job(
    config: Config, dataset: str, method: str, prepared: Job | None, experiment: Config
) -> Job:
    """Fit one method on the prepared splits, or run one study."""
    entry = _settings(config["methods"][method])
    maker = entry.get("make") or entry["study"]
    spec = {
        "method": entry,
        "dataset": dataset,
        "prepared": prepared and prepared.output,
        "compiled": {name: compiled(name) for name in fingerprint.learners(maker)},
        "timing": experiment.get("timing", False),
        "coding": experiment.get("coding", False),
    }
    key = fingerprint.digest(spec, fingerprint.code("coverleaf.bench.fit", maker))
    data = [prepared.output, prepared.output.replace(".joblib", ".json")] if prepared else []
    inputs = (*data, *spec["compiled"].values())
    return Job(f"results/records/{dataset}/{method}/{key}.npz", spec, inputs)


def compiled(learner: str) -> str:
    """The folder of Numba's cache for one of our packages."""
    code = fingerprint.code(f"coverleaf.{learner}.warmup")
    return f"results/compiled/{learner}-{code}"


def _settings(entry: Config) -> Config:
    return deepcopy({key: value for key, value in sorted(entry.items()) if key not in _WORDING})


def _download_name(name: str, entry: Config) -> str:
    return f"{name}/{Path(urlsplit(entry['url']).path).name or 'data.csv'}"


def _local(path: str) -> str:
    if path.startswith("examples:"):
        return str(SHIPPED / "data/examples" / path.removeprefix("examples:"))
    return str(Path(path).expanduser())
