"""Tests that need the extra `encoders`. Without it, none of them is collected."""

import numpy as np
import pytest

from coverleaf.features.encoders import extras

collect_ignore_glob = [] if extras.has("encoders") else ["test_*.py"]

WORDS = [f"w{number}" for number in range(60)]


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """A writer of folders that hold a tiny untrained encoder of four layers."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    def make(kind="bert", dense=False):
        folder = tmp_path_factory.mktemp(kind)
        tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *WORDS]
        vocabulary = {token: place for place, token in enumerate(tokens)}
        transformers.BertTokenizer(vocabulary, model_max_length=32).save_pretrained(folder / "bare")
        sizes = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
        sizes |= {"d_ff": 64, "d_kv": 16} if kind == "t5" else {"intermediate_size": 64}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokens), pad_token_id=1, **sizes
        )
        torch.manual_seed(0)
        network = transformers.AutoModelForTextEncoding if kind == "t5" else transformers.AutoModel
        network.from_config(config).save_pretrained(folder / "bare")
        steps = [Transformer(str(folder / "bare")), Pooling(32), *[Dense(32, 8)] * dense]
        SentenceTransformer(modules=steps).save(str(folder / "whole"), create_model_card=False)
        return folder / "whole"

    return make


@pytest.fixture(scope="session")
def tiny(make_encoder):
    return make_encoder()


@pytest.fixture(scope="session")
def coded():
    """Texts of two to nine words. Eight words give the code, and the rest are noise."""
    rng = np.random.default_rng(0)
    keys = np.arange(400) % 8
    noise = (rng.choice(WORDS[8:], rng.integers(1, 9)) for _ in keys)
    texts = [
        " ".join(rng.permutation([WORDS[k], *own])) for k, own in zip(keys, noise, strict=True)
    ]
    return np.array(texts, dtype=object), np.array(["11", "12", "21", "22"])[keys % 4]
