import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.features.words import RECIPES, TextFeatures
from coverleaf.pipeline.features import count_features

TEXTS = ["The worker fell from the ladders", "Falling ladder hit a worker", "Café burns, burning"]


def dense(features, texts):
    return features.transform(texts).toarray()


@pytest.fixture(params=RECIPES)
def fitted(request):
    return TextFeatures(request.param).fit(TEXTS)


def test_rows_have_unit_length_and_do_not_depend_on_their_batch(fitted):
    rows = dense(fitted, TEXTS)
    assert_allclose(np.linalg.norm(rows, axis=1), 1)
    assert_allclose(dense(fitted, TEXTS[1:2]), rows[1:2])
    assert_allclose(TextFeatures(fitted.recipe).fit_transform(TEXTS).toarray(), rows)
    assert len(fitted.get_feature_names_out()) == rows.shape[1]


def test_missing_and_unknown_texts_are_zero(fitted):
    assert not dense(fitted, ["", None, np.nan, pd.NA, "ζζζ"]).any()
    assert fitted.transform([]).shape[0] == 0


def test_case_accents_and_containers_do_not_matter(fitted):
    expected = dense(fitted, ["café ladder"])
    for texts in (
        ["  CAFE\u0301\r\nｌａｄｄｅｒ"],
        pd.Series(["café ladder"]),
        pd.DataFrame({"a": ["café"], "b": [None], "c": ["ladder"]}),
    ):
        assert_allclose(dense(fitted, texts), expected)


def test_saved_copies_give_the_same_rows(fitted):
    state = json.loads(json.dumps(fitted._to_state(), default=np.ndarray.tolist))
    for copy in (TextFeatures._from_state(state), pickle.loads(pickle.dumps(fitted))):
        assert_allclose(dense(copy, TEXTS), dense(fitted, TEXTS))


def test_the_papers_recipe_counts_stems_without_stop_words():
    features = TextFeatures("paper")
    row = features.fit_transform(["The ladders and the ladder are falling"]).toarray()[0]
    assert features.get_feature_names_out().tolist() == ["fall", "ladder"]
    assert_allclose(row, np.array([1, 2]) / np.sqrt(5))


def test_pairs_see_word_order_and_words_do_not():
    texts = ["truck hit wall", "wall hit truck"] * 2
    for recipe, same in (("words", True), ("pairs", False)):
        rows = TextFeatures(recipe).fit_transform(texts).toarray()
        assert np.allclose(rows[0], rows[1]) == same


def test_characters_read_a_language_without_spaces():
    texts = ["作業員が梯子から転落", "機械に指を挟まれた"] * 2
    features = TextFeatures("characters").fit(texts)
    near, far = dense(features, texts[:2]) @ dense(features, ["屋根から転落した"])[0]
    assert near > 2 * far


@pytest.mark.parametrize(("language", "terms"), [("german", 1), (None, 2)])
def test_language_picks_the_stemmer(language, terms):
    assert TextFeatures(language=language).fit_transform(["Haus Häuser"]).shape[1] == terms


@pytest.mark.parametrize(
    ("features", "texts", "message"),
    [
        (TextFeatures("wrods"), TEXTS, "'wrods'"),
        (TextFeatures(language="klingon"), TEXTS, "'klingon'"),
        (TextFeatures(), "one text", "list or a column"),
        (TextFeatures("paper"), ["the", ""], "No text has a term"),
    ],
)
def test_mistakes_are_named(features, texts, message):
    with pytest.raises(InputError, match=message):
        features.fit(texts)


def test_counts_keep_only_the_words_of_the_training_rows():
    counts = sparse.csr_matrix(([1.0, 3, 2, 5], ([0, 1, 2, 2], [7, 900, 7, 55])), shape=(3, 1000))
    rows = count_features().fit(counts[:2]).transform(counts)
    assert_allclose(rows.toarray(), [[1, 0], [0, 1], [1, 0]])


def test_a_pair_needs_two_texts_and_a_word_one():
    features = TextFeatures("pairs").fit(["wet floor", "wet floor", "hot oil hot oil"])
    assert features.get_feature_names_out().tolist() == ["floor", "hot", "oil", "wet", "wet floor"]


@pytest.mark.parametrize("recipe", ["paper", "words", "pairs"])
@pytest.mark.parametrize("words", [["माली", "मेला", "मिल"], ["கடல்", "குடல்"], ["كَتَبَ", "كُتُب"]])
def test_vowel_signs_stay_in_their_words(recipe, words):
    assert TextFeatures(recipe).fit(words).get_feature_names_out().tolist() == sorted(words)


def test_language_picks_the_stop_words():
    features = TextFeatures("paper", "french").fit(["Les chevaux et le cheval", "the back"])
    assert features.get_feature_names_out().tolist() == ["back", "cheval", "the"]


@pytest.mark.parametrize("recipe", RECIPES)
def test_signs_after_a_word_tell_texts_apart(recipe):
    texts = [f"{name} developer" for name in ("C", "C++", "C#", "C+", "C++11", "HER2+", "HER2-")]
    rows = TextFeatures(recipe).fit_transform(texts).toarray()
    assert len(np.unique(rows, axis=0)) == len(texts)


def test_a_sign_between_words_only_parts_them():
    features = TextFeatures(language=None).fit(["fish+chips", "flat #2", "B + B", "(C#)"])
    assert list(features.get_feature_names_out()) == ["2", "b", "c", "c#", "chips", "fish", "flat"]


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("language", ["turkish", "english", None])
def test_turkish_capitals_fold_to_their_own_lower_case(recipe, language):
    features = TextFeatures(recipe, language).fit(["inşaat işçisi", "ışık ustası"] * 2)
    lower = dense(features, ["inşaat işçisi", "ışık ustası"])
    assert_allclose(dense(features, ["İNŞAAT İŞÇİSİ", "IŞIK USTASI"]), lower)


def test_turkish_keeps_its_two_letters_apart():
    assert TextFeatures(language="turkish").fit_transform(["KIR KİR"]).shape[1] == 2
