import numpy as np
import pytest

from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import row_keys, spelling_for
from coverleaf.rows.repeats import fold_keys
from coverleaf.rows.splits import make_folds, split_rows

ENGLISH = spelling_for("words", "english")
Y = np.repeat(["a", "b"], [80, 20])


def dataset(y=Y, **columns):
    return Dataset(np.zeros((len(y), 1)), y, "vectors", **columns)


@pytest.mark.parametrize("seed", range(5))
def test_a_split_is_a_seeded_stratified_partition(seed):
    train, test = split_rows(dataset(), seed, train=50)
    assert sorted([*train, *test]) == list(range(100))
    assert np.sum(Y[train] == "b") == 10
    assert np.array_equal(train, split_rows(dataset(), seed, train=50)[0])
    assert not np.array_equal(train, split_rows(dataset(), seed + 1, train=50)[0])


def test_classes_of_one_row_can_be_split_and_folded():
    y = np.arange(10).astype(str)
    assert [len(part) for part in split_rows(dataset(y), 0)] == [7, 3]
    assert sorted(np.concatenate([held for _, held in make_folds(y, None, 5, 0)])) == [*range(10)]


def test_a_group_stays_on_one_side():
    groups = np.arange(100) % 13
    for train, test in [split_rows(dataset(groups=groups), 0), *make_folds(Y, groups, 5, 0)]:
        assert set(groups[train]).isdisjoint(groups[test])


def test_ordered_rows_test_on_the_latest():
    order = np.arange(100)[::-1] // 8
    train, test = split_rows(dataset(order=order), 0)
    assert order[train].max() < order[test].min()


def test_a_fixed_split_keeps_one_subsample():
    data = dataset(is_test=np.arange(100) % 4 == 0)
    (train, test), (again, _) = (split_rows(data, seed, keep=30) for seed in (0, 1))
    assert len(train) == 30
    assert np.array_equal(train, again)
    assert np.array_equal(test, np.arange(0, 100, 4))


TEXTS = np.array([f"{'Job' if n % 2 else ' JOB '} {n % 35}" for n in range(100)], dtype=object)


@pytest.mark.parametrize("groups", [None, np.arange(100) % 14])
def test_a_distinct_split_has_no_text_on_both_sides(groups):
    data = Dataset(TEXTS, Y, "text", spelling=ENGLISH, groups=groups)
    folds = make_folds(Y, groups, 3, 0, row_keys(TEXTS, ENGLISH))
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(100))
    for train, test in [split_rows(data, 0, distinct=True), *folds]:
        assert len(train) > len(test) / 2 > 0
        assert set(train % 35).isdisjoint(test % 35)
        assert groups is None or set(groups[train]).isdisjoint(groups[test])


def test_a_fixed_distinct_split_loses_the_repeats_and_keeps_one_test_sample():
    data = Dataset(TEXTS, Y, "text", spelling=ENGLISH, is_test=np.arange(100) >= 30)
    assert split_rows(data, 0, distinct=True)[1].tolist() == [*range(30, 35), *range(65, 70)]
    first, second = (split_rows(data, seed, keep_test=20)[1] for seed in (0, 1))
    assert len(first) == 20
    assert first.tolist() == second.tolist()


def test_only_a_placeholders_labels_may_part_in_the_folds():
    texts = np.array(["nurse"] * 4 + ["various"] * 5, dtype=object)
    keys = fold_keys(row_keys(texts, ENGLISH), np.array(list("aabcaabcd")))
    assert np.unique(keys[:4]).size == 1
    assert (keys[4] == keys[5], np.unique(keys).size) == (True, 5)


def test_too_many_training_rows_are_refused():
    with pytest.raises(InputError, match="100 of 100"):
        split_rows(dataset(), 0, train=100)


@pytest.mark.parametrize("common_rows", [0, 30])
def test_the_rows_of_one_id_stay_on_one_side(common_rows):
    ids, X = np.arange(100).astype(str)[np.arange(100) // 3], np.arange(100.0)[:, None]
    X[: 3 * common_rows : 3] = -1
    train, test = split_rows(Dataset(X, Y, "vectors", ids=ids), 0, distinct=True)
    assert not set(ids[train]) & set(ids[test])
    assert 20 < len(test) < 40
