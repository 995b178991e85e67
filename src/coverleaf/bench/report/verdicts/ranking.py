"""Which method is best, in tables: rankings, mean ranks and paired comparisons."""

from itertools import combinations
from statistics import fmean

import pandas as pd

from coverleaf.bench.report.intervals import SampleMean, difference, over_units, paired
from coverleaf.bench.report.metrics import decimals, heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import score
from coverleaf.bench.report.verdicts.baseline import constant, is_idle, loss
from coverleaf.pages.document import Block, TableRow, table
from coverleaf.pages.numbers import INTERVAL, interval_cell, listed, number


def _reading(gap: SampleMean, title: str, first: str, second: str) -> TableRow:
    low, high = gap.interval
    says = f"{second} errs less" if low > 0 else f"{first} errs less" if high < 0 else "cannot tell"
    value = number(gap.value, 2, signed=True)
    return {title: value, INTERVAL: interval_cell(low, high, 2), "Reading": says}


def _errors(experiment: Experiment, metric: str = "error") -> pd.DataFrame:
    """Mean errors, data sets by methods, rounded so that the order of a sum breaks no tie."""
    return experiment.means(metric).round(9)


def ranking(experiment: Experiment) -> list[Block]:
    """Each data set's methods, from the least loss up. One that is idle has no rank."""
    records, metric, titles = [], loss(experiment), experiment.method_titles
    for dataset, ranks in _errors(experiment, metric).rank(axis=1, method="min").iterrows():
        order = ranks.sort_values(kind="stable").index
        for method in (m for m in order if (dataset, m) in experiment.pairs):
            idle = is_idle(experiment, dataset, method)
            record: TableRow = {"Data set": "", "Rank": "" if idle else number(ranks[method], 0)}
            record |= experiment.named(dataset, method)
            record[heading(metric)] = score(experiment, dataset, method, metric)
            for other in ("recall", "conditions", "balls"):
                mean = experiment.mean(dataset, method, other)
                record[heading(other)] = number(mean, decimals(other))
            record |= dict.fromkeys(["Behind the first", INTERVAL, "Reading"], "")
            gap = difference(experiment, dataset, (method, metric), (order[0], metric))
            if gap and method != order[0] and not is_idle(experiment, dataset, order[0]):
                record |= _reading(gap, "Behind the first", titles[method], titles[order[0]])
            if idle:
                record["Reading"] = f"no better than {constant(experiment)}"
            records.append(record)
    caption = (
        f"{experiment.title}: methods by mean {in_words(metric)} (± standard deviation over "
        "repeats). An interval says whether the order would hold on a new sample of rows from the "
        "same source. Where it includes zero, these runs cannot tell that method from the first."
    )
    if "recall" in experiment.metrics:
        labels = dict.fromkeys(experiment.about(d).get("positive") for d in experiment.datasets)
        if named := [f"“{label}”" for label in labels if label is not None]:
            caption += f" Recall, from 0 to 1, is the share of rows found of {listed(named)}."
    return table("ranking", caption, records)


def in_words(metric: str) -> str:
    return heading(metric).removesuffix(" (%)").lower()


def across_datasets(experiment: Experiment) -> list[Block]:
    """Mean ranks and paired comparisons, if several methods ran on several data sets."""
    errors = _errors(experiment)
    errors = errors.loc[:, errors.count() > 1]
    # Ranks among different fields of methods do not compare, so only complete rows count.
    complete, said = errors.dropna(), experiment.dataset_titles.quoted
    records = [
        {"Method": experiment.method_titles[method], "Mean rank": number(rank, 2)}
        | {"Mean test error (%)": number(complete[method].mean(), 2)}
        for method, rank in complete.rank(axis=1).mean().sort_values(kind="stable").items()
        if min(complete.shape) > 1
    ]
    caption = (
        "Mean rank by test error (1 is best; ties share their ranks), over the data sets on which "
        f"all these methods ran: {', '.join(map(said, complete.index))}."
    )
    return [*table("mean-ranks", caption, records), *_paired(experiment, errors)]


def mean_gaps(
    experiment: Experiment, first: str, second: str, metric: str = "error"
) -> dict[str, float]:
    """The first method's error less the second's, on each data set's shared repeats."""
    sides = (first, metric), (second, metric)
    by_dataset = {dataset: paired(experiment, dataset, *sides) for dataset in experiment.datasets}
    return {dataset: fmean(gaps.values()) for dataset, gaps in by_dataset.items() if gaps}


def _paired(experiment: Experiment, errors: pd.DataFrame) -> list[Block]:
    order = list(errors.rank(axis=1).mean().sort_values(kind="stable").index)
    # All pairs of many methods would bury the table, so those meet only the best ranked.
    pairs = combinations(order, 2) if len(order) <= 5 else [(order[0], m) for m in order[1:]]
    records = []
    for first, second in pairs:
        if gaps := list(mean_gaps(experiment, first, second).values()):
            wins, losses = sum(gap < -1e-9 for gap in gaps), sum(gap > 1e-9 for gap in gaps)
            tally = f"{wins}, {len(gaps) - wins - losses}, {losses}"
            one, other = experiment.method_titles[first], experiment.method_titles[second]
            reading = _reading(over_units(gaps), "Error, first − second", one, other)
            records.append({"First": one, "Second": other, "Wins, ties, losses": tally} | reading)
    caption = (
        "Paired comparisons of test error, in points, over the data sets that both methods ran on. "
        "An interval is over data sets, one mean each: it speaks of the average one of this kind."
    )
    return table("paired", caption, records)
