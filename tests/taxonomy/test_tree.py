import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from coverleaf.taxonomy import Taxonomy


def paths(tree):
    return {label: tree.path(tree.leaves([label])[0]) for label in tree.labels.tolist()}


def test_three_spellings_of_one_tree():
    written = {"431": ("4", "43", "431"), "62": ("6", "62")}
    tree = Taxonomy.from_paths(written)
    assert tree == Taxonomy.from_prefixes(["62", "431", "62"])
    assert tree == Taxonomy.from_parents({"431": "43", "43": "4", "62": "6", "6": None})
    assert tree != Taxonomy.flat(["431", "62"])
    assert paths(tree) == written
    assert tree.parent.tolist() == [-1, 0, 0, 1, 2, 3]


def test_parents_come_first_and_labels_are_the_leaves(tree):
    nodes = np.arange(1, tree.n_nodes)
    assert (tree.parent[nodes] < nodes).all()
    assert (tree.depth[nodes] == tree.depth[tree.parent[nodes]] + 1).all()
    assert set(tree.leaves(tree.labels)) == set(nodes) - set(tree.parent)


def test_equal_names_under_different_parents_stay_apart():
    names = {"Other": "Rest", ("b", "Other"): "Rest of b"}
    tree = Taxonomy.from_paths({1: ("a", "Other", "x"), 2: ("b", "Other", "x")}, names)
    assert [tree.name(node) for node in tree.parent[tree.leaves([1, 2])]] == ["Rest", "Rest of b"]


@pytest.mark.parametrize("mark", ["/", "::", " > ", "\n", "\t", ",", "é", "木"])
def test_no_character_separates_a_path(mark):
    written = {"x": (f"a{mark}b", "c"), "y": ("a", f"b{mark}c"), "z": ("a", "b", "c")}
    assert paths(Taxonomy.from_paths(written)) == written


def test_a_private_leaf_does_not_clash_with_a_real_name():
    tree = Taxonomy.from_paths({"a": ("a",), "b": ("a", "unspecified")})
    assert len(set(tree.leaves(["a", "b"]))) == 2


@pytest.mark.parametrize("kind", [str, int])
def test_rows_labelled_at_an_inner_node(kind):
    tree = Taxonomy.from_prefixes(np.array([kind(431), kind(432)]))
    grown = tree.with_labels(np.array([kind(43), kind(431)]))
    assert grown.labels.tolist() == [kind(43), kind(431), kind(432)]
    assert paths(grown)[kind(43)] == ("4", "43", "unspecified")
    assert grown == Taxonomy.from_prefixes(grown.labels) == grown.with_labels([kind(43)])
    assert len(tree.labels) == 2


def test_numbers_sort_as_numbers():
    assert Taxonomy.flat([10, 9]).labels.tolist() == [9, 10]


@pytest.mark.parametrize(
    ("code", "options", "path"),
    [
        ("01.1", {}, ("0", "01", "01.1")),
        ("1.10.2", {"separator": "."}, ("1", "1.10", "1.10.2")),
        ("D01B001", {"lengths": [1, 3, 4, 7]}, ("D", "D01", "D01B", "D01B001")),
    ],
)
def test_prefix_options(code, options, path):
    assert paths(Taxonomy.from_prefixes([code], **options)) == {code: path}


def test_columns_of_a_data_frame_with_gaps():
    parents = pd.Series([np.nan, 1, 1], index=[1, 11, 12])
    assert Taxonomy.from_parents(parents) == Taxonomy.from_prefixes([11, 12])
    assert paths(Taxonomy.from_paths({"x": ("a", "", None, pd.NA)})) == {"x": ("a",)}


@pytest.mark.parametrize("build", [Taxonomy.flat, Taxonomy.from_prefixes])
def test_a_missing_label_is_no_class(build):
    with pytest.raises(ValueError, match="not empty: got <NA>"):
        build(pd.Series(["11", pd.NA], dtype="string"))


def test_lists_of_children_are_no_parents():
    with pytest.raises(ValueError, match="one code, not a list"):
        Taxonomy.from_parents({"food": ["tea", "rice"]})


def test_copies_are_equal_and_as_immutable(tree):
    tree = Taxonomy.from_prefixes(tree.labels, names={1: "One"})
    state = json.loads(json.dumps(tree._to_state()))
    unpickled = pickle.loads(pickle.dumps(tree))
    for copy in (unpickled, clone(tree, safe=False), Taxonomy._from_state(state)):
        assert (copy, hash(copy)) == (tree, hash(tree))
        with pytest.raises(ValueError, match="read-only"):
            copy.parent[0] = 1
        with pytest.raises(AttributeError):
            copy.labels = []
    assert tree != Taxonomy.from_prefixes(tree.labels)


TWICE = Taxonomy.from_paths({"x": ("a", "Other", "x"), "y": ("b", "Other", "y")})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Taxonomy.from_parents({"x": "r", "a": "b", "b": "a"}), "cycle: 'a' -> 'b' -> 'a'"),
        (lambda: Taxonomy.from_parents({"a": "a"}), "cycle: 'a' -> 'a'"),
        (lambda: Taxonomy.from_parents([("x", "a"), ("x", "b")]), "'x' has two parents: 'a' and"),
        (lambda: Taxonomy.from_parents({k: k + 1 for k in range(10**5)}), "limit of 64"),
        (lambda: Taxonomy.from_paths([("x", ["a", "x"]), ("x", ["b", "x"])]), "'x' has two par"),
        (lambda: Taxonomy.from_paths({"x": ["a"], "y": ["a"]}), "'x' and 'y' have the same"),
        (lambda: Taxonomy.from_paths({"x": "a/x"}), "sequence of nodes"),
        (lambda: Taxonomy.from_paths({"x": ("a", "", "x")}), "'x' has an empty level"),
        (lambda: Taxonomy.from_prefixes(["1" * 65]), "limit of 64"),
        (lambda: Taxonomy.from_prefixes(["1", np.nan]), "not empty: got nan"),
        (lambda: Taxonomy.from_prefixes(["1", 2]), "mix text and numbers"),
        (lambda: Taxonomy.from_prefixes([]), "at least one"),
        (lambda: TWICE.with_labels(["x", "z"]), "labels: 'z'"),
        (lambda: TWICE.with_labels(["Other"]), "'Other' could be"),
        (lambda: TWICE.leaves(["a"]), "'a' is an inner node"),
        (lambda: Taxonomy.from_prefixes(["12"]).with_labels([12]), "labels are strings"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
