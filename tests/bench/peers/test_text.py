import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import LinearSVC

from coverleaf.bench.peers.text import HiclassPeer, TunedPeer
from coverleaf.calibration import Calibrator
from coverleaf.errors import InputError
from coverleaf.taxonomy import Taxonomy

PATHS = {
    "deep": ("a", "Other", "deep"),
    "deeper": ("a", "Other", "x", "deeper"),
    "a": ("a",),
    "lone": ("b", "Other", "::HiClass::Separator::"),
    "top": ("top",),
    "no rows": ("b", "no rows"),
}
TREE = Taxonomy.from_paths(PATHS)


@pytest.fixture
def rows():
    pytest.importorskip("hiclass")
    column = np.arange(60) % 5
    X = np.eye(5)[column] + np.random.default_rng(0).normal(0, 0.1, (60, 5))
    return sparse.csr_matrix(X), np.array(list(PATHS))[column]


def test_an_untidy_tree(rows):
    X, y = rows
    search = GridSearchCV(HiclassPeer(TREE), {"C": [1e-4, 100]}, cv=2).fit(X, y)
    proba = search.predict_proba(X)
    assert search.best_params_ == {"C": 100}
    assert search.predict(X).tolist() == search.classes_[proba.argmax(1)].tolist() == y.tolist()
    assert_allclose(proba.sum(axis=1), 1)
    assert_allclose(search.predict_proba(X[:1]), proba[:1])


def test_without_a_tree_it_is_logistic_regression(rows):
    X, y = rows
    flat = LogisticRegression(C=3, solver="newton-cg").fit(X, y)
    assert_allclose(HiclassPeer(C=3).fit(X, y).predict_proba(X), flat.predict_proba(X), atol=1e-6)


def test_probabilities_are_those_of_hiclass_when_its_batch_reaches_every_node(rows):
    X, y = rows[0], np.array(["11", "12", "21", "22", "23"] * 12)
    peer = HiclassPeer(Taxonomy.from_prefixes(y), C=10).fit(X, y)
    assert_allclose(peer.predict_proba(X), peer.model_.predict_proba(X), atol=1e-9)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "hiclass", None)
    with pytest.raises(InputError, match=r"coverleaf\[peers\]"):
        HiclassPeer().fit(np.eye(2), ["a", "b"])


def noisy(columns, scale=1.0, count=120):
    rng, y = np.random.default_rng(0), np.arange(count) % 4
    X = scale * (np.eye(4, columns)[y] + rng.normal(0, 0.5, (count, columns)))
    return X, y, list(StratifiedKFold(3).split(X, y))


def test_the_tuned_svm_answers_as_a_search_over_its_grid_would():
    X, y, folds = noisy(10, 0.1)
    peer = TunedPeer("linear-svc", folds).fit(X, y)
    svm = LinearSVC(dual=True, max_iter=5000, random_state=0)
    search = GridSearchCV(svm, {"C": peer.grid_["C"]}, cv=folds).fit(X, y)
    chosen = search.cv_results_["mean_test_score"][peer.grid_["C"].index(peer.best_params_["C"])]
    held = peer.held_out_
    assert chosen == pytest.approx(search.best_score_) == np.mean(held.best == y[held.rows])
    assert (peer.predict(X) == svm.set_params(C=peer.best_params_["C"]).fit(X, y).predict(X)).all()


def test_the_grid_grows_past_its_edge():
    X, y, folds = noisy(10, 0.02)
    X[:, 4:] += 0.2 * X[:, :1]  # a nuisance that only a weak penalty lets it undo
    X[:, :4] += 3 * X[:, 5:9]
    peer = TunedPeer("logistic", folds).fit(X, y)
    assert max(peer.grid_["C"]) > peer.best_params_["C_proba"] > 150


def test_logistic_regression_in_the_span_of_the_rows_is_scikit_learns():
    X, y, _ = noisy(200, 0.1)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    plain = LogisticRegression(C=30, fit_intercept=False, tol=1e-8).fit(X, y, weights)
    peer = TunedPeer("logistic").fit(X, y, weights)
    assert_allclose(peer.predict_proba(X + 0.01), plain.predict_proba(X + 0.01), atol=0.01)


def test_a_peers_temperature_helps_on_new_rows():
    X, y, _ = noisy(10, count=1200)
    peer = TunedPeer("linear-svc", noisy(10)[2]).fit(X[:120], y[:120])
    calibrated = log_loss(y[120:], peer.predict_proba(X[120:]))
    peer.calibrator_ = Calibrator()
    assert calibrated < 0.9 * log_loss(y[120:], peer.predict_proba(X[120:]))
