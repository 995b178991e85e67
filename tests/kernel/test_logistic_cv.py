import numpy as np
import pytest
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_predict

from coverleaf import KernelLogistic, KernelLogisticCV

FOLDS = KFold(3, shuffle=True, random_state=0)


def held_out(rows, **params):
    return cross_val_predict(KernelLogistic(**params), *rows, cv=FOLDS, method="predict_proba")


def test_learning_matches_a_grid_and_reports_its_own_predictions(rows):
    model = KernelLogisticCV(cv=FOLDS, min_gain=1e-4).fit(*rows)
    grid = [held_out(rows, variance=v, width=w) for v in (3, 30, 300) for w in (0.02, 0.1, 0.5)]
    assert model.cv_log_loss_ <= min(log_loss(rows[1], proba) for proba in grid) + 1e-3
    assert model.cv_log_loss_ == pytest.approx(log_loss(rows[1], model.cv_proba_))
    learned = {"variance": model.variance_, "width": model.width_}
    np.testing.assert_allclose(model.cv_proba_, held_out(rows, **learned), atol=0.02)
    assert model.objective_ == pytest.approx(KernelLogistic(**learned).fit(*rows).objective_, 1e-4)


def test_parameters_for_each_class_lower_the_criterion(rows):
    tied = KernelLogisticCV().fit(*rows)
    apart = KernelLogisticCV(variances="class", widths="class").fit(*rows)
    assert apart.cv_log_loss_ < tied.cv_log_loss_
    assert apart.width_.shape == apart.variance_.shape == (5,)
    assert min(np.ptp(apart.width_), np.ptp(apart.variance_)) > 0
    assert apart.variance_names_ == list("abcde")


def test_temperature_is_the_best_one_and_one_calibrator_serves_held_out_and_new_rows(rows):
    settings = {"variance": 0.5, "max_variance": 0.5}
    plain = KernelLogisticCV(**settings).fit(*rows)
    sharp = KernelLogisticCV(**settings, calibrate=True).fit(*rows)
    assert plain.variance_ == pytest.approx(0.5)
    assert plain.temperature_ == 1 > sharp.temperature_

    def cooled(proba, factor=1.0):
        proba = proba ** (factor / sharp.temperature_)
        return proba / proba.sum(axis=1, keepdims=True)

    def calibrated(proba):
        return softmax(sharp.calibrator_(np.log(proba)), axis=1)

    np.testing.assert_allclose(sharp.cv_proba_, calibrated(plain.cv_proba_), atol=1e-6)
    expected = calibrated(plain.predict_proba(rows[0]))
    np.testing.assert_allclose(sharp.predict_proba(rows[0]), expected)
    losses = [log_loss(rows[1], cooled(plain.cv_proba_, factor)) for factor in (0.9, 1, 1.1)]
    assert losses[1] == min(losses)


@pytest.mark.parametrize("n", [2, 5, 10])
def test_classes_may_have_fewer_rows_than_there_are_folds(rows, tree, n):
    model = KernelLogisticCV("linear", taxonomy=tree, variances="level")
    model.fit(rows[0][:n], rows[1][:n])
    assert model.converged_
    np.testing.assert_allclose(model.cv_proba_.sum(axis=1), np.ones(n))


def test_any_splitter_serves(rows):
    groups = np.arange(45) // 9
    by_splitter = KernelLogisticCV(cv=GroupKFold(3)).fit(*rows, groups=groups)
    by_list = KernelLogisticCV(cv=list(GroupKFold(3).split(*rows, groups))).fit(*rows)
    np.testing.assert_array_equal(by_splitter.cv_proba_, by_list.cv_proba_)
    forward = KernelLogisticCV(cv=TimeSeriesSplit(2)).fit(*rows)
    assert list(np.isnan(forward.cv_proba_[:, 0])) == [True] * 15 + [False] * 30


def test_running_out_of_evaluations_warns_and_progress_is_shown(rows, capsys):
    with pytest.warns(ConvergenceWarning, match="max_evaluations=2"):
        model = KernelLogisticCV(variance=0.01, max_evaluations=2, verbose=True).fit(*rows)
    assert (model.n_evaluations_, model.converged_) == (2, False)
    progress = capsys.readouterr().err
    assert "Evaluation 2" in progress
    assert "Newton step" in progress


def test_settings_that_cannot_work_are_refused(rows, tree):
    with pytest.raises(ValueError, match="one width"):
        KernelLogisticCV(taxonomy=tree, widths="class").fit(*rows)
    with pytest.raises(ValueError, match="GroupKFold"):
        KernelLogisticCV().fit(*rows, groups=np.arange(45))
    with pytest.raises(ValueError, match="row numbers"):
        KernelLogisticCV(cv=[([0, 1], [99])]).fit(*rows)


@pytest.mark.parametrize(
    "start", [{"variance": 1e-3}, {"variance": 1e4}, {"width": 1e-3}, {"width": 2}], ids=str
)
def test_a_poor_start_is_left_behind(rows, start):
    usual = KernelLogisticCV().fit(*rows).cv_log_loss_
    assert KernelLogisticCV(**start).fit(*rows).cv_log_loss_ < usual + 0.1


def test_a_long_table_is_first_learned_on_a_sample(monkeypatch, capsys):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 2))
    y = np.sin(3 * X[:, 0]) + 0.3 * rng.normal(size=600) > X[:, 1]
    direct = KernelLogisticCV().fit(X, y)
    monkeypatch.setattr("coverleaf.kernel.solvers.newton_solver.PILOT_ROWS", (0, 5000))
    monkeypatch.setattr("coverleaf.kernel.solvers.newton_solver.PILOT_WORK", 0)
    sampled = KernelLogisticCV(verbose=True).fit(X, y)
    assert "on 150 rows" in capsys.readouterr().err
    assert sampled.cv_log_loss_ == pytest.approx(direct.cv_log_loss_, abs=0.01)
    assert not np.isnan(sampled.cv_proba_).any()


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_learning_on_some_rows_still_fits_all(rows, kernel):
    model = KernelLogisticCV(kernel, max_cv_rows=30).fit(*rows)
    used = ~np.isnan(model.cv_proba_[:, 0])
    assert used.sum() == 30
    assert model.cv_log_loss_ == pytest.approx(log_loss(rows[1][used], model.cv_proba_[used]))
    fixed = KernelLogistic(kernel, variance=model.variance_, width=model.width_).fit(*rows)
    assert model.objective_ == pytest.approx(fixed.objective_, 1e-4)


def test_a_sample_of_a_low_rank_problem_keeps_to_the_budget():
    X = np.random.default_rng(0).normal(size=(600, 2))
    with pytest.warns(UserWarning, match="memory_mb"):
        model = KernelLogisticCV(memory_mb=0.1, max_cv_rows=400).fit(X, np.hypot(*X.T) > 1.2)
    assert model.score(X, np.hypot(*X.T) > 1.2) > 0.97
