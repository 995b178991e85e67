"""Which method is best: rankings, mean ranks and paired comparisons."""

from itertools import combinations

import pandas as pd

from coverleaf.report.document import Block, Row, table
from coverleaf.report.intervals import Estimate, difference, over_units, paired
from coverleaf.report.numbers import INTERVAL, heading, interval_cell, number
from coverleaf.report.run import Experiment
from coverleaf.report.tables import score


def _reading(estimate: Estimate, first: str, second: str) -> str:
    low, high = estimate.interval
    return f"{second} errs less" if low > 0 else f"{first} errs less" if high < 0 else "cannot tell"


def _by_error(experiment: Experiment, dataset: str) -> list[str]:
    methods = experiment.having("error", dataset)
    return sorted(methods, key=lambda method: experiment.mean(dataset, method, "error"))


def _errors(experiment: Experiment) -> pd.DataFrame:
    """Mean errors, data sets by methods, rounded so that the order of a sum breaks no tie."""
    methods = experiment.having("error")
    means = [[experiment.mean(d, m, "error") for m in methods] for d in experiment.datasets]
    return pd.DataFrame(means, index=experiment.datasets, columns=methods, dtype=float).round(9)


def ranking(experiment: Experiment) -> list[Block]:
    """Each data set's methods, from the lowest test error up, each against the first."""
    records = []
    ranks = _errors(experiment).rank(axis=1, method="min")
    for dataset in experiment.datasets:
        methods = _by_error(experiment, dataset)
        for method in methods:
            record: Row = {
                "Data set": dataset,
                "Rank": number(ranks.loc[dataset, method], 0),
                "Method": experiment.label(dataset, method),
                heading("error"): score(experiment, dataset, method, "error"),
            }
            for size in ("conditions", "balls"):
                record[heading(size)] = number(experiment.mean(dataset, method, size), 1)
            gap = difference(experiment, dataset, (method, "error"), (methods[0], "error"))
            if gap and method != methods[0]:
                record["Behind the first"] = number(gap.value, 2, signed=True)
                record[INTERVAL] = interval_cell(*gap.interval, 2)
                record["Reading"] = _reading(gap, method, methods[0])
            records.append(record)
        records += [
            {"Data set": dataset, "Rank": "", "Method": experiment.label(dataset, method)}
            for other, method in experiment.pairs
            if other == dataset and method not in methods
        ]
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
    if errors.shape[1] < 2:
        return []
    return [*_mean_ranks(errors), *_paired(experiment, errors)]


def _mean_ranks(errors: pd.DataFrame) -> list[Block]:
    # Ranks among different fields of methods do not compare, so only complete rows count.
    complete = errors.dropna()
    if len(complete) < 2:
        return []
    ranks = complete.rank(axis=1).mean().sort_values(kind="stable")
    records = [
        {
            "Method": method,
            "Mean rank": number(rank, 2),
            "Mean test error (%)": number(complete[method].mean(), 2),
        }
        for method, rank in ranks.items()
    ]
    caption = (
        "Mean rank by test error (1 is best; ties share their ranks), over the data sets on which "
        f"all these methods ran: {', '.join(complete.index)}."
    )
    return table("mean-ranks", caption, records)


def mean_gaps(experiment: Experiment, first: str, second: str) -> dict[str, float]:
    """The first method's error less the second's, on each data set's shared repeats."""
    found = {
        d: paired(experiment, d, (first, "error"), (second, "error")) for d in experiment.datasets
    }
    return {dataset: sum(gaps.values()) / len(gaps) for dataset, gaps in found.items() if gaps}


def _paired(experiment: Experiment, errors: pd.DataFrame) -> list[Block]:
    order = list(errors.rank(axis=1).mean().sort_values(kind="stable").index)
    # All pairs of many methods would bury the table, so those meet only the best ranked.
    pairs = combinations(order, 2) if len(order) <= 5 else [(order[0], m) for m in order[1:]]
    records: list[Row] = []
    for first, second in pairs:
        if gaps := mean_gaps(experiment, first, second).values():
            mean = over_units(list(gaps))
            wins, losses = sum(gap < -1e-9 for gap in gaps), sum(gap > 1e-9 for gap in gaps)
            records.append(
                {
                    "First": first,
                    "Second": second,
                    "Wins, ties, losses": f"{wins}, {len(gaps) - wins - losses}, {losses}",
                    "Error, first − second": number(mean.value, 2, signed=True),
                    INTERVAL: interval_cell(*mean.interval, 2),
                    "Reading": _reading(mean, first, second),
                }
            )
    caption = (
        "Paired comparisons of test error, in points, averaged over the data sets that both "
        "methods ran on. An interval is over data sets, one mean each, so it speaks of the average "
        "data set of this kind."
    )
    return table("paired", caption, records)
