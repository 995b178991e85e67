import io
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
import pytest


def test_an_allowed_code_that_the_book_lacks_is_a_slip(coverleaf, reports):
    codes = [f"{a}{b}{c}" for a in "01" for b in "12" for c in "12"]
    Path("book.csv").write_text("code,parent,title\n" + "".join(f"{c},,Kind {c}\n" for c in codes))
    columns = "--target", "code", "--text", "story", "--features", "words"
    coverleaf("fit", reports("t.csv", 80, 0), *columns, "--code-book", "book.csv", "--out", "m")

    Path("a.csv").write_text("shop,code\na,011\nb,131\n")
    result = coverleaf("predict", "m", "t.csv", "--allowed", "a.csv")
    assert result.code and "allows '131', which the model's code book lacks" in result.err

    Path("a.csv").write_text("shop,code\na,011\nb,121\nelsewhere,131\n")
    rows = coverleaf("predict", "m", "t.csv", "--allowed", "a.csv").rows
    assert {(row["shop"], row["prediction"]) for row in rows} == {("a", "011"), ("b", "121")}


@pytest.mark.parametrize(
    ("names", "is_refused"),
    [
        ({"a": "1", "b": "2"}, True),
        ({"a": "north"}, True),
        ({"a": "c", "b": "c"}, False),
        ({"a": "2025-01", "b": "2025-02"}, False),
    ],
)
def test_renamed_levels_are_refused_and_new_ones_are_not(coverleaf, fit_text, names, is_refused):
    fit_text("--with", "shop")
    pd.read_csv("old.csv").replace({"shop": names}).to_csv("new.csv", index=False)
    result = coverleaf("predict", "m", "new.csv")
    assert ("where the model knows 'a'" in result.err) == bool(result.code) == is_refused
    assert len(coverleaf("predict", "m", "new.csv", "--missing", *names.values()).rows) == 200


def test_answers_are_printed_to_a_stream_of_text(coverleaf, fit_text):
    fit_text()
    with redirect_stdout(io.StringIO()) as printed:
        coverleaf("predict", "m", "old.csv")
    assert printed.getvalue() == coverleaf("predict", "m", "old.csv").out != ""


def test_what_only_later_visits_have_is_not_rare(coverleaf):
    visits = {"first": "well", "second": "well", "third": "ill"}
    lines = [f"P{n},{n},{visit},{y}" for n in range(30) for visit, y in visits.items()]
    Path("t.csv").write_text("\n".join(["patient,age,visit,y", *lines]))
    coverleaf("fit", "t.csv", "--target", "y", "--as-is", "visit", "--out", "m")
    rows = coverleaf("predict", "m", "t.csv").rows
    assert {row["visit"]: row["prediction"] for row in rows} == visits


@pytest.mark.parametrize("command", [("evaluate", "--accuracy", 0.9), ("count",)])
def test_the_models_own_answers_are_no_checks(coverleaf, fit_text, reports, command):
    fit_text()
    coverleaf("predict", "m", reports("new.csv", 600, 1), "--threshold", 0.5, "--out", "r.csv")
    assert coverleaf(*command, "m", "r.csv", "--out", "honest").code == 0
    result = coverleaf(*command, "m", "r.csv", "--target", "prediction", "--out", "o")
    assert result.code and "has a model's answers" in result.err
    rows = pd.read_csv("r.csv", dtype=str)
    rows["code"] = rows.code.where(rows.review == "yes", rows.prediction)
    rows.to_csv("final.csv", index=False)
    result = coverleaf(*command, "m", "final.csv", "--out", "o")
    assert result.code and "the model's own answer" in result.err
