"""Bounds for each class, and weights, for balls and rules alike."""

import re

import numpy as np
import pytest
from scipy.stats import beta

from coverleaf import PacBayesSCM, PacBayesSCMCV, RuleMachineCV, SetCoveringMachineCV

BALLS = {"max_balls": 3, "penalties": (0.5, 1, 2), "max_centres": 60}
MACHINES = {
    "rule": lambda **params: RuleMachineCV(3, **params),
    "scm": lambda **params: SetCoveringMachineCV(**BALLS, **params),
    "scm-pb": lambda **params: PacBayesSCMCV(margins=0.1, **BALLS, **params),
    "paper": lambda **params: PacBayesSCMCV(margins=0.2, refine=False, **BALLS, **params),
}


def frauds(seed, rows):
    """One row in twenty is a fraud, and nowhere are frauds the majority."""
    random = np.random.default_rng(seed)
    X = random.random((rows, 2))
    return X, np.where(random.random(rows) < np.where(X[:, 0] > 0.85, 0.3, 0.005), "fraud", "ok")


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize(
    "params",
    [{}, {"select_by": "bound"}, {"select_by": "bound", "holdout": 0.5}],
    ids=["cv", "bound", "prior"],
)
def test_class_weights_find_the_rare_class_and_its_bounds_hold(name, params):
    (X, y), (new, truth) = frauds(0, 2000), frauds(1, 20000)
    for weights in ("balanced", {"fraud": 20}):
        machine = MACHINES[name](class_weight=weights, **params).fit(X, y)
        wrong = machine.predict(new) != truth
        missed = {label: wrong[truth == label].mean() for label in ("fraud", "ok")}
        assert max(missed.values()) < 0.3
        bounds = machine.class_bounds()
        assert bool(bounds) == (machine.bound_method_ != "paper")
        assert all(missed[label] < bound for label, bound in bounds.items())


@pytest.mark.parametrize("name", ["rule", "scm"])
def test_a_class_has_the_binomial_tail_of_its_held_out_rows_at_half_of_delta(name):
    X, y = frauds(0, 1000)
    machine = MACHINES[name](holdout=0.5, class_weight="balanced").fit(X, y)
    held = np.random.RandomState(0).permutation(1000)[:500]
    for label, bound in machine.class_bounds(0.1).items():
        wrong = machine.predict(X[held][y[held] == label]) != label
        assert bound == pytest.approx(beta.isf(0.05, wrong.sum() + 1, (~wrong).sum()))
    pattern = r"misses at most (\S+)% of fraud, and flags at most (\S+)% of the rest"
    printed = np.array(re.search(pattern, machine.rules()).groups(), dtype=float)
    assert (
        np.abs(printed - 100 * np.array([*machine.class_bounds().values()]) - 0.05) <= 0.05
    ).all()
    assert machine._from_state(machine._to_state()).rules() == machine.rules()


@pytest.mark.parametrize("name", ["rule", "scm"])
def test_the_classes_split_the_rows_of_the_compression_bound_and_pay_its_price(name, draw):
    machine = MACHINES[name]().fit(*draw(0, rows=600, classes=3))
    whole, parts = machine._proofs["compression"], machine._by_class
    assert (parts.errors.sum(), parts.rows.sum()) == (whole.errors[-1, 0], whole.rows[-1, 0])
    np.testing.assert_allclose(parts.cost, whole.cost[-1, 0] + np.log(3))
    assert machine.rules().count("% of ") == 3


def test_a_rule_that_finds_no_fraud_says_so():
    assert "misses at most 100.0% of fraud" in RuleMachineCV(1).fit(*frauds(0, 1000)).rules()


@pytest.mark.parametrize("machine", [RuleMachineCV(2), PacBayesSCM(max_balls=1)], ids=repr)
def test_the_printout_says_that_the_bounds_ignore_weights(machine, draw):
    X, y = draw(0, rows=400)
    assert "weights" not in machine.fit(X, y, sample_weight=np.full(400, 3)).rules()
    assert "bounds ignore the weights" in machine.fit(X, y, sample_weight=1 + y).rules()


@pytest.mark.parametrize("name", ["rule", "scm"])
@pytest.mark.parametrize("labels", [("0", "1"), (0, 1), (False, True), ("01", "1")])
def test_a_class_weight_goes_by_the_label_as_it_is(name, labels):
    X, y = frauds(0, 400)
    y = np.array(labels)[(y == "fraud").astype(int)]
    machine = MACHINES[name](class_weight={labels[1]: 20}).fit(X, y)
    assert machine.score(X[y == labels[1]], y[y == labels[1]]) > 0.7
    with pytest.raises(ValueError, match="class_weight names 'other'"):
        machine.set_params(class_weight={"other": 20}).fit(X, y)
