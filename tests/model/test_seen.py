from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from coverleaf import TextFeatures
from coverleaf.model.seen import Seen
from coverleaf.rows.dataset import Dataset


def titles(seed, count, kinds):
    """Titles as they recur in a survey: a few often, and most seldom."""
    rng, chance = np.random.default_rng(seed), 1 / np.arange(1, kinds + 1)
    drawn = rng.choice(kinds, count, p=chance / chance.sum())
    texts = [f"head{n % 50} of unit{n // 50} cooks" for n in drawn]
    return pd.DataFrame({"text": texts, "code": (drawn % 7).astype(str)})


def checker(rows, recipe="words"):
    def arrays(rows):
        return rows.text.to_numpy(object), rows.code.to_numpy(str)

    features = TextFeatures(recipe).fit(rows.text)
    seen = Seen.of(
        Dataset(*arrays(rows), "text", spelling=features.spelling_), features, np.array([], object)
    )
    return lambda new: seen.check(features, arrays(new)[0], None, arrays(new)[1])


@pytest.mark.parametrize("kinds", [60, 500, 50_000])
def test_the_repeats_of_a_fresh_sample_count(kinds):
    found = [checker(titles(2 * n, 600, kinds))(titles(2 * n + 1, 400, kinds)) for n in range(20)]
    assert all(seen.any() for seen, _ in found)
    assert sum(is_leaked for _, is_leaked in found) <= 1


@pytest.mark.parametrize("recipe", ["words", "mixed"])
@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("kinds", [60, 500, 50_000])
def test_no_disguise_of_the_training_rows_passes(kinds, copies, recipe):
    rows = pd.concat([titles(0, 600, kinds)] * copies, ignore_index=True)
    check, words = checker(rows, recipe), rows.text.str.split()
    for disguise in (
        rows,
        rows.assign(text=rows.text.str.upper().str.replace(" ", " ,  ")),
        rows.assign(text=words.map(reversed).map(" ".join).str.replace("cooks", "cook")),
        rows.assign(text=rows.text + " #" + rows.index.astype(str)),
        rows.sample(frac=0.3, random_state=0),
        rows.drop_duplicates(),
        pd.concat([rows, rows]),
    ):
        seen, is_leaked = check(disguise)
        assert seen.all()
        assert is_leaked


@pytest.mark.parametrize("copied", [300, 600])
def test_copies_give_no_leave_to_mix_in_training_rows(copied):
    rows = pd.DataFrame({"text": [f"a{n % 31} b{n % 37}" for n in range(900)], "code": "x"})
    check = checker(pd.concat([rows[:600], rows[:copied], rows[:copied]]))
    seen, is_leaked = check(rows[450:])
    assert (seen.sum(), is_leaked) == (150, True)


def test_answers_to_a_coding_index_are_fresh_but_the_joined_index_is_not():
    index = titles(0, 20_000, 900).drop_duplicates()[:600]
    check, random = checker(index), np.random.default_rng(0)
    assert not check(titles(1, 1000, 900))[1]
    joined = index.loc[index.index.repeat(random.geometric(0.3, 600))]
    assert check(joined)[1]
    assert check(pd.concat([index, titles(1, 1000, 900)]))[1]


def test_the_keys_tell_neither_labels_nor_order():
    rows = titles(0, 300, 50_000)
    features = TextFeatures().fit(rows.text)

    def stored(rows):
        data = Dataset(
            rows.text.to_numpy(), rows.code.to_numpy(str), "text", spelling=features.spelling_
        )
        return asdict(Seen.of(data, features, np.array([], object)))

    first, second = stored(rows), stored(rows.assign(code="x")[::-1])
    assert first.pop("digest") != second.pop("digest")
    np.testing.assert_equal(first, second)
    assert first["keys"].max() < 4096 * 300
