"""Retraining: several tables, suspect labels, a model's record, and the same answers in Python."""

import hashlib
from pathlib import Path

import pandas as pd
import pytest

from coverleaf import load

TEXT = "--target", "code", "--text", "story", "--features", "words"


def test_two_tables_are_recorded(coverleaf, reports):
    Path("later").mkdir()
    first, second = reports("t.csv", 50, 0), reports("later/t.csv", 30, 1)
    pd.read_csv(second, dtype=str).iloc[:, ::-1].to_csv(second, index=False)
    coverleaf("fit", "t.csv", "later/t.csv", *TEXT, "--out", "m")
    shown = coverleaf("show", "m").out
    for path, rows in ((first, 50), (second, 30)):
        assert f"{rows} rows, SHA-256 {hashlib.sha256(path.read_bytes()).hexdigest()}" in shown
    assert f"t.csv later/t.csv {' '.join(TEXT)}" in shown
    own = hashlib.sha256(Path("m").read_bytes()).hexdigest()[:12]
    assert own in shown
    assert {row["model_id"] for row in coverleaf("predict", "m", first, "--model-id").rows} == {own}


def test_swapped_and_conflicting_labels_are_suspects(coverleaf, reports):
    rows = pd.read_csv(reports("t.csv", 300, 0), dtype=str)
    rows.loc[10, ["story", "code"]] = "fell roofs ladder", "122"
    rows.loc[[20, 21], ["story", "code"]] = [["Worker  fell", "011"], ["worker fell", "012"]]
    rows.to_csv("t.csv", index=False)
    coverleaf("fit", "t.csv", *TEXT, "--suspects", "s.csv", "--out", "m")
    found = pd.read_csv("s.csv", dtype=str).set_index("line")
    assert found.index[0] == "12"
    assert found.loc["12", ["row", "label", "suggestion"]].tolist() == [
        *rows.iloc[10, [0, 4]],
        "011",
    ]
    assert found.labels_of_equal_rows.dropna().to_dict() == {"22": "011, 012", "23": "011, 012"}
    assert len(found) <= 32


def test_a_machine_has_suspects_too(coverleaf, discs):
    discs.write_text(discs.read_text() + "\n5,5,dark,=1+1\n")
    coverleaf("fit", discs, "--target", "kind", "--method", "scm", "--suspects", "s", "--out", "m")
    assert "x=5, y=5, shade=dark" in pd.read_csv("s").row.tolist()


@pytest.mark.parametrize("options", [(), ("--with", "shop", "hours", "--keep-examples")])
def test_python_gives_the_commands_columns(coverleaf, fit_text, reports, options):
    fit_text(*options)
    frame = pd.read_csv(reports("new.csv", 40, 1)).set_axis(range(100, 60, -1))
    frame.loc[[100, 99], "hours"] = None
    frame.to_csv("new.csv", index=False)
    flags = "--top", 3, "--back-off", 0.9, "--threshold", 0.7, "--explain", "--model-id"
    printed = pd.DataFrame(coverleaf("predict", "m", "new.csv", *flags).rows).iloc[:, 5:]
    del printed["coverleaf"]  # which tells a review where it came from
    added = load("m").predict(frame, 3, 0.9, threshold=0.7, explain=True, model_id=True)
    assert added.index.equals(frame.index)
    assert added.astype(str).to_dict("list") == printed.to_dict("list")


def test_a_few_lucky_rows_set_no_threshold(coverleaf, fit_text):
    def reviews(accuracy):
        rows = coverleaf("predict", "m", "old.csv", "--accuracy", accuracy).rows
        return {row["review"] for row in rows}

    fit_text()
    held = load("m").held_out
    assert held.correct[-20:].all()
    assert reviews(0.99) == {"yes"}
    assert "no" in reviews(0.6)


def test_a_model_from_a_book_alone(coverleaf):
    Path("book.csv").write_text(
        "code,title\n1,Falls\n11,Fall from a roof\n12,Fall on a floor\n2,Burns\n"
        "21,Burn by steam\n22,Burn by acid\n"
    )
    assert "uncalibrated" in coverleaf("fit", "--code-book", "book.csv", "--out", "m").out
    assert "uncalibrated" in coverleaf("show", "m").out
    Path("new.csv").write_text("what,code\nhot steam,21\nthe roof,11\n")
    assert "give --text" in coverleaf("predict", "m", "new.csv").err
    result = coverleaf("predict", "m", "new.csv", "--text", "what", "--explain")
    assert [row["prediction_name"] for row in result.rows] == ["Burn by steam", "Fall from a roof"]
    assert "uncalibrated" in result.err
    assert "100.0%" in coverleaf("evaluate", "m", "new.csv", "--target", "code", "--out", "e").out
    assert "held-out" in coverleaf("predict", "m", "new.csv", "--accuracy", 0.9).err
