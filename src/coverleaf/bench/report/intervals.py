"""Paired differences between methods, and their intervals."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from coverleaf.bench.report.run import Experiment
from coverleaf.pages.numbers import LEVEL, interval_cell

Side = tuple[str, str]  # (method, metric)


@dataclass(frozen=True)
class SampleMean:
    """A value with the independent parts of its variance, each as (variance, degrees of freedom).

    With no parts the variance is unknown, and so is the interval.
    """

    value: float
    parts: tuple[tuple[float, float], ...] = ()

    @property
    def half(self) -> float:
        """Half the width of the interval."""
        variance = sum(part for part, _ in self.parts)
        if variance == 0:  # A few equal counts are no proof that they never vary.
            return 0 if sum(degrees for _, degrees in self.parts) >= 5 else math.nan
        # Welch and Satterthwaite's degrees of freedom for a sum of variances.
        freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in self.parts)
        return float(stdtrit(freedom, (1 + LEVEL) / 2)) * math.sqrt(variance)

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - self.half, self.value + self.half

    def span(self, places: int) -> str:
        """The interval in words, as in "−1.0 to +2.5"."""
        return interval_cell(*self.interval, places).text


def average(estimates: Sequence[SampleMean]) -> SampleMean:
    """The mean over data sets, which are taken as given and independent."""
    count = len(estimates)
    value = sum(estimate.value for estimate in estimates) / count
    if not all(estimate.parts for estimate in estimates):
        return SampleMean(value)
    return SampleMean(value, tuple((v / count**2, df) for e in estimates for v, df in e.parts))


def over_units(values: Collection[float], test_per_train: float = 0) -> SampleMean:
    """The mean of independent values, one a repeat or one a data set, with its plain t interval.

    `test_per_train` widens it for splits that overlap, after Nadeau and Bengio (2003).
    """
    sample = np.fromiter(values, float)
    if len(sample) < 2 or not np.isfinite([*sample, test_per_train]).all():
        return SampleMean(float(sample.mean()) if len(sample) else math.nan)
    variance = (1 / len(sample) + test_per_train) * sample.var(ddof=1)
    return SampleMean(float(sample.mean()), ((float(variance), len(sample) - 1),))


def paired(
    experiment: Experiment, dataset: str, first: Side, second: Side, log: bool = False
) -> dict[int, float]:
    """First minus second (or the log of their ratio), for each repeat that both have."""
    a, b = (experiment.values(dataset, *side) for side in (first, second))
    if log and first[1] == "balls":  # A machine of no balls counts as one, to have a logarithm.
        a = {repeat: max(balls, 1) for repeat, balls in a.items()}
    repeats = [r for r in sorted(a.keys() & b.keys()) if not log or min(a[r], b[r]) > 0]
    return {r: math.log(a[r] / b[r]) if log else a[r] - b[r] for r in repeats}


def difference(
    experiment: Experiment, dataset: str, first: Side, second: Side
) -> SampleMean | None:
    """The mean of `paired`, with an interval for a new sample of rows from the same source."""
    by_repeat = paired(experiment, dataset, first, second)
    if not by_repeat:
        return None
    if not experiment.about(dataset).get("fixed_test") and len(by_repeat) > 1:
        test, train = (experiment.mean(dataset, first[0], n) for n in ("test_rows", "train_rows"))
        return over_units(by_repeat.values(), test / train)
    between = over_units(by_repeat.values())
    a, b = (experiment.test_rows.get((dataset, method)) for method, _ in (first, second))
    if first[1] not in ("error", "accuracy") or a is None or b is None:
        return SampleMean(between.value)
    both = a[a.repeat.isin(by_repeat)].merge(b, on=["repeat", "row"], suffixes=("_a", "_b"))
    rows = over_units(100 * (both.correct_a - both.correct_b).groupby(both.row).mean())
    return SampleMean(between.value, (*rows.parts, *between.parts) if rows.parts else ())
