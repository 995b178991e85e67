import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from coverleaf.errors import InputError
from coverleaf.features.recipes import _gram, _right_when_left_out, choose_recipe
from coverleaf.features.words import TextFeatures


def test_the_closed_form_equals_refitting_without_each_row():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 40)), rng.integers(4, size=30)
    slow = cross_val_predict(Ridge(fit_intercept=False), X, np.eye(4)[y], cv=LeaveOneOut())
    right = _right_when_left_out((X @ X.T).astype(np.float32), y)
    assert right.any()
    assert right.tolist() == (slow.argmax(axis=1) == y).tolist()


def test_a_mixed_recipes_products_follow_from_its_blocks():
    texts = ["truck hit wall", "+++", "", "wall +++ fell"]
    rows = {
        name: TextFeatures(name).fit_transform(texts) for name in ("words", "characters", "mixed")
    }
    grams = {name: (X @ X.T).toarray() for name, X in rows.items()}
    np.testing.assert_allclose(_gram("mixed", grams), grams["mixed"])


def test_word_order_calls_for_pairs():
    recipe, accuracy = choose_recipe(["truck hit wall", "wall hit truck"] * 10, ["a", "b"] * 10)
    assert (recipe, accuracy["pairs"]) == ("pairs", 100)
    assert accuracy["words"] <= 50


def test_text_without_spaces_calls_for_characters():
    texts = [f"{stem}{number}" for number in range(10) for stem in ("から転落", "指を挟む")]
    assert choose_recipe(texts, ["fall", "caught"] * 10)[0] == "characters"


def test_a_tie_goes_to_the_cheapest_recipe():
    recipe, accuracy = choose_recipe(["the ladder fell", "the oven burned"] * 5, ["a", "b"] * 5)
    assert set(accuracy.values()) == {100}
    assert recipe == "words"


def test_recipes_that_find_no_term_are_passed_over():
    assert "words" not in choose_recipe(["+++", "???"] * 5, ["a", "b"] * 5)[1]
    with pytest.raises(InputError, match="empty"):
        choose_recipe(["", " "], ["a", "b"])


def test_the_chosen_recipe_keeps_words_that_a_stop_list_has():
    texts = [
        f"{harm} the {thing}" for harm in ("strained back at", "fire burned") for thing in "wxyz"
    ]
    recipe, _ = choose_recipe(texts, ["back"] * 4 + ["burn"] * 4)
    assert TextFeatures(recipe).fit(texts).transform(["back", "fire"]).getnnz(axis=1).all()


def test_the_language_reaches_the_judge():
    texts, y = ["Haus", "Häuser", "Buch", "Bücher", "Wald", "Wälder"], list("aabbcc")
    assert choose_recipe(texts, y, language="german")[1]["words"] == 100
    assert choose_recipe(texts, y)[1]["words"] < 50
    with pytest.raises(InputError, match="klingon"):
        choose_recipe(texts, y, language="klingon")
