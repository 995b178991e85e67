import numpy as np

from coverleaf.bench.studies.checked_rows import simulate
from coverleaf.model.premises import Premises


def figures(metric, trials, *cases):
    return {row[1]: row[4] for row in simulate(trials, 1, cases) if row[3] == metric}


def test_an_honest_sample_gets_its_guarantees():
    assert figures("refused", 5, "texts that recur, sorted") == {"threshold": 0, "counts": 0}


def test_copies_that_are_taken_for_draws_are_caught(monkeypatch):
    assert figures("failures", 20, "joined, with an id")["counts"] <= 2
    alone = property(lambda self: np.arange(len(self.sample.rows)))
    monkeypatch.setattr(Premises, "drawn_together", alone)
    monkeypatch.setattr(Premises, "why_not_random", lambda *_: "")
    assert figures("failures", 20, "joined, with an id")["counts"] > 2
