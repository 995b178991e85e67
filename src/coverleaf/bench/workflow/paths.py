"""Where a run keeps each file. The rules take these as patterns, and the plan fills them in."""

import json
from pathlib import Path, PurePosixPath
from typing import Any

from coverleaf.files import SHIPPED

SNAKEFILE = str(SHIPPED / "Snakefile")

DOWNLOAD = "data/downloads/{name}"
FETCHED = "results/fetched/{name}.txt"  # empty, or why the download failed
ENCODER = "results/encoders/{key}.txt"  # empty, or why the encoder cannot be had
EMBEDDED = "results/embedded/{key}.npz"
PREPARED = "results/prepared/{dataset}/{key}.joblib"
COMPILED = "results/compiled/{learner}-{key}"
RECORD = "results/records/{dataset}/{method}/{key}.npz"
GATHERED = "results/gathered/{suite}"
GRID_FILES = ("grid.csv.gz", "grid-views.csv.gz")
GATHERED_FILES = ("run.json", "results.csv", "rows.csv.gz", *GRID_FILES)
COMPOSED = "results/composed/{suite}"  # a report, before its files are copied to their places
CHECKED = "results/checked/{suite}"
REPORT = "reports/{suite}"
REPORT_FILES = ("README.md", "results.csv", "run.json", *GRID_FILES)  # beside index.html
FIGURE = "reports/{suite}/figures/{stem}"
TABLE = "reports/{suite}/tables/{stem}"
LOG = "results/logs/{rule}/{job}.log"
LOCK = ".snakemake/coverleaf.lock"


def description(prepared: str) -> str:
    """What `prepare` found in a data set, or why it could not read it."""
    return str(PurePosixPath(prepared).with_suffix(".json"))


def record_log(record: str) -> str:
    return str(PurePosixPath(record).with_suffix(".log"))


def log(rule: str, job: str) -> str:
    return LOG.format(rule=rule, job=job)


def read_description(prepared: str) -> dict[str, Any]:
    return json.loads(Path(description(prepared)).read_bytes())
