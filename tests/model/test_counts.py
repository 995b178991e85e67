import numpy as np
import pytest
from scipy.stats import binom

from coverleaf.model.counts import Tally
from coverleaf.model.draw import unevenness


def population(rows=3000, codes=12):
    """An overconfident model that never gives the last code, and weights that go with the code."""
    rng = np.random.default_rng(0)
    true = rng.dirichlet(0.6 ** np.arange(codes) / 2, rows)
    label = (true.cumsum(axis=1) < rng.random((rows, 1))).sum(axis=1)
    proba = (true[:, :-1] + 1e-3) ** 2
    proba /= proba.sum(axis=1, keepdims=True)
    weight = rng.lognormal(label % 2, 0.5)
    return proba, label, weight, np.where(proba.max(axis=1) < 0.6, 1, 0.15)


def estimates(proba, label, weight, chance, checked, step=10_000):
    tally = Tally(np.where(checked, label, -1), weight, chance, proba.shape[1] + 1)
    for start in range(0, len(label), step):
        tally.add(slice(start, start + step), proba[start : start + step])
    return tally.estimates()


def test_the_sums_against_the_formula():
    proba, label, weight, chance = population(200)
    checked = np.random.default_rng(1).random(200) < chance
    found = estimates(proba, label, weight, chance, checked, step=37)
    for code in range(11):
        total = sum(weight * proba[:, code])
        for row in np.flatnonzero(checked):
            total += weight[row] * ((label[row] == code) - proba[row, code]) / chance[row]
        assert found.uncut[code] == pytest.approx(total)
        sure = weight[checked & (label == code)].sum()
        assert sure - 1e-9 <= found.low[code] <= found.estimate[code] <= found.high[code]
    assert found.uncut.sum() == pytest.approx(weight.sum())


def test_a_census_is_exact():
    proba, label, weight, _ = population(200)
    found = estimates(proba, label, weight, np.ones(200), np.ones(200, bool))
    for column in ("estimate", "low", "high"):
        assert found[column].to_numpy() == pytest.approx(np.bincount(label, weight, 12))


def test_audits_are_unbiased_and_their_intervals_cover():
    proba, label, weight, chance = population()
    truth, rng = np.bincount(label, weight), np.random.default_rng(2)
    draws = [rng.random(len(label)) < chance for _ in range(300)]
    found = [estimates(proba, label, weight, chance, checked) for checked in draws]
    uncut = np.array([own.uncut for own in found])
    assert (np.abs(uncut.mean(axis=0) - truth) <= 4 * uncut.std(axis=0) / np.sqrt(300)).all()
    assert np.abs(weight @ proba - truth[:-1]).max() > 2 * uncut.std(axis=0).max()
    covered = np.mean([(own.low <= truth + 1e-9) & (truth - 1e-9 <= own.high) for own in found], 0)
    assert covered.min() > 0.9
    assert 0.93 < covered[:4].mean() < 0.99
    groups = proba.argmax(axis=1)
    assert np.mean([unevenness(checked, chance, groups) < 0.05 for checked in draws]) <= 0.05
    assert unevenness(draws[0] & (groups != 1), chance, groups) < 1e-9


@pytest.mark.parametrize("chance", [0.02, 0.1, 0.5, 0.9])
def test_a_code_that_the_model_never_suspects(chance):
    rows, random = 3000, np.random.default_rng(0)
    proba, weight, chances = np.ones((rows, 1)), np.ones(rows), np.full(rows, chance)
    none = estimates(proba, np.zeros(rows, int), weight, chances, random.random(rows) < chance)
    assert (1 - chance) ** none.high[1] == pytest.approx(0.025)
    for total in round(1 / chance), round(3 / chance), round(10 / chance):
        label, missed = (np.arange(rows) < total).astype(int), 0
        for drawn in range(total + 1):  # every outcome, by its probability
            if (odds := binom.pmf(drawn, total, chance)) > 1e-5:
                rare = estimates(proba, label, weight, chances, np.arange(rows) < drawn).iloc[1]
                missed += odds * (not rare.low <= total <= rare.high)
        assert missed < 0.05
