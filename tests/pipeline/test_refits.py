"""Every grid against the slow way: a plain search on the same folds, and one fit for each point."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from coverleaf import PacBayesSCM, SetCoveringMachine
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.guarantee import Learned
from coverleaf.pipeline.refits import searched_by, with_test_errors
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split

KNN = "sklearn.neighbors.KNeighborsClassifier"
PEERS = "coverleaf.bench.peers"


def rows(classes=2, **changes):
    X, y = make_classification(150, 5, n_informative=3, n_classes=classes, random_state=0)
    y, train, test = y.astype(str), np.arange(90), np.arange(90, 150)
    folds = list(StratifiedKFold(3).split(X[train], y[train]))
    raw = pd.DataFrame(X[train]).add_prefix("x"), pd.DataFrame(X[test]).add_prefix("x")
    given = X[train], y[train], X[test], y[test], folds, None
    return Split(0, train, test, *given, raw=raw, **changes)


def whole_grid(method, split):
    fitted = fit(method, split)
    grid = with_test_errors(searched_by(fitted), method, clone(fitted.search), fitted.split)
    table = pd.DataFrame({name: values[grid.tried] for name, values in grid.scores.items()})
    return fitted, grid, table


def error_of(model, split):
    return 100 * np.mean(model.predict(split.X_test).astype(str) != split.y_test)


def assert_as_plain_search(table, model, points, split):
    grid = [{name: [value] for name, value in point.items()} for point in points]
    plain = GridSearchCV(model, grid, cv=split.folds).fit(split.X_train, split.y_train)
    assert table.cv_error.tolist() == pytest.approx(
        100 - 100 * plain.cv_results_["mean_test_score"]
    )
    fits = [clone(model).set_params(**point).fit(split.X_train, split.y_train) for point in points]
    assert table.error.tolist() == pytest.approx([error_of(each, split) for each in fits])
    return plain, fits


@pytest.mark.parametrize("scoring", ["accuracy", "neg_log_loss"])
def test_a_users_grid_equals_a_plain_search(scoring):
    split, axes = rows(), {"weights": ["uniform", "distance"], "n_neighbors": [9, 1, 3]}
    fitted, grid, table = whole_grid(MethodSpec(KNN, grid=axes, scoring=scoring), split)
    assert_as_plain_search(table, KNeighborsClassifier(), grid.points, split)
    plain = GridSearchCV(KNeighborsClassifier(), axes, scoring=scoring, cv=split.folds)
    assert grid.points[grid.chosen] == plain.fit(split.X_train, split.y_train).best_params_
    assert (grid.axes, "cv_score" in table) == (axes, scoring != "accuracy")
    assert table.error[grid.chosen] == error_of(fitted.estimator, split)


def test_the_svms_grid_equals_a_plain_search():
    split, params = rows(), {"costs": [0.1, 10], "widths": [0.1, 1, 10]}
    _, grid, table = whole_grid(MethodSpec(f"{PEERS}.svm.TunedSVM", params=params), split)
    unit = 2 * split.X_train.var(axis=0).sum()
    points = [{"C": p["C"], "gamma": p["relative_width"] / unit} for p in grid.points]
    plain, fits = assert_as_plain_search(table, SVC(), points, split)
    assert grid.chosen == plain.best_index_
    assert table["size"].tolist() == [svm.n_support_.sum() for svm in fits]


@pytest.mark.parametrize(
    ("plain", "params", "classes"),
    [
        (PacBayesSCM(), {"margins": [0, 0.2]}, 2),
        (PacBayesSCM(refine=False), {"margins": [0, 0.2], "refine": False}, 2),
        (PacBayesSCM(), {"margins": [0, 0.2], "select_by": "bound"}, 2),
        (SetCoveringMachine(holdout=0.3), {"holdout": 0.3}, 2),
        (SetCoveringMachine(), {}, 3),
    ],
)
def test_a_machines_grid_equals_separate_fits(plain, params, classes):
    split, params = rows(classes), params | {"penalties": [0.7, 4], "max_balls": 3}
    method = MethodSpec(f"coverleaf.{type(plain).__name__}CV", params=params)
    fitted, grid, table = whole_grid(method, split)
    assert grid.points[grid.chosen] == fitted.estimator.best_params_
    assert table.error[grid.chosen] == error_of(fitted.estimator, split)
    for point, row in zip(grid.points, table.itertuples(), strict=True):
        model = clone(plain).set_params(**point).fit(split.X_train, split.y_train)
        expected = error_of(model, split), len(model.balls_), 100 * model.risk_bound()
        assert (row.error, row.size, row.bound) == pytest.approx(expected)
        # A margin's scale comes from all training rows, so only 0 means the same in a fold alone.
        if "cv_error" in table and not (point.get("margin") or plain.holdout):
            X, y = split.X_train, split.y_train
            wrong = [model.fit(X[a], y[a]).predict(X[b]) != y[b] for a, b in split.folds]
            assert row.cv_error == pytest.approx(100 * np.concatenate(wrong).mean())


def test_a_fold_of_scm_pb_equals_a_separate_fit_at_the_same_width():
    split, params = rows(), {"margins": [0.1, 0.3], "penalties": [1], "max_balls": 3}
    _, grid, table = whole_grid(MethodSpec("coverleaf.PacBayesSCMCV", params=params), split)
    X, y = split.X_train, split.y_train

    def scale(rows):
        sides = [X[rows][y[rows] == label] for label in np.unique(y)]
        return np.linalg.norm(sides[0][:, None] - sides[1], axis=2).mean()

    for point, error in zip(grid.points, table.cv_error, strict=True):
        wrong = []
        for train, held in split.folds:
            margin = point["margin"] * scale(split.train_rows) / scale(train)
            model = PacBayesSCM(**point | {"margin": margin}).fit(X[train], y[train])
            wrong.append(model.predict(X[held]) != y[held])
        assert error == pytest.approx(100 * np.concatenate(wrong).mean())


@pytest.mark.parametrize(
    "method",
    [
        MethodSpec("coverleaf.RuleMachineCV", params={"max_conditions": 3} | more, raw=True)
        for more in ({}, {"holdout": 0.3}, {"select_by": "bound"})
    ]
    + [
        MethodSpec(f"{PEERS}.rules.tuned.SmallTree", params={"max_conditions": 3}),
        MethodSpec(f"{PEERS}.text.TunedPeer", params={"peer": "linear-svc"}),
        MethodSpec(f"{PEERS}.ridge.KernelRidgePeer"),
        MethodSpec("coverleaf.SetCoveringMachine", grid={"max_balls": [1, 3]}),
    ],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_chosen_point_is_the_model_that_was_fitted(method):
    fitted, grid, table = whole_grid(method, rows())
    chosen = {name: values[grid.chosen] for name, values in grid.scores.items()}
    facts = fitted.family.facts({})
    assert chosen["error"] == error_of(fitted.estimator, fitted.split)
    assert chosen.get("size") == facts.get("conditions", facts.get("balls"))
    assert chosen.get("bound") == pytest.approx(facts.get("bound"))
    assert table.cv_error.between(0, 100).all()
    assert table.cv_error.nunique() > 1 or table.error.nunique() > 1


@pytest.mark.parametrize("grid", [None, {"max_balls": [1, 2]}])
def test_a_void_bound_is_marked_on_the_grid(grid):
    method = MethodSpec(f"coverleaf.SetCoveringMachine{'' if grid else 'CV'}", grid=grid)
    assert whole_grid(method, rows(learned=Learned(features="scaled")))[1].void
    assert not whole_grid(method, rows())[1].void


@pytest.mark.parametrize("bad", [0, 1000])  # one fails to fit, and one to predict
def test_a_point_that_fails_is_missing_and_the_others_stand(bad):
    with pytest.warns(UserWarning, match=f'"n_neighbors": {bad}}} is left out: .*n_neighbors'):
        _, grid, table = whole_grid(MethodSpec(KNN, grid={"n_neighbors": [bad, 1, 5]}), rows())
    _, sound, expected = whole_grid(MethodSpec(KNN, grid={"n_neighbors": [1, 5]}), rows())
    assert table.iloc[0].isna().all()
    assert (table[1:].to_numpy().tolist(), grid.chosen) == (
        expected.to_numpy().tolist(),
        sound.chosen + 1,
    )


@pytest.mark.parametrize("values", [[0, -1], [1000], [0, 1000]])
def test_if_every_point_fails_the_cause_is_raised(values):
    with pytest.raises(ValueError, match="n_neighbors") as raised:
        fit(MethodSpec(KNN, grid={"n_neighbors": values}), rows())
    assert "Traceback" not in str(raised.value)


def test_a_grid_over_our_learner_is_scored_at_the_costs():
    split, costs = rows(), {"0": 1.0, "1": 9.0}
    method = MethodSpec("coverleaf.SetCoveringMachine", grid={"max_balls": [1]}, class_weight=costs)
    X, y, errors = split.X_train, split.y_train, []
    for train, held in split.folds:
        model = SetCoveringMachine(max_balls=1, class_weight=costs).fit(X[train], y[train])
        weights = [costs[label] for label in y[held]]
        errors.append(100 * np.average(model.predict(X[held]) != y[held], weights=weights))
    assert whole_grid(method, split)[2].cv_error[0] == pytest.approx(np.mean(errors))


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("tuned.SparseLogistic", "sklearn"),
        ("tuned.Boosting", "sklearn"),
        ("tuned.Figs", "imodels"),
        ("on_thresholds.Ripper", "wittgenstein"),
        ("on_thresholds.OptimalTree", "pystreed"),
        ("on_thresholds.FasterRisk", "fasterrisk"),
    ],
)
def test_a_rule_peers_chosen_point_is_its_model(name, library):
    pytest.importorskip(library)
    method = MethodSpec(f"{PEERS}.rules.{name}", params={"max_conditions": 2})
    fitted, grid, _ = whole_grid(method, rows())
    assert grid.scores["error"][grid.chosen] == error_of(fitted.estimator, fitted.split)
    assert grid.scores["size"][grid.chosen] == fitted.estimator.n_conditions_


def test_fasttexts_chosen_point_is_its_model(monkeypatch):
    pytest.importorskip("fasttext")
    monkeypatch.setattr(f"{PEERS}.raw_text.FastTextPeer._THREADS", 1)  # so that two fits agree
    split = rows()
    train, test = (
        np.array([" ".join(f"w{at}x{value > 0}" for at, value in enumerate(row)) for row in X])
        for X in (split.X_train, split.X_test)
    )
    method = MethodSpec(f"{PEERS}.raw_text.FastTextPeer", raw="text")
    fitted, grid, _ = whole_grid(method, rows(texts=(None, train, test)))
    assert grid.scores["error"][grid.chosen] == error_of(fitted.estimator, fitted.split)
