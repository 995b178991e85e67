"""How far a model's confidence can be trusted, and where automatic coding should stop.

The certificate's method, and its proof:

Sort the n rows from the most confident down, with ties in a shuffled order. Let α be 1 − accuracy.
Test k takes the mistakes among the first k rows, and its p-value is the chance of so few under
Binomial(k, α).

A run makes tests s, s + 1, s + 2, … at a level, and ends at the first that fails. A single run from
the top would give up at one early mistake, so five runs start at counts s₁ ≤ … ≤ s₅ that depend
only on n, α and δ. They are spaced geometrically from the fewest rows that could pass up to n − 1,
and their levels δ₁, …, δ₅ are 20, 40, 25, 10 and 5% of δ. A run that passes the test at the next
start adds that start's level to its own. The answer is the confidence of the last row k such that
one run passed tests k − 1 and k, and row k + 1 is less confident.

Give each possible row its place u in (0, 1): the share of all rows that come before it, with ties
broken at random. The sample's places U₁ < … < Uₙ are sorted uniform draws, and N(u) counts those up
to u. Let e(u) be the true error rate of the rows up to u. It is continuous, so the good places,
where e(u) < α, form disjoint open intervals (b, c), with e(b) = α unless b = 0, and e(c) = α unless
c = 1. The other places are bad.

A threshold at row k codes the rows up to some place in [Uₖ, Uₖ₊₁). If it is false, that place is
bad. So some run has reached a bad place, and the first run to do so did it in one of two ways.

1. It started in one. U(s + 1) is bad, for its start s = sⱼ, and test s passed at level δⱼ. Given
   U(s + 1) = u, the first s rows are independent draws from the rows up to u, each wrong with
   probability e(u) ≥ α. So this has probability at most δⱼ · P(U(sⱼ + 1) is bad).

2. It left a good interval (b, c), and so passed test N(c). Its level there is at most L, the sum of
   the δⱼ whose U(sⱼ + 1) lies in (b, c), since no earlier run got past a bad place. L depends only
   on N(b) and N(c). Given these, the rows up to b are each wrong with probability e(b) = α, and so
   are those from b to c, because e(c) = α too. The mistakes are therefore Binomial(N(c), α), and
   the test passes with probability at most L. Over all intervals, that makes at most Σⱼ δⱼ · P(U(sⱼ
   + 1) is good).

The two add up to at most Σⱼ δⱼ = δ. ∎

This holds for all thresholds that pass at once. So with groups, the answer may be the lowest that
passes both on all rows and on one of each group.

The shuffle of ties is seeded from the sorted rows, so that their order in the file does not matter.
The proof takes it as random.
"""

import math
import zlib
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from coverleaf.rows.units import one_of_each

# The share of delta that joins the tests at each of their starts, from the fewest rows to all.
SHARES = (0.2, 0.4, 0.25, 0.1, 0.05)
MOST_ROWS = 50_000  # that `rows_needed` considers
_BINS = 15  # of `calibration_error`


def threshold_for(confidence: Any, correct: Any, accuracy: float) -> float:
    """The lowest threshold at which rows with `confidence >= threshold` reach `accuracy`.

    Give it cross-validated predictions, and `accuracy` as a share. Rows of equal confidence pass
    or fail together. The answer is infinity, which codes no row, if no threshold will do.
    """
    if not 0 < accuracy <= 1:
        raise ValueError(f"accuracy must be a share above 0 and at most 1, not {accuracy!r}.")
    confidence, correct = _checked(confidence, correct)
    levels, level = np.unique(-confidence, return_inverse=True)
    kept, right = np.bincount(level).cumsum(), np.bincount(level, correct).cumsum()
    reached = levels[right / kept >= accuracy]
    return float(-reached[-1]) if len(reached) else np.inf


def certify_threshold(
    confidence: Any, right: Any, accuracy: float = 0.9, delta: float = 0.05, groups: Any = None
) -> float:
    """A threshold t such that new rows with `confidence >= t` are right at the rate `accuracy`.

    That holds with probability 1 − delta over the checked rows, if the model was not fitted on
    them and new rows are drawn as they were. `confidence` is any score that ranks rows, calibrated
    or not. The answer is infinity, which codes no row, if the sample cannot show such a rate.

    Rows that share a value of `groups` may depend on one another. The threshold must then also
    pass on one row drawn from each group, and the promise is for such rows of new groups.
    """
    for name, share in (("accuracy", accuracy), ("delta", delta)):
        if not 0 < share < 1:
            raise ValueError(f"{name} must be a share between 0 and 1, not {share!r}.")
    confidence, right = _checked(confidence, right)
    passed = _certified(confidence, right, accuracy, delta)
    if groups is not None:
        if np.shape(groups) != right.shape:
            raise ValueError(f"Expected one group for each row, got the shape {np.shape(groups)}.")
        once = one_of_each(pd.factorize(np.asarray(groups))[0])
        passed = np.intersect1d(passed, _certified(confidence[once], right[once], accuracy, delta))
    return float(passed.min(initial=np.inf))


def _certified(
    confidence: np.ndarray, right: np.ndarray, accuracy: float, delta: float
) -> np.ndarray:
    """The confidences that are true thresholds, all at once with probability 1 − delta.

    Exact binomial tests run down the rows from the most confident, and a failed test ends a run.
    Runs start at five counts that depend on the sample's size alone, each with its share of delta,
    and a run that reaches the next start adds that share to its own. The proof is at the top.
    """
    confidence, right = _ranked(confidence, right)
    n = len(right)
    # p[k] is the chance of so few mistakes in the first k rows, were they right at `accuracy`.
    p = bdtr(np.append(0, np.cumsum(~right)), np.arange(n + 1), 1 - accuracy)
    first = min(math.ceil(math.log(SHARES[0] * delta, accuracy)), n - 1)
    starts = np.geomspace(max(first, 1), max(n - 1, 1), len(SHARES)).round().astype(int)
    passed, level = np.zeros(n + 1, dtype=bool), 0.0
    for start, stop, share in zip(starts, [*starts[1:], n], SHARES, strict=True):
        level += share * delta
        if start < stop:
            run = np.logical_and.accumulate(p[start : stop + 1] <= level)
            passed[start + 1 : stop + 1] = run[1:]
            level *= run[-1]
    ends_a_tie = np.append(confidence[1:] < confidence[:-1], True)
    return confidence[passed[1:] & ends_a_tie]


def rows_needed(confidence: Any, right: Any, accuracy: float, delta: float = 0.05) -> int | None:
    """About how many checked rows like these would give a threshold, four times in five.

    None if `MOST_ROWS` would not: then the model is at fault, and not the sample's size.
    """
    confidence, right = _checked(confidence, right)
    if threshold_for(confidence, right, accuracy) == np.inf:
        return None
    rng = np.random.default_rng(0)
    size = max(len(right), math.ceil(math.log(delta, accuracy))) + 1
    while size <= MOST_ROWS:
        draws = rng.integers(len(right), size=(20, size))
        cuts = [certify_threshold(confidence[d], right[d], accuracy, delta) for d in draws]
        if np.isfinite(cuts).mean() >= 0.8:
            return size
        size = int(float(f"{1.4 * size + 1:.2g}"))
    return None


def _ranked(confidence: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows from the most confident down. Ties are shuffled, alike for any order of the rows."""
    order = np.lexsort((right, -confidence))
    confidence, right = confidence[order], right[order]
    rng = np.random.default_rng(zlib.crc32(right.tobytes()))
    return confidence, right[np.lexsort((rng.random(len(right)), -confidence))]


def calibration_error(confidence: Any, correct: Any, weights: Any = 1.0) -> float:
    """The mean gap between confidence and accuracy over bins of equal width, as a share."""
    confidence, correct = _checked(confidence, correct)
    if confidence.min() < 0 or confidence.max() > 1 + 1e-6:
        raise ValueError("Calibration needs probabilities, between 0 and 1.")
    place = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    gaps = np.bincount(place, (confidence - correct) * weights / np.mean(weights))
    return float(np.abs(gaps).sum() / len(correct))


def _checked(confidence: Any, correct: Any) -> tuple[np.ndarray, np.ndarray]:
    confidence, correct = np.asarray(confidence, dtype=float), np.asarray(correct)
    if confidence.ndim != 1 or confidence.shape != correct.shape or not len(correct):
        raise ValueError(
            "Expected one confidence and one outcome for each of at least one row, "
            f"got shapes {confidence.shape} and {correct.shape}."
        )
    if np.isnan(confidence).any():
        raise ValueError("A confidence is NaN.")
    if not np.isin(correct, (0, 1)).all():
        raise ValueError("Each outcome must be True or False: was the prediction right?")
    return confidence, correct.astype(bool)
