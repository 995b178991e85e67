"""`coverleaf book`, and the clean table that it writes."""

import csv
import shlex
from pathlib import Path

import openpyxl
import pytest

from coverleaf import read_code_book

BOOK = "Trades,\n,\nCode,Title\n01,Crops\n011,Grain\n012,Fruit\n012,Fruit\n02,Woods\n021,Oaks\n,0\n"
ODD = [
    ["007", "", "=1+1"],
    ["0070", "007", "'=quoted"],
    ["NA", "007", "-"],
    ["-9", "NA", '@home, "out"'],
    ["1.0", "NA", "+ more"],
    ["Section A", "", "01 - Crops"],
    ["=A1", "Section A", "Note: a > b"],
    ["Total", "", "Total"],
]


def test_the_reading_is_shown_with_the_rows_left_out(coverleaf):
    Path("b.csv").write_text(BOOK)
    out = coverleaf("book", "b.csv").out
    assert "codes in 'Code', with prefixes as parents" in out
    assert "3 leaves; nodes at each depth: 2, 3" in out
    assert "Depth 2:    011 Grain ... 021 Oaks" in out
    assert out.endswith(
        "3 rows\n  line 1 (a title or a note): Trades\n  line 7 (repeats line 6): 012 Fruit\n"
        "  line 10 (no code): 0\n"
    )


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_the_table_reads_back_to_the_same_tree_and_holds_no_formula(coverleaf, ending):
    with Path("b.csv").open("w", newline="") as file:
        guarded = [[cell.replace("'", "''") for cell in row] for row in ODD]
        csv.writer(file).writerows([["code", "parent", "title"], *guarded])
    assert coverleaf("book", "b.csv", "--out", f"clean{ending}").code == 0
    tree = read_code_book(f"clean{ending}")
    rows = [[tree.code(n), tree.code(tree.parent[n]), tree.name(n)] for n in range(1, tree.n_nodes)]
    assert sorted(rows) == sorted(ODD)
    if ending == ".xlsx":
        cells = [c for row in openpyxl.load_workbook("clean.xlsx").active for c in row if c.value]
        assert {cell.data_type for cell in cells} == {"s"}
    else:
        with Path(f"clean{ending}").open(newline="") as file:
            lines = list(csv.reader(file, delimiter="," if ending == ".csv" else "\t"))
        assert not any(cell.startswith(("=", "+", "@")) for line in lines for cell in line)


def test_a_mended_table_is_obeyed(coverleaf):
    Path("b.csv").write_text(BOOK)
    coverleaf("book", "b.csv", "--out", "clean.csv")
    Path("clean.csv").write_text(Path("clean.csv").read_text().replace("012,01,", "012,02,"))
    tree = read_code_book("clean.csv")
    assert tree.path(tree.leaves(["012"])[0]) == ("02", "012")


def test_the_options_that_are_shown_give_the_same_reading(coverleaf, workbook):
    header = ["Major group", "Name", "Minor's code", "Name", "Includes"]
    rows = [["1", "Land", "11", "Crops", "Oats"], ["1", "Land", "12", "Woods", "Oaks"]]
    rows += [["2", "Sea", "21", "Boats", ""], ["2", "Sea", "22", "Nets", ""]]
    path = workbook({"Read me": [["About"]], "All codes": [header, *rows]})
    guessed = coverleaf("book", path).out
    options = shlex.split(guessed.split("Read as:")[1].splitlines()[0])
    assert options[:3] == ["--book-sheet", "All codes", "--book-columns"]
    assert options[3:] == [
        *("level=Major group", "code=Minor's code", "title=2", "title=4", "text=Includes")
    ]
    assert coverleaf("book", path, *options).out == guessed


def test_prefixes_are_put_above_the_codes_on_request(coverleaf):
    Path("b.csv").write_text("occ,words\n-1,No answer\n14,Oats\n17,Rye\n23,Cod\n")
    assert coverleaf("book", "b.csv", "--prefix-codes", "--out", "clean.csv").code == 0
    rows = ["-1,,No answer", "1,,1", "14,1,Oats", "17,1,Rye", "2,,2", "23,2,Cod"]
    assert Path("clean.csv").read_text().splitlines()[1:] == rows
    Path("b.csv").write_text("Code,Title\nA,Land\n01,Oats\nB,Sea\n05,Cod\n")
    assert "a tree of its own" in coverleaf("book", "b.csv", "--prefix-codes").err
