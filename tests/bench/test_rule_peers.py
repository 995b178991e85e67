import numpy as np
import pytest

from coverleaf.bench import rule_peers

PEERS = ["SmallTree", "Figs", "Ripper", "SparseLogistic", "Boosting"]
NEEDS = {"Figs": "imodels", "Ripper": "wittgenstein"}


@pytest.mark.parametrize("name", PEERS)
def test_a_peer_breaks_ties_by_its_own_seed(name):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    random = np.random.default_rng(0)
    column = random.normal(size=40)
    X, new = np.tile(column[:, None], 6), random.normal(size=(50, 6))  # every split is a tie
    answers = []
    for seed in range(3):
        np.random.seed(seed)
        peer = getattr(rule_peers, name)(max_conditions=1, cv=2).fit(X, column > 0)
        answers.append(peer.predict_proba(new).tolist())
    assert answers[0] == answers[1] == answers[2]
