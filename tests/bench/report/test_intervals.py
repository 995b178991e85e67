import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from coverleaf.bench.report.intervals import SampleMean, average, difference, over_units
from coverleaf.bench.report.run import REJECTED, reject_curve


def test_without_overlap_the_interval_is_the_paired_t_interval():
    differences = np.array([1.0, 2.5, 0.5, 3.0])
    expected = stats.ttest_1samp(differences, 0).confidence_interval()
    assert over_units(differences, 0).interval == pytest.approx(tuple(expected))


def test_repeated_splits_get_nadeau_and_bengios_correction(gathered):
    gathered.fit("generic", "d", "a", [11, 12, 13, 99])  # b lacks the last repeat
    gathered.fit("generic", "d", "b", [10, 10, 10])
    estimate = difference(gathered.experiments()[0], "d", ("a", "error"), ("b", "error"))
    half = stats.t.ppf(0.975, 2) * math.sqrt(1 / 3 + 100 / 200)
    assert estimate.interval == pytest.approx((2 - half, 2 + half))


def test_one_split_without_test_rows_has_no_interval(gathered):
    gathered.fit("generic", "d", "a", 11)
    gathered.fit("generic", "d", "b", 10)
    estimate = difference(gathered.experiments()[0], "d", ("a", "error"), ("b", "error"))
    assert estimate.value == 1
    assert np.isnan(estimate.interval).all()


def test_the_mean_of_two_data_sets_has_welchs_interval():
    a, b = np.array([1.0, 4, 2]), np.array([3.0, 3.5, 2, 9, 4])
    welch = stats.ttest_ind(a, -b, equal_var=False).confidence_interval()
    mean = average([over_units(a, 0), over_units(b, 0)])
    assert mean.interval == pytest.approx((welch.low / 2, welch.high / 2))
    assert np.isnan(average([over_units(a, 0), SampleMean(1)]).interval).all()


def slow_reject_error(correct, confidence):
    ranked = correct[np.argsort(-confidence)]
    kept = [ranked[: round((1 - share) * len(ranked))] for share in REJECTED]
    return np.mean([100 - 100 * part.mean() for part in kept])


def test_a_fixed_test_set_is_resampled(gathered):
    """Identical repeats have no spread, so all of the interval must come from the rows."""
    rng = np.random.default_rng(1)
    sides = []
    for method in "ab":
        confidence = rng.random(200)
        correct = rng.random(200) < 0.5 + confidence / 2
        sides.append((correct, confidence))
        error = gathered.predictions("satimage", "d", method, [correct] * 2, [confidence] * 2)
        gathered.fit("satimage", "d", method, error)
    gathered.about("d", fixed_test=True)
    experiment = gathered.experiments()[0]
    estimate = difference(experiment, "d", ("a", "error"), ("b", "error"))
    assert experiment.mean("d", "a", "reject_error") == pytest.approx(slow_reject_error(*sides[0]))

    def slow(rows):
        return 100 * (sides[1][0][rows].mean() - sides[0][0][rows].mean())

    spread = np.std([slow(rng.integers(200, size=200)) for _ in range(1000)])
    assert estimate.value == pytest.approx(slow(np.arange(200)))
    assert estimate.interval[1] - estimate.value == pytest.approx(1.97 * spread, rel=0.1)


def test_rows_of_equal_confidence_are_rejected_alike():
    rows = pd.DataFrame({"confidence": [0.9, 0.9, 0.6, 0.6], "correct": [1, 1, 0, 1]})
    shares = np.array([0, 0.25, 0.5])
    assert reject_curve(rows, shares) == pytest.approx([25, 50 / 3, 0])
    assert reject_curve(rows[::-1], shares) == pytest.approx([25, 50 / 3, 0])
