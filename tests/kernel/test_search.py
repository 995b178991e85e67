import numpy as np

from coverleaf.kernel.search import MAX_STEP, Stop, search
from coverleaf.kernel.solvers.base import Score


def run(function, min_gain, limit=50, high=20.0, patience=np.inf):
    visited = []

    def evaluate(point, tol):
        visited.append(point)
        value, gradient = function(point)
        return Score(value, gradient, 1.0, np.full(2, 50.0))

    box = np.full(2, -20.0), np.full(2, high)
    found = search(evaluate, np.zeros(2), *box, min_gain, limit, patience=patience)
    return found, np.array(visited)


def valley(point):
    offset = point - [4, -3]
    gradient = np.array([[10, 8], [8, 10]]) @ offset
    return 100 + offset @ gradient / 2, gradient


def test_it_follows_a_valley_in_limited_steps():
    found, visited = run(valley, 1e-6)
    assert found.stop is Stop.FLAT
    np.testing.assert_allclose(found.point, [4, -3], atol=0.01)
    for k in range(1, len(visited)):
        assert np.abs(visited[:k] - visited[k]).max(axis=1).min() <= MAX_STEP + 1e-9


def test_it_leaves_an_endless_slope_once_the_gain_is_noise():
    found, visited = run(lambda x: (100 + 20 * np.exp(-x).sum(), -20 * np.exp(-x)), 0.1)
    assert found.stop is Stop.FLAT
    assert 3 < visited.max() < 8


def test_limits_hold():
    found, visited = run(valley, 1e-6, limit=2)
    assert found.stop is Stop.LIMIT
    assert len(visited) == 2
    found, visited = run(valley, 1e-6, high=1.0)
    assert found.stop is Stop.FLAT
    assert visited.max() <= 1 + 1e-12


def test_a_gradient_that_is_all_error_ends_it_and_is_named():
    found, visited = run(lambda x: (100 + 0.1 * x.any(), np.full(2, -20.0)), 0.01, patience=2)
    assert (found.stop, len(visited)) == (Stop.NOISE, 3)
    assert not found.point.any()
