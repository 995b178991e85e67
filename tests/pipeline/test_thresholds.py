import numpy as np
import pytest

from coverleaf.pipeline.thresholds import calibration_error, threshold_for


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
        (lambda: calibration_error([2.5], [True]), "probabilities"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
