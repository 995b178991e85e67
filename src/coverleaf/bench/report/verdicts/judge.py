"""Does a claim replicate, and does it generalise?"""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from statistics import fmean

from coverleaf.bench.report import published
from coverleaf.bench.report.intervals import SampleMean, Side, average, over_units, paired
from coverleaf.bench.report.row_noise import row_variance
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, Claim
from coverleaf.bench.report.verdicts.finding import Finding
from coverleaf.pages.numbers import counted


def in_the_paper(claim: Claim, key: str) -> float:
    """The claim's contrast on the paper's figures for one data set: NaN if it prints none."""
    a, b = (published.printed(key, *side) or math.nan for side in (claim.first, claim.second[0]))
    return math.log(a / b) if claim.ratio else a - b


def _sample(
    experiment: Experiment, dataset: str, claim: Claim
) -> tuple[dict[int, float], Side | None]:
    """The claim's contrast by repeat, and the strongest rival, against which it is taken."""
    runs = [(paired(experiment, dataset, claim.first, s, claim.ratio), s) for s in claim.second]
    runs = [(gaps, rival) for gaps, rival in runs if gaps]
    hardest = max if claim.above == -math.inf else min
    return hardest(runs, key=lambda run: fmean(run[0].values())) if runs else ({}, None)


def by_dataset(experiment: Experiment, claim: Claim, rows: bool = False) -> dict[str, Finding]:
    """The claim on each data set that has both of its sides. `rows` adds the second interval."""
    findings = {}
    for dataset in (d for d in experiment.datasets if d not in claim.without):
        sample, rival = _sample(experiment, dataset, claim)
        if not sample:
            continue
        scale = 1.0
        if claim.relative:
            first = experiment.values(dataset, *claim.first)
            middle = fmean(first[repeat] - gap / 2 for repeat, gap in sample.items())
            scale = 100 / middle if middle else 0.0
        estimate = over_units([scale * gap for gap in sample.values()])
        paper = in_the_paper(claim, experiment.about(dataset).get("published") or "")
        noise = row_variance(experiment, dataset, claim.first, rival) if rows and rival else None
        half = SampleMean(0, (noise,)).half if noise else None
        where = experiment.dataset_titles[dataset]
        findings[dataset] = Finding(claim, where, estimate, len(sample), paper, half)
    return findings


def _gaps(experiments: list[Experiment], claim: Claim, datasets: Collection[str]) -> list[str]:
    """What is amiss with the claim's methods, so that none drops out in silence."""
    ran = {method for experiment in experiments for method in experiment.methods}
    return [f"{method} was not run" for method in claim.methods if method not in ran] + [
        f"{experiment.method_titles[method]} {trouble} on {experiment.dataset_titles[dataset]}"
        for experiment in experiments
        for dataset in datasets
        for method in claim.methods
        if (trouble := experiment.trouble(dataset, method))
    ]


def _untested(claim: Claim, gaps: list[str]) -> Finding:
    return Finding(claim, "; ".join(gaps) or f"the results lack {claim.first[1]}")


def _mean(claim: Claim, findings: list[Finding]) -> Finding:
    halves = [f.row_noise for f in findings if f.row_noise is not None]
    return Finding(
        claim,
        f"mean of {counted(len(findings), 'data set')}",
        average([f.estimate for f in findings]),
        min(f.units for f in findings),
        fmean(f.paper for f in findings),
        math.hypot(*halves) / len(findings) if len(halves) == len(findings) else None,
    )


def _titled(claim: Claim, experiment: Experiment) -> Claim:
    """The claim, with the methods' titles in the contrast that it tests."""
    titles = {method: experiment.method_titles.quoted(method) for method in claim.methods}
    contrast = re.sub(r"[\w-]+", lambda word: titles.get(word[0], word[0]), claim.contrast)
    return replace(claim, contrast=contrast)


def replicate(experiment: Experiment, claim: Claim) -> Finding:
    """On the paper's data sets, which are taken as given: the unit of chance is the repeat."""
    claim = replace(_titled(claim, experiment), relative=False)
    datasets = [d for d in published.tested_datasets(experiment) if d not in claim.without]
    findings = [f for d, f in by_dataset(experiment, claim, rows=True).items() if d in datasets]
    gaps = _gaps([experiment], claim, datasets)
    is_short = len(findings) < len(datasets) and all(f.verdict != FAILS for f in findings)
    if not findings or (claim.each and is_short):
        return _untested(claim, gaps)
    if len(datasets) == 1:
        whole = findings[0]
    elif claim.each:
        order = [HOLDS, UNDECIDED, FAILS]
        whole = max(findings, key=lambda f: (order.index(f.verdict), f.estimate.value))
        whole = replace(whole, where=f"{whole.where}, the least favourable of {len(findings)}")
    else:
        whole = _mean(claim, findings)
    remarks = [whole.where, counted(whole.units, "repeat"), whole.remedy("repeat"), *gaps]
    return replace(whole, where="; ".join(filter(None, dict.fromkeys(remarks))))


def generalise(experiments: list[Experiment], claim: Claim) -> Finding:
    """On data sets that the paper did not use: the unit of chance is the data set."""
    claim = replace(_titled(claim, experiments[0]), each=False)
    datasets = [d for e in experiments for d in e.datasets if not e.about(d).get("published")]
    findings = {d: f for e in experiments for d, f in by_dataset(e, claim).items() if d in datasets}
    gaps = _gaps(experiments, claim, dict.fromkeys(datasets))
    if not findings:
        return _untested(claim, gaps)
    whole = Finding(
        claim, "", over_units([f.estimate.value for f in findings.values()]), len(findings)
    )
    met = sum(claim.is_met(f.figures[0]) for f in findings.values())
    remarks = [f"met on {met} of {counted(len(findings), 'data set')}", whole.remedy("data set")]
    return replace(whole, where="; ".join(filter(None, [*remarks, *gaps])))
