import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coverleaf as package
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


@pytest.mark.parametrize("recipe", ["words", "pairs", "mixed", "paper"])
def test_no_rare_word_is_in_the_file(coverleaf, rows, recipe):
    options = *COLUMNS, "--features", recipe, "--with", "shop", "hours", "note"
    coverleaf("fit", "old.csv", *options, "--out", "full")
    result = coverleaf("fit", "old.csv", *options, "--compact", "--out", "m")
    assert "no formal guarantee" in " ".join(result.out.split())
    full, compact = content("full"), content("m")
    for word in (b"zqab", b"zqcd", b"zqgh", b"jxab", b"jxcd", b"vkshop", b"987654"):
        assert (word in full, word in compact) == (True, False)
    assert b"zqef" in compact


def test_it_has_no_rows_and_answers_as_it_was_fitted(coverleaf, rows, reports):
    options = *COLUMNS, "--features", "mixed"  # more terms than rows
    coverleaf("fit", "old.csv", *options, "--compact", "--out", "m")
    state, model = read_archive(Path("m"))[0], package.load("m")
    assert state["seen"] is state["examples"] is state["held_out"]["label"] is None
    assert (np.diff(state["held_out"]["confidence"]) >= 0).all()
    shapes = {own.shape for own in arrays(state["estimator"]["expansion"])}
    assert shapes == {(0,), (8,), (model.record.width, 8)}

    X = model.features.transform(rows.story)
    own = model.estimator
    twin = package.KernelLogistic(
        kernel="linear",
        taxonomy=model.taxonomy,
        variances="level",
        variance=own.variance_,
        intercept_variance=own.intercept_variance,
    )
    logits = twin.fit(X, rows.code).decision_function(X) / own.temperature_
    assert own.decision_function(X) == pytest.approx(logits, abs=0.5)

    new = reports("new.csv", 300, 1)
    assert coverleaf("evaluate", "m", new, "--out", "e").code == 0
    assert json.loads(Path("e/scores.json").read_text())["accuracy"] > 0.7
    assert "why" in coverleaf("predict", "m", new, "--explain", "--accuracy", 0.8).rows[0]
    result = coverleaf("evaluate", "m", "old.csv", "--accuracy", 0.7, "--out", "e")
    assert (result.code, "was fitted on it" in result.err) == (1, True)
    assert "Compact:" in coverleaf("show", "m").out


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
        (("old.csv", *COLUMNS, "--keep-examples"), "--keep-examples"),
        (("old.csv", *COLUMNS, "--method", "kernel-logistic"), "flat or hierarchical"),
        ((discs, "--target", "kind"), "applies to text"),
    ]:
        result = coverleaf("fit", *words, "--compact", "--out", "m")
        assert (result.code, message in result.err) == (1, True), result.err
