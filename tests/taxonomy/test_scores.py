import numpy as np
import pytest

from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.scores import hierarchical_scores

CODES = ["111", "112", "12", "21"]
SMALL = Taxonomy.from_prefixes(CODES)


def test_worked_case():
    # The top class is 21, the best for taxo 12 and the best for the parent 112.
    proba = [[0.2, 0.22, 0.27, 0.31]] * 2
    assert hierarchical_scores(SMALL, ["111", "12"], proba, CODES, True) == pytest.approx(
        {"prec": 37.5, "taxo": 0.75, "taxo_argmax": 2.25, "pacc": 50, "pacc_argmax": 0}
    )


def test_decision_values_are_judged_by_their_top_class():
    scores = hierarchical_scores(SMALL, ["111"], [[-2, -1, -3, -4]], CODES, False)
    assert scores == {"prec": 50, "taxo": 1, "taxo_argmax": 1, "pacc": 100, "pacc_argmax": 100}


@pytest.mark.parametrize("unseen", ["112", "11"])
def test_a_label_that_the_model_lacks_is_an_error_not_a_crash(unseen):
    scores = hierarchical_scores(SMALL, [unseen], [[0.1, 0.9]], ["21", "111"], True)
    assert (scores["prec"], scores["taxo"]) == (0, 1)


def test_listing_classes_with_no_probability_changes_no_decision(tree, rng):
    proba = rng.dirichlet(np.ones(len(tree.labels)), size=30)
    proba[:, :5] = 0
    truth = rng.choice(tree.labels[5:], 30)
    listed = rng.permutation(np.arange(5, len(tree.labels)))
    assert hierarchical_scores(tree, truth, proba, tree.labels, True) == pytest.approx(
        hierarchical_scores(tree, truth, proba[:, listed], tree.labels[listed], True)
    )


@pytest.mark.parametrize(
    ("truth", "ranking", "message"),
    [
        (["9"], [[1, 0, 0, 0]], "'9'"),
        (["12"], [[1, 0]], "4 classes"),
        (["12"], [[np.nan, 0, 0, 0]], "NaN"),
    ],
)
def test_mistakes_are_named(truth, ranking, message):
    with pytest.raises(ValueError, match=message):
        hierarchical_scores(SMALL, truth, ranking, CODES, False)
