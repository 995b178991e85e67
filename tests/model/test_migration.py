"""What the kept files do not show of earlier versions, on states that are changed to show it."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from coverleaf import KernelLogisticCV, RuleMachineCV, TextFeatures
from coverleaf.model.archive import read_archive
from coverleaf.model.migration import migrate

KEPT = Path(__file__).parent / "kept"


def state_of(name):
    return read_archive(KEPT / f"{name}.model")[0]


def old_words(version, **words):
    state = state_of(f"v{version}-hierarchical") | {"features": words}
    return TextFeatures._from_state(migrate(state, version)["features"]["state"])


def test_version_1_cuts_words_at_marks_and_has_an_english_paper_recipe():
    old = old_words(1, recipe="words", language="english", terms=[["म", "ल"]], idf=[[1.0, 1.0]])
    assert_allclose(old.transform(["माली"]).toarray(), [[0.5**0.5] * 2])
    old = old_words(1, recipe="paper", language="french", terms=[["le", "ladder"]], idf=[])
    assert old.transform(["le ladders"]).toarray().all()


def test_version_2_has_no_signs_and_no_turkish_capitals():
    spelling = {"stemmer": None, "stop_words": [], "marks": True}
    terms = {"terms": [["işik", "ışık"]], "idf": [[1, 1]]}
    old = old_words(2, recipe="words", language="turkish", spelling=spelling, **terms)
    assert old.transform(["IŞIK", "ışık"]).toarray().tolist() == [[1, 0], [0, 1]]
    assert old.spelling_.analyser("words")("C++") == ["c"]


def test_an_encoder_of_version_2_runs_as_it_did():
    assert migrate(state_of("v2-embeddings"), 2)["features"]["state"]["encoder"]["way"] == "first"


def test_a_test_of_two_columns_for_gaps_is_paid_for():
    def price(**change):
        state = state_of("v2-rules-list")
        state["estimator"]["fitted"]["rule"]["lines"][0][0].update(change)
        machine = RuleMachineCV._from_state(migrate(state, 2)["estimator"])
        return machine._proofs["compression"].cost

    plain = {"kind": "gap", "negated": False, "gaps": True}
    assert price(**plain, columns=[0]) == price()
    assert price(**plain, columns=[0, 1]) == pytest.approx(price() + np.log(3))


def test_rounded_coefficients_are_multiplied_by_their_factor():
    def packed(matrix):
        matrix = sparse.csr_array(matrix)
        return {key: getattr(matrix, key) for key in ("data", "indices", "indptr", "shape")}

    def logits(state):
        expansion = KernelLogisticCV._from_state(migrate(state, 2)["estimator"])._expansion
        return expansion(sparse.eye_array(state["about"]["width"]).tocsr()) - expansion.intercept

    state = state_of("v2-hierarchical")
    plain, expansion = logits(state), state["estimator"]["expansion"]
    factor = np.random.default_rng(0).random((plain.shape[1], 6))
    expansion.update(coef=packed(expansion["coef"]), factor=packed(factor))
    assert_allclose(logits(state), plain @ factor @ factor.T, atol=1e-9)
