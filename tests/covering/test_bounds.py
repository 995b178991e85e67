"""Each bound against its formula, written out from the public attributes."""

from math import comb, log, pi, sqrt

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import logsumexp, rel_entr
from scipy.stats import beta, binom

from coverleaf import PacBayesSCM, PacBayesSCMCV, SetCoveringMachine, SetCoveringMachineCV
from coverleaf.covering.bounds import binomial_inverse


def naming(m, d):
    return log(comb(m, d)) + log(pi**2 * (d + 1) ** 2 / 6) + log(2)


def compression_rows(machine, X):
    """Rebuild every radius from training rows alone, and return the rows that it took."""
    used = set()
    for each in machine._model.machines:
        columns = X[:, machine.features_]
        for ball, (row, ends) in enumerate(zip(each.rows, each.borders, strict=True)):
            radii = np.linalg.norm(columns[ends] - columns[row], axis=1)
            radius = 1.5 * radii[0] if len(set(ends)) < len(ends) else radii.mean()
            assert (each.inner[ball] + each.outer[ball]) / 2 == pytest.approx(radius)
            used |= {row, *ends}
    return list(used)


@pytest.mark.parametrize(
    ("machine", "borders", "extra"),
    [
        (SetCoveringMachine(max_balls=3), 2, 0),
        (SetCoveringMachine(max_balls=3, radius="row", centres="both"), 1, 0),
        (PacBayesSCM("disjunction", max_balls=3), 2, 0),
        (SetCoveringMachine(max_balls=3, max_features=2), 2, log(2 * 2 * 3 * comb(3, 2))),
    ],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_compression_bound(draw, machine, borders, extra, classes):
    X, y = draw(0, rows=400, classes=classes)
    weight = np.random.default_rng(0).integers(0, 4, len(y))
    machine.fit(X, y, sample_weight=weight)
    wrong = np.delete(machine.predict(X) != y, compression_rows(machine, X))
    sizes = [len(each.rows) for each in machine._model.machines]
    cost = extra + sum(naming(400, d) + borders * d * log(400) for d in sizes)
    expected = beta.isf(0.1 * np.exp(-cost), wrong.sum() + 1, (~wrong).sum())
    assert machine.risk_bound(0.1) == pytest.approx(expected)


@pytest.mark.parametrize("limit", [None, 50.0])
@pytest.mark.parametrize("kind", ["conjunction", "disjunction"])
def test_papers_bound(draw, limit, kind):
    X, y = draw(1, rows=900)
    machine = PacBayesSCM(kind, max_balls=2, refine=False, radius_limit=limit).fit(X, y)
    balls, n = machine.balls_, 898
    loss = np.abs(y - machine.vote_share(X))
    rate = np.delete(loss, [ball.row for ball in balls]).mean()
    k = np.ceil(np.log2(max(ball.outer for ball in balls)))
    cost = naming(900, 2) + (0 if limit else log((abs(k) + 1) ** 2 * (pi**2 / 3 - 1)))
    cost += sum(log((limit or 2**k) / (ball.outer - ball.inner)) for ball in balls)
    budget = (cost + log(2 * sqrt(n) / 0.05)) / n
    gibbs = brentq(lambda e: rel_entr([rate, 1 - rate], [e, 1 - e]).sum() - budget, rate, 0.999)
    assert machine.gibbs_risk_bound() == pytest.approx(gibbs)
    assert machine.risk_bound() == pytest.approx(2 * gibbs)


def test_papers_bound_sums_over_classes():
    y = np.arange(900) % 3
    X = np.random.default_rng(0).normal(size=(900, 3)) + 9 * np.eye(3)[y]
    machine = PacBayesSCM("disjunction", refine=False, margin=0)
    parts = [machine.fit(X, y == label).risk_bound(0.05 / 3) for label in range(3)]
    assert machine.fit(X, y).risk_bound() == pytest.approx(sum(parts))


def test_an_interval_past_the_stated_limit_has_no_bound(draw):
    machine = PacBayesSCM(radius_limit=0.01).fit(*draw(0, rows=300))
    assert machine.risk_bound(method="paper") == 1


@pytest.mark.parametrize(("errors", "rows"), [(0, 50), (7, 100), (900, 9000)])
@pytest.mark.parametrize("nats", [3.0, 40.0, 590.0, 900.0])
def test_binomial_inverse_is_safe_and_tight(errors, rows, nats):
    (risk,) = binomial_inverse(np.array([errors]), np.array([rows]), np.array([nats]))
    tail = logsumexp(binom.logpmf(np.arange(errors + 1), rows, risk))
    assert -nats - (6 if nats > 600 else 1e-5) <= tail <= -nats + 1e-5


def held_out(rows, share):
    return np.random.RandomState(0).permutation(rows)[: round(share * rows)]


@pytest.mark.parametrize("cv", [3, [(np.arange(100), np.arange(100, 200))] * 3])
def test_held_out_rows_leave_no_trace_in_the_machine(draw, cv):
    X, y = draw(2, rows=200)
    machine = PacBayesSCMCV(
        cv, holdout=0.4, refine=False, class_weight="balanced", max_features=(1, 2), max_balls=4
    )
    held, probe = held_out(200, 0.4), draw(3)[0]
    before = machine.fit(X, y).decision_function(probe)
    wrong = (machine.predict(X) != y)[held].sum()
    assert machine.risk_bound() == pytest.approx(beta.isf(0.05, wrong + 1, 80 - wrong))
    X[held], y[held] = 100 * X[held, ::-1], 0
    np.testing.assert_array_equal(machine.fit(X, y).decision_function(probe), before)


def test_the_prior_is_blind_to_held_out_rows_and_sums_to_less_than_one(draw, monkeypatch):
    from coverleaf.covering import selection

    seen, original = [], selection.prior_ranks

    def record(models, *rest):
        seen.append((models, original(models, *rest)))
        return seen[-1][1]

    monkeypatch.setattr(selection, "prior_ranks", record)
    X, y = draw(2, rows=200)
    held = held_out(200, 0.7)
    machine = SetCoveringMachineCV(select_by="bound", holdout=0.7, max_balls=3).fit(X, y)
    assert list(machine.risk_bounds()) == ["prior", "compression"]
    models, ranks = seen[0]
    ranked = {
        model.first(size).identity: rank
        for model, own in zip(models, ranks.reshape(len(models), -1), strict=True)
        for size, rank in enumerate(own)
    }
    assert sorted(ranked.values()) == list(range(1, len(ranked) + 1))
    rank, wrong = ranked[machine._model.identity], (machine.predict(X) != y)[held].sum()
    expected = beta.isf(0.05 / (rank * (rank + 1)), wrong + 1, 140 - wrong)
    assert machine.risk_bound() == pytest.approx(expected)
    X[held], y[held] = -X[held], 1 - y[held]
    machine.fit(X, y)
    np.testing.assert_array_equal(seen[1][1], ranks)


def test_bounds_that_do_not_apply_are_refused(draw):
    machine = PacBayesSCM(refine=False).fit(*draw(0))
    assert list(machine.risk_bounds()) == ["paper"]
    with pytest.raises(ValueError, match="'compression' bound does not apply"):
        machine.risk_bound(method="compression")
    with pytest.raises(ValueError, match="delta"):
        machine.risk_bound(1.0)


def test_a_void_guarantee_prints_no_bound_until_the_next_fit(draw):
    X, y = draw(0, rows=300)
    machine = PacBayesSCM(max_balls=1).fit(X, y)
    bounds = machine.risk_bounds()
    machine.void_guarantee("the scaling was fitted on the rows")
    for bound in (machine.risk_bound, machine.gibbs_risk_bound):
        with pytest.raises(ValueError, match="scaling was fitted"):
            bound()
    assert machine.risk_bounds() == {}
    assert machine.risk_bounds(nominal=True) == bounds
    assert machine.rules().endswith("No guarantee: the scaling was fitted on the rows.")
    assert "%" not in machine.rules()
    assert machine.fit(X, y).risk_bounds() == bounds


def test_groups_void_the_guarantee_unless_each_is_one_row(draw):
    X, y = draw(0)
    machine = SetCoveringMachineCV(select_by="bound")
    assert machine.fit(X, y, groups=np.arange(60) // 2).risk_bounds() == {}
    assert "No guarantee: the rows come in groups" in machine.rules()
    assert machine.fit(X, y, groups=np.arange(60)).risk_bounds()
