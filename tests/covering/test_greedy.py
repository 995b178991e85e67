"""The fast search against the definition: score every interval of every centre."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from coverleaf import PacBayesSCM, SetCoveringMachine


def chance_cut(distance, a, b, outside):
    held = np.clip((b - distance) / (b - a), 0, 1)
    return 1 - held if outside else held


def intervals(distance, weight, width):
    ends = np.unique(np.append(distance[weight != 0], 0))
    if width:
        return [(a, a + width) for a in ends]
    return [(a, b) for a, b in zip(ends, [*ends[1:], 2 * ends[-1]], strict=True) if b > a]


def brute_force(X, positive, cost, *, penalty, margin, refine, both, metric, steps):
    D = cdist(X, X, metric)
    width = margin * D[positive][:, ~positive].mean()
    weight = cost * np.where(positive, -penalty, 1.0)
    free = [row for row in np.lexsort((positive, *X.T[::-1])) if both or not positive[row]]

    def best(centres, width):
        options = [
            (weight @ chance_cut(D[c], a, b, positive[c]), b - a, c, a, b)
            for c in centres
            for a, b in intervals(D[c], weight, width)
        ]
        # max returns the first of equals: the least coordinates, then the least a.
        return max(options, key=lambda o: (round(o[0], 7), round(o[1], 7)), default=(0,) * 5)

    balls = []
    while len(balls) < steps:
        utility, _, centre, a, b = best(free, width)
        if utility < 1e-7:
            break
        if refine:
            *_, a, b = best([centre], 0)
        balls.append((*X[centre], a, b))
        weight = weight * (1 - chance_cut(D[centre], a, b, positive[centre]))
        free = [row for row in free if D[centre, row] > 0]
    return np.array(balls)


@pytest.mark.parametrize("seed", range(60))
def test_soft_search_equals_brute_force(draw, seed):
    random = np.random.default_rng(seed)
    X, y = draw(seed, rows=36, lattice=seed % 2)
    kind = random.choice(["conjunction", "disjunction"])
    penalty, margin = random.choice([0.5, 0.7, 1, 2, 100]), random.choice([0, 0.02, 0.1, 0.4])
    refine, both, metric = random.random() < 0.5, random.random() < 0.4, random.integers(3)
    machine = PacBayesSCM(
        kind,
        penalty,
        6,
        ["l2", "l1", "linf"][metric],
        margin,
        refine,
        centres="both" if both else "one",
        class_weight={0: 1.3, 1: 1},
    ).fit(X, y)
    expected = brute_force(
        X,
        y == (kind == "conjunction"),
        np.where(y, 1, 1.3),
        penalty=penalty,
        margin=margin,
        refine=refine,
        both=both,
        metric=["euclidean", "cityblock", "chebyshev"][metric],
        steps=6,
    )
    found = [(*ball.centre, ball.inner, ball.outer) for ball in machine.balls_]
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("radius", ["middle", "row"])
def test_hard_search_equals_brute_force(draw, seed, radius):
    X, y = draw(seed, rows=40, lattice=seed % 2)
    options = {"margin": 0, "refine": False, "metric": "euclidean", "steps": 10}
    expected = brute_force(X, y == 1, 1.0, penalty=1.4, both=seed > 5, **options)
    centres = "both" if seed > 5 else "one"
    balls = SetCoveringMachine(penalty=1.4, radius=radius, centres=centres).fit(X, y).balls_
    np.testing.assert_allclose([ball.centre for ball in balls], expected[:, :3])
    radii = expected[:, 3:].mean(axis=1) if radius == "middle" else expected[:, 3]
    np.testing.assert_allclose([ball.radius for ball in balls], radii)


def test_a_positive_centre_cuts_away_its_outside(line):
    X, y = line
    machine = SetCoveringMachine(centres="both").fit(X, y == "sick")
    (ball,) = machine.balls_
    assert (ball.row, ball.outside, ball.radius) == (3, True, 2.5)
    assert machine.predict([[-50], [3], [50]]).tolist() == [False, True, False]
