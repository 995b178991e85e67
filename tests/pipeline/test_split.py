"""What a method's `inputs` and `rows` leave of a split."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from coverleaf import TextFeatures
from coverleaf.errors import InputError
from coverleaf.pipeline.split import Split

CODED = np.array(
    [f"{job} word{chr(97 + n)}" for n, job in enumerate(["cook", "nurse"] * 10)], object
)
TEXTS = np.append(CODED, ["kitchen staff", "ward staff"])
TEST = np.array(["cook kitchen", "nurse worda"], object)


@pytest.fixture
def split():
    """A row's meaning is its number, and its other column is minus that."""
    words = TextFeatures("words").fit(TEXTS)

    def features(texts):
        number = np.arange(1.0, len(texts) + 1)[:, None]
        return sparse.hstack([words.transform(texts), number, -number], format="csr")

    end, y = words.transform(TEST).shape[1], np.array(["a", "b"] * 11)
    spans = {"words": (0, end), "meaning": (end, end + 1), "shop": (end + 1, end + 2)}
    halves = np.arange(10), np.arange(10, 20)
    folds = [(np.append(fit, [20, 21]), held) for fit, held in (halves, halves[::-1])]
    return Split(
        *(0, np.arange(100, 120), np.arange(2), features(TEXTS), y, features(TEST), y[:2]),
        *(folds, None, np.arange(1.0, 23)),
        blocks={name: slice(*span) for name, span in spans.items()},
        book_rows=2,
        texts=(TextFeatures("words"), TEXTS, TEST),
    )


def numbers(split):
    return split.X_train[:, split.blocks["meaning"]].toarray().ravel().astype(int) - 1


def test_inputs_choose_the_views_and_the_books_rows(split):
    assert list(split.only(["meaning", "columns"], None).blocks) == ["meaning", "shop"]
    assert (split.only(None, None).X_train != split.X_train).nnz == 0
    words = split.only(["words"], None)
    alone = TextFeatures("words").fit(CODED)  # "kitchen" is a word of the book alone
    assert (words.book_rows, len(words.y_train)) == (0, 20)
    assert_allclose(words.X_test.toarray(), alone.transform(TEST).toarray())
    assert max(fit.max() for fit, _ in words.folds) == 19


def test_a_smaller_sample_lies_within_a_larger_and_each_row_keeps_what_is_its(split):
    small, large = split.only(None, 5), split.only(None, 12)
    assert set(numbers(small)) < set(numbers(large))
    kept = numbers(large)
    assert (len(kept), kept[-2:].tolist()) == (14, [20, 21])
    assert large.y_train.tolist() == split.y_train[kept].tolist()
    assert large.weights.tolist() == (kept + 1).tolist()
    assert large.train_rows.tolist() == (kept[:-2] + 100).tolist()
    assert large.texts[1].tolist() == TEXTS[kept].tolist()
    for now, before in zip(large.folds, split.folds, strict=True):
        for part, whole in zip(now, before, strict=True):
            assert set(kept[part]) == set(whole) & set(kept)


def test_no_rows_leave_the_book_and_no_folds(split):
    book = split.only(None, 0)
    assert (numbers(book).tolist(), book.folds) == ([20, 21], [])
    with pytest.raises(InputError, match="needs a code book"):
        split.only(["words"], 0)
