"""What a curious recipient finds in a model's file."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coverleaf as package
from coverleaf.kernel import means
from coverleaf.model.archive import read_archive

COLUMNS = "--target", "code", "--text", "story", "--prefix-codes"


def content(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def arrays(state):
    if isinstance(state, np.ndarray):
        yield state
    elif isinstance(state, dict | list):
        for item in state.values() if isinstance(state, dict) else state:
            yield from arrays(item)


@pytest.fixture
def rows(reports):
    """With a word in one row, one in two, one in three copies of a row, and one in three rows."""
    rows = pd.read_csv(reports("old.csv", 211, 0), dtype=str)
    rows["note"] = [f"seen by clerk{n % 9} of team{n % 13}" for n in range(211)]
    for column, start in ("story", "zq"), ("note", "jx"):
        rows.loc[:5, column] += [f" {start}{end}" for end in ("ab", "cd", "cd", "ef", "ef", "ef")]
    rows.loc[6, ["story", "shop", "hours"]] = "fell zqgh", "vkshop", "987654"
    rows.iloc[7:9] = rows.iloc[6]
    rows.to_csv("old.csv", index=False)
    return rows


@pytest.mark.parametrize(
    ("recipe", "flags"),
    [
        ("words", []),
        ("pairs", []),
        ("mixed", []),
        ("mixed", ["--compact"]),
        ("paper", ["--compact"]),
    ],
)
def test_no_rare_word_is_in_the_file(coverleaf, rows, recipe, flags):
    options = *COLUMNS, "--features", recipe, "--with", "shop", "hours", "note"
    coverleaf("fit", "old.csv", *options, "--keep-examples", "--out", "full")
    result = coverleaf("fit", "old.csv", *options, *flags, "--out", "m")
    assert "File holds: weights, and no row" in result.out
    assert "File holds: training rows" in coverleaf("show", "full").out
    full, usual = content("full"), content("m")
    for word in (b"zqab", b"zqcd", b"zqgh", b"jxab", b"jxcd", b"vkshop", b"987654"):
        assert (word in full, word in usual) == (True, False)
    assert b"zqef" in usual
    assert ("zqab" in package.load("m").words.terms_[0]) == (not flags)


def test_weights_answer_and_explain_as_the_rows_do(coverleaf, rows, reports):
    options = *COLUMNS, "--features", "words"
    coverleaf("fit", "old.csv", *options, "--keep-examples", "--out", "full")
    coverleaf("fit", "old.csv", *options, "--out", "m")
    state, model = read_archive(Path("m"))[0], package.load("m")
    shapes = {each.shape for each in arrays(state["estimator"]["expansion"])}
    assert shapes == {(0,), (8,), (model.record.width, 8)}
    assert (np.diff(state["held_out"]["confidence"]) >= 0).all()

    new = pd.read_csv(reports("new.csv", 300, 1), dtype=str)
    ours, full = (each.predict(new) for each in (model, package.load("full")))
    assert (ours.prediction == full.prediction).mean() > 0.97
    assert ours.confidence.tolist() == pytest.approx(full.confidence.tolist(), abs=0.05)
    said = model.predict("zqab", explain=True).iloc[0]
    assert ("zqab +" in said.why, said.no_known_word) == (True, "no")


def test_a_compact_model_has_no_labels_and_knows_its_rows(coverleaf, rows, reports):
    coverleaf("fit", "old.csv", *COLUMNS, "--features", "mixed", "--compact", "--out", "m")
    assert read_archive(Path("m"))[0]["held_out"]["label"] is None
    assert coverleaf("evaluate", "m", reports("new.csv", 300, 1), "--out", "e").code == 0
    assert json.loads(Path("e/scores.json").read_text())["accuracy"] > 0.7
    rows[::-1].to_csv("again.csv", index=False)
    coverleaf("evaluate", "m", "again.csv", "--out", "e")
    assert json.loads(Path("e/scores.json").read_text())["seen_rows"] > 200


def test_weights_do_not_link_the_rare_words_of_a_row(coverleaf, reports):
    rows = pd.read_csv(reports("old.csv", 200, 0), dtype=str)
    names = ["".join("bcdfghjklm"[int(digit)] for digit in f"{n:03}") + "x" for n in range(200)]
    rows.assign(story=rows.story + " " + names).to_csv("old.csv", index=False)
    coverleaf("fit", "old.csv", *COLUMNS, "--features", "words", "--out", "m")
    model = package.load("m")
    columns = list(map(model.words.terms_[0].column, names))
    weights = model.estimator._expansion.parts[0].coef[columns]
    assert len(np.unique(weights, axis=0)) == rows.code.nunique()


def test_no_run_of_a_rare_word_or_number_can_be_guessed(coverleaf, rows):
    rows.loc[20, "story"] += " 07700900123"
    rows.to_csv("old.csv", index=False)
    coverleaf("fit", "old.csv", *COLUMNS, "--features", "characters", "--out", "m")
    runs = package.load("m").words.terms_[0]
    assert not runs.hashes
    assert not any(run in runs for run in ("zqab", "0770", "7700", "0900", "0012"))


@pytest.mark.parametrize(
    "options",
    [
        ["--text", "story", "--features", "words", "--with", "hours"],
        ["--text", "story", "--features", "words", "--with", "hours", "--compact"],
        ["--drop", "story", "month"],
        ["--drop", "story", "month", "--scale", "range", "--method", "flat"],
    ],
)
def test_the_file_is_the_same_whatever_the_two_greatest_numbers(coverleaf, reports, options):
    rows, states = pd.read_csv(reports("t.csv", 120, 0), dtype={"code": str}), []
    rows["hours"] += np.arange(120) / 128
    for greatest in (40, 50), (90, 300):
        rows.loc[[7, 8], "hours"] = greatest
        rows.to_csv("t.csv", index=False)
        assert coverleaf("fit", "t.csv", "--target", "code", *options, "--out", "m").code == 0
        state = read_archive(Path("m"))[0]
        states.append([state["features"], state["record"]["numbers"]])
        centres = state["estimator"]["expansion"]["parts"][0]["centres"]
        states[-1].append(centres)
    np.testing.assert_equal(*states)


def test_a_table_is_saved_over_means_and_without_its_names(coverleaf, discs):
    rows = pd.read_csv(discs, dtype=str).assign(town=["Oban", "Wick"] * 59 + ["Zennor"] * 2)
    pd.concat([rows, *[rows[-5:]] * 2]).to_csv("t.csv", index=False)  # three copies are one row
    result = coverleaf("fit", "t.csv", "--target", "kind", "--out", "m")
    assert "File holds: means of 3 or more" in result.out
    assert b"Oban" in content("m") and b"Zennor" not in content("m")
    model = package.load("m")
    (part,) = model.estimator._expansion.parts
    X = model.features.transform(rows.astype({"x": float, "y": float}))
    assert len(part.centres) == len(rows) // means.GROUP
    assert np.abs(X[:, None] - part.origin - part.centres).max(axis=2).min() > 1e-3
    assert (model.predict(rows[:118]).prediction == rows.kind[:118]).mean() > 0.9


def test_a_few_levels_are_learned_though_their_rows_are_equal(coverleaf):
    rows = pd.DataFrame({"grade": list("abcd") * 20, "y": ["no", "yes", "yes", "no"] * 20})
    rows.to_csv("t.csv", index=False)
    coverleaf("fit", "t.csv", "--target", "y", "--out", "m")
    assert package.load("m").predict(rows).prediction.tolist() == rows.y.tolist()


def test_balls_keep_their_guarantee_and_name_only_their_centres(coverleaf, discs):
    rows = pd.read_csv(discs, dtype=str)
    rows.loc[:29, "shade"] = [f"hue{letter}{n}x" for letter in "abc" for n in range(10)]
    rows.to_csv("t.csv", index=False)
    options = "--method", "scm", "--range", "0:10"
    result = coverleaf("fit", "t.csv", "--target", "kind", *options, "--out", "m")
    model = package.load("m")
    centres = {ball.row for ball in model.estimator.balls_}
    assert f"File holds: {len(centres)} of the training rows" in result.out
    assert {row for row in range(30) if rows.shade[row].encode() in content("m")} <= centres
    assert model.estimator.risk_bound() < 1
    X = model.features.transform(rows.astype({"x": float, "y": float}))
    assert (model.estimator.predict(X) != rows.kind).mean() == model.estimator._fitted.errors[-1]


def test_examples_are_quoted_under_any_kernel(coverleaf, discs):
    options = "--target", "kind", "--method", "flat", "--keep-examples"
    assert coverleaf("fit", discs, *options, "--out", "m").code == 0
    row = coverleaf("predict", "m", discs, "--explain").rows[0]
    assert f"x={float(row['x'])}" in row["nearest_1"]


def test_a_column_of_rare_values_says_nothing(coverleaf, rows):
    rows.assign(name=[f"n{n // 2}x" for n in range(211)]).to_csv("old.csv", index=False)
    fit = "fit", "old.csv", *COLUMNS, "--features", "words"
    assert coverleaf(*fit, "--with", "name", "--categorical", "name", "--out", "m").code == 0
    assert b"n50x" not in content("m")
    coverleaf(*fit, "--out", "plain")
    ours, plain = (pd.DataFrame(coverleaf("predict", m, "old.csv").rows) for m in ("m", "plain"))
    assert (ours.prediction == plain.prediction).mean() > 0.98


def test_a_code_books_words_stay(coverleaf, stories):
    Path("book.csv").write_text("code,title\n01,Slip\n02,Trip\n11,Scald\n12,Blaze\n13,Frostbite")
    options = (
        "--target",
        "code",
        "--text",
        "story",
        "--code-book",
        "book.csv",
        "--features",
        "words",
    )
    coverleaf("fit", stories, *options, "--compact", "--out", "m")
    assert package.load("m").predict("frostbite").prediction[0] == "13"


def test_refusals(coverleaf, rows, discs):
    for words, message in [
        (("old.csv", *COLUMNS, "--keep-examples", "--compact"), "--keep-examples"),
        (("old.csv", *COLUMNS, "--method", "kernel-logistic"), "allow it with --keep-examples"),
        ((discs, "--target", "kind", "--compact"), "applies to text"),
    ]:
        result = coverleaf("fit", *words, "--out", "m")
        assert (result.code, message in result.err) == (1, True), result.err
