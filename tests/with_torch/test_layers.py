"""Recalling the lower layers' outputs is checked against running every layer."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer

from coverleaf.features.encoders import layers
from coverleaf.features.encoders.layers import UpperLayers
from coverleaf.features.encoders.on_torch import TorchEncoder

TEXTS = ["w1", "w2 w3 w4", "", "w5 w6 " * 30, "w7 unknown"]
ROWS = np.arange(len(TEXTS))


@pytest.fixture(autouse=True)
def in_float32(monkeypatch):
    monkeypatch.setattr(layers, "_has_bfloat16", lambda device: False)


def plain(folder):
    return SentenceTransformer(str(folder)).encode(TEXTS, normalize_embeddings=True)


def gradients(upper, rows):
    return torch.autograd.grad(upper(rows)[:, 0].sum(), list(upper.weights.values()))


@pytest.mark.parametrize("kind", ["bert", "mpnet", "xlm-roberta", "t5"])
def test_vectors_and_gradients_are_those_of_the_whole_network(make_encoder, monkeypatch, kind):
    folder = make_encoder(kind, dense=True)
    upper = UpperLayers(TorchEncoder(folder, 1), TEXTS, 0.5)
    for rows in (ROWS, ROWS[::-1].copy(), ROWS[[4, 1]]):
        assert_allclose(upper(rows).detach(), plain(folder)[rows], atol=1e-5)
    monkeypatch.setattr(layers, "_CACHE_BYTES", 0)
    slow = UpperLayers(TorchEncoder(folder, 1), TEXTS, 0.5)
    for ours, theirs in zip(gradients(upper, ROWS), gradients(slow, ROWS), strict=True):
        assert_allclose(ours, theirs, atol=1e-5)


def test_the_lower_layers_run_once_and_stay_fixed(tiny):
    upper, calls = UpperLayers(TorchEncoder(tiny, 1), TEXTS, 0.5), []
    upper.lower[0].attention.register_forward_hook(lambda *_: calls.append(1))
    for _ in range(3):
        upper(ROWS)
    assert len(calls) == 1
    assert {name.split("layer.")[1][0] for name in upper.weights} == {"2", "3"}


def test_bfloat16_gives_nearly_the_same_vectors(tiny, monkeypatch):
    monkeypatch.setattr(layers, "_has_bfloat16", lambda device: True)
    upper = UpperLayers(TorchEncoder(tiny, 1), TEXTS, 0.5)
    for _ in range(2):
        assert 0 < np.abs(upper(ROWS).detach().numpy() - plain(tiny)).max() < 0.02
    assert all(own.isfinite().all() for own in gradients(upper, ROWS))


def test_an_encoder_without_layers_tunes_its_table(tiny, tmp_path):
    table = StaticEmbedding(Tokenizer.from_file(str(tiny / "tokenizer.json")), embedding_dim=8)
    SentenceTransformer(modules=[table]).save(str(tmp_path), create_model_card=False)
    upper = UpperLayers(TorchEncoder(tmp_path, 1), TEXTS, 0.5)
    assert_allclose(upper(ROWS).detach(), plain(tmp_path), atol=1e-5)
    assert gradients(upper, ROWS[:2])[0].any()


@pytest.mark.parametrize("is_half", [False, True])
@pytest.mark.parametrize("texts", [TEXTS, ["w1 w2 w3 w4 w5 w6", "w1", "w7 " * 14, "w2 " * 8]])
def test_a_network_that_pads_its_own_states_is_run_whole(make_encoder, monkeypatch, texts, is_half):
    monkeypatch.setattr(layers, "_has_bfloat16", lambda device: is_half)
    folder = make_encoder("longformer")
    upper = UpperLayers(TorchEncoder(folder, 1), texts, 0.5)
    expected = SentenceTransformer(str(folder)).encode(texts, normalize_embeddings=True)
    for rows in ([0, 1], [1, 3], [3], [1, 3]):
        vectors = upper(np.array(rows))
        assert_allclose(vectors.detach(), expected[rows], atol=0.02 if is_half else 1e-5)
        vectors.sum().backward()
