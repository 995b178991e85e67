"""Each claim's estimate, interval and verdict, computed from the results."""

import math
from collections import Counter
from dataclasses import dataclass

from coverleaf.report import published
from coverleaf.report.document import Block, Cell, Section, table
from coverleaf.report.intervals import Estimate, average, difference
from coverleaf.report.numbers import INTERVAL, counted, interval_cell, number
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts.claims import CLAIMS, FAILS, HOLDS, UNSURE, Claim

_TONES = {HOLDS: "good", FAILS: "bad", UNSURE: "unsure"}


@dataclass(frozen=True)
class Finding:
    """A claim on one data set, or on the mean of several. A ratio is estimated as its log."""

    claim: Claim
    estimate: Estimate
    paper: float

    def _shown(self, value: float) -> float:
        return math.exp(min(value, 700)) if self.claim.ratio else value

    @property
    def verdict(self) -> str:
        return self.claim.verdict(*map(self._shown, self.estimate.interval))

    def cells(self) -> dict[str, Cell | str]:
        small = self.claim.first[1] == "taxo" or self.claim.second[1] == "support_vectors"
        places = 3 if small else 2
        signed = not self.claim.ratio
        low, high = map(self._shown, self.estimate.interval)
        return {
            "Verdict": Cell(self.verdict, tone=_TONES[self.verdict]),
            "Our estimate": number(self._shown(self.estimate.value), places, signed=signed),
            INTERVAL: interval_cell(low, high, places, signed=signed),
            "In the paper": number(self._shown(self.paper), places, signed=signed),
        }


def _tested_on(experiment: Experiment) -> list[str]:
    # A data set that a user adds does not move the verdict on the papers' own.
    return published.papers_datasets(experiment) or experiment.datasets


def findings(experiment: Experiment, claim: Claim) -> dict[str, Finding]:
    """The claim on each data set that has both of its sides."""
    found = {}
    for dataset in experiment.datasets:
        estimate = difference(experiment, dataset, claim.first, claim.second, log=claim.ratio)
        if estimate:
            a, b = (published.figure(experiment, dataset, *s) for s in (claim.first, claim.second))
            paper = (
                math.nan if a is None or b is None else math.log(a / b) if claim.ratio else a - b
            )
            found[dataset] = Finding(claim, estimate, paper)
    return found


def _overall(experiment: Experiment, claim: Claim) -> dict[str, Cell | str]:
    datasets = _tested_on(experiment)
    found = {d: finding for d, finding in findings(experiment, claim).items() if d in datasets}
    methods = list(dict.fromkeys([claim.first[0], claim.second[0]]))
    remarks = [published.stand_in(experiment, dataset) for dataset in found]
    remarks += [
        f"{m} {t} on {d}" for d in datasets for m in methods if (t := experiment.trouble(d, m))
    ]
    cells: dict[str, Cell | str] = dict.fromkeys(["Verdict", "Our estimate", INTERVAL], "")
    cells |= {"Verdict": Cell(UNSURE, tone="unsure"), "In the paper": ""}
    if not found:
        where = f"no results to compare for {' and '.join(methods)}"
    elif claim.each:
        order = [HOLDS, UNSURE, FAILS]
        worst = max(found, key=lambda d: (order.index(found[d].verdict), found[d].estimate.value))
        where = f"{worst}, the least favourable of {len(found)}" if len(found) > 1 else worst
        whole = len(found) == len(datasets) or found[worst].verdict == FAILS
        cells = found[worst].cells() | ({} if whole else {"Verdict": cells["Verdict"]})
    else:
        paper = sum(finding.paper for finding in found.values()) / len(found)
        cells = Finding(claim, average([f.estimate for f in found.values()]), paper).cells()
        where = f"mean of {len(found)} data sets" if len(found) > 1 else next(iter(found))
    tested = "; ".join(filter(None, dict.fromkeys([where, *remarks])))
    return {"Claim": claim.text} | cells | {"Holds when": claim.condition, "Tested on": tested}


def claims_section(experiments: list[Experiment]) -> list[Section]:
    """The table that opens a report on the papers."""
    records = [
        _overall(experiment, claim)
        for experiment in experiments
        if experiment.pairs
        for claim in CLAIMS.get(experiment.section, [])
    ]
    if not records:
        return []
    tally = Counter(r["Verdict"].text for r in records if isinstance(r["Verdict"], Cell))
    blocks: list[Block] = [
        f"Verdicts on {counted(len(records), 'claim')}: "
        + "; ".join(f"“{verdict}” for {tally[verdict]}" for verdict in _TONES)
        + ". The methods are described in their sections below.",
        *table("verdicts", "The papers' claims, tested on our results.", records, cards=True),
        f"A claim holds when its whole {INTERVAL} meets the condition, and does not hold when none "
        "of it does. “Cannot tell” means that these runs are too few or too noisy to decide; it is "
        "no evidence against the claim. The margins for “about equal” are ours. Differences are "
        "paired by split, and a ratio is a geometric mean. "
        "Intervals allow for the overlap between splits (Nadeau and Bengio, "
        "2003), and resample the test rows where all repeats share them. A verdict on stand-in "
        "data is about the method, not about the paper's experiment.",
    ]
    return [Section("claims", "The papers' claims", blocks)]


def claims_by_dataset(experiment: Experiment) -> list[Block]:
    """The detail behind the opening table, where that gives only a mean."""
    if len(experiment.datasets) < 2:
        return []
    records = [
        {"Claim": claim.text, "Data set": dataset} | finding.cells()
        for claim in CLAIMS[experiment.section]
        for dataset, finding in findings(experiment, claim).items()
    ]
    caption = "The claims on each data set. The conditions are those of the opening table."
    return table("claims", caption, records)
