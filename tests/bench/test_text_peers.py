import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from coverleaf.bench.text_peers import HiclassPeer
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
