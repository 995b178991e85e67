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


@pytest.mark.parametrize(
    ("apart", "margins", "inside"),
    [(1.5, [0, 0.05, 0.1, 50], 1), (1.5, [0, 0.001, 0.05], 0), (0, [0, 0.1, 0.4, 50], 0)],
)
def test_a_trade_off_is_a_least_bound_inside_the_grid(apart, margins, inside):
    X, y = blobs(0, apart)
    model = PacBayesSCMCV(select_by="bound", bound="paper", refine=False, margins=margins).fit(X, y)
    found = margin_facts(model, X, y)
    assert found["trade_off"] == inside
    least = min(value for name, value in found.items() if name.startswith("bound@"))
    assert least == pytest.approx(100 * model.risk_bound())


def test_other_models_have_no_margin():
    X, y = blobs(0)
    assert adapt(SVC().fit(X, y)).training_facts(X, y) == {}
    assert margin_facts(SetCoveringMachine(metric="manhattan").fit(X, y), X, y) == {}
