import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from coverleaf.errors import InputError
from coverleaf.features.columns import MAX_LEVELS, TableFeatures

TRAIN = pd.DataFrame({"age": [10.0, 20.0, 60.0], "colour": ["red", None, "blue"]})
NEW = pd.DataFrame({"colour": ["green", "red"], "other": [1, 2], "age": [np.nan, 110.0]})


def test_columns_are_matched_by_name_and_new_values_have_a_place():
    features = TableFeatures(scale="range").fit(TRAIN)
    names = ["age", "colour=(missing)", "colour=blue", "colour=red", "colour=(other)"]
    assert features.get_feature_names_out().tolist() == names
    assert features.transform(NEW).tolist() == [[0.2, 0, 0, 0, 1], [2, 0, 0, 1, 0]]


def test_standard_scaling_leaves_a_constant_column_finite():
    X = TableFeatures(scale="standard").fit_transform(TRAIN.assign(colour=0.1))
    np.testing.assert_allclose([X[:, 0].mean(), X[:, 0].std()], [0, 1], atol=1e-12)
    assert X[:, 1].tolist() == [0.1] * 3


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_with_stated_ranges_distances_do_not_depend_on_the_other_training_rows(metric):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": rng.choice([1, 5, 9, np.nan], 40), "c": rng.choice([*"abcdefg", None], 40)}
    )
    distances = []
    for rows in (3, 40):
        features = TableFeatures(scale="range", ranges={"x": [0, 10]}).fit(table[:rows])
        assert features.fitted_distances_ is None
        assert features.learned_levels() == ["c"]
        distances.append(cdist(features.transform(table), features.transform(table[:3]), metric))
    np.testing.assert_allclose(*distances)


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        (TRAIN, {"scale": "standard"}, "scaling of 'age'"),
        (TRAIN.assign(size=1.0), {"scale": "range", "ranges": {"age": [0, 99]}}, "of 'size'"),
        (NEW, {}, "gaps of 'age'"),
        (pd.DataFrame({"id": list(map(str, range(MAX_LEVELS + 1)))}), {}, "levels of 'id'"),
    ],
)
def test_whatever_is_learned_from_the_rows_is_named(table, options, reason):
    assert reason in TableFeatures(**options).fit(table).fitted_distances_


def test_stated_levels_fix_the_columns():
    features = TableFeatures(ranges={"colour": ["green", "red"]}).fit(TRAIN)
    assert (features.fitted_distances_, features.learned_levels()) == (None, [])
    assert features.transform(NEW)[:, 1:].tolist() == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    "ranges",
    [{"age": [5, 5]}, {"age": ["a", "b"]}, {"age": [1]}, {"colour": [0, 1]}, {"x": [0, 1]}],
)
def test_a_wrong_range_is_named(ranges):
    with pytest.raises(InputError, match=repr(next(iter(ranges)))):
        TableFeatures(ranges=ranges).fit(TRAIN)


def test_the_state_survives_json():
    features = TableFeatures(scale="standard").fit(TRAIN)
    twin = TableFeatures._from_state(json.loads(json.dumps(features._to_state())))
    assert (twin.transform(NEW) == features.transform(NEW)).all()
    assert twin.fitted_distances_ == features.fitted_distances_
