"""What `predict` writes for reviewers, and what it takes from an evaluation."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from coverleaf import load
from coverleaf.errors import InputError
from coverleaf.tables.cells import read_cells
from coverleaf.tables.review import review_of
from coverleaf.tables.source import Format


def review(name):
    return review_of(read_cells(Path(name), [], Format()))


def test_reviews_know_their_runs_when_pasted_sorted_and_saved_again(coverleaf, fit_text, reports):
    fit_text()
    options = "--level", 2, "--audit", 0.2
    coverleaf("predict", "m", reports("a", 30, 1), *options, "--threshold", 0.7, "--out", "a.csv")
    coverleaf("predict", "m", reports("b", 20, 2), *options, "--threshold", 0.8, "--out", "b.xlsx")
    joined = pd.concat([pd.read_csv("a.csv"), pd.read_excel("b.xlsx")]).sort_values("story")
    joined.to_csv("both.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    both = review("both.csv")
    assert [both.shared(fact) for fact in ("model", "level", "audit")] == [load("m").id, 2, 0.2]
    runs = {(s.threshold, s.rows, count) for s, count in both.stamps.value_counts().items()}
    assert runs == {(0.7, 30, 30), (0.8, 20, 20)}
    with pytest.raises(InputError, match="differ in their threshold"):
        both.shared("threshold")
    assert review("a").shared("level") is None

    book = openpyxl.load_workbook("b.xlsx")
    (choice,) = book.active.data_validations.dataValidation
    sheet, cells = choice.formula1.split("!")
    offered = [cell.value for (cell,) in book[sheet][cells.replace("$", "")]]
    assert (str(choice.sqref), offered) == ("E2:E21", ["01", "02", "11", "12"])
    assert book.active["E1"].value == "code"


def test_a_threshold_from_an_evaluation_is_this_models_and_levels(coverleaf, fit_text, reports):
    fit_text()
    reports("new.csv", 600, 1)
    coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.8, "--level", 2, "--out", "2024")
    coverleaf("evaluate", "m", "new.csv", "--out", "plain")
    threshold = json.loads(Path("2024/scores.json").read_text())["threshold"]

    def predict(*options):
        return coverleaf("predict", "m", "new.csv", "--threshold", *options)

    certified, bare = predict("2024", "--level", 2), predict(threshold, "--level", 2)
    assert certified.rows == bare.rows != []
    assert "certifies 80% accuracy" in certified.err
    assert "no guarantee" in bare.err
    Path("a.csv").write_text("shop,code\na,011\nb,111")
    assert "leave out --allowed" in predict("2024", "--level", 2, "--allowed", "a.csv").err
    assert "give --level 2" in predict("2024").err
    assert "certifies no threshold" in predict("plain").err
    assert "neither a confidence" in predict("0,7").err
    fit_text("--seed", 1)
    refused = predict("2024", "--level", 2)
    assert (refused.code, refused.rows) == (1, [])
    assert f"this one is {load('m').id}" in refused.err


def test_each_batch_has_a_draw_of_its_own(coverleaf, fit_text, reports):
    fit_text()

    def draw(seed):
        options = "--threshold", 0, "--audit", 0.5
        rows = coverleaf("predict", "m", reports("day.csv", 40, seed), *options).rows
        return [row["review"] for row in rows]

    assert draw(1) == draw(1) != draw(2)


def test_no_command_writes_over_a_review(coverleaf, fit_text, reports):
    fit_text()
    words = "m", reports("new.csv", 30, 1), "--out", "r.csv"
    assert [coverleaf("predict", *words).code for _ in range(2)] == [0, 0]
    edited = Path("r.csv").read_text().replace("worker", "ouvrière", 1).encode("cp1252")
    Path("r.csv").write_bytes(edited)
    columns = "--target", "code", "--text", "story"
    for command in (
        ["predict", *words],
        ["count", *words],
        ["fit", "old.csv", *columns, "--suspects", "r.csv", "--out", "n"],
        ["book", "old.csv", "--out", "r.csv"],
    ):
        assert "changed after Coverleaf wrote it" in coverleaf(*command).err
    assert Path("r.csv").read_bytes() == edited


def test_a_level_is_known_however_a_spreadsheet_respells_it(coverleaf):
    rows = [f"{n},{['Red', 'dark blue', '007'][n % 3]},{'abc'[n % 3]}" for n in range(30)]
    Path("t.csv").write_text("\n".join(["x,colour,kind", *rows]))
    coverleaf("fit", "t.csv", "--target", "kind", "--drop", "x", "--out", "m")
    Path("new.csv").write_text("colour\nRED\nDark  Blue\n7")
    result = coverleaf("predict", "m", "new.csv")
    assert ([row["prediction"] for row in result.rows], result.err) == (list("abc"), "")


@pytest.mark.parametrize("command", ["predict", "evaluate", "count"])
def test_an_encoders_folder_reaches_the_model(coverleaf, fit_text, command):
    fit_text()
    result = coverleaf(command, "m", "old.csv", "--encoder", "moved", "--out", "o")
    assert "no use for the folder moved" in result.err
