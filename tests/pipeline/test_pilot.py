import numpy as np
import pytest

from coverleaf.pipeline import pilot
from coverleaf.pipeline.features import whole_split
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.methods import read_methods
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import spelling_for

SPEC = TableSpec.of({"language": "english"})
SPELLING = spelling_for("auto", "english")


def table(joint):
    """A row has one of its class's ten words, and then two others, with `joint` between them."""
    random = np.random.default_rng(0)
    words = np.array(["".join(random.choice(list("abcde"), 5)) for _ in range(160)])
    y = random.integers(8, size=500)
    rows = np.c_[10 * y + random.integers(10, size=500), random.integers(80, 160, (500, 2))]
    texts = np.array([joint.join(row) for row in words[rows]], dtype=object)
    return Dataset(texts, y.astype(str), "text", None, spelling=SPELLING)


def test_characters_are_a_term_of_their_own_where_words_run_together():
    split, features = whole_split(table(""), SPEC, 0)
    shares = fit(read_methods()["flat"], split).estimator.term_shares_
    assert features.recipe == "auto" and list(shares) == ["words", "characters"]
    assert shares["characters"] > 2 / 3  # where the learning starts
    fewer = split.only(None, 100)
    names = fewer.texts[0].fit(fewer.texts[1]).get_feature_names_out()
    assert fewer.character_columns == sum(name.startswith("[") for name in names)


def test_characters_that_do_not_pay_are_counted_only_in_the_sample(monkeypatch):
    sizes = []

    class Watched(pilot.TextFeatures):
        def fit_transform(self, X):
            sizes.append(len(X))
            return super().fit_transform(X)

    monkeypatch.setattr(pilot, "TextFeatures", Watched)
    monkeypatch.setattr(pilot, "MAX_CHARACTERS", 400 * 17)
    split, features = whole_split(table(" "), SPEC, 0)
    assert features.recipe == "pairs" and split.character_columns == 0
    assert sizes == [pytest.approx(320, abs=2)]


def test_characters_that_pay_in_the_sample_stay(monkeypatch):
    monkeypatch.setattr(pilot, "MAX_CHARACTERS", 400 * 15)
    assert whole_split(table(""), SPEC, 0)[1].recipe == "auto"


def test_a_small_table_keeps_its_characters_without_a_trial(monkeypatch):
    monkeypatch.delattr(pilot, "KernelLogistic")
    assert whole_split(table(" "), SPEC, 0)[1].recipe == "auto"


def test_texts_of_symbols_alone_are_read_by_their_characters(monkeypatch):
    monkeypatch.setattr(pilot, "MAX_CHARACTERS", 10)
    texts = np.array(["+" * n for n in range(1, 11)] + ["?" * n for n in range(1, 11)], object)
    data = Dataset(texts, np.repeat(["a", "b"], 10), "text", None, spelling=SPELLING)
    split, features = whole_split(data, SPEC, 0)
    model = fit(read_methods()["flat"], split).estimator
    assert model.predict(features.transform(["++", "??"])).tolist() == ["a", "b"]
