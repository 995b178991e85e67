import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.workflow.running.facts import facts
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.learner import build
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset

STATED = {"ranges": {"x": [0, 1]}}
ROWS = np.arange(60)


def fitted(features=STATED, params=None, grid=None, gap=None, **data):
    x = np.where(gap == ROWS, np.nan, ROWS % 10 / 10)
    table = pd.DataFrame({"x": x, "shade": np.resize(["dark", "pale", "odd"], 60)})
    data = Dataset(table, np.where(x > 0.4, "a", "b"), "table", **data)
    split, _ = make_split(data, TableSpec(**features), ROWS[:50], ROWS[50:], 3, 0)
    method = MethodSpec("coverleaf.SetCoveringMachine", params=params or {}, grid=grid)
    result = fit(method, split)
    return result.search, result.estimator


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


def test_the_bound_that_is_withheld_for_rare_levels_would_be_false():
    def draw(random, rows):
        level = random.choice(["A", "B", "rare"], rows, p=[0.4, 0.4, 0.2]).astype(object)
        y, is_rare = np.where(level == "A", "a", "b"), level == "rare"
        level[is_rare] = [f"u{k}" for k in random.integers(10**12, size=is_rare.sum())]
        return pd.DataFrame({"x": 0.8 * (random.random(rows) < 0.5), "level": level}), y

    method = MethodSpec("coverleaf.SetCoveringMachine", params={"max_features": 70, "holdout": 0.5})
    rows, false = np.arange(2400), 0
    for seed in range(6):
        data = Dataset(*draw(np.random.default_rng(seed), len(rows)), "table")
        split, _ = make_split(data, TableSpec(**STATED), rows[:400], rows[400:], 3, seed)
        machine = build(method, split).fit(split.X_train, split.y_train)
        false += 1 - machine.score(split.X_test, split.y_test) > machine.risk_bound()
        assert fit(method, split).estimator.risk_bounds() == {}
    assert false >= 3
