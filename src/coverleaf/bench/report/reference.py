"""The committed reference reports: make one, and check a rerun against one."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from coverleaf import files
from coverleaf.bench.report.earlier_runs import settings, slices
from coverleaf.bench.report.grids import GRID_FILE
from coverleaf.bench.report.run import Experiment, Pair, load_experiments, read_run
from coverleaf.bench.report.thinning import thin
from coverleaf.errors import InputError

# Cost depends on the machine. Counts of work, like chosen settings, can jump where a criterion is
# flat while the scores stay, and `errors` repeats `error`.
_NOT_COMPARED = re.compile(
    r".*(seconds|memory|gflops).*|errors|products|evaluations|converged|rank|edge_.*"
)
_RATES = r"(?!balanced)(\w+_)?(error|accuracy|bound)([_@].*)?|prec|pacc(_argmax)?|mean_risk"
# (metrics, absolute, relative): the first match holds, and the larger allowance of its two.
# docs/reports.md sets each beside the noise that was measured.
_TOLERANCES = [
    ("train_rows|test_rows|trials|size|delta", 0.0, 0.0),
    (r"(coded|hindsight)_\d+", 5.0, 0.0),
    ("coded_.*", 2.0, 0.0),
    ("balanced_accuracy|recall|roc_auc", 0.005, 0.0),  # from 0 to 1
    (_RATES, 0.5, 0.0),
    ("taxo(_argmax)?|log_loss", 0.005, 0.02),
    ("balls(@.*)?|conditions|support_vectors|failures", 1.0, 0.05),
    ("beats_empty|least_inside|fitted_margin", 0.02, 0.1),
    (".*", 1e-9, 0.01),
]
# fastText's threads race, so a rerun may even choose other settings. Only its error is compared.
_RACING = 3


def reference_of(suite: str) -> Path:
    return files.SHIPPED / "reports" / "reference" / suite


def _finished_run(suite: str, folder: Path) -> dict[str, Any]:
    if not (folder / "run.json").exists():
        raise InputError(f"{folder} holds no report: run `coverleaf run {suite}` first")
    run = read_run(folder)
    if run["suite"] != suite:
        raise InputError(f"{folder} is a report of the suite {run['suite']}, not of {suite}")
    return run


def _rows_behind(metric: str, scores: dict[str, dict[int, float]]) -> float:
    """The rows that a rate counts, in all repeats. An accuracy may be that of a part."""
    tested, part = scores.get("test_rows", {}), metric.removesuffix("_accuracy")
    if part != metric and part in scores:  # the part is a share of the test rows
        return sum(tested.get(repeat, 0) * share / 100 for repeat, share in scores[part].items())
    return sum(scores.get(f"{part}_rows", tested).values())


def _compare(metric: str, theirs: dict[int, float], ours: dict[int, float], rows: float) -> str:
    """How a metric differs from the reference, or nothing."""
    if missing := sorted(theirs.keys() - ours.keys()):
        return f"{metric} is missing for repeats {', '.join(map(str, missing))}"
    expected, measured = (sum(side[r] for r in theirs) / len(theirs) for side in (theirs, ours))
    absolute, relative = next(t for pattern, *t in _TOLERANCES if re.fullmatch(pattern, metric))
    if rows and re.fullmatch(_RATES, metric):  # Another CPU's rounding may turn one near tie.
        absolute = max(absolute, 100 / rows)
    allowed = max(absolute, relative * abs(expected)) if math.isfinite(expected) else 0
    if measured == expected or abs(measured - expected) <= allowed * (1 + 1e-9):
        return ""
    return f"{metric} is {measured:.6g}, the reference {expected:.6g} (tolerance {allowed:.3g})"


def _has_other_rows(theirs: Experiment, ours: Experiment, pair: Pair) -> bool:
    """Whether the same repeats had other training or test rows. One row moves no score much."""
    expected = {tuple(job["repeats"]): job.get("splits") for job in theirs.jobs(*pair)}
    digests = [(expected.get(tuple(job["repeats"])), job.get("splits")) for job in ours.jobs(*pair)]
    return any(before and now and before != now for before, now in digests)


def _cell_differences(theirs: Experiment, ours: Experiment, pair: Pair) -> Iterator[str]:
    if _has_other_rows(theirs, ours, pair):
        yield "its training or test rows are not those of the reference"
    scores, chosen = theirs.scores[pair], settings(ours, pair)
    if str(theirs.entry(pair[1]).get("make")).endswith(".FastTextPeer"):
        expected, measured = (side.mean(*pair, "error") for side in (theirs, ours))
        if not abs(measured - expected) <= _RACING:
            yield f"error is {measured:.6g}, the reference {expected:.6g} (tolerance {_RACING})"
        return
    for metric, values in scores.items():
        if not (_NOT_COMPARED.fullmatch(metric) or metric in chosen or "@" in metric):
            yield _compare(metric, values, ours.values(*pair, metric), _rows_behind(metric, scores))
    sliced = slices(ours, pair)
    for name, expected in slices(theirs, pair).items():
        if name in sliced:
            yield _compare(name, {0: expected}, {0: sliced[name]}, _rows_behind(name, scores))
        else:
            yield f"{name} is missing from the grid"


def _differences(theirs: Experiment, ours: Experiment) -> Iterator[str]:
    for pair in theirs.scores:
        if pair in ours.scores:
            differences = list(_cell_differences(theirs, ours, pair))
        else:
            reasons = [text for name, text in ours.run.get("absent", {}).items() if name in pair]
            is_asked = pair in ours.pairs or not ours.run.get("only")
            differences = [". ".join(["no results", *reasons])] if is_asked else []
        yield from (f"{theirs.name}: {' / '.join(pair)}: {text}" for text in differences if text)


def verify(suite: str, folder: Path, parts: Sequence[str] = ()) -> list[str]:
    """How the report in `folder` differs from the suite's reference, or from those of its `parts`.

    What the rerun adds is ignored. After a run with `only`, just its own cells are compared.
    """
    run, homes = _finished_run(suite, folder), [reference_of(name) for name in parts or [suite]]
    for home in (home for home in homes if not (home / "run.json").exists()):
        known = ", ".join(sorted(path.parent.name for path in home.parent.glob("*/run.json")))
        raise InputError(f"the suite {home.name} has no reference; these do: {known or 'none'}")
    ours = {experiment.name: experiment for experiment in load_experiments(folder)}
    differences: list[str] = []
    compared = False
    # The section `limits` measures the machine.
    for theirs in (e for home in homes for e in load_experiments(home) if e.section != "limits"):
        if rerun := ours.get(theirs.name):
            differences += _differences(theirs, rerun)
            compared |= bool(theirs.scores.keys() & rerun.pairs)
        elif not run.get("only"):
            differences.append(f"{theirs.name}: no results")
        differences += [
            f"{name}: {file} has another checksum than the reference's"
            for name in theirs.datasets
            for file, checksum in run["datasets"].get(name, {}).get("checksums", {}).items()
            if theirs.about(name).get("checksums", {}).get(file, checksum) != checksum
        ]
    nothing = [] if compared else ["nothing in this run can be compared with the reference"]
    return list(dict.fromkeys(differences)) or nothing


def publish(suite: str, folder: Path, parts: Sequence[str] = ()) -> None:
    """Make the report in `folder` the suite's reference, or those beside it their `parts`'."""
    if files.SHIPPED.is_relative_to(files.PACKAGE):
        raise InputError("publish works in a checkout of Coverleaf, not in an installed package")
    sources = {part: folder.with_name(part) for part in parts} or {suite: folder}
    for name, source in sources.items():
        run = _finished_run(name, source)
        if only := run.get("only"):
            raise InputError(f"{source} is a partial run, of {only}: run the whole suite first")
        failed = [f"{c['dataset']}/{c['method']}" for c in run["cells"] if c["status"] == "failed"]
        if failed:
            raise InputError(f"{source} has failed cells: {', '.join(dict.fromkeys(failed))}")
    for name, source in sources.items():
        home = reference_of(name)
        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            new = shutil.copytree(source, Path(scratch, "new"), ignore=shutil.ignore_patterns(".*"))
            thin(new / GRID_FILE)
            if home.exists():
                home.rename(Path(scratch, "old"))
            new.rename(home)
