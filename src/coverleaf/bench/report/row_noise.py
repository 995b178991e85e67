"""How much a paired difference owes to which test rows happened to be collected."""

import numpy as np
import pandas as pd

from coverleaf.bench.report.intervals import Side
from coverleaf.bench.report.run import REJECTED, TREE_COLUMNS, Experiment

_RESAMPLES = 400


def row_variance(
    experiment: Experiment, dataset: str, first: Side, second: Side
) -> tuple[float, float] | None:
    """The variance of the mean of first − second over resampled rows, and its degrees of freedom.

    A row is one unit, in however many repeats it was tested. The fitted models are taken as given.
    None if the metric is not made from test rows, or if those were not kept.
    """
    a, b = (_with_values(experiment, dataset, side) for side in (first, second))
    if a is None or b is None:
        return None
    both = a.merge(b, on=["repeat", "row"], suffixes=("_a", "_b"))
    if (count := both.row.nunique()) < 2:
        return None
    if first[1] == "reject_error":
        return _resampled(both), count - 1
    gaps = both.value_a - both.value_b
    by_row = (gaps - gaps.mean()).groupby(both.row).sum()
    return float(count * by_row.var() / len(gaps) ** 2), count - 1


def _with_values(experiment: Experiment, dataset: str, side: Side) -> pd.DataFrame | None:
    method, metric = side
    rows = experiment.test_rows.get((dataset, method))
    if rows is None:
        return None
    if metric in ("error", "reject_error"):
        return rows.assign(value=100 - 100 * rows.correct)
    if metric == "accuracy":
        return rows.assign(value=100 * rows.correct)
    has_column = metric in TREE_COLUMNS and metric in rows and rows[metric].notna().all()
    return rows.assign(value=rows[metric]) if has_column else None


def _resampled(both: pd.DataFrame) -> float:
    """Which rows are rejected depends on the other rows, so this takes a bootstrap."""
    place, rows = pd.factorize(both.row)
    chances = np.full(len(rows), 1 / len(rows))
    counts = np.random.default_rng(0).multinomial(len(rows), chances, _RESAMPLES)
    gaps = [
        _kept_error(counts[:, place[part.index]], part.value_a, part.confidence_a)
        - _kept_error(counts[:, place[part.index]], part.value_b, part.confidence_b)
        for _, part in both.groupby("repeat")
    ]
    return float(np.mean(gaps, axis=0).var(ddof=1))


def _kept_error(counts: np.ndarray, error: pd.Series, confidence: pd.Series) -> np.ndarray:
    """`reject_error` for each line of `counts`, which says how often each row was drawn."""
    order = np.argsort(-confidence.to_numpy(), kind="stable")
    drawn = counts[:, order].cumsum(axis=1)
    errors = (counts * error.to_numpy())[:, order].cumsum(axis=1)
    kept = np.maximum(1, np.outer(drawn[:, -1], 1 - REJECTED))
    wrong = [np.interp(*sample) for sample in zip(kept, drawn, errors, strict=True)]
    return (wrong / kept).mean(axis=1)
