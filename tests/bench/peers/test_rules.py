import numpy as np
import pytest

from coverleaf.bench.peers import rules as rule_peers
from coverleaf.bench.peers.rules import on_thresholds
from coverleaf.bench.peers.rules.thresholds import choose_thresholds

pytestmark = pytest.mark.filterwarnings(r"ignore:\s*Ruleset is empty")

NEEDS = {
    "Figs": "imodels",
    "Ripper": "wittgenstein",
    "OptimalTree": "pystreed",
    "FasterRisk": "fasterrisk",
}
ON_THRESHOLDS = ["Ripper", "OptimalTree", "FasterRisk"]
SMALL = ["SmallTree", "Figs", *ON_THRESHOLDS]


def peer(name, **settings):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    return getattr(rule_peers, name)(**{"cv": 2} | settings)


def uniform(rows, columns=4, seed=0):
    return np.random.default_rng(seed).random((rows, columns))


@pytest.mark.parametrize("name", rule_peers.__all__)
def test_a_peer_breaks_ties_by_its_own_seed(name):
    random = np.random.default_rng(0)
    column = random.normal(size=40)
    X, new = np.tile(column[:, None], 6), random.normal(size=(50, 6))  # every split is a tie
    answers = []
    for seed in range(3):
        np.random.seed(seed)
        answers.append(peer(name, max_conditions=1).fit(X, column > 0).predict_proba(new).tolist())
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("name", SMALL)
def test_a_small_peer_finds_two_thresholds_between_the_deciles(name):
    def label(X):
        return np.where((X[:, 0] > 0.35) & (X[:, 2] <= 0.65), "hit", "miss")

    X, new = uniform(300), uniform(1000, seed=1)
    fitted = peer(name, max_conditions=2).fit(X, label(X))
    assert fitted.score(new, label(new)) > 0.97
    assert fitted.n_conditions_ == 2
    assert fitted.predict_proba(new).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", SMALL)
def test_a_small_peer_keeps_to_the_size(name):
    X = uniform(200, 8)
    assert 1 < peer(name, max_conditions=4).fit(X, X.sum(axis=1) > 4).n_conditions_ <= 4


def test_an_optimal_tree_finds_a_parity_that_a_greedy_tree_misses():
    X = uniform(200, 8).round()
    y = X[:, 3] != X[:, 6]
    X[:60, 0] = y[:60]  # the best first split, and no part of the best tree
    assert peer("OptimalTree", max_conditions=3).fit(X, y).score(X, y) == 1
    assert peer("SmallTree", max_conditions=3).fit(X, y).score(X, y) < 0.9


def test_fasterrisk_gives_whole_points_to_the_tests_that_count():
    X = uniform(300, 6).round()
    y = X[:, :3].sum(axis=1) >= 2
    fitted = peer("FasterRisk", max_conditions=3).fit(X, y)
    points = fitted.model_.chances.__self__.points
    assert set(points) <= set(range(6))
    assert sorted(fitted.tests_.columns[points > 0]) == [0, 1, 2]
    assert fitted.score(X, y) == 1


@pytest.mark.parametrize("name", ON_THRESHOLDS)
def test_a_table_with_nothing_to_test_gets_the_commonest_class(name):
    y = np.array(["a"] * 6 + ["b"] * 14)
    fitted = peer(name).fit(np.ones((20, 2)), y)
    assert set(fitted.predict(uniform(5, 2))) == {"b"}


@pytest.mark.parametrize("name", ON_THRESHOLDS)
def test_three_classes_are_refused(name):
    with pytest.raises(ValueError, match="two classes"):
        peer(name).fit(uniform(30), np.arange(30) % 3)


def test_a_fold_chooses_thresholds_without_its_held_out_rows(monkeypatch):
    seen = []

    def watched(X, *rest):
        seen.append(X.tolist())
        return choose_thresholds(X, *rest)

    monkeypatch.setattr(on_thresholds, "choose_thresholds", watched)
    X, rows = uniform(40), np.arange(40)
    peer("Ripper", max_conditions=1, cv=[(rows[:25], rows[25:])]).fit(X, X[:, 0] > 0.5)
    assert seen == [X[:25].tolist(), X.tolist()]


def test_thresholds_start_with_the_most_useful():
    X = uniform(300)
    y = (X[:, 1] > 0.37) != (uniform(300, 1, seed=1)[:, 0] < 0.05)
    tests = choose_thresholds(X, y, 10, 0)
    assert tests.answers(X).shape == (300, 10)
    assert (tests.columns[0], tests.cuts[0]) == (1, pytest.approx(0.37, abs=0.02))


def test_a_table_of_few_values_gets_each_test_once():
    a, b = uniform(60, 1)[:, 0].round(), np.arange(60) % 3
    assert len(choose_thresholds(np.column_stack([a, 1 - a, b]), a, 64, 0).cuts) == 3
