import gzip
import os
import shutil
from pathlib import Path

import pytest

FIT = "fit discs.csv --target kind --method scm"


@pytest.fixture(autouse=True)
def model(coverleaf, discs, stories):
    shutil.copy(Path(__file__).parents[1] / "model/kept/v1-scm.model", "m")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"{FIT} --out stories.csv", "another kind"),
        (f"{FIT} --parents stories.csv --out stories.csv", "an input"),
        (f"{FIT} --suspects discs.csv --out n", "an input"),
        (f"{FIT} --suspects n --out ./n", "one file"),
        (f"{FIT} --suspects m --out n", "another kind"),
        (f"{FIT} --out discs.csv/n", "cannot be written"),
        (f"{FIT} --keep-examples --out n", "no use for"),
        ("fit discs.csv link.csv --target kind --out n", "a copy of"),
        ("predict m discs.csv --out link.csv", "an input"),
        ("predict m discs.csv --out m.csv", "another kind"),
        ("predict m discs.csv --out notes.txt", "another kind"),
        ("predict m discs.csv --out p.json", "cannot be written"),
        ("predict m discs.csv --out p.sav", ".sav files cannot be written"),
        ("predict m discs.csv --out p.dta", ".dta files cannot be written"),
        ("predict m discs.csv --out p.xlsx.gz", "cannot be written"),
        ("predict m discs.csv --text shade", "model of text"),
        ("evaluate m discs.csv --out discs.csv", "is a file"),
    ],
)
def test_a_refusal_loses_nothing(coverleaf, words, message):
    shutil.copy("m", "m.csv")
    Path("notes.txt").write_text("mine")
    Path("link.csv").symlink_to("discs.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = coverleaf(*words.split())
    assert result.code == 1
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_predictions_never_replace_the_training_rows(coverleaf):
    coverleaf(*FIT.split(), "--out", "m")
    shutil.copy("discs.csv", "new.csv")
    assert "fitted on" in coverleaf("predict", "m", "new.csv", "--out", "discs.csv").err


def test_packed_files_and_pipes_get_the_same_rows(coverleaf):
    printed = coverleaf("predict", "m", "discs.csv").out.encode()
    coverleaf("predict", "m", "discs.csv", "--out", "p.csv.gz")
    assert gzip.decompress(Path("p.csv.gz").read_bytes()) == printed
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    coverleaf("predict", "m", "discs.csv", "--out", "pipe")
    assert os.read(reader, 1 << 16) == printed
    os.close(reader)
