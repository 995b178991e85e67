"""The shared search against a loop over plain estimators."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import get_scorer
from sklearn.model_selection import GroupKFold, ShuffleSplit, StratifiedKFold, cross_val_score

from coverleaf import PacBayesSCM, PacBayesSCMCV, SetCoveringMachine, SetCoveringMachineCV


def entries(search, step):
    results = search.cv_results_
    for at in range(0, len(results["balls"]), step):
        params = {name: results[name][at] for name in ("kind", "penalty")}
        yield at, params | {"max_balls": results["balls"][at]}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("radius", ["middle", "row"])
def test_cv_errors_equal_refitting_each_fold(draw, classes, radius):
    X, y = draw(0, lattice=True, classes=classes)
    # Six folds by seven penalties are more runs than one vector has lanes.
    search = SetCoveringMachineCV(6, max_balls=4, radius=radius).fit(X, y)
    for at, params in entries(search, 5):
        score = cross_val_score(SetCoveringMachine(**params, radius=radius), X, y, cv=6).mean()
        assert search.cv_results_["error"][at] == pytest.approx(1 - score)


@pytest.mark.parametrize("refine", [True, False])
def test_soft_folds_take_the_margins_scale_from_all_rows(draw, refine):
    X, y = draw(1)
    folds = list(StratifiedKFold(3).split(X, y))
    search = PacBayesSCMCV(folds, max_balls=3, refine=refine).fit(X, y)
    for at, params in entries(search, 13):
        wrong = 0
        for train, test in folds:
            A, b = X[train], y[train]
            ratio = cdist(X[y == 0], X[y == 1]).mean() / cdist(A[b == 0], A[b == 1]).mean()
            margin = search.cv_results_["margin"][at] * ratio
            machine = PacBayesSCM(**params, margin=margin, refine=refine).fit(A, b)
            wrong += (machine.predict(X[test]) != y[test]).sum()
        assert search.cv_results_["error"][at] == pytest.approx(wrong / len(y))


@pytest.mark.parametrize("scoring", ["roc_auc", get_scorer("balanced_accuracy")])
@pytest.mark.parametrize("cv", [GroupKFold(3), ShuffleSplit(2, test_size=0.4, random_state=0)])
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_any_splitter_and_scorer(draw, scoring, cv):
    X, y = draw(2)
    groups = np.arange(len(y)) % 7
    search = SetCoveringMachineCV(cv, penalties=[1, 4], max_balls=2, scoring=scoring)
    search.fit(X, y, groups=groups)
    scores = []
    for _, params in entries(search, 1):
        machine = SetCoveringMachine(**params)
        scores.append(cross_val_score(machine, X, y, groups=groups, cv=cv, scoring=scoring).mean())
    np.testing.assert_allclose(search.cv_results_["score"], scores)
    assert search.best_params_ in [p for at, p in entries(search, 1) if scores[at] == max(scores)]


@pytest.mark.parametrize("bound", ["compression", "paper"])
def test_selection_by_bound_finds_the_least_bound(draw, bound):
    X, y = draw(3, rows=300)
    search = PacBayesSCMCV(select_by="bound", bound=bound, max_balls=3).fit(X, y)
    results = search.cv_results_
    assert search.risk_bound() == pytest.approx(results["bound"].min())
    for at, params in entries(search, 23):
        machine = PacBayesSCM(**params, margin=results["margin"][at]).fit(X, y)
        assert results["bound"][at] == pytest.approx(machine.risk_bound(method=bound))


def test_on_noise_the_bound_chooses_no_ball(draw):
    X, _ = draw(0, rows=100)
    search = SetCoveringMachineCV(select_by="bound").fit(X, np.arange(100) % 4 == 0)
    assert search.balls_ == []
    assert not search.predict(X).any()


@pytest.mark.parametrize("options", [{}, {"select_by": "bound"}, {"max_features": [1, 2, 9]}])
def test_best_params_refit_the_same_machine(draw, options):
    X, y = draw(4, rows=120)
    search = PacBayesSCMCV(**options).fit(X, y)
    again = PacBayesSCM(**search.best_params_).fit(X, y)
    np.testing.assert_array_equal(again.decision_function(X), search.decision_function(X))


def test_ties_go_to_fewer_balls_then_the_wider_margin():
    X = np.r_[np.arange(10), 100 + np.arange(10)][:, None]
    best = PacBayesSCMCV().fit(X, X[:, 0] > 50).best_params_
    assert (best["max_balls"], best["margin"]) == (1, 0.4)


def test_smoothing_averages_neighbours_by_value_not_by_place(draw):
    X, y = draw(5)
    options = {"kinds": "conjunction", "max_balls": 4, "smooth": True}
    search = SetCoveringMachineCV(penalties=[0.5, 1, 2, 4], **options).fit(X, y)
    padded = np.pad(search.cv_results_["error"].reshape(4, 4), 1, mode="edge")
    means = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).mean(axis=(2, 3))
    best = search.best_params_
    chosen = means[[0.5, 1, 2, 4].index(best["penalty"]), best["max_balls"] - 1]
    assert chosen == pytest.approx(means.min())
    assert SetCoveringMachineCV(penalties=[2, 0.5, 4, 1], **options).fit(X, y).best_params_ == best


def test_a_subset_of_columns_finds_the_signal_among_noise(draw):
    X, _ = draw(0, rows=200, columns=20)
    X[:, 0] = 0.1
    y = X[:, 7] > 0
    search = SetCoveringMachineCV(select_by="bound", max_features=[1, 4, None]).fit(X, y)
    assert search.features_.tolist() == [7]
    assert search.risk_bound() < SetCoveringMachineCV(select_by="bound").fit(X, y).risk_bound() / 2
