import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.running.facts import facts
from coverleaf.datasets.dataset import Dataset
from coverleaf.pipeline import learner
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec

STATED = {"ranges": {"x": [0, 1]}}
ROWS = np.arange(60)


def fitted(features=STATED, params=None, grid=None, gap=None, **data):
    x = np.where(gap == ROWS, np.nan, ROWS % 10 / 10)
    table = pd.DataFrame({"x": x, "shade": np.resize(["dark", "pale", "odd"], 60)})
    data = Dataset(table, np.where(x > 0.4, "a", "b"), "table", **data)
    split, _ = make_split(data, FeatureSpec(**features), ROWS[:50], ROWS[50:], 3, 0)
    method = MethodSpec("coverleaf.SetCoveringMachine", params=params or {}, grid=grid)
    search = learner.build(method, split).fit(split.X_train, split.y_train)
    return search, learner.finish(search, method, split)


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ({}, None),
        ({"gap": 3}, None),
        ({"features": {}}, None),
        ({"features": {}, "gap": 3}, "value for gaps"),
        ({"features": {}, "gap": 55}, "value for gaps"),
        ({"features": {"scale": "standard"}}, "scaling"),
        ({"groups": ROWS // 2}, "grouped"),
        ({"params": {"max_features": 2}}, "levels of 'shade'"),
        ({"params": {"max_features": 2}, "features": {"ranges": {"shade": ["dark"]}}}, None),
        ({"grid": {"penalty": [1, 2]}}, None),
        ({"grid": {"penalty": [1, 2]}, "params": {"holdout": 0.5}}, "grid search"),
        ({"grid": {"radius": ["row", "middle"]}}, "grid search"),
    ],
)
def test_a_bound_stands_only_where_its_proof_does(case, reason):
    search, machine = fitted(**case)
    found = facts(search, machine)
    assert ("bound" in found, "nominal_bound" in found) == (reason is None, reason is not None)
    assert machine.void_ is None if reason is None else reason in machine.void_
