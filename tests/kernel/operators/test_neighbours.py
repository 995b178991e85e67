import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import normalize

from coverleaf import KernelLogistic
from coverleaf.kernel.kernels import CentredKernel, NeighbourKernel
from coverleaf.kernel.operators import neighbours
from coverleaf.kernel.operators.neighbours import NEIGHBOURS, choose_landmarks, nearness


@pytest.fixture
def meanings():
    rng, y = np.random.default_rng(0), np.arange(120) % 8
    return normalize(1 + rng.normal(size=(8, 12))[y] + rng.normal(size=(120, 12))), y


def slowly(X, landmarks):
    found = []
    for row in X:
        alike = np.array([-1 if np.allclose(row, z, atol=1e-6) else row @ z for z in landmarks])
        found.append(np.maximum(alike - np.sort(alike)[-NEIGHBOURS - 1], 0))
    return normalize(found)


def test_nearness_equals_its_slow_twin(meanings):
    X, landmarks = meanings[0], choose_landmarks(meanings[0][:90])
    assert_allclose(nearness(X, landmarks).toarray(), slowly(X, landmarks), atol=1e-5)


def test_landmarks_ignore_order_and_copies_and_are_capped(meanings, monkeypatch):
    monkeypatch.setattr(neighbours, "LANDMARKS", 50)
    X = meanings[0]
    assert_array_equal(choose_landmarks(np.vstack([X[::-1], X[:7]])), choose_landmarks(X))
    assert 25 < len(choose_landmarks(X)) <= 50


def test_a_model_is_the_linear_one_on_those_features_and_can_be_saved(meanings):
    (X, y), new = (part[:90] for part in meanings), meanings[0][90:]
    landmarks, origin = choose_landmarks(X), X.mean(axis=0)

    def by_hand(rows):
        return np.hstack([0.8**0.5 * (rows - origin), 0.1**0.5 * slowly(rows, landmarks)])

    model = KernelLogistic(CentredKernel(weight=0.8) + NeighbourKernel(weight=0.1)).fit(X, y)
    twin = KernelLogistic("linear", tol=1e-12).fit(by_hand(X), y)
    assert_allclose(model.predict_proba(new), twin.predict_proba(by_hand(new)), atol=3e-3)

    arrays = []
    text = json.dumps(model._to_state(), default=lambda a: arrays.append(a) or {"@": len(arrays)})
    state = json.loads(text, object_hook=lambda d: arrays[d["@"] - 1] if "@" in d else d)
    copy = KernelLogistic._from_state(state)
    assert_array_equal(copy.predict_proba(new), model.predict_proba(new))
