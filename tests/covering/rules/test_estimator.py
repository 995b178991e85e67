import re

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from coverleaf import PacBayesSCM, RuleMachineCV, SetCoveringMachineCV


@parametrize_with_checks([RuleMachineCV(max_conditions=4, cv=3)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("most", [1, 2, 3])
def test_the_user_limits_the_size_and_shape(clinic, most):
    machine = RuleMachineCV(most, shapes=["list", "conjunction"]).fit(*clinic(0))
    assert 0 < machine.n_conditions_ <= most < RuleMachineCV().fit(*clinic(0)).n_conditions_
    assert machine.shape_ != "points"


@pytest.mark.parametrize("shape", ["conjunction", "list", "points"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_likeliest_class_is_the_answer(clinic, shape, classes):
    (X, y), (new, truth) = clinic(0, classes=classes), clinic(1, 2000, classes)
    machine = RuleMachineCV(shapes=shape).fit(X, y)
    proba = machine.predict_proba(new)
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    np.testing.assert_array_equal(machine.classes_[proba.argmax(axis=1)], machine.predict(new))
    assert 1 - machine.score(new, truth) < min(machine.risk_bound(), 0.85 - 1 / classes)


@pytest.mark.parametrize("select_by", ["cv", "bound"])
def test_held_out_rows_do_not_shape_what_is_grown(clinic, select_by):
    (X, y), (other, labels) = clinic(0), clinic(1)
    held = np.random.RandomState(0).permutation(len(y))[:150]
    first = RuleMachineCV(select_by=select_by, holdout=0.5).fit(X, y)
    X.iloc[held], y.iloc[held] = other.iloc[held], labels.iloc[held]
    second = RuleMachineCV(select_by=select_by, holdout=0.5).fit(X, y)
    np.testing.assert_array_equal(first.cv_results_["brier"], second.cv_results_["brier"])
    assert first.risk_bound() != second.risk_bound()


def test_weights_move_the_answers(clinic):
    X, y = clinic(0)
    plain = np.mean(RuleMachineCV().fit(X, y).predict(X) == "ill")
    by_class = RuleMachineCV(class_weight={"ill": 9, "well": 1}).fit(X, y).predict(X)
    by_row = RuleMachineCV().fit(X, y, sample_weight=np.where(y == "ill", 9, 1)).predict(X)
    assert min(np.mean(by_class == "ill"), np.mean(by_row == "ill")) > plain + 0.05


def test_groups_void_the_guarantee(clinic):
    machine = RuleMachineCV(2).fit(*clinic(0), groups=np.arange(300) // 3)
    assert machine.risk_bounds() == {}
    assert "No guarantee: the rows come in groups" in machine.rules()


@pytest.mark.parametrize("make", [RuleMachineCV, SetCoveringMachineCV, PacBayesSCM])
@pytest.mark.parametrize("dtype", ["string", object])
def test_a_missing_label_is_named(make, dtype):
    y = pd.Series(["a", "b"] * 5 + [pd.NA], dtype=dtype)
    with pytest.raises(ValueError, match="missing"):
        make().fit(np.arange(11.0)[:, None], y)


def test_text_in_a_column_of_numbers_is_named():
    X = pd.DataFrame({"x": np.arange(20.0)})
    with pytest.raises(ValueError, match="'x' must hold numbers"):
        RuleMachineCV().fit(X, X.x > 9).predict(pd.DataFrame({"x": ["many"]}))


def test_one_and_zero_are_true_and_false_where_training_had_those():
    X = pd.DataFrame({"member": [True, False] * 50, "visits": range(100)})
    machine = RuleMachineCV(2).fit(X, X.member)
    saved = RuleMachineCV._from_state(machine._to_state())
    for kind in (int, float, "boolean", "category"):
        assert saved.score(X.astype({"member": kind}), X.member) == 1


@pytest.mark.parametrize(("level", "new"), [("03", 3), ("q", "Q"), ("a b", "a b "), ("True", 1)])
def test_a_level_in_another_spelling_is_warned_of(level, new, recwarn):
    X = pd.DataFrame({"code": [level, "x", "y"] * 20})
    machine = RuleMachineCV(1).fit(X, X.code == level)
    machine.predict(pd.DataFrame({"code": [level, "unseen", None]}))
    both = pd.DataFrame({"code": [level, str(new), "y"] * 20})
    assert RuleMachineCV(1).fit(both, both.code == level).score(both, both.code == level) == 1
    assert not recwarn
    with pytest.warns(UserWarning, match=f"'code' holds '{new}'.*level '{level}'"):
        machine.predict(pd.DataFrame({"code": [new]}))


@pytest.mark.parametrize("shape", ["list", "points"])
def test_class_weights_leave_the_probabilities_true(shape):
    random = np.random.default_rng(0)
    X = random.normal(size=(12000, 2))
    y = random.random(12000) < 1 / (1 + np.exp(3.6 - X @ [1, 0.7]))
    machine = RuleMachineCV(3, shapes=shape, class_weight={True: 10}).fit(X[:3000], y[:3000])
    said, proba = machine.predict(X[3000:]), machine.predict_proba(X[3000:])[:, 1]
    assert said[y[3000:]].mean() > 0.3
    assert proba[said].mean() == pytest.approx(y[3000:][said].mean(), abs=0.04)


def test_the_printed_odds_are_those_of_predict_proba(clinic):
    X, y = clinic(0)
    machine = RuleMachineCV(4, shapes="points", class_weight={"ill": 4}).fit(X, y)
    even, factor = re.search(r"even at (\S+), .* by (\S+)\.\n", machine.rules()).groups()
    totals = np.array([int(re.findall(r"total (\S+), so", why)[0]) for why in machine.explain(X)])
    odds = float(factor) ** (totals - float(even))
    np.testing.assert_allclose(machine.predict_proba(X)[:, 1], odds / (1 + odds), atol=0.02)


def test_the_figure_has_each_printed_line(clinic):
    machine = RuleMachineCV(3, shapes="list", conditions=["threshold", "level"]).fit(*clinic(0))
    texts = [text.get_text() for text in machine.plot().texts]
    assert len(texts) == machine.rules().count("\n  ")
    assert all(" ".join(text.split()) in machine.rules() for text in texts)
