import numpy as np
import pytest

from coverleaf import RuleMachineCV, SetCoveringMachine, SetCoveringMachineCV
from coverleaf.bench.studies.bounds import lattice, simulate, simulate_pipeline, true_risk


def figures(metric, **params):
    return {row[:2]: row[4] for row in simulate(**params) if row[3] == metric}


def test_true_risk_is_the_error_on_many_fresh_rows():
    points, distributions = lattice()
    random = np.random.default_rng(0)
    drawn = random.integers(len(points), size=100_000)
    for chance in distributions.values():
        X, y = points[drawn], random.random(len(drawn)) < chance[drawn]
        machine = SetCoveringMachine().fit(X[:80], y[:80])
        risk = true_risk(machine.predict(points), chance)
        assert risk == pytest.approx(1 - machine.score(X[80:], y[80:]), abs=0.005)


def test_every_bound_fails_rarely():
    failures = figures("failures", trials=40, rows=100, delta=0.2)
    bounds = {method.split("/")[1] for _, method in failures}
    assert bounds == {"compression", "paper", "gibbs", "holdout", "prior"}
    # 15 or more failures of 40 at a rate of 0.2 has a chance under 1%.
    assert max(failures.values()) < 15


def test_a_false_bound_is_caught(monkeypatch):
    def training_error(self, delta):
        return {"training": self._fitted.errors[-1]}

    monkeypatch.setattr(SetCoveringMachineCV, "risk_bounds", training_error)
    assert figures("failures", trials=10, rows=60)["noisy slope", "scm-row/training"] >= 5


def test_the_simulation_is_seeded():
    assert list(simulate(2)) == list(simulate(2)) != list(simulate(2, seed=1))


def through_the_pipeline(trials, *distributions):
    rows = simulate_pipeline(trials, rows=100, delta=0.2, distributions=distributions)
    found = {(*row[:2], row[3]): row[4] for row in rows}
    return found, {key[:2] for key in found}


def test_through_the_pipeline_a_bound_holds_or_is_withheld():
    plain = ["rare levels", "telling gaps", "three classes", "gaps in two columns", "rare class"]
    found, cases = through_the_pipeline(3, *plain)
    assert {method for _, method in cases} > {"rules-list", "rules-points/classes", "scm-row"}
    for case in cases:
        assert found[*case, "void"] == (3 if case[1].startswith("scm-subsets") else 0)
    assert sum(found[*case, "failures"] for case in cases) <= 0.2 * 3 * len(cases)


def test_copied_rows_get_no_bound():
    copied = ["each row three times", "categories twice"]
    found, cases = through_the_pipeline(1, *copied)
    assert {found[*case, "void"] for case in cases} == {1}


def test_uneven_copies_do_not_vouch_for_a_machine():
    found, cases = through_the_pipeline(2, "uneven copies", "one class copied")
    # The labels are coin flips, so true bounds are tight. Counting each copy, over half fail.
    assert sum(found[*case, "failures"] for case in cases) <= 0.2 * 2 * len(cases)


def test_a_false_bound_for_one_class_is_caught(monkeypatch):
    monkeypatch.setattr(RuleMachineCV, "class_bounds", lambda self, delta: {"a": 1, "b": 0})
    found, _ = through_the_pipeline(1, "gaps in two columns")
    assert found["gaps in two columns", "rules-list/classes", "failures"] == 1
