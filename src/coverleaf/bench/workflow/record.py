"""One job's result on disk: a NumPy archive of JSON and plain arrays."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from coverleaf.bench.workflow import provenance
from coverleaf.errors import InputError
from coverleaf.files import atomic
from coverleaf.pipeline.grids import json_value

FORMAT = 1
FAILURES = ("failed", "timed out")


@dataclass(frozen=True)
class Record:
    """`runs` has one entry a repeat: its seed, what was measured, and the chosen parameters.

    `arrays["SEED/NAME"]` holds that repeat's row numbers and predictions. A study has no runs,
    and gives its `rows` of results.csv instead.
    """

    status: str  # "done", "not converged", "timed out" or "failed"
    message: str = ""
    runs: list[dict[str, Any]] = field(default_factory=list)
    rows: list[Any] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    origin: dict[str, Any] = field(default_factory=provenance.describe)
    arrays: dict[str, Any] = field(default_factory=dict)

    def write(self, path: Path) -> None:
        header = {key: value for key, value in vars(self).items() if key != "arrays"}
        text = json.dumps({"format": FORMAT, **header}, default=json_value)
        with atomic(path) as scratch:
            np.savez(scratch, header=np.frombuffer(text.encode(), np.uint8), **self.arrays)

    @classmethod
    def read(cls, path: Path, arrays: bool = True) -> "Record":
        with np.load(path, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header.pop("format") > FORMAT:
                raise InputError(f"{path} was written by a newer Coverleaf.")
            names = [name for name in archive if name != "header" and arrays]
            return cls(**header, arrays={name: archive[name] for name in names})
