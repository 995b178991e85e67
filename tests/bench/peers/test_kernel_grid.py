import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict

from coverleaf import KernelLogistic
from coverleaf.bench.peers.kernel_grid import KernelGrid

X, Y = make_classification(160, 6, n_informative=4, n_classes=3, random_state=0)
FOLDS = list(KFold(3).split(X[:100]))


@pytest.mark.parametrize(
    ("settings", "widths"),
    [({"kernel": "rbf"}, [0.03, 0.3]), ({"kernel": "linear", "solver": "rows"}, [])],
)
def test_the_grid_equals_separate_fits(settings, widths):
    rows = X if widths else sparse.csr_matrix(X / 3)
    train, y, new = rows[:100], Y[:100], rows[100:]
    peer = KernelGrid([10, 0.1, 1], widths, settings, FOLDS).fit(train, y)
    grid, losses = peer.searched_, []
    refits = peer.refit_grid(grid.points, train, y, new)
    for point, error, refit in zip(grid.points, grid.scores["cv_error"], refits, strict=True):
        plain = KernelLogistic(**settings | point)
        proba = cross_val_predict(plain, train, y, cv=FOLDS, method="predict_proba")
        losses.append(log_loss(y, proba))
        assert error == pytest.approx(100 * np.mean(proba.argmax(axis=1) != y), abs=1.01)
        assert np.array_equal(refit.predicted, plain.fit(train, y).predict(new))
    assert grid.scores["cv_log_loss"] == pytest.approx(losses, rel=0.005)
    assert peer.best_params_ == grid.points[np.argmin(losses)]
    assert peer.n_evaluations_ == 3 * max(len(widths), 1)
