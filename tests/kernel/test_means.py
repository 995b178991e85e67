import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import KFold

from coverleaf import KernelLogistic, KernelLogisticCV
from coverleaf.kernel import means


@pytest.fixture
def rings():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 4))
    return X, np.digitize(np.hypot(X[:, 0], X[:, 1]) + 0.3 * rng.normal(size=150), [0.9, 1.5])


@pytest.mark.parametrize(("rows", "most", "least"), [(3, 9, 3), (20, 9, 3), (40, 5, 8)])
def test_every_row_is_in_one_mean_of_several(monkeypatch, rows, most, least):
    monkeypatch.setattr(means, "MOST_MEANS", most)
    members = means.group_means(np.eye(rows)) > 1e-9
    assert (members.sum(axis=0) == 1).all()
    assert least <= members.sum(axis=1).min() <= members.sum(axis=1).max() < 2 * least


@pytest.mark.filterwarnings("ignore:The exact kernel")
@pytest.mark.parametrize("params", [{}, {"width": [0.2, 0.3, 0.4]}, {"memory_mb": 0.04}])
def test_the_model_over_means_is_the_full_one_at_the_means(rings, params):
    full = KernelLogistic(**params).fit(*rings)
    reduced = KernelLogistic(centres="means", **params).fit(*rings)
    centres = means.group_means(rings[0])
    assert reduced._expansion.parts[0].centres.shape == (50, 4)
    assert_allclose(reduced.predict_proba(centres), full.predict_proba(centres), atol=1e-4)
    assert (reduced.predict(rings[0]) == full.predict(rings[0])).mean() > 0.9


@pytest.mark.parametrize("solver", ["newton", "rows"])
def test_held_out_answers_are_those_of_models_over_means(rings, solver):
    (X, y), folds = rings, list(KFold(3).split(rings[0]))
    model = KernelLogisticCV(cv=folds, centres="means", solver=solver).fit(X, y)
    gaps = {}
    for centres in "means", "rows":
        twin = KernelLogistic(model.kernel_, variance=model.variance_, centres=centres)
        proba = np.vstack([twin.fit(X[fit], y[fit]).predict_proba(X[held]) for fit, held in folds])
        gaps[centres] = np.abs(proba - model.cv_proba_).mean()
    assert gaps["means"] < 0.005 < gaps["rows"]


def test_copies_count_once_if_asked(rings):
    X, y = np.repeat(rings[0][:30], 3, axis=0), np.repeat(rings[1][:30], 3)
    model = KernelLogistic(centres="means of distinct").fit(X, y)
    assert len(model._expansion.parts[0].centres) == 10


def test_sparse_rows_are_refused(rings):
    with pytest.raises(ValueError, match="sparse rows"):
        KernelLogistic(centres="means").fit(sparse.eye_array(150).tocsr(), rings[1])
