"""Fits that did not converge, rare classes, and costs."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coverleaf import load

KEPT = Path(__file__).parents[1] / "model/kept"


def flat(text):
    return " ".join(text.split())


def frauds(count, seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(count, 2)).round(3), columns=["a", "b"])
    chance = 1 / (1 + np.exp(3.6 - 1.2 * rows.a))
    return rows.assign(y=np.where(rng.random(count) < chance, "yes", "no"))


def test_a_fit_that_is_cut_short_saves_nothing_and_a_kept_one_says_so(coverleaf, reports):
    Path("c.yaml").write_text("methods: {flat: {params: {max_iter: 1, tol: 1.0e-12}}}")
    options = "--target", "code", "--text", "story", "--features", "words", "--configfile", "c.yaml"
    result = coverleaf("fit", reports("t.csv", 100, 0), *options, "--out", "m")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "max_iter" not in result.err
    assert "need no review" not in flat(result.out)
    assert all(flag in coverleaf("fit", "--help").out for flag in re.findall(r"--\w+", result.err))
    assert "did not converge" in result.err and not Path("m").exists()
    model = KEPT / "v2-not-converged.model"
    for words in ["show"], ["predict", "t.csv"], ["evaluate", "t.csv", "--out", "e"]:
        assert "did not converge" in coverleaf(words[0], model, *words[1:]).err
    with pytest.warns(UserWarning, match="did not converge"):
        load(model).predict(pd.DataFrame({"story": ["fell"]}))
    assert "converge" not in coverleaf("predict", KEPT / "v2-flat.model", "t.csv").err


def test_a_model_that_misses_the_rare_class_makes_no_boast(coverleaf):
    rows = frauds(800, 0)
    rows.to_csv("t.csv", index=False)
    result = coverleaf("fit", "t.csv", "--target", "y", "--out", "m")
    assert f"against {(rows.y == 'no').mean():.1%} for always answering 'no'" in flat(result.out)
    assert re.search(r"Recall: [\d.]+% of 'no', \d\.\d% of 'yes'", flat(result.out))
    assert "need no review" not in flat(result.out)
    assert "--class-weight balanced" in result.err
    frauds(800, 1).to_csv("new.csv", index=False)
    result = coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.9, "--out", "e")
    assert "of the rows of 'yes' pass with a wrong answer" in flat(result.out)
    assert "not clearly better" in result.err
    assert "of 'yes' pass" in coverleaf("predict", "m", "new.csv", "--accuracy", 0.9).err


@pytest.mark.parametrize("method", ["kernel-logistic", "rules", "scm"])
def test_costs_find_the_rare_class_and_confidence_stays_true(coverleaf, method):
    frauds(800, 0).to_csv("t.csv", index=False)
    options = "--target", "y", "--method", method, "--class-weight", "balanced"
    assert coverleaf("fit", "t.csv", *options, "--out", "m").code == 0
    new = frauds(5000, 1)
    new = new.join(load("m").predict(new))
    assert (new.prediction[new.y == "yes"] == "yes").mean() > 0.4
    for label, rows in new.groupby("prediction"):
        assert rows.confidence.mean() == pytest.approx((rows.y == label).mean(), abs=0.07)


def test_a_kernel_model_answers_by_the_least_expected_cost(coverleaf, fit_text):
    fit_text()
    rows = pd.read_csv("old.csv")
    plain, before = load("m"), load("m").held_out
    proba = plain.estimator.predict_proba(plain.features.transform(rows.story))
    assert "5 to miss '011'" in fit_text("--class-weight", "011=5").out
    best = (proba * np.where(plain.estimator.classes_ == "011", 5, 1)).argmax(axis=1)
    said, after = load("m").predict(rows), load("m").held_out
    assert said.prediction.tolist() == plain.estimator.classes_[best].tolist()
    assert said.confidence.tolist() == pytest.approx(proba[np.arange(200), best], abs=1e-4)
    assert after.correct[after.label == "011"].sum() > before.correct[before.label == "011"].sum()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("110=2", "the classes are"),
        ("0110=0", "above 0"),
        ("0110=nan", "above 0"),
        ("balanced 0110=2", "alone"),
        ("=1+1=2 =1+1=3", "two weights"),
    ],
)
def test_a_wrong_class_weight_is_named(coverleaf, discs, words, message):
    options = "--target", "kind", "--out", "m", "--class-weight"
    assert message in coverleaf("fit", discs, *options, *words.split()).err
