import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from coverleaf import TextFeatures
from coverleaf.equality import value_keys
from coverleaf.rows.keys import row_keys, spelling_for

ENGLISH = spelling_for("words", "english")


def texts(*strings):
    return np.array(strings, dtype=object)


def classes(keys):
    return pd.factorize(keys)[0].tolist()


def test_a_text_is_its_stems():
    same = "Sales manager", " SALES  MANAGER. ", "manager, sales", "ｓａｌｅｓ-managers"
    assert classes(row_keys(texts(*same, "sales", "?", "!", ""), ENGLISH)) == [
        0,
        0,
        0,
        0,
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize("recipe", ["paper", "words", "pairs"])
def test_texts_with_equal_features_have_equal_keys(recipe):
    rng = np.random.default_rng(0)
    words = ["Nurse", "nurses", "the", "head", "HEAD,", "cook", "(cook)", "ward"]
    rows = texts(*(" ".join(["x", *rng.choice(words, rng.integers(4))]) for _ in range(300)))
    features = value_keys(TextFeatures(recipe).fit_transform(rows))
    keys = pd.Series(row_keys(rows, spelling_for(recipe, "english")))
    assert keys.groupby(features).nunique().max() == 1 < keys.nunique()


def test_unknown_words_do_not_count_unless_they_are_all():
    keys = row_keys(texts("nurse", "nurse #1234", "zebra", "yak"), ENGLISH, known={"nurs"})
    assert classes(keys) == [0, 0, 1, 2]


def test_other_columns_count():
    extra = pd.DataFrame({"blood": ["A+", "a +", "A-", "A+"], "note": ["a b", "B, a", "a b", None]})
    assert classes(row_keys(texts(*["nurse"] * 4), ENGLISH, extra, ["note"])) == [0, 0, 1, 2]


def test_values_are_equal_as_pandas_finds_them_dense_or_sparse():
    X = np.random.default_rng(0).choice([0.0, -0.0, 1, 2, 1e-300, np.nan], (3000, 4))
    expected = pd.DataFrame(X + 0.0).groupby([0, 1, 2, 3], dropna=False).ngroup()
    assert classes(value_keys(X)) == classes(expected)
    assert np.array_equal(value_keys(X), value_keys(sparse.csr_matrix(X)))


def test_a_numbers_last_digits_and_the_type_of_an_empty_column_do_not_count():
    first = pd.DataFrame({"x": [0.1 + 0.2], "gap": [np.nan]})
    assert row_keys(first) == row_keys(pd.DataFrame({"x": [0.3], "gap": [None]}))
