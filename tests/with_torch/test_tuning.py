import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from coverleaf import Taxonomy, TunedTextClassifier
from coverleaf.bench.peers.raw_text import FineTunedPeer
from coverleaf.errors import InputError
from coverleaf.features.encoders.tuner import Head
from coverleaf.files import SHIPPED
from coverleaf.pipeline import tuning


@pytest.fixture
def always_tuned(monkeypatch):
    monkeypatch.setattr(tuning, "_LEAST_GAIN", -np.inf)


def learned(folder, texts, labels, weights=None, seed=0):
    """The vectors after a tuning on the first 60 of 80 rows."""
    encoder = tuning.base_encoder(folder)
    with tuning.tuner_of(encoder, texts[:80], labels, weights, seed, epochs=5) as tuner:
        tuner.learn(np.arange(60))
        return tuner.vectors()


def test_a_tuning_is_seeded_and_reads_no_held_out_or_weightless_label(tiny, coded):
    texts, rows = coded[0], np.arange(80)
    labels, weights = rows % 4, np.where(rows < 10, 0.0, 1.0)
    first = learned(tiny, texts, labels, weights)
    other = np.where((rows < 10) | (rows >= 60), 3 - labels, labels)
    assert_array_equal(learned(tiny, texts, other, weights), first)
    assert not np.allclose(learned(tiny, texts, other), learned(tiny, texts, labels), atol=1e-4)
    assert not np.allclose(learned(tiny, texts, labels, weights, seed=1), first, atol=1e-4)


def test_with_random_labels_the_estimate_stays_at_chance(always_tuned):
    """The real encoder learns these rows by heart, so any leak would show."""
    titles = pd.read_csv(SHIPPED / "data/examples/soc.csv").title.sample(200, random_state=0)
    labels = np.random.default_rng(0).integers(4, size=200)
    model = TunedTextClassifier(recipe="words").fit(titles, labels)
    held = model.held_out_
    assert model.score(titles.iloc[held.rows], labels[held.rows]) > 0.8
    assert len(held.rows) == 40
    assert np.mean(model.classes_[held.best] == labels[held.rows]) < 0.43  # chance + 2.6 errors
    assert held.confidence.mean() < 0.43


def test_a_tuning_that_does_not_help_is_dropped(tiny, coded):
    labels = np.random.default_rng(0).integers(4, size=200)
    with pytest.warns(UserWarning, match="did not help on 40 held-out rows"):
        model = TunedTextClassifier(tiny, recipe="words").fit(coded[0][:200], labels)
    assert not model.tuned_
    assert not model.features_.encoder_.tuning_.weights
    assert len(model.held_out_.rows) == 200


def test_it_is_a_scikit_learn_classifier(tiny, coded, always_tuned):
    texts, codes = coded
    model = TunedTextClassifier(tiny, taxonomy=Taxonomy.from_prefixes(codes), max_steps=20)
    model = clone(model).fit(list(texts[:300]), codes[:300], groups=np.arange(300) // 3)
    assert model.features_.encoder_.tuning_.steps == 20
    assert set(np.bincount(model.held_out_.rows // 3)) == {0, 3}
    assert model.score(texts[300:], codes[300:]) > 0.9
    proba = model.predict_proba(texts[300:])
    assert_allclose(pickle.loads(pickle.dumps(model)).predict_proba(texts[300:]), proba)


@pytest.mark.parametrize(
    ("params", "weights", "message"),
    [({"epochs": 0}, None, "epochs"), ({}, [1, -1], "sample_weight"), ({}, [0, 0], "all zero")],
)
def test_bad_arguments_are_named(tiny, params, weights, message):
    with pytest.raises(InputError, match=message):
        TunedTextClassifier(tiny, **params).fit(["w1", "w2"], ["a", "b"], weights)


def test_the_head_moves_relatives_together():
    import torch

    classes = np.array(["11", "12", "21"])
    head = Head(tuning._ancestors(Taxonomy.from_prefixes(classes), classes), 3)
    head.admit(torch.arange(3), torch.eye(3))
    probe = np.ones((1, 3), np.float32)
    before = head.scores(probe)[0]
    head(torch.tensor(probe))[0, 0].backward()
    head.shared.data += 0.01 * head.shared.grad
    assert list(head.scores(probe)[0] > before) == [True, True, False]


def test_the_peer_tunes_every_layer_and_learns_its_held_out_rows(tiny, coded):
    texts, codes = coded
    fold = np.flatnonzero(codes[:300] != "22"), np.flatnonzero(codes[:300] == "22")
    peer = FineTunedPeer(str(tiny), rate=3e-3, cv=[fold]).fit(texts[:300], codes[:300])
    assert {name.split("layer.")[1][0] for name in peer.encoder_.tuning_.weights} == set("0123")
    assert "22" not in peer.classes_[peer.held_out_.best]
    assert peer.score(texts[300:], codes[300:]) > 0.85
