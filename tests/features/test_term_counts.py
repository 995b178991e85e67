import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import row_norms

from coverleaf import TextFeatures
from coverleaf.features import words

TEXTS = ["night cook", "Night  cook, ward 7", "a cook's cook", "", "van driver", "night van driver"]


def test_runs_of_characters_are_weighed_as_by_scikit_learn():
    slow = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    expected = slow.fit_transform(TEXTS).toarray()
    assert_allclose(TextFeatures("characters").fit_transform(TEXTS).toarray(), expected)


@pytest.mark.parametrize("recipe", ["words", "pairs", "characters", "mixed", "auto"])
def test_a_new_row_is_as_long_as_it_would_be_when_held_out(recipe):
    texts, row = TEXTS * 30, "night zookeeper, zookeeper"
    with_it = TextFeatures(recipe).fit_transform([*texts, row])
    seen_by_others = with_it[:-1].getnnz(axis=0) > 0
    new = TextFeatures(recipe).fit(texts).transform([row])
    assert row_norms(new) == pytest.approx(row_norms(with_it[-1][:, seen_by_others]), rel=0.02)
    assert row_norms(new) < 0.5


def test_the_papers_recipe_ignores_unknown_words():
    rows = TextFeatures("paper").fit(TEXTS).transform(["night zookeeper", "night"]).toarray()
    assert (rows[0] == rows[1]).all() and np.linalg.norm(rows[0]) == 1


def test_only_the_commonest_pairs_get_a_column(monkeypatch):
    monkeypatch.setattr(words, "MAX_PAIRS", 1)
    names = TextFeatures("pairs").fit([*TEXTS, "van driver"]).get_feature_names_out()
    assert [name for name in names if " " in name] == ["van driver"]


def test_the_default_recipe_hides_a_rare_word_without_keeping_its_runs():
    features = TextFeatures("auto")
    X = features.fit_transform([*TEXTS, "Quimby"])
    features.hide_terms(X, X.getnnz(axis=0) > 1, drop=False)
    stems, runs = features.terms_
    assert "quimbi" in stems and "cook" in runs and not runs.hashes and "quim" not in runs
