"""The committed reference reports: make one, and check a rerun against one."""

import math
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import yaml

from coverleaf import files
from coverleaf.errors import InputError
from coverleaf.report.formats.exports import as_text
from coverleaf.report.run import CELL, read_results, read_run

# Cost depends on the machine. Chosen parameters and counts of work can jump where a criterion is
# flat while the scores stay, and `errors` repeats `error`.
_NOT_COMPARED = re.compile(
    r".*(seconds|memory|gflops).*|errors|products|evaluations|converged"
    r"|C|width|variance|margin|penalty|disjunction|temperature|rank|max_features|edge_.*"
)
_RATES = r"(\w+_)?(error|accuracy|bound)([_@].*)?|prec|pacc(_argmax)?|mean_risk"
# (metrics, absolute, relative): the first match holds, and the larger allowance of its two.
_TOLERANCES = [
    ("train_rows|test_rows|trials|size|delta", 0.0, 0.0),
    ("(coded|certified)_.*", 2.0, 0.0),
    (_RATES, 0.5, 0.0),
    ("taxo(_argmax)?|log_loss", 0.005, 0.02),
    ("balls(@.*)?|conditions|support_vectors|failures", 1.0, 0.05),
    ("trade_off|fitted_margin", 0.02, 0.1),
    (".*", 1e-9, 0.01),
]

Cell = tuple[str, str, str]


def _reference(suite: str) -> Path:
    return files.SHIPPED / "reports" / "reference" / suite


def _parts(suite: str) -> list[str]:
    """The suites that a shipped suite is made of, if it is nothing else. Each has a reference."""
    for file in (files.SHIPPED / "config.yaml", *sorted(files.SHIPPED.glob("config/*.yaml"))):
        suites = yaml.safe_load(file.read_bytes()).get("suites", {}) if file.exists() else {}
        if suite in suites and all(part.startswith("suite:") for part in suites[suite]):
            return [part.removeprefix("suite:") for part in suites[suite]]
    return []


def _finished_run(suite: str, folder: Path) -> dict[str, Any]:
    if not (folder / "run.json").exists():
        raise InputError(f"{folder} holds no report: run `coverleaf run {suite}` first")
    run = read_run(folder)
    if run["suite"] != suite:
        raise InputError(f"{folder} is a report of the suite {run['suite']}, not of {suite}")
    return run


def _scores(folder: Path) -> dict[Cell, dict[str, dict[int, float]]]:
    scores: dict[Cell, dict[str, dict[int, float]]] = {}
    for line in read_results(folder).dropna(subset="value").itertuples():
        cell = scores.setdefault((line.experiment, line.dataset, line.method), {})
        cell.setdefault(line.metric, {})[line.repeat] = line.value
    return scores


def _compare(metric: str, theirs: dict[int, float], ours: dict[int, float], rows: float) -> str:
    """How a metric differs from the reference, or nothing. `rows` were tested, in all repeats."""
    if missing := sorted(theirs.keys() - ours.keys()):
        return f"{metric} is missing for repeats {', '.join(map(str, missing))}"
    expected, found = (sum(side[r] for r in theirs) / len(theirs) for side in (theirs, ours))
    absolute, relative = next(t for pattern, *t in _TOLERANCES if re.fullmatch(pattern, metric))
    if rows and re.fullmatch(_RATES, metric):  # Another CPU's rounding may turn one near tie.
        absolute = max(absolute, 100 / rows)
    allowed = max(absolute, relative * abs(expected)) if math.isfinite(expected) else 0
    if found == expected or abs(found - expected) <= allowed * (1 + 1e-9):
        return ""
    return f"{metric} is {found:.6g}, the reference {expected:.6g} (tolerance {allowed:.3g})"


def verify(suite: str, folder: Path) -> list[str]:
    """How the report in `folder` differs from the suite's reference; empty if they agree.

    What the rerun adds is ignored. After a run with `only`, just its own cells are compared.
    """
    run, homes = _finished_run(suite, folder), [_reference(s) for s in _parts(suite) or [suite]]
    for home in (home for home in homes if not (home / "run.json").exists()):
        known = sorted(path.parent.name for path in home.parent.glob("*/run.json"))
        raise InputError(
            f"the suite {home.name} has no reference; these do: {', '.join(known) or 'none'}"
        )
    references, ours = [read_run(home) for home in homes], _scores(folder)
    theirs = {cell: scores for home in homes for cell, scores in _scores(home).items()}
    experiments = {name: e for r in references for name, e in r["experiments"].items()}
    datasets = {name: about for r in references for name, about in r["datasets"].items()}
    machine = {as_text(name) for name, e in experiments.items() if e["section"] == "limits"}
    # A parameter that a config's grid tunes is recorded under its own name.
    grids = [m.get("grid", {}) for r in references for m in r["config"].get("methods", {}).values()]
    chosen = {name.split("__")[-1] for grid in grids for name in grid}
    asked = {tuple(as_text(cell[key]) for key in CELL) for cell in run["cells"]} | ours.keys()
    cells = [c for c in theirs if c[0] not in machine and (not run.get("only") or c in asked)]
    differences = [] if cells else ["nothing in this run can be compared with the reference"]
    for name, dataset in run["datasets"].items():
        expected = datasets.get(name, {}).get("checksums", {})
        differences += [
            f"{name}: {file} has another checksum than the reference's"
            for file, checksum in dataset.get("checksums", {}).items()
            if expected.get(file, checksum) != checksum
        ]
    for cell in cells:
        if cell in ours:
            metrics = [m for m in theirs[cell] if not (_NOT_COMPARED.fullmatch(m) or m in chosen)]
            rows = sum(theirs[cell].get("test_rows", {}).values())
            found = [_compare(m, theirs[cell][m], ours[cell].get(m, {}), rows) for m in metrics]
        else:
            reasons = [text for name, text in run.get("absent", {}).items() if name in cell[1:]]
            found = [". ".join(["no results", *reasons])]
        differences += [f"{cell[0]}: {cell[1]} / {cell[2]}: {text}" for text in found if text]
    return differences


def _check_whole(suite: str, folder: Path) -> None:
    run = _finished_run(suite, folder)
    if files.SHIPPED.is_relative_to(files.PACKAGE):
        raise InputError("publish works in a checkout of Coverleaf, not in an installed package")
    if run.get("only"):
        raise InputError(f"{folder} is a partial run, of {run['only']}: run the whole suite first")
    if failed := [cell for cell in run["cells"] if cell["status"] == "failed"]:
        names = dict.fromkeys(f"{cell['dataset']}/{cell['method']}" for cell in failed)
        raise InputError(f"{folder} has failed cells: {', '.join(names)}")


def publish(suite: str, folder: Path) -> None:
    """Make the report in `folder` the suite's reference, in place of the last one.

    A suite of suites publishes its parts, whose reports lie beside its own.
    """
    sources = {part: folder.with_name(part) for part in _parts(suite)} or {suite: folder}
    for name, source in sources.items():
        _check_whole(name, source)
    for name, source in sources.items():
        home = _reference(name)
        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            new = shutil.copytree(source, Path(scratch, "new"), ignore=shutil.ignore_patterns(".*"))
            if home.exists():
                home.rename(Path(scratch, "old"))
            new.rename(home)
