import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from coverleaf import PacBayesSCM, PacBayesSCMCV, SetCoveringMachine
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.families.margins import margin_facts


def blobs(seed, apart=1.5):
    y = np.arange(600) % 2
    return np.random.default_rng(seed).normal(size=(600, 3)) + apart * y[:, None], y


@pytest.mark.parametrize("seed", range(8))
def test_a_hard_balls_gap_lies_between_its_border_rows(seed):
    X, y = blobs(seed)
    model = SetCoveringMachine(max_balls=6).fit(X, y)
    (machine,) = model._model.machines
    ends = np.linalg.norm(X[machine.borders] - machine.centres[:, None], axis=2)
    expected = np.mean(ends[:, 1] - ends[:, 0]) / cdist(X[y == 0], X[y == 1]).mean()
    assert margin_facts(model, X, y) == {"fitted_margin": pytest.approx(expected)}


def test_a_fixed_width_is_the_margin_that_was_asked_for():
    X, y = blobs(0)
    model = PacBayesSCM(margin=0.2, refine=False).fit(X, y)
    assert margin_facts(model, X, y)["fitted_margin"] == pytest.approx(0.2)


def by_bound(X, y, margins):
    model = PacBayesSCMCV(select_by="bound", bound="paper", refine=False, margins=margins).fit(X, y)
    return model, margin_facts(model, X, y)


@pytest.mark.parametrize(("margins", "inside"), [([0, 0.05, 0.1, 50], 1), ([0, 0.001, 0.05], 0)])
def test_a_trade_off_is_a_least_bound_inside_the_grid(margins, inside):
    model, found = by_bound(*blobs(0), margins)
    assert (found["beats_empty"], found["least_inside"]) == (1, inside)
    least = adapt(model).searched().scores["gibbs_bound"].min()
    assert 2 * least == pytest.approx(100 * model.risk_bound())


@pytest.mark.parametrize(("narrowest", "inside"), [(0.001, 1), (40, 0)])
def test_the_best_gap_is_a_margin_if_it_is_wide_enough(narrowest, inside):
    model, found = by_bound(*blobs(0, apart=8), [0, narrowest, 50])
    assert (model.best_params_["margin"], found["least_inside"]) == (0, inside)


def test_on_noise_the_bound_says_nothing():
    X, _ = blobs(0, apart=0)
    _, found = by_bound(X, np.arange(600) % 4 == 0, [0, 0.1, 0.4, 50])
    assert found["beats_empty"] == 0
    assert "least_inside" not in found


def test_machines_are_told_apart_where_the_bound_on_the_vote_is_capped():
    X, y = blobs(0, apart=1)
    model, found = by_bound(X[:100], y[:100], [0, 0.1, 0.4, 50])
    assert (model.cv_results_["bound"] == 1).all()
    assert found["beats_empty"] == 1


def test_other_models_have_no_margin():
    X, y = blobs(0)
    assert adapt(SVC().fit(X, y)).training_facts(X, y) == {}
    assert margin_facts(SetCoveringMachine(metric="manhattan").fit(X, y), X, y) == {}
