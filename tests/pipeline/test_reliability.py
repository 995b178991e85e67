import numpy as np
import pytest

from coverleaf import Taxonomy
from coverleaf.pipeline.reliability import back_off_scores, calibration_scores


def test_bins_are_of_equal_size_and_gaps_cancel_only_within_one():
    confidence = np.repeat([0.90, 0.91, 0.92, 0.93, 0.94], 2)
    right = np.array([1, 1, 1, 1, 1, 1, 1, 0, 0, 0])
    error = calibration_scores(confidence, right)["calibration_error_5"]
    assert error == pytest.approx((10 + 9 + 8 + 43 + 94) / 5)
    assert calibration_scores(np.full(10, 0.7), right)["calibration_error_5"] == pytest.approx(0)


def test_the_floor_is_what_true_confidences_show_on_average():
    random = np.random.default_rng(0)
    confidence, weights = random.uniform(size=800), random.integers(1, 4, 800)
    draws = [
        calibration_scores(confidence, random.random(800) < confidence, weights) for _ in range(300)
    ]
    shown = np.mean([draw["calibration_error_5"] for draw in draws])
    assert draws[0]["calibration_error_floor"] == pytest.approx(shown, rel=0.06)


def test_backing_off_to_the_root_is_no_answer():
    classes = ["11", "12", "21"]
    proba = [[0.95, 0.05, 0], [0.5, 0.5, 0], [0.5, 0.5, 0], [0.3, 0.3, 0.4], [1, 0, 0]]
    truth = ["11", "12", "21", "11", "12"]
    scores = back_off_scores(Taxonomy.from_prefixes(classes), truth, proba, classes)
    assert scores == {"back_off": 80, "back_off_accuracy": 50}
