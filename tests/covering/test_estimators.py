import json

import numba
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from coverleaf import PacBayesSCM, PacBayesSCMCV, SetCoveringMachine, SetCoveringMachineCV
from coverleaf.covering import search


@parametrize_with_checks(
    [
        SetCoveringMachine(),
        SetCoveringMachine(metric="precomputed"),
        PacBayesSCM(),
        SetCoveringMachineCV(),
        PacBayesSCMCV(),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("factor", [1e-12, 0.1, 3e9])
def test_units_do_not_matter(make, draw, factor):
    (X, y), (probe, _) = draw(0, lattice=True), draw(1, rows=300, lattice=True)
    expected = make(metric="l1").fit(X, y).predict(probe)
    found = make(metric="l1").fit(factor * X, y).predict(factor * probe)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("machine", [PacBayesSCM(), SetCoveringMachine(max_centres=9)])
def test_row_order_and_constant_columns_do_not_matter(draw, seed, machine):
    X, y = draw(seed, lattice=True)
    expected = machine.fit(X, y).decision_function(X)
    wide, order = np.c_[X, np.full(len(X), 7.0)], np.random.default_rng(seed).permutation(len(X))
    found = machine.fit(wide[order], y[order]).decision_function(wide)
    np.testing.assert_allclose(found, expected)


def test_threads_do_not_matter(draw, monkeypatch):
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(PacBayesSCMCV(refine=False).fit(*draw(0)).cv_results_["error"])
    np.testing.assert_array_equal(*results)


def test_no_ball_is_repeated_or_useless(line):
    machine = SetCoveringMachine(max_balls=50, centres="one").fit(line[0], line[1] == "sick")
    assert [ball.covered for ball in machine.balls_] == [2, 2]


def test_weights_settle_contradictory_rows(make):
    X, y = np.tile([[0.0], [0], [5], [9]], (5, 1)), np.tile([0, 1, 1, 0], 5)
    for label in (0, 1):
        weight = np.where(y == label, 300, 1)
        assert make().fit(X, y, sample_weight=weight).predict([[0]]) == label
        assert make(class_weight={label: 300}).fit(X, y).predict([[0]]) == label


def test_balanced_class_weights_are_inverse_frequencies(draw):
    X, y = draw(0, classes=3)
    y = y > 0
    expected = PacBayesSCM(class_weight={False: 2, True: 1}).fit(X, y).decision_function(X)
    found = PacBayesSCM(class_weight="balanced").fit(X, y).decision_function(X)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize("majority", [0, 1])
def test_identical_rows_give_the_majority(make, majority):
    y = np.where(np.arange(20) < 14, majority, 1 - majority)
    machine = make().fit(np.ones((20, 2)), y)
    assert machine.predict([[1, 1]]) == majority


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("rows", [2, 3, 12])
@pytest.mark.parametrize("lone", [0, 1])
def test_a_class_of_one_row(make, rows, lone):
    X, y = np.arange(rows)[:, None], np.where(np.arange(rows) == 0, lone, 1 - lone)
    machine = make().fit(X, y)
    assert (machine.predict(X) != y).sum() <= 1
    assert 0 < machine.risk_bound() <= 1


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev"])
def test_precomputed_distances_give_the_same_machine(make, draw, metric):
    (X, y), (probe, _) = draw(0), draw(1)
    # Without coordinates, the order of the rows breaks ties.
    X, y = X[X[:, 0].argsort()], y[X[:, 0].argsort()]
    direct = make(metric=metric, holdout=0.2).fit(X, y)
    given = make(metric="precomputed", holdout=0.2).fit(cdist(X, X, metric), y)
    found = given.decision_function(cdist(probe, X, metric))
    np.testing.assert_allclose(found, direct.decision_function(probe))
    assert given.risk_bounds() == pytest.approx(direct.risk_bounds())
    assert f"of row {given.balls_[0].row} " in given.rules()


def test_centres_are_sampled_past_the_budget(draw, monkeypatch):
    X, y = draw(0, rows=200)
    assert not SetCoveringMachine().fit(X, y).centres_sampled_
    monkeypatch.setattr(search, "PAIR_BUDGET", 200 * 30)
    fits = [SetCoveringMachine(random_state=seed).fit(X, y) for seed in (0, 0, 1)]
    rows = [[ball.row for ball in fit.balls_] for fit in fits]
    assert rows[0] == rows[1] != rows[2]
    assert (fits[0].n_centres_, fits[0].centres_sampled_) == (30, True)
    assert "sample of 30 of 100" in fits[0].rules()
    assert SetCoveringMachine(max_centres=None).fit(X, y).n_centres_ == 100


def test_the_vote_is_the_mean_of_the_gibbs_classifier(draw):
    (X, y), (probe, _) = draw(0), draw(1, rows=30)
    machine = PacBayesSCM("disjunction", margin=0.4, refine=False, centres="both").fit(X, y)
    share = machine.vote_share(probe)
    assert ((share > 0.1) & (share < 0.9)).any()
    draws = machine.predict_gibbs(np.tile(probe, (2000, 1)), random_state=0)
    np.testing.assert_allclose(draws.reshape(2000, -1).mean(axis=0), share, atol=0.04)
    np.testing.assert_array_equal(machine.predict(probe), share > 0.5)


@pytest.mark.parametrize("classes", [2, 3])
def test_state_is_plain_and_restores_the_machine(make, draw, classes):
    X, y = draw(0, classes=classes)
    X, y = pd.DataFrame(X, columns=["a", "b", "c"]), pd.Series(y).map("class {}".format)
    machine = make(max_balls=3, max_features=2, class_weight={"class 0": 2}, holdout=0.2)
    if "cv" in machine.get_params():
        machine.set_params(cv=KFold(2), penalties=np.array([1, 2]))
    state = machine.fit(X, y)._to_state()

    def arrays_only(value):
        assert isinstance(value, np.ndarray) and value.dtype != object
        return value.tolist()

    json.dumps(state, default=arrays_only)
    again = make._from_state(state)
    assert again.rules() == machine.rules()
    assert again.risk_bounds() == machine.risk_bounds()
    assert again.class_weight == machine.class_weight
    np.testing.assert_array_equal(again.predict(X), machine.predict(X))
    assert make._from_state(machine.void_guarantee("why")._to_state()).void_ == "why"


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (SetCoveringMachine(kind="and"), "kind must be 'conjunction' or"),
        (SetCoveringMachine(penalty=np.inf), "penalty must be a finite number"),
        (SetCoveringMachine(metric="cosine"), "metric must be"),
        (SetCoveringMachine(metric="precomputed"), "square"),
        (SetCoveringMachine(metric="precomputed", max_features=1), "needs columns"),
        (SetCoveringMachine(class_weight={0: -1}), "negative"),
        (PacBayesSCM(margin=-1), "margin must be"),
        (PacBayesSCM(holdout=1), "holdout must be"),
        (PacBayesSCMCV(margins=[]), "margins must be"),
        (PacBayesSCMCV(select_by="risk"), "select_by must be"),
        (PacBayesSCMCV(refine=False, bound="compression"), "bound must be None or 'paper'"),
    ],
)
def test_bad_parameters_are_named(draw, machine, message):
    X, y = draw(0)
    with pytest.raises(ValueError, match=message):
        machine.fit(np.abs(X), y)


def test_overflowing_distances_are_refused(draw):
    X, y = draw(0)
    with pytest.raises(ValueError, match="overflow"):
        SetCoveringMachine().fit(1e200 * X, y)


@pytest.mark.parametrize("cell", [1e300, -1.7e308, 1e20])
@pytest.mark.filterwarnings("error")
def test_an_absurd_cell_is_named_in_fit_and_is_far_from_every_ball_in_predict(make, draw, cell):
    X, y = draw(0)
    machine = make(max_features=2).fit(X, y)
    far = machine.decision_function(np.full((1, 3), 1e15))
    assert machine.decision_function([[cell, cell, 0]]) == pytest.approx(far)
    X[7, 1] = cell
    with pytest.raises(ValueError, match="Column 'x1' holds"):
        machine.fit(X, y)
