import numpy as np
import pytest
from numpy.testing import assert_allclose

from coverleaf import TextFeatures
from coverleaf.features.vocabulary import Vocabulary
from coverleaf.features.words import RECIPES

TEXTS = ["night cook", "night cook, ward 7", "day cook", "Quimby the van driver", "bus driver"]


def test_hashes_know_their_terms_and_about_one_other_in_a_thousand():
    terms = [f"term{n}" for n in range(500)]
    is_clear = np.arange(500) < 100
    vocabulary, old = Vocabulary(terms).hiding(is_clear, ~is_clear)
    assert vocabulary.terms == terms[:100] and vocabulary.hashes == sorted(vocabulary.hashes)
    assert [vocabulary.column(terms[column]) for column in old] == list(range(len(vocabulary)))
    assert all(term in vocabulary for term in terms)
    assert 20 < sum(f"other{n}" in vocabulary for n in range(40_000)) < 60


@pytest.mark.parametrize("drop", [False, True])
@pytest.mark.parametrize("recipe", RECIPES)
def test_the_rows_that_hiding_gives_are_those_of_the_texts(recipe, drop):
    features = TextFeatures(recipe)
    X = features.fit_transform(TEXTS)
    hidden = features.hide_terms(X, np.diff(X.tocsc().indptr) > 1, drop)
    saved = TextFeatures._from_state(features._to_state())
    assert_allclose(saved.transform(TEXTS).toarray(), hidden.toarray(), atol=1e-12)
    assert (saved.transform(["van"]).nnz == 0) == (drop or recipe == "characters")
    assert "quim" not in str(features._to_state())
