"""Bring a composed report into `reports/SUITE/`, where the rules copy each figure and table."""

import json
import shutil
from pathlib import Path

from coverleaf.bench.workflow import paths
from coverleaf.config import require
from coverleaf.files import atomic

_FILES = {
    "figures": (f"{paths.FIGURE}.png", f"{paths.FIGURE}.pdf"),
    "tables": (f"{paths.TABLE}.csv", f"{paths.TABLE}.tex"),
}


def figures_and_tables(composed: Path, suite: str) -> list[str]:
    """The paths that the figures and tables in the folder `composed` get in the suite's report."""
    return [
        pattern.format(suite=suite, stem=name)
        for kind, captions in _captions(composed).items()
        for name in captions
        for pattern in _FILES[kind]
    ]


def caption(composed: Path, kind: str, name: str) -> str:
    """The caption of one of the "figures" or "tables", on one line."""
    captions = _captions(composed)[kind]
    require([name], captions, f"Among the report's {kind} there is no")
    return " ".join(captions[name].split())


def page(composed: Path, suite: str) -> None:
    """Copy the page and the files beside it, and delete the figures and tables that it has lost."""
    current = set(map(Path, figures_and_tables(composed, suite)))
    for pattern in (*_FILES["figures"], *_FILES["tables"]):
        for file in set(Path().glob(pattern.format(suite=suite, stem="*"))) - current:
            file.unlink()
    for name in (*paths.REPORT_FILES, "index.html"):
        with atomic(Path(paths.REPORT.format(suite=suite), name)) as scratch:
            shutil.copyfile(composed / name, scratch)


def _captions(composed: Path) -> dict[str, dict[str, str]]:
    return json.loads((composed / "captions.json").read_bytes())
