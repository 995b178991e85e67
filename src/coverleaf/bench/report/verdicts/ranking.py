"""Which method is best: rankings, mean ranks and paired comparisons."""

from itertools import combinations

import pandas as pd

from coverleaf.bench.report.intervals import SampleMean, difference, over_units, paired
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import score
from coverleaf.pages.document import Block, Bullets, TableRow, table
from coverleaf.pages.numbers import INTERVAL, interval_cell, number, written


def _reading(gap: SampleMean, title: str, first: str, second: str) -> TableRow:
    low, high = gap.interval
    says = f"{second} errs less" if low > 0 else f"{first} errs less" if high < 0 else "cannot tell"
    value = number(gap.value, 2, signed=True)
    return {title: value, INTERVAL: interval_cell(low, high, 2), "Reading": says}


def _errors(experiment: Experiment) -> pd.DataFrame:
    """Mean errors, data sets by methods, rounded so that the order of a sum breaks no tie."""
    return experiment.means("error").round(9)


def ranking(experiment: Experiment) -> list[Block]:
    """Each data set's methods, from the lowest test error up, each against the first."""
    records = []
    for dataset, ranks in _errors(experiment).rank(axis=1, method="min").iterrows():
        order = ranks.sort_values(kind="stable").index
        for method in (m for m in order if (dataset, m) in experiment.pairs):
            record: TableRow = {"Data set": dataset, "Rank": number(ranks[method], 0)}
            record["Method"] = experiment.label(dataset, method)
            record[heading("error")] = score(experiment, dataset, method, "error")
            for size in ("conditions", "balls"):
                record[heading(size)] = number(experiment.mean(dataset, method, size), 1)
            gap = difference(experiment, dataset, (method, "error"), (order[0], "error"))
            if gap and method != order[0]:
                record |= _reading(gap, "Behind the first", method, order[0])
            records.append(record)
    caption = (
        f"{experiment.title}: methods by mean test error (± standard deviation over repeats). "
        "An interval says whether the order would hold on a new sample of rows from the same "
        "source. Where it includes zero, these runs cannot tell that method from the first."
    )
    return table("ranking", caption, records)


def across_datasets(experiment: Experiment) -> list[Block]:
    """Mean ranks and paired comparisons, if several methods ran on several data sets."""
    errors = _errors(experiment)
    errors = errors.loc[:, errors.count() > 1]
    # Ranks among different fields of methods do not compare, so only complete rows count.
    complete = errors.dropna()
    records = [
        {"Method": method, "Mean rank": number(rank, 2)}
        | {"Mean test error (%)": number(complete[method].mean(), 2)}
        for method, rank in complete.rank(axis=1).mean().sort_values(kind="stable").items()
        if min(complete.shape) > 1
    ]
    caption = (
        "Mean rank by test error (1 is best; ties share their ranks), over the data sets on which "
        f"all these methods ran: {', '.join(complete.index)}."
    )
    return [*table("mean-ranks", caption, records), *_paired(experiment, errors)]


def mean_gaps(experiment: Experiment, first: str, second: str) -> dict[str, float]:
    """The first method's error less the second's, on each data set's shared repeats."""
    sides = (first, "error"), (second, "error")
    by_dataset = {dataset: paired(experiment, dataset, *sides) for dataset in experiment.datasets}
    return {dataset: sum(gaps.values()) / len(gaps) for dataset, gaps in by_dataset.items() if gaps}


def _against_the_best(experiment: Experiment, method: str, rivals: list[str]) -> list[str]:
    gaps = {
        rival: gaps_to_rival
        for rival in rivals
        if (gaps_to_rival := mean_gaps(experiment, method, rival))
    }
    if not gaps:
        return []
    best = max(gaps, key=lambda rival: over_units(gaps[rival].values()).value)
    first, *others = gaps[best]
    alone = difference(experiment, first, (method, "error"), (best, "error"))
    gap = alone if alone and not others else over_units(gaps[best].values())
    where = f"average over {len(gaps[best])} data sets" if others else first
    return [
        f"The test error of {method} less that of {best}, the best of the other methods, is "
        f"{written(gap.value, 2, signed=True)} points on {where}"
        + (f" ({INTERVAL} {gap.span(2)})." if gap.half >= 0 else ".")
    ]


def winner(experiment: Experiment) -> list[str]:
    """The method of least mean error, among those that ran on every data set, against the next."""
    means = _errors(experiment).mean(skipna=False).dropna().sort_values(kind="stable")
    if means.empty:
        return []
    best, *others = means.index
    said = f"{best} errs least, at {written(means[best], 2)}%."
    return [" ".join([said, *_against_the_best(experiment, best, others)])]


def guests(experiment: Experiment) -> list[Block]:
    """A sentence on each method that joined the experiment, against the best of its own methods."""
    hosts = [method for method in experiment.methods if method not in experiment.guests]
    sentences = [
        s for guest in experiment.guests for s in _against_the_best(experiment, guest, hosts)
    ]
    return [Bullets(sentences, f"Added to “{experiment.title}”")] if sentences else []


def _paired(experiment: Experiment, errors: pd.DataFrame) -> list[Block]:
    order = list(errors.rank(axis=1).mean().sort_values(kind="stable").index)
    # All pairs of many methods would bury the table, so those meet only the best ranked.
    pairs = combinations(order, 2) if len(order) <= 5 else [(order[0], m) for m in order[1:]]
    records = []
    for first, second in pairs:
        if gaps := list(mean_gaps(experiment, first, second).values()):
            wins, losses = sum(gap < -1e-9 for gap in gaps), sum(gap > 1e-9 for gap in gaps)
            tally = f"{wins}, {len(gaps) - wins - losses}, {losses}"
            reading = _reading(over_units(gaps), "Error, first − second", first, second)
            records.append(
                {"First": first, "Second": second, "Wins, ties, losses": tally} | reading
            )
    caption = (
        "Paired comparisons of test error, in points, over the data sets that both methods ran on. "
        "An interval is over data sets, one mean each: it speaks of the average one of this kind."
    )
    return table("paired", caption, records)
