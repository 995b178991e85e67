"""From the jobs' records to grid.csv.gz, its views, and the report."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.report.build import build
from coverleaf.bench.report.earlier_runs import slices
from coverleaf.bench.report.run import load_experiments
from coverleaf.bench.workflow.planning import jobs
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running import fit
from coverleaf.bench.workflow.running.gather import gather
from coverleaf.bench.workflow.running.grid_record import grids_of
from coverleaf.bench.workflow.running.grid_tables import summary, view
from coverleaf.bench.workflow.running.prepare import prepare
from coverleaf.bench.workflow.specs import Cell, FitJob, GatherJob
from coverleaf.config import load
from coverleaf.pages import canvas
from coverleaf.pipeline.grids import SearchedGrid
from coverleaf.pipeline.specs import MethodSpec

SMALL = {"margins": [0, 0.1, 0.4], "penalties": [1, 4], "max_balls": 5}
BY_BOUND = {"select_by": "bound", "bound": "paper", "refine": False}
METHODS = {
    "knn": {"make": "sklearn.neighbors.KNeighborsClassifier", "grid": {"n_neighbors": [0, 1, 7]}},
    "stump": {"make": "sklearn.tree.DecisionTreeClassifier", "params": {"max_depth": 1}},
    "pb": {"make": "coverleaf.PacBayesSCMCV", "params": SMALL},
    "surface": {"make": "coverleaf.PacBayesSCMCV", "params": SMALL | BY_BOUND},
}
SEEDS = [0, 1, 2]


def gather_into(folder, methods=METHODS):
    config = {"experiments": {"e": {"section": "covering"}}, "datasets": {"d": {}}}
    prepared = str(folder / "d.joblib")
    cells = [Cell("e", "d", name, SEEDS, str(folder / f"{name}.npz"), prepared) for name in methods]
    gather(GatherJob("s", config | {"methods": methods}, cells), folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("grids"), load()
    config["datasets"]["d"] = {"path": "examples:glass.csv", "target": "type", "scale": "range"}
    prepared = str(folder / "d.joblib")
    prepare(replace(jobs.prepare_job(config, "d", SEEDS, 3), output=prepared))
    for name, entry in METHODS.items():
        job = FitJob("", MethodSpec.from_config(entry), "d", prepared, grid_tests=2)
        fit.run(job).write(folder / f"{name}.npz")
    gather_into(folder)
    return folder


@pytest.fixture
def unrendered(monkeypatch):
    monkeypatch.setattr(canvas, "_encode", lambda *_: (b"", b""))


def test_the_file_sums_up_every_repeat_of_the_record(folder):
    table = pd.read_csv(folder / "grid.csv.gz")
    assert " ".join(table) == "experiment dataset method params metric mean sd repeats"
    assert set(table.method) == {"knn", "pb", "surface"}
    knn = table[table.method == "knn"].set_index(["params", "metric"])
    record = Record.read(folder / "knn.npz")
    errors = [grid.scores["cv_error"][2] for grid in grids_of(record)]
    seven = knn.loc['{"n_neighbors": 7}']
    assert seven.loc["cv_error", ["mean", "sd", "repeats"]].tolist() == pytest.approx(
        [np.mean(errors), np.std(errors, ddof=1), 3]
    )
    assert seven.repeats["error"] == 2
    chosen = [run["parameters"]["n_neighbors"] == 7 for run in record.runs]
    assert seven["mean"]["chosen"] == pytest.approx(np.mean(chosen))
    failed = knn.loc['{"n_neighbors": 0}']
    assert np.isnan(failed["mean"]["cv_error"])
    assert failed.repeats.to_dict() == {"cv_error": 0, "error": 0, "chosen": 3}
    assert ["grid_test_cpu_seconds" in run["metrics"] for run in record.runs] == [True, True, False]


def test_a_void_bound_is_never_called_a_bound(folder):
    metrics = set(pd.read_csv(folder / "grid.csv.gz").query("method == 'pb'").metric)
    assert metrics == {"cv_error", "error", "size", "nominal_bound", "chosen"}


def test_testing_a_grid_changes_no_fit(folder):
    method = MethodSpec.from_config(METHODS["pb"])
    plain = fit.run(FitJob("", method, "d", str(folder / "d.joblib")))
    tested = Record.read(folder / "pb.npz")
    assert [run["parameters"] for run in plain.runs] == [run["parameters"] for run in tested.runs]
    assert all(np.array_equal(array, tested.arrays[name]) for name, array in plain.arrays.items())


def test_slices_are_means_of_each_repeats_best(folder):
    def repeats(method):
        grids = grids_of(Record.read(folder / f"{method}.npz"))
        return [pd.DataFrame(grid.points).assign(**grid.scores) for grid in grids]

    (experiment,) = load_experiments(folder)
    best = pd.DataFrame(
        each.query("margin == 0.1").sort_values(["cv_error", "max_balls"]).iloc[0]
        for each in repeats("pb")
    )
    by_folds = slices(experiment, ("d", "pb"))
    assert by_folds["cv_error@0.1"] == pytest.approx(best.cv_error.mean())
    assert by_folds["balls@0.1"] == pytest.approx(best.max_balls.mean())
    least = [
        t.query("margin == 0.4 and max_balls == 2").gibbs_bound.min() for t in repeats("surface")
    ]
    assert slices(experiment, ("d", "surface"))["gibbs@0.4@2"] == pytest.approx(np.mean(least))


def test_a_view_picks_the_rest_without_the_test_error():
    scores = {"cv_error": [5, 4, np.nan, 9], "error": [1, 30, 2, 40]}
    seen = view(SearchedGrid.whole({"a": [1, 2], "b": ["x", "y"]}, scores, 1), ["a"])
    assert (seen.scores["error"].tolist(), seen.chosen) == ([30, 40], 0)


def test_grids_that_grow_are_summed_up_point_by_point():
    grids = [
        SearchedGrid.whole({"C": [1, 3]}, {"cv_error": [10, 8]}, 1),
        SearchedGrid.whole({"C": [3, 9]}, {"cv_error": [6, 5]}, 1),
    ]
    table = summary(grids).set_index(["metric", "params"])
    assert table.loc["cv_error", "mean"].tolist() == [10, 7, 5]
    assert table.loc["cv_error", "repeats"].tolist() == [1, 2, 1]
    assert table.loc["chosen", "mean"].tolist() == [0, 0.5, 0.5]


@pytest.mark.usefixtures("unrendered")
def test_the_report_draws_each_grid_and_names_the_failed_point(folder, tmp_path):
    build(folder, tmp_path)
    drawn = {path.stem for path in tmp_path.glob("figures/*.png")}
    assert drawn >= {"e-grid-knn", "e-grid-pb", "e-bound-surface", "e-margin-cv-error"}
    assert "e-grid-stump" not in drawn
    assert (tmp_path / "grid.csv.gz").read_bytes() == (folder / "grid.csv.gz").read_bytes()
    text = (tmp_path / "README.md").read_text("utf-8").replace("\\", "")
    assert 'knn on d: {"n_neighbors": 0}' in text
    assert "hold no grid" not in text


@pytest.mark.usefixtures("unrendered")
def test_a_record_without_its_grid_is_a_named_gap(folder, tmp_path):
    for name in ("d.joblib", "d.json", "stump.npz"):
        (tmp_path / name).write_bytes((folder / name).read_bytes())
    record = Record.read(folder / "knn.npz")
    runs = [{k: v for k, v in run.items() if k not in ("grid", "settings")} for run in record.runs]
    replace(record, runs=runs).write(tmp_path / "knn.npz")
    gather_into(tmp_path, {name: METHODS[name] for name in ("knn", "stump")})
    build(tmp_path, tmp_path / "report")
    text = (tmp_path / "report/README.md").read_text("utf-8")
    assert text.split("hold no grid")[1].split("\n\n")[1] == "- e: knn"


def test_run_json_marks_the_chosen_settings(folder):
    cells = {c["method"]: c for c in json.loads((folder / "run.json").read_text())["cells"]}
    assert (cells["knn"]["settings"], cells["stump"]["settings"]) == (["n_neighbors"], [])
    assert {"margin", "penalty", "disjunction"} <= set(cells["pb"]["settings"])
    assert not {"balls", "error"} & set(cells["pb"]["settings"])
