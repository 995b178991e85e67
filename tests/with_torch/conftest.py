"""Tests that need the extra `encoders`. Without it, none of them is collected."""

import numpy as np
import pytest

from coverleaf.features.encoders import extras

collect_ignore_glob = [] if extras.has("encoders") else ["test_*.py"]

WORDS = [f"w{number}" for number in range(60)]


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
