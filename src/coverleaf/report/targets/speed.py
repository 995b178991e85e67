"""Targets for speed and scale."""

import math
from collections.abc import Iterator

from coverleaf.report.run import Experiment
from coverleaf.report.targets.target import (
    GB,
    Target,
    memory,
    troubles,
)
from coverleaf.report.timing import curve, exponent, races

# A measured exponent up to this passes as linear growth.
_LINEAR = 1.2
_LARGEST = "wipo-b-synthetic"


def letter_targets(experiment: Experiment) -> Iterator[Target]:
    ours = "kernel-logistic"
    if ("letter", ours) in experiment.pairs:
        gap = experiment.mean("letter", ours, "error") - experiment.mean("letter", "svm", "error")
        remark = "; ".join(troubles(experiment, ["letter"], [ours, "svm"]))
        text = "Kernel logistic errs at most 0.5 points more than the tuned SVM"
        yield Target(text, "letter", gap, "at most", 0.5, 2, remark=remark)
        yield memory(experiment, "Kernel logistic within 4 GB", "letter", [ours], 4)


def speed_targets(experiment: Experiment) -> Iterator[Target]:
    for race in races(experiment):
        peers = list(dict.fromkeys(race.peers))
        marks = troubles(experiment, race.datasets, [race.ours, *peers])
        remark = "; ".join([f"against {', '.join(peers)}", *marks])
        text = f"{race.title}: the peer's time ÷ ours"
        yield Target(text, race.where, race.ratio, "at least", race.target, 2, "×", remark)


def scaling_targets(experiment: Experiment) -> Iterator[Target]:
    for name, axis in experiment.pairs:
        points = curve(experiment, name, axis, "fit_seconds")
        if len(points) > 1:
            text = f"Time linear in the {axis}: exponent of growth"
            yield Target(text, name, exponent(points), "at most", _LINEAR, 2)


def largest_task(experiments: list[Experiment]) -> Iterator[Target]:
    """One fit is the last point of a growth curve; learning is H1, in whichever experiment."""
    cells = [(e, method) for e in experiments for name, method in e.pairs if name == _LARGEST]
    if not cells:
        return
    fits = [point for e, _ in cells for point in curve(e, _LARGEST, "rows", "fit_seconds")]
    learning = [e.mean(_LARGEST, method, "fit_seconds") for e, method in cells if method == "H1"]
    peaks = [p for e, m in cells for p in e.values(_LARGEST, m, "peak_memory_mb").values()]
    marks = [mark for e, method in cells for mark in troubles(e, [_LARGEST], [method])]
    remark = "; ".join(["WIPO section B's tree, with synthetic text", *marks])
    for text, measured, limit, unit in [
        ("fits in a minute", max(fits)[1] if fits else math.nan, 60, " s"),
        ("is learned in ten minutes", max(learning, default=math.nan), 600, " s"),
        ("stays within 4 GB", max(peaks, default=math.nan) / GB, 4, " GB"),
    ]:
        text = f"The paper's largest task {text}"
        yield Target(text, _LARGEST, measured, "at most", limit, 1, unit, remark)
