"""The files in kept/ were written by a release, and must never be regenerated."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from coverleaf.bench.workflow import record
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running import manifest
from coverleaf.bench.workflow.running.grid_record import grids_of
from coverleaf.bench.workflow.running.grid_tables import summary
from coverleaf.cli import main
from coverleaf.files import SHIPPED

KEPT = Path(__file__).parent / "kept"


@pytest.mark.parametrize(("kind", "errors"), [("covering", 14), ("peer", 15)])
def test_a_kept_record_gives_the_errors_that_its_run_reported(kind, errors):
    kept = Record.read(KEPT / f"v1-{kind}.npz")
    truth = pd.read_csv(SHIPPED / "data/examples/glass.csv", dtype=str)["type"].to_numpy()
    assert (kept.arrays["0/predicted"] != truth[kept.arrays["0/test_rows"]]).sum() == errors
    assert [run["seed"] for run in kept.runs] == [0, 1]


def test_other_kinds_of_kept_record_open_whole():
    coding, failed, study = (
        Record.read(KEPT / f"v1-{k}.npz") for k in ("coding", "failed", "study")
    )
    assert len(coding.arrays["0/cv_correct"]) == len(coding.arrays["0/train_rows"])
    assert coding.arrays["0/scores"].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert (failed.status, "'C' parameter" in failed.message) == ("failed", True)
    assert {row[4] for row in study.rows if row[3] == "trials"} == {5}


def test_a_kept_grid_gives_the_errors_that_its_run_reported():
    grids = grids_of(Record.read(KEPT / "v1-grid.npz"))
    assert [grid.points[grid.chosen] for grid in grids] == [{"n_neighbors": 1}] * 5
    means = summary(grids).query("metric == 'cv_error'")["mean"]
    assert means.tolist() == pytest.approx([14.75862, 17.57701, 18.92414, 23.2092])
    assert grids_of(Record.read(KEPT / "v1-covering.npz")) == []


def test_a_kept_run_still_makes_a_report(tmp_path):
    command = [sys.executable, "-m", "coverleaf.report", KEPT / "v1-run", tmp_path]
    subprocess.run(command, check=True)
    kept, written = (pd.read_csv(folder / "results.csv") for folder in (KEPT / "v1-run", tmp_path))
    assert kept.equals(kept.merge(written))
    assert "broken" in (tmp_path / "README.md").read_text()
    assert "hold no grid" in (tmp_path / "README.md").read_text()


def test_a_kept_model_of_sparse_rows_gives_its_answers(tmp_path, capsys):
    (tmp_path / "new.svm").write_text("0 5000:1.4\n0 1:1.4\n")
    assert main(["predict", str(KEPT / "v1-libsvm.model"), str(tmp_path / "new.svm")]) == 0
    assert [line.split(",")[1] for line in capsys.readouterr().out.split()[1:]] == ["-1", "+1"]


def test_every_format_has_a_kept_file():
    runs = {json.loads(file.read_bytes())["format"] for file in KEPT.glob("*/run.json")}
    assert runs == set(range(1, manifest.FORMAT + 1))
    assert all(any(KEPT.glob(f"v{n}-*.npz")) for n in range(1, record.FORMAT + 1))
