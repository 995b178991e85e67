"""Cheap learning on text, and what a fit says of why it stopped."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold

from coverleaf import KernelLogistic, KernelLogisticCV, Taxonomy, TextFeatures
from coverleaf.files import SHIPPED
from coverleaf.pipeline.methods import read_methods


def test_only_the_first_folds_are_used_once_they_hold_out_enough(rows):
    folds = list(KFold(5, shuffle=True, random_state=0).split(rows[0]))
    few = KernelLogisticCV(cv=folds, held_out_rows=10).fit(*rows)
    two = KernelLogisticCV(cv=folds[:2]).fit(*rows)
    assert sorted(few.held_out_.rows) == sorted([*folds[0][1], *folds[1][1]])
    assert few.variance_ == two.variance_


@pytest.mark.parametrize(("per_class", "variance"), [(2, 100), (20, 30), (100, 10)])
def test_the_automatic_variance_falls_as_classes_fill(per_class, variance):
    y = np.arange(3 * per_class) % 3
    model = KernelLogistic("linear", variance="auto").fit(np.eye(3)[y], y)
    assert model.variance_ == pytest.approx(variance)


def test_a_fit_says_why_it_stopped(rows):
    learning, last = KernelLogisticCV().fit(*rows).endings_
    assert "a further step promised too little" in learning
    assert "converged in" in last
    with pytest.warns(ConvergenceWarning):
        cut = KernelLogisticCV(max_iter=1, max_evaluations=1, variance=1e3).fit(*rows)
    assert not cut.converged_
    assert "that is the limit" in cut.endings_[0]
    assert "reached its limit of 1 Newton step:" in cut.endings_[-1]


def test_the_order_of_rows_and_rounding_leave_the_text_model_as_it_is():
    table = pd.read_csv(SHIPPED / "data/examples/soc.csv", dtype=str)
    table = table[table.code.str.startswith(("2", "3"))].sample(frac=1, random_state=0)
    X, y = TextFeatures().fit_transform(table.title), table.code.to_numpy()
    count, rng = 2 * len(y) // 3, np.random.default_rng(0)

    settings = read_methods()["hierarchical"].params

    def answers(order, X):
        fold = order % 5
        folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]
        model = KernelLogisticCV(**settings, taxonomy=Taxonomy.from_prefixes(y), cv=folds)
        return model.fit(X[order], y[order]).predict(X[count:])

    moved = X.copy()
    moved.data = moved.data * (1 + 1e-7 * rng.normal(size=X.nnz))
    first = answers(np.arange(count), X)
    for other in answers(rng.permutation(count), X), answers(np.arange(count), moved):
        assert np.mean(other == first) > 0.97
        assert abs(np.mean(other == y[count:]) - np.mean(first == y[count:])) < 0.005
