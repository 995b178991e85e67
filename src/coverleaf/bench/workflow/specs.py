"""What each step of the workflow is told. A spec travels to its job as JSON."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from coverleaf.pipeline.specs import MethodSpec
from coverleaf.reading.spec import TableSpec


@dataclass(frozen=True)
class Spec:
    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return TypeAdapter(cls).validate_python(json.loads(text))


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
    """A data set is a `table`, which a `reader` of its own may read with further `options`."""

    table: TableSpec
    reader: str | None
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


@dataclass(frozen=True)
class PrepareJob(Spec):
    """Read a data set, and make the splits, folds and features of some repeats."""

    output: str
    data: DataSpec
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
    metrics: list[str] = field(default_factory=list)  # a user's functions, by dotted name
    grid_tests: int = 0  # on so many first splits, every point of a grid is fitted and tested too


def is_function(metric: str) -> bool:
    """Whether a metric of an experiment is a user's dotted function, and not a scorer's name."""
    return "." in metric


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
