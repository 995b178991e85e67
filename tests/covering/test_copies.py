import numpy as np
from scipy.spatial.distance import cdist

from coverleaf import RuleMachineCV, SetCoveringMachine
from coverleaf.covering.bounds import gather, risk


def test_every_estimator_withholds_its_bound_and_says_why(make, draw):
    X, y = draw(0)
    for machine in (make(max_balls=2), RuleMachineCV(2)):
        machine.fit(np.vstack([X, X]), np.append(y, y))
        assert machine.risk_bounds() == machine.class_bounds() == {}
        assert "No guarantee: 60 of the 120 rows repeat" in machine.rules()
        assert machine.fit(X, y).void_ is None


def test_distances_show_copies_too(draw):
    X, y = draw(0, lattice=True)
    machine = SetCoveringMachine(metric="precomputed")
    assert machine.fit(cdist(X, X), y).void_ is None
    assert machine.fit(np.tile(cdist(X, X), (2, 2)), np.tile(y, 2)).void_


def test_a_bound_holds_whether_or_not_equal_rows_are_copies():
    random, cost = np.random.default_rng(0), np.zeros(1)
    for _ in range(200):
        units = np.repeat(np.arange(60), random.geometric(random.uniform(0.3, 1), 60))
        wrong = (random.random(60) < random.uniform(0, 0.5))[units]
        counted, is_first = random.random(len(units)) < 0.8, np.diff(units, prepend=-1) > 0
        has_shaped = np.isin(units, units[~counted])
        both, as_draws, as_copies = (
            risk("holdout", evidence, 0.05)[0]
            for evidence in (
                gather(wrong[None], counted[None], cost, units=units),
                gather(wrong[None], counted[None], cost),
                gather((wrong | has_shaped)[None], (counted & is_first)[None], cost),
            )
        )
        assert both >= max(as_draws, as_copies) - 1e-12


def test_a_few_copies_do_not_tighten_a_bound():
    X = np.random.default_rng(0).random((300, 2)).round(6)
    rows, y = np.r_[:300, :12], X[:, 0] > 0.5
    apart = X[rows] + 1e-7 * (np.arange(312) >= 300)[:, None]
    for machine in SetCoveringMachine(holdout=0.5), RuleMachineCV(2, holdout=0.5):
        assert (
            0.2
            > machine.fit(X[rows], y[rows]).risk_bound()
            > machine.fit(apart, y[rows]).risk_bound()
        )
