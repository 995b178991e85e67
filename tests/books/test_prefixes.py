"""Trees from the labels' own spelling."""

import pytest

from coverleaf.books import match_labels, prefix_tree
from coverleaf.taxonomy import Taxonomy


@pytest.mark.parametrize(
    ("labels", "path"),
    [
        ("Toys Tools", "Tools"),
        ("TOYS TOOLS", "TOOLS"),
        ("alarm_set alarm_query", "alarm alarm_query"),
        ("11 12 -11", "-11"),
        ("11 12 NA", "NA"),
        ("45000 45200", "4 45 452 4520 45200"),
        ("111 112 12", "1 12"),
    ],
)
def test_only_codes_are_cut_and_these_raise_no_doubt(labels, path):
    tree, doubts = prefix_tree(labels.split())
    assert (tree.path(tree.leaves(labels.split()[-1:])[0]), doubts) == (tuple(path.split()), [])


@pytest.mark.parametrize("labels", ["6100 61110 22110", "111 141 1101 1410"])
def test_a_block_of_shorter_numbers_may_have_lost_its_zeros(labels):
    assert "lost a leading zero" in prefix_tree(labels.split())[1][0]


def test_a_sign_is_part_of_a_code():
    matched = match_labels(["1", "-2.0", "-3"], Taxonomy.flat(["-1", "-2", "3"]))
    assert (matched.codes, matched.unknown) == ({"-2.0": "-2"}, ["-3", "1"])
