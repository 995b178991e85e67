"""Is a published number compatible with ours?"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from coverleaf.bench.report import published
from coverleaf.bench.report.intervals import SampleMean, over_units
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.claims import topics
from coverleaf.bench.report.verdicts.finding import toned
from coverleaf.bench.report.verdicts.judge import by_dataset
from coverleaf.bench.report.verdicts.ranking import mean_gaps
from coverleaf.pages.document import Block, TableCell, TableRow, table
from coverleaf.pages.numbers import LEVEL, counted, interval_cell, number, written

_TAIL = (1 - LEVEL) / 2


@dataclass(frozen=True)
class Comparison:
    """A published result beside our runs. `averaged` is the number of runs that it is a mean of."""

    names: TableRow
    theirs: float
    runs: Collection[float]
    averaged: int

    @property
    def is_in_range(self) -> bool:
        return _is_between(self.theirs, min(self.runs), max(self.runs))

    @property
    def is_compatible(self) -> bool:
        return _is_between(self.theirs, *usual_interval(self.runs, self.averaged))

    @property
    def interval_name(self) -> str:
        if _has_enough(len(self.runs), self.averaged):
            return f"the middle {LEVEL:.0%} of our runs"
        what = "one run" if self.averaged == 1 else f"a mean of {self.averaged} runs"
        return f"the {LEVEL:.0%} prediction interval for {what}"


def _is_between(value: float, low: float, high: float) -> bool:
    return low - 1e-4 <= value <= high + 1e-4  # results.csv is rounded


def _has_enough(runs: int, averaged: int) -> bool:
    """Whether the order of the runs gives the interval by itself, with no law assumed."""
    return averaged == 1 and (runs + 1) * _TAIL > 1 - 1e-9


def usual_interval(values: Collection[float], averaged: int) -> tuple[float, float]:
    """Where the mean of `averaged` further runs would lie, 95 times in 100."""
    runs = np.fromiter(values, float)
    if _has_enough(len(runs), averaged):  # sizes are far from normal
        return tuple(np.quantile(runs, [_TAIL, 1 - _TAIL], method="weibull"))
    mean = over_units(runs)
    wider = tuple((v * (1 + len(runs) / averaged), df) for v, df in mean.parts)
    return tuple(np.maximum(SampleMean(mean.value, wider).interval, 0))


def comparisons(experiment: Experiment) -> list[Comparison]:
    """Each published result of the experiment's methods, on the paper's own data."""
    every = []
    for dataset, method in experiment.pairs:
        for metric, (theirs, averaged) in published.results(experiment, dataset, method).items():
            runs = list(experiment.values(dataset, method, metric).values())
            has_interval = runs and not math.isnan(usual_interval(runs, averaged)[0])
            if has_interval and not published.stand_in(experiment, dataset):
                names = experiment.named(dataset, method) | {"Result": heading(metric)}
                every.append(Comparison(names, theirs, runs, averaged))
    return every


def tally(experiments: list[Experiment]) -> list[str]:
    every = [comparison for experiment in experiments for comparison in comparisons(experiment)]
    if not every:
        return []
    names = {comparison.interval_name for comparison in every}
    name = names.pop() if len(names) == 1 else f"{LEVEL:.0%} prediction intervals"
    return [
        f"Of {counted(len(every), 'published result')}, {sum(c.is_in_range for c in every)} lie in "
        f"our runs' range, and {sum(c.is_compatible for c in every)} in {name}."
    ]


def _record(comparison: Comparison, places: int) -> TableRow:
    runs, interval = comparison.runs, usual_interval(comparison.runs, comparison.averaged)
    return comparison.names | {
        "Paper": TableCell(f"{comparison.theirs:g}", {"": comparison.theirs}),
        "Our mean": number(fmean(runs), places),
        "Our runs' range": interval_cell(min(runs), max(runs), places, signed=False),
        "Interval": interval_cell(*interval, places, signed=False),
        "Which interval": comparison.interval_name,
        "Compatible": toned("yes" if comparison.is_compatible else "no"),
    }


def details(experiment: Experiment) -> list[Block]:
    """What lies behind the verdicts on one of the papers' experiments."""
    caption = (
        "Is each published result compatible with our runs? It is if it lies in the interval, "
        "which one in twenty misses by chance. A prediction interval is extrapolated from our runs "
        "under a normal law, and may be wider than their range. Stand-in data are left out."
    )
    places = 1 if experiment.section == "covering" else 2
    results = [_record(comparison, places) for comparison in comparisons(experiment)]
    claims = [claim for topic in topics() if topic.is_home(experiment) for claim in topic.claims]
    records = [
        {"Test": claim.title, "Data set": experiment.dataset_titles[dataset]} | finding.cells()
        for claim in claims
        for dataset, finding in by_dataset(experiment, replace(claim, relative=False)).items()
        if len(experiment.datasets) > 1 and not claim.without
    ]
    each = table("claims", "Each test on each data set, under the same conditions.", records)
    return [*table("compatible", caption, results), *each]


def why_scm_trails(experiment: Experiment) -> list[str]:
    """Which of the two methods makes the SVM's lead differ from that in the paper's Table 1."""
    papers = published.papers_datasets(experiment)
    gaps = {d: gap for d, gap in mean_gaps(experiment, "scm", "svm").items() if d in papers}
    if len(gaps) < 2 or fmean(gaps.values()) <= 0:
        return []

    def printed(dataset: str, method: str) -> float:
        return published.figure(experiment, dataset, method, "error") or math.nan

    def runs(dataset: str, method: str) -> list[float]:
        return sorted(experiment.values(dataset, method, "error").values())

    def change(method: str) -> str:
        gap = fmean(experiment.mean(d, method, "error") - printed(d, method) for d in gaps)
        return f"{written(abs(gap), 1)} points {'more' if gap > 0 else 'less'}"

    theirs = fmean(printed(d, "scm") - printed(d, "svm") for d in gaps)
    if math.isnan(theirs) or min(len(runs(d, m)) for d in gaps for m in ("scm", "svm")) < 3:
        return []
    inside = sum(
        _is_between(printed(d, "scm"), runs(d, "scm")[0], runs(d, "scm")[-1]) for d in gaps
    )
    said = (
        f"Why SCM trails the SVM: the gap is {written(fmean(gaps.values()), 1, signed=True)} "
        f"points in our runs and {written(theirs, 1, signed=True)} in the paper. Our SCM errs "
        f"{change('scm')} than the paper's, and our SVM {change('svm')}. The paper's SCM errors "
        f"lie within our runs' range on {inside} of {counted(len(gaps), 'table')}"
    )
    if ahead := [d for d in gaps if not _is_between(printed(d, "svm"), 0, runs(d, "svm")[-1])]:
        where = experiment.dataset_titles.listed(ahead)
        said += f", while our SVM beats the paper's in every run on {where}"
    return [f"{said}."]
