import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from coverleaf.taxonomy.sweeps import path_length, sum_down, sum_up


def test_sweeps_multiply_by_the_tree_matrix_and_leave_their_input(tree, ancestors, rng):
    values = np.asfortranarray(rng.normal(size=(6, tree.n_nodes)))
    before = values.copy()
    assert_allclose(sum_up(tree.parent, values), before @ ancestors.T, atol=1e-12)
    assert_allclose(sum_down(tree.parent, values), before @ ancestors, atol=1e-12)
    assert_array_equal(values, before)


def test_path_length_of_every_pair(tree, edges):
    first, second = np.indices(edges.shape).reshape(2, -1)
    assert_array_equal(path_length(tree.parent, first, second), edges.ravel())
