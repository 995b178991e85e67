"""Paired differences between methods, with intervals that allow for shared rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from coverleaf.report.numbers import LEVEL
from coverleaf.report.run import Experiment

RESAMPLES = 1000
# The error-reject claim is about the mean error over these shares of rejected rows.
REJECTED = np.linspace(0.025, 0.25, 10)

Side = tuple[str, str]  # (method, metric)


@dataclass(frozen=True)
class Estimate:
    """A value with the independent parts of its variance, each as (variance, degrees of freedom).

    With no parts the variance is unknown, and so is the interval.
    """

    value: float
    parts: tuple[tuple[float, float], ...] = ()

    @property
    def interval(self) -> tuple[float, float]:
        if not self.parts:
            return math.nan, math.nan
        variance = sum(part for part, _ in self.parts)
        if variance == 0:
            return self.value, self.value
        # Welch and Satterthwaite's degrees of freedom for a sum of variances.
        freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in self.parts)
        half = float(stdtrit(freedom, (1 + LEVEL) / 2)) * math.sqrt(variance)
        return self.value - half, self.value + half


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over data sets, which are taken as given and independent."""
    count = len(estimates)
    value = sum(estimate.value for estimate in estimates) / count
    if not all(estimate.parts for estimate in estimates):
        return Estimate(value)
    return Estimate(value, tuple((v / count**2, df) for e in estimates for v, df in e.parts))


def over_splits(differences: np.ndarray, test_per_train: float) -> Estimate:
    """The mean over repeats, with Nadeau and Bengio's (2003) variance for overlapping splits."""
    count = len(differences)
    if count < 2 or not np.isfinite([*differences, test_per_train]).all():
        return Estimate(float(differences.mean()))
    variance = (1 / count + test_per_train) * differences.var(ddof=1)
    return Estimate(float(differences.mean()), ((float(variance), count - 1),))


def over_units(values: Sequence[float] | np.ndarray) -> Estimate:
    """The mean of independent values, one a repeat or one a data set, with its plain t interval."""
    return over_splits(np.asarray(values, dtype=float), 0)


def reject_curve(rows: pd.DataFrame, shares: np.ndarray) -> np.ndarray:
    """Percent error on the rows kept, when the least confident `shares` of them are rejected."""
    return _curve(rows.confidence.to_numpy(), 1 - rows.correct.to_numpy(), shares)


def _curve(confidence: np.ndarray, wrong: np.ndarray, shares: np.ndarray) -> np.ndarray:
    order = np.argsort(-confidence, kind="stable")
    errors = np.cumsum(wrong[order])
    # Rows of equal confidence cannot be told apart, so their errors are spread evenly among them.
    ends = np.flatnonzero(np.append(np.diff(confidence[order]) != 0, True))
    kept = np.maximum(1, np.round((1 - shares) * len(order)))
    return 100 * np.interp(kept, np.append(0, ends + 1), np.append(0, errors[ends])) / kept


def reject_errors(experiment: Experiment, dataset: str, method: str) -> dict[int, float]:
    """The mean error over the REJECTED shares, by repeat."""
    rows = experiment.test_rows.get((dataset, method))
    if rows is None or rows.confidence.isna().any():
        return {}
    return {r: float(reject_curve(part, REJECTED).mean()) for r, part in rows.groupby("repeat")}


def difference(
    experiment: Experiment, dataset: str, first: Side, second: Side, *, log: bool = False
) -> Estimate | None:
    """First minus second (or the log of their ratio) over the repeats that both have."""
    a, b = (
        reject_errors(experiment, dataset, method)
        if metric == "reject_error"
        else experiment.values(dataset, method, metric)
        for method, metric in (first, second)
    )
    if log and first[1] == "balls":  # A machine of no balls counts as one, to have a logarithm.
        a = {repeat: max(balls, 1) for repeat, balls in a.items()}
    repeats = [r for r in sorted(a.keys() & b.keys()) if not log or min(a[r], b[r]) > 0]
    if not repeats:
        return None
    differences = np.array([math.log(a[r] / b[r]) if log else a[r] - b[r] for r in repeats])
    fixed = experiment.about(dataset).get("fixed_test")
    if not fixed and len(repeats) > 1:
        test, train = (experiment.mean(dataset, first[0], n) for n in ("test_rows", "train_rows"))
        return over_splits(differences, test / train)
    between = over_splits(differences, 0)
    if first[1].endswith(("seconds", "balls")):  # These do not depend on the test rows.
        return between
    within = _row_variance(experiment, dataset, first, second, repeats)
    return Estimate(between.value, (within, *between.parts) if within else ())


def _row_variance(
    experiment: Experiment, dataset: str, first: Side, second: Side, repeats: list[int]
) -> tuple[float, float] | None:
    """The variance of the mean difference when the test rows are resampled, the same for both."""
    metric = first[1]
    sides = [experiment.test_rows.get((dataset, method)) for method, _ in (first, second)]
    if metric not in ("error", "accuracy", "reject_error") or any(s is None for s in sides):
        return None
    a, b = (side[side.repeat.isin(repeats)] for side in sides if side is not None)
    both = a.merge(b, on=["repeat", "row"], suffixes=("_a", "_b"))
    by_row = 100 * (both.correct_a - both.correct_b).groupby(both.row).mean()
    if len(by_row) < 2:
        return None
    if metric != "reject_error":  # Resampling a mean has a closed form.
        return float(by_row.var(ddof=1)) / len(by_row), len(by_row) - 1
    return _resampled_reject_variance(both, by_row.index.to_numpy()), len(by_row) - 1


def _resampled_reject_variance(both: pd.DataFrame, rows: np.ndarray) -> float:
    counts = np.random.default_rng(0).multinomial(
        len(rows), np.full(len(rows), 1 / len(rows)), RESAMPLES
    )
    totals = np.zeros(RESAMPLES)
    for _, repeat in both.groupby("repeat"):
        for side, sign in (("a", 1), ("b", -1)):
            # Sorted once here, the sort of each resample has nothing left to do.
            part = repeat.sort_values(f"confidence_{side}", ascending=False)
            confidence = part[f"confidence_{side}"].to_numpy()
            wrong = 1 - part[f"correct_{side}"].to_numpy()
            for i, times in enumerate(counts[:, np.searchsorted(rows, part.row)]):
                curve = _curve(confidence.repeat(times), wrong.repeat(times), REJECTED)
                totals[i] += sign * curve.mean()
    return float((totals / both.repeat.nunique()).var(ddof=1))
