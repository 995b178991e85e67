import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from coverleaf.bench.peers.svm import TunedSVM


def test_the_svm_s_probabilities_beat_those_from_its_votes_and_leave_its_predictions():
    X, codes = make_blobs(1200, centers=6, cluster_std=2, random_state=0)
    y = np.array(list("fedcba"))[codes]
    train, test = slice(400), slice(400, None)
    model = TunedSVM([1], [2], calibrate=True).fit(X[train], y[train])
    by_votes = CalibratedClassifierCV(model.svm_, ensemble=False).fit(X[train], y[train])
    ours, theirs = (log_loss(y[test], m.predict_proba(X[test])) for m in (model, by_votes))
    assert ours < 0.95 * theirs
    plain = TunedSVM([1], [2]).fit(X[train], y[train])
    assert np.array_equal(model.predict(X[test]), plain.predict(X[test]))


@pytest.mark.parametrize("stored_rows", [0, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_the_svm_settles_where_a_grid_search_does(monkeypatch, seed, stored_rows):
    monkeypatch.setattr("coverleaf.bench.peers.svm.STORED_ROWS", stored_rows)
    X, y = make_blobs(90, centers=3, cluster_std=4, random_state=seed)
    model = TunedSVM(cv=3, n_jobs=2).fit(X, y)
    grid = {"C": model.costs, "gamma": np.divide(model.grid_["width"], 2)}
    best = GridSearchCV(SVC(), grid, cv=3).fit(X, y).best_params_
    assert model.best_params_ == {"C": best["C"], "width": 2 * best["gamma"]}


def test_weights_count_as_in_a_grid_search():
    X, y = make_blobs([120, 15], cluster_std=5, random_state=0)
    weights = np.where(y == 1, 8.0, 1.0)
    model = TunedSVM(cv=3).fit(X, y, weights)
    grid = {"C": model.costs, "gamma": np.divide(model.grid_["width"], 2)}
    search = GridSearchCV(SVC(), grid, cv=3).fit(X, y, sample_weight=weights)
    assert np.array_equal(model.predict(X), search.predict(X))
    assert not np.array_equal(model.predict(X), TunedSVM(cv=3).fit(X, y).predict(X))
