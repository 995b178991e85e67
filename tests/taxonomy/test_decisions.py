import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.decisions import expected_taxo

CODES = ["111", "112", "12", "21"]
SMALL = Taxonomy.from_prefixes(CODES, names={"1": "Falls", "11": "Falls from height"})


@pytest.fixture
def classes(tree, rng):
    return rng.permutation(tree.labels)[2:]


@pytest.fixture
def proba(classes, rng):
    return rng.dirichlet(np.full(len(classes), 0.2), size=40)


def test_node_probabilities_sum_up_the_tree(tree, ancestors, classes, proba):
    mass = tree.node_proba(proba, classes)
    assert_allclose(mass, proba @ ancestors[:, tree.leaves(classes)].T)
    assert_allclose(mass[:, 0], 1)


def test_expected_taxo_against_all_pairs(tree, edges, classes, proba):
    leaves = tree.leaves(classes)
    slow = proba @ edges[np.ix_(leaves, leaves)] / 2
    assert_allclose(expected_taxo(tree.parent, leaves, proba), slow, atol=1e-12)


@pytest.mark.parametrize("loss", ["taxo", "parent", "zero-one"])
def test_no_class_has_less_expected_loss(tree, edges, classes, proba, loss):
    leaves = tree.leaves(classes)
    parents = tree.parent[leaves]
    table = {
        "taxo": edges[np.ix_(leaves, leaves)],
        "parent": parents[:, None] != parents,
        "zero-one": 1 - np.eye(len(leaves)),
    }[loss]
    expected = proba @ table
    chosen = tree.decide(proba, classes, loss)[:, None] == classes
    assert_allclose(expected[chosen], expected.min(axis=1), atol=1e-12)


@pytest.mark.parametrize("confidence", [0.1, 0.5, 0.9])
def test_back_off_against_a_search(tree, classes, proba, confidence):
    found = tree.back_off(proba, classes, confidence)
    for row, mass in enumerate(tree.node_proba(proba, classes)):
        best = max((tree.depth[node], p) for node, p in enumerate(mass) if p >= confidence)
        assert (found.depth[row], found.probability[row]) == pytest.approx(best)


def test_three_losses_give_three_answers():
    proba = [[0.2, 0.22, 0.27, 0.31]]
    answers = [SMALL.decide(proba, CODES, loss)[0] for loss in ("zero-one", "parent", "taxo")]
    assert answers == ["21", "112", "12"]


def test_back_off_stops_at_each_level():
    proba = [[0.95, 0.05, 0, 0], [0.6, 0.3, 0.1, 0], [0.4, 0.1, 0.45, 0.05], [0.25] * 4]
    found = SMALL.back_off(proba, CODES, confidence=0.9)
    assert found.code.tolist() == ["111", "11", "1", ""]
    assert found.name.tolist() == ["111", "Falls from height", "Falls", ""]
    assert found.is_leaf.tolist() == [True, False, False, False]
    assert_allclose(found.probability, [0.95, 0.9, 0.95, 1])


def test_a_model_may_have_classes_at_inner_nodes():
    classes, proba = ["11", "111", "21"], [[0.6, 0.35, 0.05]]
    assert SMALL.back_off(proba, classes).code[0] == "11"
    assert SMALL.decide(proba, classes)[0] == "11"
    private = SMALL.with_labels(classes).back_off(proba, classes, 0.5).iloc[0]
    assert (private.code, private["name"]) == ("11", "Falls from height (unspecified)")


def test_top_k_is_sorted_and_stops_at_the_number_of_classes():
    labels, proba = SMALL.top_k([[0.1, 0.4, 0.1, 0.4]], CODES, k=9)
    assert_array_equal(labels, [["112", "21", "111", "12"]])
    assert_allclose(proba, [[0.4, 0.4, 0.1, 0.1]])


def test_no_rows():
    proba = np.empty((0, 4))
    assert len(SMALL.decide(proba, CODES)) == len(SMALL.back_off(proba, CODES)) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SMALL.decide([[0.5, 0.5]], CODES), "each of 4 classes"),
        (lambda: SMALL.decide([[1, 0, 0, 0], [2, -1, 0, 0]], CODES), "Row 1"),
        (lambda: SMALL.decide([[np.nan, 1, 0, 0]], CODES), "Row 0"),
        (lambda: SMALL.decide([[0, 0, 0, 0]], CODES), "Row 0"),
        (lambda: SMALL.decide([[1, 0, 0, 0]], CODES, "hinge"), "'hinge'"),
        (lambda: SMALL.node_proba([[0.5, 0.5]], ["12", "12"]), "'12' is listed twice"),
        (lambda: SMALL.node_proba([[0.5, 0.5]], ["12", "99"]), "'99'"),
        (lambda: SMALL.back_off([[1, 0, 0, 0]], CODES, 90), "at most 1"),
        (lambda: SMALL.top_k([[1, 0, 0, 0]], CODES, 0), "at least 1"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
