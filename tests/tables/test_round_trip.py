"""What Coverleaf writes, it reads back the same."""

import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from coverleaf.tables.answers import Stamp
from coverleaf.tables.cells import read_cells
from coverleaf.tables.marks import mark_to_stamp
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.source import Format
from coverleaf.tables.writing import write_table

ENDINGS = [".csv", ".tsv", ".xlsx", ".csv.gz", ".tsv.xz", ".csv.bz2", ".txt"]
PARTS = [
    *"'\"=+-@,;|\t\n\r _#%éß中😀\x01\x0b\x1b\x85\u2028\ufffe\uffff",
    *("\r\n", "ve", "0110", "1.10", "1,5", "1e5", "NA", "TRUE", "2024-03-01", "_x0041", "_x000D_"),
]


def random_cell(draw):
    return "".join(draw.choices(PARTS, k=draw.randrange(5)))


@pytest.mark.parametrize("ending", ENDINGS)
def test_any_cells_come_back_whatever_encoding_is_named(tmp_path, ending):
    draw = random.Random(ending)
    for _ in range(25):
        rows = [
            [f"{draw.choice(['', '00', '-A', '='])}{line}", random_cell(draw), random_cell(draw)]
            for line in range(draw.randint(1, 30))
        ]
        write_table([["id", "=text", "label"], *rows], path := tmp_path / f"t{ending}")
        encoding = draw.choice(["utf-8", "cp1252", "utf-16", "shift-jis"])
        table = read_cells(path, ["=text"], Format(encoding))
        assert table.frame.to_numpy().tolist() == rows
        assert not table.notes


@pytest.mark.parametrize("ending", ENDINGS[:3])
@pytest.mark.parametrize(
    ("separator", "mark", "is_told"),
    [(";", ",", True), (";", ",", False), (";", ".", True), ("\t", ",", True), ("|", ".", True)],
)
def test_numbers_come_back_with_no_option(save, tmp_path, ending, separator, mark, is_told):
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(
        {
            "weight": random.integers(1000, 99_000, 20),
            "rate": random.integers(1000, 9000, 20) / 1000,
            "hours": random.integers(-400, 400, 20) / 10,
        }
    )
    swap = str.maketrans(".,", ",." if mark == "," else ".,")
    lines = [f"{int(w):,}|{r:.3f}|{h}".translate(swap) for w, r, h in numbers.to_numpy()]
    source = save("\n".join(["weight|rate|hours", *lines]).replace("|", separator))
    table = read_cells(source, [], Format(decimal=mark if is_told else None))
    stamp = Stamp("m", decimal=mark_to_stamp(table))
    header = [*table.names, "prediction", "confidence", "chance", "coverleaf"]
    rows = [[*cells, "a", 0.125, 0.2, str(stamp)] for cells in table.frame.to_numpy().tolist()]
    write_table([header, *rows], out := tmp_path / f"out{ending}")
    for form in (Format(), Format(decimal=mark)):
        back = read_cells(out, [], form)
        for name, values in numbers.assign(chance=0.2).items():
            assert read_columns(back, {name: True})[name].tolist() == values.tolist()


FULL = """
import pathlib, resource, sys
from coverleaf.tables.writing import Entry, write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
for count in (1, 3000):
    try:
        write_table([["a"], *[["b"]] * count], pathlib.Path(sys.argv[1]), entry=Entry("a", ["b"]))
    except OSError as why:
        print(why.strerror)
"""


def test_a_workbook_that_cannot_be_written_leaves_no_traceback(tmp_path):
    done = subprocess.run(
        [sys.executable, "-B", "-c", FULL, tmp_path / "t.xlsx"], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("File too large\n" * 2, "")
    assert not list(tmp_path.iterdir())
