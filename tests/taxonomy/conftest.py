import numpy as np
import pytest

from coverleaf.taxonomy import Taxonomy


@pytest.fixture(params=range(8))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def tree(rng):
    """A random tree with unequal depths, repeated names and labels at inner nodes."""
    paths = {tuple(rng.choice(list("abc"), rng.integers(1, 5))) for _ in range(25)}
    labels = rng.permutation(len(paths))
    return Taxonomy.from_paths(dict(zip(labels, sorted(paths), strict=True)))


@pytest.fixture
def ancestors(tree):
    """The explicit tree matrix: 1 at [p, q] if p's path begins q's."""
    paths = [tree.path(node) for node in range(tree.n_nodes)]
    return np.array([[q[: len(p)] == p for q in paths] for p in paths], dtype=float)


@pytest.fixture
def edges(ancestors):
    """The path length between any two nodes: the ancestors that only one of them has."""
    return np.abs(ancestors[:, :, None] - ancestors[:, None, :]).sum(axis=0)
