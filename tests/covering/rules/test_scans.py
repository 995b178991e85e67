"""The compiled scans against trying every condition, and the prices against Kraft's inequality."""

from itertools import product
from math import exp

import numpy as np
import pytest

from coverleaf import RuleMachineCV
from coverleaf.covering.rules import prices
from coverleaf.covering.rules.lists import _Lists
from coverleaf.covering.rules.points import _Logistic
from coverleaf.covering.rules.pool import Pool, roundest
from coverleaf.covering.rules.rule import CONDITIONS, Condition, Rule
from coverleaf.covering.rules.scans import is_offered
from coverleaf.covering.rules.table import read_table, text_columns
from coverleaf.covering.sample import read_sample


def is_odd_gap(test):
    """A test for gaps of two columns, or with one outcome: the search leaves these out."""
    return test.kind == "gap" and (len(test.columns) > 1 or test.negated == test.gaps)


@pytest.fixture
def pooled(clinic):
    def make(classes, kinds=("threshold", "level")):
        X, y = clinic(0, 120, classes)
        table = read_table(X, text_columns(X), range(5))
        weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
        _, sample = read_sample(X, y.to_numpy(), weights, RuleMachineCV(), None)
        pool = Pool(table, sample, kinds)
        _, counts, _, variants, *_ = pool.arrays
        sizes = enumerate(zip(counts + 1, variants, strict=True))
        picks = [(a, *p) for a, size in sizes for p in np.ndindex(size)]
        return table, pool, [pick for pick in picks if not is_odd_gap(pool._spell(pick))]

    return make


def test_binned_conditions_pass_the_rows_that_their_spelling_does(pooled):
    table, pool, picks = pooled(2, CONDITIONS)
    for pick in picks:
        np.testing.assert_array_equal(pool._spell(pick).holds(table), pool.mask(pick))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_best_step_of_a_list_is_the_best_of_all(pooled, classes):
    _, pool, picks = pooled(classes)
    lists, lines = _Lists(pool, "list", pool.cost), ((picks[30],), (picks[-3],))
    scale = (classes - 1) / 2 / (1 - lists.shares @ lists.shares)

    def purity(lines):
        leaves = lists._mass(pool.fired(lines).argmax(axis=0), len(lines) + 1)
        return ((leaves**2).sum(axis=1) / leaves.sum(axis=1).clip(min=1e-7)).sum()

    gains = []
    for pick, at in product(picks, range(3)):
        tried = [(*lines[:at], (pick,), *lines[at:])]
        tried += [(*lines[:at], (*line, pick), *lines[at + 1 :]) for line in lines[at : at + 1]]
        gains += [scale * (purity(t) - purity(lines)) - pool.handicap[pick[0]] for t in tried]
    assert max(lists.moves(lines).values()) == pytest.approx(max(gains))


def test_the_next_points_are_those_of_the_best_newton_step(pooled):
    _, pool, picks = pooled(2)
    fit = _Logistic(pool, pool.cost, [picks[30]], np.zeros((1, 2)))
    chance = fit.chance[0, fit.group]

    def gain(pick):
        X = pool.fired([(pick,), (picks[30],)]).astype(float)
        hessian = (X * pool.cost * chance * (1 - chance)) @ X.T + np.diag([1, 1, 1e-3])
        slope = X[0] @ (pool.cost * (pool.y - chance))
        return slope**2 * np.linalg.inv(hessian)[0, 0] / 2 - pool.handicap[pick[0]]

    plain = [pick for pick in picks if pick[2] % 2 == 0 and pick[:2] != picks[30][:2]]
    assert gain(fit.extended().picks[-1]) == pytest.approx(max(map(gain, plain)))


def test_a_round_number_lies_in_its_interval():
    random = np.random.default_rng(0)
    low = random.normal(size=2000) * 10.0 ** random.integers(-30, 30, 2000)
    high = np.maximum(
        low + abs(low) * 10.0 ** random.uniform(-17, 1, 2000), np.nextafter(low, np.inf)
    )
    found = roundest(low, high)
    assert ((low <= found) & (found < high)).all()


def test_the_priors_of_numbers_sum_to_at_most_one():
    numbers = {float(f"{digits}e{place}") for digits in range(-999, 1000) for place in range(-9, 9)}
    assert 0.5 < sum(exp(-prices.decimal_price(number)) for number in numbers) <= 1
    assert 0.99 < sum(exp(-prices.whole_price(n)) for n in range(-999, 999)) <= 1


def test_the_search_is_offered_just_the_conditions_that_have_a_price(pooled):
    _, pool, picks = pooled(2, CONDITIONS)
    _, counts, _, variants, *_ = pool.arrays
    offered = {
        (axis, *divmod(at, variants[axis]))
        for axis in range(len(counts))
        for at in range((counts[axis] + 1) * variants[axis])
        if is_offered(pool.arrays, axis, at)
    }
    assert offered == {
        pick
        for pick in picks
        if pool.mask(pick).any() != pool.mask(pick).all() or pick[1] < counts[pick[0]]
    }


def test_a_price_adds_up_as_the_manual_says():
    table = [np.array([1.0, 2, 3]), np.array(["a", "b", "b"], dtype=object)]
    line = Condition("threshold", (0,), 2.5), Condition("level", (1,), "b")
    rule = Rule("list", (line,), np.arange(2), np.array([[0.1, 0.9], [0.8, 0.2]]))
    cost, named = prices.price(rule, table, np.array([0, 0, 1]), np.arange(3))
    shape, conditions, number = 2 * 6 * 2**2 / 2, (16 * 2) ** 2, 2 * (2 * 2) * 20**2
    assert exp(cost) == pytest.approx(shape * conditions * number * 6 * 12 * 2)
    assert sorted(named) == [0, 1, 2]
