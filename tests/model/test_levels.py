from types import SimpleNamespace

import numpy as np
import pytest

from coverleaf import Taxonomy
from coverleaf.model.levels import Level, tree_depth


@pytest.mark.parametrize("seed", range(20))
def test_each_class_goes_to_its_ancestor_or_stays(seed):
    """In trees of prefixes with classes at any depth, inner classes, and a long code at the top."""
    rng = np.random.default_rng(seed)
    codes = {"".join(rng.choice(list("123"), rng.integers(1, 5))) for _ in range(15)}
    paths = {code: [code[: end + 1] for end in range(len(code))] for code in codes}
    tree = Taxonomy.from_paths(paths | {"9999": ["9999"]})
    for depth in range(1, tree_depth(tree) + 1):
        level = Level(SimpleNamespace(taxonomy=tree), depth)
        expected = [code if code == "9999" else code[:depth] for code in tree.labels]
        assert level.codes(tree.labels).tolist() == expected
        assert set(level.tree.labels) == set(expected)
        assert level.codes(expected).tolist() == expected
