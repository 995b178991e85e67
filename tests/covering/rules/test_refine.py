from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from coverleaf import RuleMachineCV
from coverleaf.covering.rules.pool import Pool
from coverleaf.covering.rules.refine import refined
from coverleaf.covering.rules.rule import CONDITIONS, SHAPES
from coverleaf.covering.rules.selection import grow
from coverleaf.covering.rules.table import read_table, text_columns
from coverleaf.covering.sample import read_sample


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("cut", [7, 41, 58, 93])
def test_a_clean_cut_is_found_and_nothing_more(shape, cut):
    X = pd.DataFrame({"age": np.arange(200) % 100, "other": np.arange(200) * 37 % 200})
    machine = RuleMachineCV(4, shapes=shape).fit(X, X.age > cut)
    assert [each.value for each in machine._rule.conditions] == [cut]
    assert machine.score(X, X.age > cut) == 1


def test_two_clean_cuts_among_thousands_of_values():
    X = np.random.default_rng(0).random((2000, 2))
    y = (X[:, 0] > 0.4137) & (X[:, 1] <= 0.7291)
    machine = RuleMachineCV(4).fit(X, y)
    assert (machine.n_conditions_, machine.score(X, y)) == (2, 1)


@pytest.mark.parametrize("shape", ["list", "points"])
def test_no_cut_nearby_does_better(clinic, shape):
    X, y = clinic(0, 200, 3)
    table, weights = read_table(X, text_columns(X), range(5)), np.arange(200) % 3
    _, sample = read_sample(X, y.to_numpy(), weights, RuleMachineCV(), None)
    pool = Pool(table, sample, CONDITIONS)
    grown = grow(pool, shape, pool.cost, 5, thorough=True)[-1]
    rule = refined(grown, pool)

    def cost(rule):
        return (rule.answers(rule.fired(table)) != sample.y) @ weights

    assert cost(rule) < cost(pool.spelled(grown))
    for line, picks in enumerate(grown.lines):
        for place, pick in enumerate(picks):
            if (window := pool.window(pick)) is None:
                continue
            cells = rule.lines[line][place].measure(table)
            for value in cells[(cells >= window[1]) & (cells < window[2])]:
                lines = [list(each) for each in rule.lines]
                lines[line][place] = replace(lines[line][place], value=value)
                assert cost(replace(rule, lines=lines)) >= cost(rule)


def test_a_ball_is_chosen_only_where_it_is_clearly_better():
    def has_ball(seed, truth):
        random = np.random.default_rng(seed)
        X = random.normal(size=(400, 3))
        return "^2" in RuleMachineCV(4).fit(X, truth(*X.T) ^ (random.random(400) < 0.05)).rules()

    assert not any(has_ball(seed, lambda a, b, _: (a > -0.5) & (b > -0.5)) for seed in range(4))
    assert all(has_ball(seed, lambda a, b, _: a**2 + b**2 < 1.4) for seed in range(2))
