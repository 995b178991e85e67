import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict

from coverleaf import KernelLogistic, KernelLogisticCV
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


def test_the_gradient_searchs_path_lies_on_the_grids_criterion():
    model = KernelLogisticCV(variance=1, width=0.05, cv=FOLDS).fit(X[:100], Y[:100])
    first, best = model.path_[0], min(model.path_, key=lambda step: step["log_loss"])
    assert len(model.path_) == model.n_evaluations_ > 1
    assert (first["variance"], first["width"]) == pytest.approx((1, 0.05))
    assert (best["variance"], best["width"]) == pytest.approx((model.variance_, model.width_))
    for step in (first, best):
        peer = KernelGrid([step["variance"]], [step["width"]], cv=FOLDS).fit(X[:100], Y[:100])
        assert peer.searched_.scores["cv_log_loss"] == pytest.approx([step["log_loss"]], rel=0.02)
