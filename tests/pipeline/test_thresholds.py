import numpy as np
import pytest
from scipy.stats import binom

from coverleaf import certify_threshold
from coverleaf.pipeline.thresholds import calibration_error, rows_needed, threshold_for

RANK = (np.arange(20_000) + 0.5) / 20_000
# A population of rows, from the most confident: each one's confidence and chance of being right.
WORLDS = {
    "calibrated": (1 - RANK**2, 1 - RANK**2),
    "overconfident": (1 - RANK**3 / 10, 0.97 - 0.4 * RANK**2),
    "tied": ((1 - RANK**2).round(1), 1 - RANK**2),
    "wrong at the top": (1 - RANK, np.where(RANK < 0.005, 0.3, 1 - RANK**2)),
    "just short": (1 - RANK, np.full(len(RANK), 0.899)),
    "just short and tied": ((1 - RANK).round(1), np.full(len(RANK), 0.899)),
    "wavy": (1 - RANK, 0.895 + 0.08 * np.sin(60 * RANK)),
    "backwards": (RANK, 0.99 - 0.2 * RANK),
}


def trials(world, rows, count):
    """For each sample: whether its threshold is false, its rows coded, and the best possible."""
    confidence, chance = WORLDS[world]
    rng = np.random.default_rng(0)
    for drawn in rng.integers(len(RANK), size=(count, rows)):
        said, right = confidence[drawn], rng.random(rows) < chance[drawn]
        threshold = certify_threshold(said, right)
        false = threshold < np.inf and chance[confidence >= threshold].mean() < 0.9
        yield false, (said >= threshold).sum(), (said >= threshold_for(said, right, 0.9)).sum()


@pytest.mark.parametrize("world", WORLDS)
def test_a_certified_threshold_is_seldom_false(world):
    assert np.mean([false for false, _, _ in trials(world, 600, 1000)]) <= 0.05


@pytest.mark.parametrize("world", list(WORLDS)[:4])
def test_certifying_codes_most_of_what_hindsight_would(world):
    _, coded, best = np.sum(list(trials(world, 3000, 50)), axis=0)
    assert coded >= 0.8 * best


@pytest.mark.parametrize("seed", range(20))
def test_certifying_against_one_test_at_a_time(seed):
    rng = np.random.default_rng(seed)
    right = rng.random(704) < np.linspace(0.97, 0.85, 704)
    joining = {44: 0.01, 88: 0.02, 176: 0.0125, 352: 0.005, 703: 0.0025}
    level, expected = 0, np.inf
    for rows in range(1, 705):
        p = binom.cdf((~right[:rows]).sum(), rows, 0.1)
        level, expected = (level, -rows) if p <= level else (0, expected)
        if rows in joining:
            level += joining[rows]
            level *= p <= level
    assert certify_threshold(-np.arange(1, 705), right) == expected


def test_tied_rows_are_certified_together_in_any_order():
    confidence, right = np.repeat([0.9, 0.5], 500), np.arange(1000) < 750
    assert certify_threshold(confidence, right) == 0.9
    assert certify_threshold(confidence[::-1], right[::-1]) == 0.9
    assert certify_threshold(np.ones(1000), right) == np.inf
    assert certify_threshold(np.ones(1000), np.arange(1000) >= 60) == 1


def test_a_small_sample_is_told_its_size():
    assert certify_threshold([0.7], [True]) == np.inf
    assert certify_threshold(np.arange(29), [True] * 29) == np.inf
    assert rows_needed(np.arange(10), [True] * 10, 0.9) == 30
    assert certify_threshold(np.arange(30), [True] * 30) == 0
    assert 150 < rows_needed(np.ones(20), [True] * 19 + [False], 0.9) < 800
    assert rows_needed(np.ones(20), [True, False] * 10, 0.9) is None


@pytest.mark.parametrize("seed", range(20))
def test_threshold_against_trying_every_one(seed):
    rng = np.random.default_rng(seed)
    confidence = rng.random(40).round(1)
    correct = rng.random(40) < confidence
    for accuracy in (0.5, 0.75, 0.9, 1):
        passing = [t for t in confidence if correct[confidence >= t].mean() >= accuracy]
        assert threshold_for(confidence, correct, accuracy) == min(passing, default=np.inf)


def test_tied_rows_cannot_be_split():
    assert threshold_for([0.9, 0.9, 0.2], [True, False, False], 0.9) == np.inf


def test_an_early_mistake_does_not_end_the_search():
    assert threshold_for(-np.arange(10), [False] + [True] * 9, 0.9) == -9


def test_calibration_error_weighs_bins_by_their_rows():
    confidence, correct = [0.75] * 4 + [1.0], [True, True, True, False, False]
    assert calibration_error(confidence, correct) == pytest.approx(0.2)
    assert calibration_error([0.2, 0.8], [True, False]) == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: threshold_for([0.5], [True], 90), "share"),
        (lambda: threshold_for([0.5], [True, False], 0.9), "shapes"),
        (lambda: threshold_for([np.nan], [True], 0.9), "NaN"),
        (lambda: certify_threshold([0.5], [True], accuracy=90), "share"),
        (lambda: certify_threshold([0.5], [True], delta=0), "delta"),
        (lambda: certify_threshold([0.5], ["no"]), "True or False"),
        (lambda: calibration_error([2.5], [True]), "probabilities"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
