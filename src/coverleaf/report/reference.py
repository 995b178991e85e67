"""The committed reference reports: make one, and check a rerun against one."""

import math
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from coverleaf import files
from coverleaf.errors import InputError
from coverleaf.report.formats.exports import as_text
from coverleaf.report.run import CELL, read_results, read_run

# Cost depends on the machine. Chosen parameters and counts of work can jump where a criterion is
# flat while the scores stay, and `errors` repeats `error`.
_NOT_COMPARED = re.compile(
    r".*(seconds|memory|gflops).*|errors|products|evaluations|converged"
    r"|C|width|variance|margin|penalty|disjunction"
)
# (metrics, absolute, relative): the first match holds, and the larger allowance of its two.
_TOLERANCES = [
    ("train_rows|test_rows|trials|size|delta", 0.0, 0.0),
    ("coded_9[05](_accuracy)?", 2.0, 0.0),
    (
        r"(\w+_)?error(@.*)?|accuracy|prec|pacc(_argmax)?|(nominal_)?bound\w*|mean_(bound|risk)",
        0.5,
        0.0,
    ),
    ("taxo(_argmax)?|log_loss", 0.005, 0.02),
    ("balls(@.*)?|support_vectors|failures", 1.0, 0.05),
    (".*", 1e-9, 0.01),
]

Cell = tuple[str, str, str]


def _reference(suite: str) -> Path:
    return files.SHIPPED / "reports" / "reference" / suite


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


def _compare(metric: str, theirs: dict[int, float], ours: dict[int, float]) -> str:
    """How a metric differs from the reference, or nothing."""
    if missing := sorted(theirs.keys() - ours.keys()):
        return f"{metric} is missing for repeats {', '.join(map(str, missing))}"
    expected, found = (sum(side[r] for r in theirs) / len(theirs) for side in (theirs, ours))
    absolute, relative = next(t for pattern, *t in _TOLERANCES if re.fullmatch(pattern, metric))
    allowed = max(absolute, relative * abs(expected)) if math.isfinite(expected) else 0
    if found == expected or abs(found - expected) <= allowed * (1 + 1e-9):
        return ""
    return f"{metric} is {found:.6g}, the reference {expected:.6g} (tolerance {allowed:.3g})"


def verify(suite: str, folder: Path) -> list[str]:
    """How the report in `folder` differs from the suite's reference; empty if they agree.

    What the rerun adds is ignored. After a run with `only`, just its own cells are compared.
    """
    run, home = _finished_run(suite, folder), _reference(suite)
    if not (home / "run.json").exists():
        known = sorted(path.parent.name for path in home.parent.glob("*/run.json"))
        raise InputError(
            f"the suite {suite} has no reference; these do: {', '.join(known) or 'none'}"
        )
    reference, ours, theirs = read_run(home), _scores(folder), _scores(home)
    machine = {as_text(n) for n, e in reference["experiments"].items() if e["section"] == "limits"}
    asked = {tuple(as_text(cell[key]) for key in CELL) for cell in run["cells"]} | ours.keys()
    cells = [c for c in theirs if c[0] not in machine and (not run.get("only") or c in asked)]
    differences = [] if cells else ["nothing in this run can be compared with the reference"]
    for name, dataset in run["datasets"].items():
        expected = reference["datasets"].get(name, {}).get("checksums", {})
        differences += [
            f"{name}: {file} has another checksum than the reference's"
            for file, checksum in dataset.get("checksums", {}).items()
            if expected.get(file, checksum) != checksum
        ]
    for cell in cells:
        if cell in ours:
            metrics = [metric for metric in theirs[cell] if not _NOT_COMPARED.fullmatch(metric)]
            found = [_compare(m, theirs[cell][m], ours[cell].get(m, {})) for m in metrics]
        else:
            reasons = [text for name, text in run.get("absent", {}).items() if name in cell[1:]]
            found = [". ".join(["no results", *reasons])]
        differences += [f"{cell[0]}: {cell[1]} / {cell[2]}: {text}" for text in found if text]
    return differences


def publish(suite: str, folder: Path) -> None:
    """Make the report in `folder` the suite's reference, in place of the last one."""
    run, home = _finished_run(suite, folder), _reference(suite)
    if files.SHIPPED.is_relative_to(files.PACKAGE):
        raise InputError("publish works in a checkout of Coverleaf, not in an installed package")
    if run.get("only"):
        raise InputError(f"{folder} is a partial run, of {run['only']}: run the whole suite first")
    if failed := [cell for cell in run["cells"] if cell["status"] == "failed"]:
        names = dict.fromkeys(f"{cell['dataset']}/{cell['method']}" for cell in failed)
        raise InputError(f"{folder} has failed cells: {', '.join(names)}")
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        copy = shutil.copytree(folder, Path(scratch, "new"), ignore=shutil.ignore_patterns(".*"))
        if home.exists():
            home.rename(Path(scratch, "old"))
        copy.rename(home)
