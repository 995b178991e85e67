"""What each step of the workflow is told. A spec travels to its job as JSON."""

import json
from dataclasses import asdict, dataclass, field, is_dataclass
from types import UnionType
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from coverleaf.pipeline.specs import FeatureSpec, MethodSpec


@dataclass(frozen=True)
class Spec:
    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return _built(cls, json.loads(text))


def _built(kind: Any, value: Any) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _built(hints[name], item) for name, item in value.items()})
    if get_origin(kind) is UnionType and isinstance(value, dict):
        return _built(get_args(kind)[0], value)
    if get_origin(kind) is list:
        return [_built(get_args(kind)[0], item) for item in value]
    return value


@dataclass(frozen=True)
class Download(Spec):
    name: str  # its path in a mirror
    urls: list[str]
    sha256: str


@dataclass(frozen=True)
class Encoder(Spec):
    """An encoder that a job needs on its machine before it starts."""

    model: str
    revision: str | None  # None for a folder, and for a name that the hub did not answer to
    way: Literal["best", "torch"]
    receipt: str


@dataclass(frozen=True)
class DataSpec:
    """A data set is `reader(*files, **options)`."""

    reader: str
    files: list[str]
    options: dict[str, Any]
    downloads: list[str]  # the names of those files that are fetched
    checksums: dict[str, str]


@dataclass(frozen=True)
class EmbedJob(Spec):
    """Embed a data set's texts, once for all of its splits and methods."""

    output: str
    data: DataSpec
    encoder: Encoder
    split: dict[str, Any]  # with the repeats, says which rows are used; empty if all are
    repeats: list[int]
    language: str | None


@dataclass(frozen=True)
class PrepareJob(Spec):
    """Read a data set, and make the splits, folds and features of some repeats."""

    output: str
    data: DataSpec
    features: FeatureSpec
    split: dict[str, Any]
    repeats: list[int]
    folds: int
    embedded: str | None = None
    folds_used: int | None = None  # the first so many; None is all


@dataclass(frozen=True)
class FitJob(Spec):
    """Fit one method on the prepared splits, or run one study."""

    output: str
    method: MethodSpec
    dataset: str
    prepared: str | None
    compiled: dict[str, str] = field(default_factory=dict)  # Numba's cache, by package
    timing: bool = False
    coding: bool = False
    limit: int | None = None  # fit only so many of the splits
    encoder: Encoder | None = None  # that the method tunes


@dataclass(frozen=True)
class Cell:
    """One job's place in a suite's tables."""

    experiment: str
    dataset: str
    method: str
    repeats: list[int]
    record: str
    prepared: str | None


@dataclass(frozen=True)
class GatherJob(Spec):
    """Score a suite's records. `config` holds the entries that the suite uses."""

    suite: str
    config: dict[str, Any]
    cells: list[Cell]
    only: str | None = None
    absent: dict[str, str] = field(default_factory=dict)
    compiled: list[str] = field(default_factory=list)
    code: str = ""

    @property
    def records(self) -> list[str]:
        return list(dict.fromkeys(cell.record for cell in self.cells))

    @property
    def prepared(self) -> list[str]:
        return sorted({cell.prepared for cell in self.cells if cell.prepared})
