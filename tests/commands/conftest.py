import csv
import io
from types import SimpleNamespace

import numpy as np
import pytest

from coverleaf.cli import main


@pytest.fixture
def coverleaf(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder; `rows` is its output read as CSV."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as leaving:
            code = leaving.code
        out, err = capsys.readouterr()
        return SimpleNamespace(
            code=code, out=out, err=err, rows=list(csv.DictReader(io.StringIO(out)))
        )

    return run


@pytest.fixture
def discs(tmp_path):
    """A table whose class is a disc in x and y, with labels that spreadsheets mistake."""
    rng = np.random.default_rng(0)
    lines = ["x,y,shade,kind"]
    for x, y in rng.uniform(0, 10, (120, 2)):
        kind = "0110" if np.hypot(x - 5, y - 5) < 3.5 else "=1+1"
        lines.append(f"{x:.2f},{y:.2f},{'dark' if rng.random() < 0.95 else 'pale'},{kind}")
    (tmp_path / "discs.csv").write_text("\n".join(lines))
    return tmp_path / "discs.csv"


@pytest.fixture
def stories(tmp_path):
    """Texts whose first word gives the code's first digit, and whose second gives the rest."""
    lines = ["story,code,title"]
    for n in range(60):
        event, place = n % 2, n // 2 % 2
        words = f"{['fell', 'burned'][event]} {['roof', 'floor'][place]} day{n % 7}"
        lines.append(f"{words},{event}{place + 1},<b>{event}{place + 1}")
    (tmp_path / "stories.csv").write_text("\n".join(lines))
    return tmp_path / "stories.csv"


@pytest.fixture
def reports(tmp_path):
    """A writer of noisy texts with codes 011 to 122, whose words often belong to another code."""

    def write(name, count, seed):
        rng = np.random.default_rng(seed)
        words = [["fell", "burned"], ["roofs", "floor"], ["ladder", "Stairs"]]
        lines = ["story,shop,hours,month,code"]
        for row, bits in enumerate(rng.integers(2, size=(count, 3))):
            said = [own[bit] for own, bit in zip(words, bits, strict=True) if rng.random() < 0.85]
            story = " ".join(["worker", *said, *(f"w{n}" for n in rng.integers(40, size=3))])
            day = f"{1 + row * 90 // count // 30}/{1 + row % 28}/2024"
            code = f"{bits[0]}{bits[1] + 1}{bits[2] + 1}"
            lines.append(f"{story},{'ab'[bits[0]]},{rng.integers(9) + bits[1]},{day},{code}")
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    return write


@pytest.fixture
def fit_text(coverleaf, reports):
    """Fit the model `m` to the 200 rows of old.csv."""

    def fit(*options, recipe="words"):
        columns = "--target", "code", "--text", "story", "--prefix-codes", "--features", recipe
        result = coverleaf("fit", reports("old.csv", 200, 0), *columns, "--out", "m", *options)
        assert result.code == 0, result.err
        return result

    return fit
