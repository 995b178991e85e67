"""Is a published number compatible with ours?"""

import math
from collections.abc import Collection
from dataclasses import replace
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


def usual_range(values: Collection[float], averaged: int) -> tuple[float, float]:
    """Where the mean of `averaged` further runs would lie, 95 times in 100."""
    runs, tail = np.fromiter(values, float), (1 - LEVEL) / 2
    if averaged == 1 and (len(runs) + 1) * tail > 1 - 1e-9:
        # Sizes are far from normal. With enough runs their order gives the range by itself.
        return tuple(np.quantile(runs, [tail, 1 - tail], method="weibull"))
    mean = over_units(runs)
    wider = tuple((v * (1 + len(runs) / averaged), df) for v, df in mean.parts)
    return tuple(np.maximum(SampleMean(mean.value, wider).interval, 0))


def compatibility(experiment: Experiment) -> list[TableRow]:
    """A record for each published result of the experiment's data sets and methods."""
    records: list[TableRow] = []
    for dataset, method in experiment.pairs:
        for metric, (theirs, averaged) in published.results(experiment, dataset, method).items():
            values = experiment.values(dataset, method, metric).values()
            low, high = usual_range(values, averaged) if values else (math.nan, math.nan)
            inside = "yes" if low - 1e-9 <= theirs <= high + 1e-9 else "no"
            if math.isnan(low) or published.stand_in(experiment, dataset):
                continue
            places = 1 if experiment.section == "covering" else 2
            records.append(
                experiment.named(dataset, method)
                | {"Result": heading(metric)}
                | {"Paper": TableCell(f"{theirs:g}", {"": theirs})}
                | {"Our mean": number(experiment.mean(dataset, method, metric), places)}
                | {"Our range": interval_cell(low, high, places, signed=False)}
                | {"Compatible": toned(inside)}
            )
    return records


def details(experiment: Experiment) -> list[Block]:
    """What lies behind the verdicts on one of the papers' experiments."""
    caption = (
        f"Is each published result compatible with our runs? It is if it lies in the range that "
        f"{LEVEL:.0%} of our single runs give, or of our means of as many runs as the paper "
        "averaged. One in twenty falls outside by chance. Stand-in data are left out."
    )
    claims = [claim for topic in topics() if topic.is_home(experiment) for claim in topic.claims]
    records = [
        {"Claim": claim.title, "Data set": experiment.dataset_titles[dataset]} | finding.cells()
        for claim in claims
        for dataset, finding in by_dataset(experiment, replace(claim, relative=False)).items()
        if len(experiment.datasets) > 1 and not claim.without
    ]
    each = table("claims", "The claims on each data set, under the same conditions.", records)
    return [*table("compatible", caption, compatibility(experiment)), *each]


def why_scm_trails(experiment: Experiment) -> list[str]:
    """Which of the two methods makes the SVM's lead differ from that in the paper's Table 1."""
    papers = published.papers_datasets(experiment)
    gaps = {d: gap for d, gap in mean_gaps(experiment, "scm", "svm").items() if d in papers}
    if len(gaps) < 2 or fmean(gaps.values()) <= 0:
        return []

    def printed(dataset: str, method: str) -> float:
        return published.figure(experiment, dataset, method, "error") or math.nan

    ranges = {
        (d, method): usual_range(experiment.values(d, method, "error").values(), 1)
        for d in gaps
        for method in ("scm", "svm")
    }

    def change(method: str) -> str:
        gap = fmean(experiment.mean(d, method, "error") - printed(d, method) for d in gaps)
        return f"{written(abs(gap), 1)} points {'more' if gap > 0 else 'less'}"

    theirs = fmean(printed(d, "scm") - printed(d, "svm") for d in gaps)
    runs = min(len(experiment.values(*pair, "error")) for pair in ranges)
    if math.isnan(theirs) or runs < 3:
        return []
    slack = 1e-4  # results.csv is rounded
    inside = sum(
        ranges[d, "scm"][0] - slack <= printed(d, "scm") <= ranges[d, "scm"][1] + slack
        for d in gaps
    )
    said = (
        f"Why SCM trails the SVM: the gap is {written(fmean(gaps.values()), 1, signed=True)} "
        f"points in our runs and {written(theirs, 1, signed=True)} in the paper. Our SCM errs "
        f"{change('scm')} than the paper's, and our SVM {change('svm')}. The paper's SCM errors "
        f"lie within our runs' range on {inside} of {counted(len(gaps), 'table')}"
    )
    if ahead := [d for d in gaps if printed(d, "svm") > ranges[d, "svm"][1] + slack]:
        where = experiment.dataset_titles.listed(ahead)
        said += f", while our SVM beats the paper's beyond that range on {where}"
    return [f"{said}."]
