"""Rows that are coded above the leaves, or by several codes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coverleaf import load

LEAVES = [f"{top}{n}" for top in "ABC" for n in range(1, 5)]
TEXT = "--target", "code", "--text", "text", "--features", "words"


def rows(count, seed, most=1, words=30):
    """Each of a row's codes gives it one of its own `words`."""
    rng = np.random.default_rng(seed)
    sets = [rng.choice(LEAVES, rng.integers(most) + 1, replace=False) for _ in range(count)]
    texts = [
        " ".join([*(f"{code}x{rng.integers(words)}" for code in codes), f"n{rng.integers(20)}"])
        for codes in sets
    ]
    return pd.DataFrame({"text": texts, "code": map("; ".join, sets)})


def coarse(table):
    return table.assign(code=table.code.str[0])


def fit(coverleaf, *tables, options=("--prefix-codes",)):
    names = [f"t{number}.csv" for number in range(len(tables))]
    for table, name in zip(tables, names, strict=True):
        table.to_csv(name, index=False)
    result = coverleaf("fit", *names, *TEXT, *options, "--out", "m")
    assert result.code == 0, result.err
    return load("m"), " ".join(result.out.split())


def test_coarse_rows_help_and_the_held_out_figures_stay_true(coverleaf):
    fine, new = rows(300, 0), rows(3000, 2)
    before = fit(coverleaf, fine)[0].predict(new)
    model, out = fit(coverleaf, fine, coarse(rows(900, 1)))
    after = model.predict(new)
    assert model.estimator.classes_.tolist() == LEAVES
    assert "of 300 rows right" in out

    def right(said, length):
        return (said.prediction.str[:length] == new.code.str[:length]).mean()

    assert right(after, 1) > right(before, 1) + 0.15
    assert right(after, 2) > right(before, 2) + 0.03
    # Were a held-out row's label to come back through a coarse row, it would beat the new rows.
    assert model.held_out.correct.mean() < right(after, 2) + 0.03
    assert after.confidence.mean() == pytest.approx(right(after, 2), abs=0.07)


def test_a_code_that_was_split_gives_way_to_its_parts(coverleaf):
    titles = {code: f"Kind {code}" for code in [*"ABC", *LEAVES]} | {"A11": "Small", "A12": "Large"}
    pd.Series(titles, name="title").sort_index().to_csv("book.csv", index_label="code")
    model, _ = fit(coverleaf, rows(300, 0, words=3), options=("--code-book", "book.csv"))
    assert "A1" not in model.estimator.classes_
    assert model.predict(["A1x0 small", "A1x1 large"]).prediction.tolist() == ["A11", "A12"]


def test_a_review_at_a_level_teaches_that_level(coverleaf):
    fit(coverleaf, rows(200, 0))
    rows(40, 1).to_csv("new.csv", index=False)
    coverleaf("predict", "m", "new.csv", "--level", 1, "--threshold", 0.9, "--out", "r.csv")
    review = coarse(pd.read_csv("r.csv"))
    options = "--prefix-codes", "--inner-codes", "own", "--suspects", "s.csv"
    model, _ = fit(coverleaf, rows(200, 0), review, options=options)
    assert model.estimator.classes_.tolist() == LEAVES
    assert set(pd.read_csv("s.csv").file) == {"t0.csv"}
    assert "upper level" in coverleaf("fit", "t0.csv", "t1.csv", *TEXT, "--out", "n").err


@pytest.mark.parametrize("tree", [[], ["--prefix-codes"]])
def test_any_of_several_codes_is_right(coverleaf, tree):
    table, new = rows(600, 0, most=3), rows(1500, 1, most=3)
    model, _ = fit(coverleaf, table, options=["--code-separator", ";", *tree])
    assert model.estimator.classes_.tolist() == LEAVES
    said = model.predict(new)
    is_right = np.array([a in codes for a, codes in zip(said.prediction, new.code, strict=True)])
    assert model.held_out.correct.mean() == pytest.approx(is_right.mean(), abs=0.06)
    assert said.confidence.mean() == pytest.approx(is_right.mean(), abs=0.06)

    new.to_csv("new.csv", index=False)
    result = coverleaf("evaluate", "m", "new.csv", "--out", "e")
    assert "one of its codes" in " ".join(result.out.split())
    scores = json.loads(Path("e/scores.json").read_text())
    scored = scores["rows"] / len(new)  # any that it has seen are set aside
    assert scores["accuracy"] == pytest.approx(is_right.mean(), abs=1.001 - scored)
    best = max(new.code.str.contains(code).mean() for code in LEAVES)
    assert 1 - scores["majority_error"] == pytest.approx(best, abs=0.01)
    assert "several codes" in coverleaf("count", "m", "new.csv", "--out", "c.csv").err


def test_several_codes_need_their_separator(coverleaf):
    fit(coverleaf, rows(200, 0))
    rows(200, 1, most=2).to_csv("new.csv", index=False)
    for words in ["fit", "new.csv", *TEXT], ["evaluate", "m", "new.csv"]:
        assert "--code-separator ';'" in coverleaf(*words, "--out", words[0]).err
        assert coverleaf(*words, "--code-separator", ";", "--out", words[0]).code == 0


@pytest.mark.parametrize("method", ["rules", "kernel-logistic"])
def test_a_table_of_numbers_with_both_kinds_of_row(coverleaf, method):
    rng = np.random.default_rng(0)
    place = rng.integers(4, size=120)
    code = np.array(["A1", "A2", "B1", "B2"], object)[place]
    code[:30], code[30:40] = [own[0] for own in code[:30]], code[30:40] + "|B2"
    table = pd.DataFrame({"x": (place + rng.normal(0, 0.3, 120)).round(2), "code": code})
    table.to_csv("t.csv", index=False)
    options = "--target", "code", "--prefix-codes", "--code-separator", "|", "--method", method
    result = coverleaf("fit", "t.csv", *options, "--class-weight", "balanced", "--out", "m")
    assert ("leaves out the 30 rows" in result.out) == (method == "rules")
    said = load("m").predict(pd.DataFrame({"x": [0, 1, 2, 3]}))
    assert said.prediction.tolist() == ["A1", "A2", "B1", "B2"]
    assert set(load("m").record.costs) == set(said.prediction)
