import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from numpy.testing import assert_allclose

from coverleaf import TextEmbeddings, TunedTextClassifier


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_answers_after_its_parent_ran_on_two_threads(tiny, coded):
    encoder, texts = TextEmbeddings(tiny).fit(), coded[0]
    encoder._network().threads = 2
    rows = encoder.transform(texts)

    def answer():
        assert_allclose(encoder.transform(texts), rows, atol=1e-5)

    child = multiprocessing.get_context("fork").Process(target=answer, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_threads_get_the_answers_of_one(tiny, coded):
    encoder, parts = TextEmbeddings(tiny).fit(), coded[0].reshape(40, -1)
    with ThreadPoolExecutor(4) as pool:
        for part, rows in zip(parts, pool.map(encoder.transform, parts), strict=True):
            assert_allclose(rows, encoder.transform(part), atol=1e-6)


@pytest.mark.filterwarnings("ignore:Tuning")
@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_tuning_works_where_the_caller_has_switched_gradients_off(tiny, coded, mode):
    texts, codes = (column[:80] for column in coded)
    model = TunedTextClassifier(tiny, recipe="words", max_steps=4)
    usual = model.fit(texts, codes).predict_proba(texts)
    with mode():
        assert_allclose(model.fit(texts, codes).predict_proba(texts), usual, atol=1e-6)
