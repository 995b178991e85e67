"""Does a claim replicate, does it generalise, and is a published number compatible with ours?"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from coverleaf.report import published
from coverleaf.report.document import Block, Cell, Row, table, toned
from coverleaf.report.intervals import Estimate, average, over_units, paired
from coverleaf.report.numbers import INTERVAL, LEVEL, counted, heading, interval_cell, number
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Claim, topics

_MOST_UNITS = 10_000
_UNKNOWN = Estimate(math.nan)


@dataclass(frozen=True)
class Finding:
    """A claim's estimate over `units` repeats or data sets. A ratio is estimated as its log.

    `where` says what it was tested on or, with no estimate, why it was not.
    """

    claim: Claim
    where: str
    estimate: Estimate = _UNKNOWN
    units: int = 0
    paper: float = math.nan

    @property
    def figures(self) -> list[float]:
        """The estimate, the ends of its interval and the paper's value, in the claim's units."""
        found = [self.estimate.value, *self.estimate.interval, self.paper]
        return [math.exp(min(value, 700)) if self.claim.ratio else value for value in found]

    @property
    def verdict(self) -> str:
        return self.claim.verdict(*self.figures[1:3]) if self.units else UNTESTED

    def remedy(self, unit: str) -> str:
        """How many units would settle an undecided claim, if its mean and spread stayed."""
        if self.verdict != UNDECIDED:
            return ""
        if math.isnan(self.figures[1]):
            return f"it needs more {unit}s"
        for count in np.geomspace(self.units + 1, _MOST_UNITS, 100).round():
            more = count / self.units
            parts = tuple((v / more, (df + 1) * more - 1) for v, df in self.estimate.parts)
            if replace(self, estimate=replace(self.estimate, parts=parts)).verdict != UNDECIDED:
                return f"about {count:,.0f} {unit}s would settle it"
        return f"even {_MOST_UNITS:,} {unit}s would not settle it"

    def cells(self) -> Row:
        value, low, high, paper = self.figures
        places = None if self.claim.ratio else 3 if self.claim.first[1] == "taxo" else 2
        signed = bool(self.claim.second) and not self.claim.ratio
        interval = interval_cell(low, high, places, signed=signed)
        return {
            "Verdict": toned(self.verdict),
            "Our estimate": number(value, places, signed=signed),
            INTERVAL: interval if self.units else replace(interval, text=""),
            "In the paper": number(paper, places, signed=signed),
        }


def by_dataset(experiment: Experiment, claim: Claim) -> dict[str, Finding]:
    """The claim on each data set that has both of its sides, against the strongest rival."""
    found = {}
    for dataset in (d for d in experiment.datasets if d not in claim.without):
        runs = [paired(experiment, dataset, claim.first, s, claim.ratio) for s in claim.second]
        runs = runs or [experiment.values(dataset, *claim.first)]
        if samples := [np.fromiter(run.values(), float) for run in runs if run]:
            sample = (max if claim.above == -math.inf else min)(samples, key=np.mean)
            sides = [claim.first, *claim.second]
            a, *b = (published.figure(experiment, dataset, *side) or math.nan for side in sides)
            paper = math.nan if not b else math.log(a / b[0]) if claim.ratio else a - b[0]
            found[dataset] = Finding(claim, dataset, over_units(sample), len(sample), paper)
    return found


def _gaps(experiments: list[Experiment], claim: Claim, datasets: Collection[str]) -> list[str]:
    """What is amiss with the claim's methods, so that none drops out in silence."""
    ran = {method for experiment in experiments for method in experiment.methods}
    return [f"{method} was not run" for method in claim.methods if method not in ran] + [
        f"{method} {trouble} on {dataset}"
        for experiment in experiments
        for dataset in datasets
        for method in claim.methods
        if (trouble := experiment.trouble(dataset, method))
    ]


def replicate(experiment: Experiment, claim: Claim) -> Finding:
    """On the paper's data sets, which are taken as given: the unit of chance is the repeat."""
    # A data set that a user adds does not move the verdict on the paper's own.
    datasets = published.papers_datasets(experiment) or experiment.datasets
    datasets = [dataset for dataset in datasets if dataset not in claim.without]
    found = [f for dataset, f in by_dataset(experiment, claim).items() if dataset in datasets]
    gaps = _gaps([experiment], claim, datasets)
    is_short = len(found) < len(datasets) and all(f.verdict != FAILS for f in found)
    if not found or (claim.each and is_short):
        return Finding(claim, "; ".join(gaps) or f"the results lack {claim.first[1]}")
    if len(datasets) == 1:
        whole = found[0]
    elif claim.each:
        order = [HOLDS, UNDECIDED, FAILS]
        whole = max(found, key=lambda f: (order.index(f.verdict), f.estimate.value))
        whole = replace(whole, where=f"{whole.where}, the least favourable of {len(found)}")
    else:
        mean, paper = average([f.estimate for f in found]), np.mean([f.paper for f in found])
        where = f"mean of {counted(len(found), 'data set')}"
        whole = Finding(claim, where, mean, min(f.units for f in found), float(paper))
    remarks = [whole.where, counted(whole.units, "repeat"), whole.remedy("repeat")]
    remarks += [*(published.stand_in(experiment, f.where) for f in found), *gaps]
    return replace(whole, where="; ".join(filter(None, dict.fromkeys(remarks))))


def generalise(experiments: list[Experiment], claim: Claim) -> Finding:
    """On data sets that the paper did not use: the unit of chance is the data set."""
    datasets = [d for e in experiments for d in e.datasets if not e.about(d).get("published")]
    found = {d: f for e in experiments for d, f in by_dataset(e, claim).items() if d in datasets}
    gaps = _gaps(experiments, claim, dict.fromkeys(datasets))
    if not found:
        return Finding(claim, "; ".join(gaps) or f"the results lack {claim.first[1]}")
    whole = Finding(claim, "", over_units([f.estimate.value for f in found.values()]), len(found))
    met = sum(claim.above < f.figures[0] < claim.below for f in found.values())
    remarks = [f"met on {met} of {counted(len(found), 'data set')}", whole.remedy("data set")]
    return replace(whole, where="; ".join(filter(None, [*remarks, *gaps])))


def usual_range(values: Collection[float], averaged: int) -> tuple[float, float]:
    """Where the mean of `averaged` further runs would lie, 95 times in 100."""
    runs, tail = np.fromiter(values, float), (1 - LEVEL) / 2
    if averaged == 1 and (len(runs) + 1) * tail > 1 - 1e-9:
        # Sizes are far from normal. With enough runs their order gives the range by itself.
        return tuple(np.quantile(runs, [tail, 1 - tail], method="weibull"))
    mean = over_units(runs)
    wider = tuple((v * (1 + len(runs) / averaged), df) for v, df in mean.parts)
    return tuple(np.maximum(Estimate(mean.value, wider).interval, 0))


def compatibility(experiment: Experiment) -> list[Row]:
    """A record for each published result of the experiment's data sets and methods."""
    records: list[Row] = []
    for dataset, method in experiment.pairs:
        for metric, (theirs, averaged) in published.results(experiment, dataset, method).items():
            values = experiment.values(dataset, method, metric).values()
            low, high = usual_range(values, averaged) if values else (math.nan, math.nan)
            inside = "yes" if low - 1e-9 <= theirs <= high + 1e-9 else "no"
            unlike = math.isnan(low) or published.stand_in(experiment, dataset)
            places = 1 if experiment.section == "covering" else 2
            records.append(
                {"Data set": dataset, "Method": method, "Result": heading(metric)}
                | {"Paper": Cell(f"{theirs:g}", {"": theirs})}
                | {"Our mean": number(experiment.mean(dataset, method, metric), places)}
                | {"Our range": interval_cell(low, high, places, signed=False)}
                | {"Compatible": toned(UNTESTED if unlike else inside)}
            )
    return records


def details(experiment: Experiment) -> list[Block]:
    """What lies behind the verdicts on one of the papers' experiments."""
    caption = (
        f"Is each published result compatible with our runs? It is if it lies in the range that "
        f"{LEVEL:.0%} of our single runs give, or of our means of as many runs as the paper "
        "averaged. One in twenty falls outside by chance. Levels on stand-in data are not tested."
    )
    claims = [claim for topic in topics() if topic.is_home(experiment) for claim in topic.claims]
    records = [
        {"Claim": claim.title, "Data set": dataset} | finding.cells()
        for claim in claims
        for dataset, finding in by_dataset(experiment, claim).items()
        if len(experiment.datasets) > 1 and not claim.without
    ]
    each = table("claims", "The claims on each data set, under the same conditions.", records)
    return [*table("compatible", caption, compatibility(experiment)), *each]
