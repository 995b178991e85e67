import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from coverleaf import TextFeatures
from coverleaf.features.words import Spelling
from coverleaf.model.seen import Seen
from coverleaf.rows.dataset import Dataset

LETTERS = np.random.default_rng(0).choice(list("abcdéfgiklmnoprstu"), (2000, 7))
WORDS = ["the", *map("".join, LETTERS[1:])]


def stories(seed, count=400, words=8):
    chance = 1 / np.arange(1, len(WORDS) + 1)
    drawn = np.random.default_rng(seed).choice(WORDS, (count, words), p=chance / chance.sum())
    return pd.Series(map(" ".join, drawn), dtype=object)


def patients(seed, count=400):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(count, 5)).round(3), columns=list("abcde"))
    return table.assign(ward=rng.choice(["east", "west"], count))


def set_aside(X, kind, features=None):
    """A function from new rows to which of them no guarantee may rest on."""
    seen = Seen.of(
        Dataset(X, np.full(X.shape[0], "y"), kind, spelling=getattr(features, "spelling_", None)),
        features,
        np.array([], object),
    )

    def check(new):
        found, is_leaked = seen.check(features, new, None, np.full(new.shape[0], "y"))
        return found & is_leaked

    return check


@pytest.mark.parametrize("recipe", ["words", "characters"])
@pytest.mark.parametrize("copies", [1, 2])
def test_altered_texts_are_seen_and_new_ones_are_not(recipe, copies):
    old = stories(0)
    check = set_aside(np.tile(old, copies), "text", TextFeatures(recipe).fit(old))
    for disguise in (
        old + " " + WORDS[500],
        f"{WORDS[20]}: " + old,
        old + " #" + old.index.astype(str),
        old.str[:45],
        old.str.partition(" ")[2],
        old.str.replace("é", "e"),
        old.str.replace(" ", ""),
        old.str[:9] + "x" + old.str[10:],
    ):
        assert check(disguise.to_numpy(object)[:150]).all()
    assert sum(check(stories(seed).to_numpy()).sum() for seed in range(1, 11)) < 10


def test_new_texts_that_are_more_formulaic_are_not_seen():
    old = pd.concat([stories(0, 1500), " ".join(WORDS[40:48]) + " " + stories(1, 30, words=3)])
    check = set_aside(old.to_numpy(), "text", TextFeatures().fit(old))
    assert check((" ".join(WORDS[40:48]) + " " + stories(2, words=6)).to_numpy()).mean() < 0.1


def test_altered_tables_are_seen_and_new_ones_are_not():
    old = patients(0)
    check = set_aside(old, "table")
    for disguise in (
        old.round(1),
        old.astype({"a": "float32"}).astype({"a": float}),
        old.assign(a=old.index * 1.0),
        old.assign(e=np.nan),
        old.assign(ward="north"),
        old.assign(b=old.b * 100),
    ):
        assert check(disguise[:150]).all()
    assert sum(check(patients(seed)).sum() for seed in range(1, 11)) < 10


def test_rounded_sparse_rows_are_seen():
    X = TextFeatures().fit_transform(stories(0, 800))
    check = set_aside(X[:400], "vectors")
    assert check(sparse.csr_matrix(X[:400].toarray().round(2))).all()
    assert not check(X[400:]).any()


def test_a_few_altered_rows_are_set_aside_and_the_rest_count():
    old, new = stories(0, words=20), stories(1, words=20)
    check = set_aside(old.to_numpy(), "text", TextFeatures().fit(old))
    found = check(np.append(old[:60] + " " + WORDS[500], new))
    assert found[:60].all()
    assert found[60:].mean() < 0.05


def test_a_fit_stems_each_text_once_for_its_keys(monkeypatch):
    old, stemmed = stories(7).to_numpy(), []
    features, analyser = TextFeatures().fit(old), Spelling.analyser
    monkeypatch.setattr(
        Spelling, "analyser", lambda *given: lambda t: stemmed.append(t) or analyser(*given)(t)
    )
    set_aside(old, "text", features)(old)
    assert sorted(stemmed) == sorted(set(old))


def test_trying_all_rows_of_a_survey_does_not_single_out_the_training_rows():
    every = pd.MultiIndex.from_product([range(18, 90), [*"fm"], range(12), [*"ny"], range(5)])
    every = every.to_frame(index=False).rename(columns=str)
    old, new = (every.sample(300, replace=True, random_state=seed) for seed in (0, 1))
    seen = Seen.of(Dataset(old, np.full(300, "y"), "table"), None, np.array([], object))
    assert (seen.likeness(None, every, None) > 0).sum() > 4 * 300
    check = set_aside(old, "table")
    assert check(old[:100]).all()
    assert check(pd.concat([old[:100], new]))[:100].all()
    assert not check(new).any()
