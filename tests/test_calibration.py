import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import expit, log_softmax, softmax

from coverleaf import Taxonomy
from coverleaf.calibration import EDGE, Calibrator, ancestors_of, best_temperature
from coverleaf.pipeline.reliability import back_off_scores, calibration_scores

CODES = np.array([f"{a}{b}{c}" for a in "ABCD" for b in range(3) for c in range(3)])
TREE = Taxonomy.from_prefixes(CODES)
ABOVE = ancestors_of(TREE, CODES)


def boastful(rows, seed):
    """Scores that favour whole branches, where a fifth of the labels owe nothing to the scores."""
    random = np.random.default_rng(seed)
    by_node = random.normal(size=(rows, TREE.n_nodes))
    scores = sum(by_node[:, nodes] for nodes in [TREE.leaves(CODES), *ABOVE])
    scores *= random.uniform(0.5, 6, (rows, 1))
    truth = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    return scores, np.where(random.random(rows) < 0.2, random.integers(36, size=rows), truth)


@pytest.fixture(scope="module")
def calibrator():
    return Calibrator.fit(*boastful(6000, 0), np.ones(6000), ABOVE)


def test_confidence_is_truer_at_every_level_than_under_one_temperature(calibrator):
    scores, truth = boastful(6000, 1)
    for nodes in [TREE.leaves(CODES), *ABOVE]:
        errors = []
        for each in calibrator, Calibrator(calibrator.temperature):
            mass = softmax(each(scores), axis=1) @ (nodes[:, None] == np.arange(TREE.n_nodes))
            right = mass.argmax(axis=1) == nodes[truth]
            errors.append(calibration_scores(mass.max(axis=1), right)["calibration_error_5"])
        assert errors[0] < errors[1] * 0.7


def test_branches_lose_the_confidence_that_their_rows_did_not_bear_out(calibrator):
    scores, truth = boastful(6000, 1)
    leaves_alone = Calibrator(calibrator.temperature, calibrator.curves[:1])
    whole, plain = (
        back_off_scores(TREE, CODES[truth], softmax(each(scores), axis=1), CODES)["back_off"]
        for each in (calibrator, leaves_alone)
    )
    assert whole < plain / 2  # no node is right in more than 85% of these rows


def test_the_surest_answers_are_as_sure_as_wrong_labels_allow(calibrator):
    scores, _ = boastful(6000, 1)
    confidence = softmax(calibrator(scores), axis=1).max(axis=1)
    surest = np.argsort(confidence)[-900:]
    chance = 0.8 * softmax(scores, axis=1).max(axis=1) + 0.2 / 36
    assert confidence[surest].mean() == pytest.approx(chance[surest].mean(), abs=0.03)


def test_a_rows_temperature_is_the_one_that_a_slow_search_finds(calibrator):
    scores, (a, b, c) = boastful(200, 2)[0], calibrator.curves[0]
    confidence = softmax(calibrator(scores), axis=1).max(axis=1)
    for row, ours in zip(scores / calibrator.temperature, confidence, strict=True):
        seen = EDGE + (1 - 2 * EDGE) * softmax(row).max()
        goal = expit(a + b * np.log(seen) - c * np.log(1 - seen))

        def excess(sharpness, row=row, goal=goal):
            return softmax(sharpness * row).max() - goal

        sharpness = 4 if excess(4) < 0 else brentq(excess, 0.05, 4)
        assert ours == pytest.approx(softmax(sharpness * row).max(), abs=1e-6)


def test_the_best_class_stays_and_a_row_owes_nothing_to_its_batch():
    scores = boastful(300, 3)[0]
    scores[0], scores[1, 5:], scores[2, 0] = 0, -np.inf, 1e5
    scores[3, :2] = 50
    bold = Calibrator(0.5, np.array([[-2, 0.3, 0.1], [3, 2, 2], [-4, 0.5, 1]]), ABOVE)
    logits = bold(scores)
    assert np.isfinite(softmax(logits, axis=1)).all()
    assert (logits.argmax(axis=1) == scores.argmax(axis=1)).all()
    assert_allclose(np.vstack([bold(row[None]) for row in scores]), logits)


def test_weights_count_as_copies_and_soft_targets_as_labels():
    scores, truth = boastful(300, 4)
    weights = np.arange(300) % 3
    copies = np.repeat(np.arange(300), weights)
    copied = Calibrator.fit(scores[copies], truth[copies], np.ones(300), ABOVE)
    weighed = Calibrator.fit(scores, sparse.csr_array(np.eye(36)[truth]), weights, ABOVE)
    assert_allclose(weighed.curves, copied.curves, atol=2e-3)


def test_the_temperature_is_the_best_for_the_rows_whose_class_was_fitted():
    scores, truth = boastful(500, 5)
    scores[:, 0], known = -np.inf, truth > 0
    temperature, loss = best_temperature(scores, truth, np.ones(500))
    losses = [
        -log_softmax(scores[known] / (temperature * factor), axis=1)[
            np.arange(known.sum()), truth[known]
        ].mean()
        for factor in (0.97, 1, 1.03)
    ]
    assert loss == pytest.approx(losses[1]) and losses[1] == min(losses)
