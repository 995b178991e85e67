import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from coverleaf.bench.peers.one_fold import climb
from coverleaf.bench.peers.raw_text import FastTextPeer
from coverleaf.bench.peers.ridge import KernelRidgePeer
from coverleaf.calibration import Calibrator

FOLDS = [(np.arange(60), np.arange(60, 80))]


def test_climbing_finds_the_top_and_tries_nothing_twice():
    tried = []

    def merit(a, b):
        tried.append((a, b))
        return -abs(a - 4) - abs(b - 1)

    best, grid = climb({"a": [1, 2, 3, 4, 5], "b": [1, 2, 3]}, {"a": 2, "b": 3}, merit)
    assert best == {"a": 4, "b": 1}
    assert [tuple(point.values()) for point in grid.points] == sorted(tried)
    assert np.nanargmin(grid.scores["cv_error"]) == grid.chosen
    assert len(tried) == len(set(tried))


def test_kernel_ridge_is_that_of_scikit_learn():
    rng = np.random.default_rng(0)
    y, weights = np.arange(80) % 4, rng.uniform(0.5, 2, 80)
    words, meaning = (normalize(np.eye(4)[y] + rng.normal(0, 0.6, (80, 4))) for _ in range(2))
    X, blocks = np.hstack([words, meaning]), {"words": slice(4), "meaning": slice(4, 8)}
    peer = KernelRidgePeer(blocks, FOLDS).fit(X, y, weights)
    best = peer.best_params_
    kernel = words @ words.T + best["meaning"] * rbf_kernel(meaning, gamma=best["gamma"])
    plain = KernelRidge(best["penalty"], kernel="precomputed").fit(kernel, np.eye(4)[y], weights)
    assert_allclose(peer._scores(X), plain.predict(kernel), atol=1e-3)
    assert peer.held_out_.rows.tolist() == list(range(60, 80))


def test_fasttext_gives_its_own_answers_and_no_text_passes_for_a_label():
    pytest.importorskip("fasttext")
    y = np.array(["cook", "nurse"] * 40)
    texts = np.array([f"Head {job} __label__7 w{n}" for n, job in enumerate(y)], dtype=object)
    peer = FastTextPeer(FOLDS).fit(texts, y)
    assert sorted(peer.model_.labels) == ["__label__0", "__label__1"]
    assert peer.predict(["NURSE", "cook"]).tolist() == ["nurse", "cook"]
    labels, chances = peer.model_.predict(["head nurse"], k=2)
    peer.calibrator_ = Calibrator()
    order = [int(label[-1]) for label in labels[0]]
    assert_allclose(peer.predict_proba(["head nurse"])[0, order], chances[0], atol=1e-3)
