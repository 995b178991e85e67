"""A difference between two methods over many data sets, with its median beside its mean."""

import pandas as pd

from coverleaf.bench.report.intervals import over_units
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.ranking import mean_gaps
from coverleaf.pages.document import TableRow
from coverleaf.pages.numbers import INTERVAL, interval_cell, number, written


def errors(experiment: Experiment, method: str, base: str) -> pd.Series:
    """A method's error less the base's by data set, rounded so that a tie stays a tie."""
    return pd.Series(mean_gaps(experiment, method, base), dtype=float).round(9)


def in_words(experiment: Experiment, gaps: pd.Series) -> str:
    mean = over_units(gaps.to_numpy())
    value, median = (written(figure, 1, signed=True) for figure in (mean.value, gaps.median()))
    if len(gaps) == 1:
        return f"{value} points on {experiment.dataset_titles.quoted(gaps.index[0])}"
    interval = f"{INTERVAL} {mean.span(1)}; " if mean.half >= 0 else ""
    return f"{value} points on average ({interval}median {median})"


def without_two(experiment: Experiment, gaps: pd.Series) -> str:
    """A sentence on how much of the mean rests on two data sets, if there are many."""
    if len(gaps) < 5 or gaps.mean() == 0:
        return ""
    ordered = gaps.sort_values(ascending=bool(gaps.mean() < 0), kind="stable")
    return (
        f" Without {experiment.dataset_titles.listed(ordered.index[:2])}, which add most to "
        f"that mean, it is {written(ordered.iloc[2:].mean(), 1, signed=True)}."
    )


def cells(experiment: Experiment, method: str, base: str) -> TableRow:
    """The columns of a grouped table that set a method's error against the base's."""
    gaps = errors(experiment, method, base)
    if method == base or gaps.empty:
        return {}
    mean, above = over_units(gaps.to_numpy()), f"Error above {experiment.method_titles[base]}"
    return {
        f"{above}: mean": number(mean.value, 2, signed=True),
        f"{above}: {INTERVAL}": interval_cell(*mean.interval, 2),
        f"{above}: median": number(gaps.median(), 2, signed=True),
        "Tables where it errs: less": number((gaps < 0).sum(), 0),
        "Tables where it errs: more": number((gaps > 0).sum(), 0),
    }
