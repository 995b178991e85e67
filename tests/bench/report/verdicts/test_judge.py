"""The judge, on simulated results whose truth is known."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.claims import Claim
from coverleaf.bench.report.verdicts.compatible import usual_interval
from coverleaf.bench.report.verdicts.judge import generalise, replicate

ABOUT_EQUAL = Claim("", "", ("a", "error"), [("b", "error")], above=-2, below=2)
LOWER = Claim("", "", ("a", "error"), [("b", "error")], below=0)


def simulated(rng, effects, repeats, noise=3.0, published=True, rivals=(("b", 0),)):
    """Method a errs `effects[i]` more than b on data set i. Both share each split's luck."""
    scores, methods = {}, ["a", *dict(rivals)]
    for place, effect in enumerate(effects):
        luck = rng.normal(50, 5, repeats)
        errors = {"a": luck + effect + rng.normal(0, noise, repeats)}
        errors |= {name: luck + shift for name, shift in rivals}
        scores |= {(f"d{place}", m): {"error": dict(enumerate(errors[m]))} for m in methods}
    datasets = {name: {"published": published and name} for name, _ in scores}
    spec = {"datasets": list(datasets), "methods": methods}
    return Experiment(
        "e",
        {
            "config": {},
            "methods": {},
            "experiments": {"e": spec},
            "datasets": datasets,
            "cells": [],
        },
        scores,
        {},
    )


def verdicts(judge, trials=400):
    rng = np.random.default_rng(0)
    counts = Counter(judge(rng).verdict for _ in range(trials))
    return Counter({verdict: count / trials for verdict, count in counts.items()})


@pytest.mark.parametrize(
    ("truth", "right"), [(0, "holds"), (4, "does not hold"), (-4, "does not hold")]
)
def test_enough_repeats_find_the_truth(truth, right):
    effects = truth + np.array([-5, 0, 5])  # Data sets are given, so their spread must not count.
    assert verdicts(lambda rng: replicate(simulated(rng, effects, 20), ABOUT_EQUAL))[right] > 0.98


@pytest.mark.parametrize("repeats", [3, 40])
def test_a_truth_on_the_margin_is_rarely_decided(repeats):
    found = verdicts(lambda rng: replicate(simulated(rng, [-1, 1], repeats), LOWER))
    assert 0.92 < found["undecided"] < 0.99


def test_repeats_do_not_make_a_claim_generalise():
    def wider(rng, mean):
        return generalise([simulated(rng, rng.normal(mean, 2, 12), 30, published=False)], LOWER)

    assert 0.92 < verdicts(lambda rng: wider(rng, 0))["undecided"] < 0.99
    assert verdicts(lambda rng: wider(rng, -3), 100)["holds"] > 0.95


def test_the_papers_own_data_do_not_count_as_other_data():
    assert (
        generalise([simulated(np.random.default_rng(0), [-9] * 5, 5)], LOWER).verdict
        == "not tested"
    )


def test_the_repeats_that_would_settle_a_claim():
    experiment = simulated(np.random.default_rng(0), [0], 10, noise=0)
    errors = experiment.scores["d0", "a"]["error"]
    for repeat in errors:
        errors[repeat] += -0.5 + (-1) ** repeat * 3 * 0.9**0.5  # a standard deviation of 3
    assert replicate(experiment, LOWER).remedy("repeat") == "too near its margin to settle"
    for repeat in errors:  # a mean of −1.25 needs about (2 · 3 / 1.25)² = 23 repeats
        errors[repeat] -= 0.75
    assert replicate(experiment, LOWER).remedy("repeat").startswith("three times as many")


def test_two_equal_runs_decide_nothing():
    experiment = simulated(np.random.default_rng(0), [0], 2, noise=0)
    assert replicate(experiment, ABOUT_EQUAL).verdict == "undecided"


def test_a_claim_meets_the_strongest_rival():
    claim = Claim("", "", ("a", "error"), [("b", "error"), ("c", "error")], below=0)
    experiment = simulated(np.random.default_rng(0), [-5], 30, rivals=[("b", 0), ("c", -10)])
    assert replicate(experiment, claim).verdict == "does not hold"


@pytest.mark.parametrize(
    ("runs", "averaged", "law"), [(10, 1, "normal"), (10, 10, "normal"), (40, 1, "exponential")]
)
def test_a_true_number_is_compatible_95_times_in_100(runs, averaged, law):
    draw = getattr(np.random.default_rng(0), law)
    inside = []
    for _ in range(1500):
        low, high = usual_interval(20 + draw(size=runs), averaged)
        inside.append(low <= 20 + draw(size=averaged).mean() <= high)
    assert np.mean(inside) == pytest.approx(0.95, abs=0.017)


def test_a_relative_difference_is_blind_to_a_data_sets_scale():
    experiment = simulated(np.random.default_rng(0), [0] * 4, 3, published=False)
    for place, scale in enumerate([1, 10, 100, 1000]):
        experiment.scores[f"d{place}", "a"]["error"] = {0: (9 + place / 100) * scale}
        experiment.scores[f"d{place}", "b"]["error"] = {0: 11 * scale}
    assert generalise([experiment], LOWER).verdict == "undecided"
    relative = generalise([experiment], replace(LOWER, relative=True))
    assert (relative.verdict, relative.figures[0]) == ("holds", pytest.approx(-20, abs=0.2))
