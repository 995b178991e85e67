import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from coverleaf import KernelLogistic, KernelLogisticCV
from coverleaf.kernel import threads


@parametrize_with_checks([KernelLogistic(), KernelLogistic("linear"), KernelLogisticCV()])
def test_scikit_learn_checks(estimator, check):
    if "sample_weight_equivalence" in check.func.__name__:
        # It compares to seven digits, and scikit-learn tightens its own solvers for it too.
        estimator = clone(estimator).set_params(tol=1e-20)
    check(estimator)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(
    "form", [sparse.csr_matrix, lambda X: pd.DataFrame(X, columns=list("pqrs"))]
)
def test_state_is_plain_data_that_predicts_and_prints(rows, tree, kernel, form):
    X = form(rows[0])
    model = KernelLogisticCV(kernel, taxonomy=tree, variances="level", calibrate=True)
    arrays = []

    def set_aside(array):
        assert isinstance(array, np.ndarray) and array.dtype != object
        arrays.append(array)
        return {"array": len(arrays) - 1}

    text = json.dumps(model.fit(X, rows[1])._to_state(), default=set_aside)
    state = json.loads(text, object_hook=lambda d: arrays[d["array"]] if "array" in d else d)
    copy = KernelLogisticCV._from_state(state)
    np.testing.assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(copy.predict(X), model.predict(X))
    assert copy.describe() == model.describe()
    assert copy.taxonomy_ == tree


@pytest.mark.parametrize(("kernel", "classes"), [("rbf", 3), ("linear", 90)])
def test_threads_change_nothing(kernel, classes, monkeypatch):
    X = sparse.random_array((700, 60), density=0.1, rng=np.random.default_rng(0))
    y = X.argmax(axis=1) * 7 % classes + (np.arange(700) % 2) * (classes - 3)
    results = []
    monkeypatch.setattr(threads, "SMALL", 0)
    for count in 1, 3:
        monkeypatch.setattr(threads, "_numba_threads", lambda count=count: count)
        results.append(KernelLogisticCV(kernel, cv=4).fit(X, y).predict_proba(X))
    np.testing.assert_array_equal(*results)


def test_the_manual_runs():
    manual = (Path(__file__).parents[2] / "docs/kernel-logistic.md").read_text(encoding="utf-8")
    scope = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), scope)
    assert scope["accuracy"] > 0.9
    assert list(scope["coder"].predict(scope["words"].transform(["fell off a roof"]))) == ["43"]
