"""From a table to scores, in one process."""

import json
from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from coverleaf.bench.peers.svm import TunedSVM
from coverleaf.bench.workflow.planning import jobs
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running import fit
from coverleaf.bench.workflow.running.measure import peak_memory_mb
from coverleaf.bench.workflow.running.prepare import prepare
from coverleaf.bench.workflow.specs import FitJob
from coverleaf.config import load
from coverleaf.errors import InputError
from coverleaf.pipeline import learner
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.scores import score
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split


def prepared(tmp_path, folds_used=None, **entry):
    config = load()
    config["datasets"]["d"] = {"path": "examples:glass.csv", "target": "type"} | entry
    job = jobs.prepare_job(config, "d", [0], 3, folds_used)
    prepare(replace(job, output=str(tmp_path / "d.joblib")))
    return joblib.load(tmp_path / "d.joblib")[0], json.loads((tmp_path / "d.json").read_bytes())


def test_scaling_sees_no_test_row_and_voids_the_guarantee(tmp_path):
    table = pd.DataFrame({"x": np.arange(20) % 11, "type": ["a", "b"] * 10})
    table.to_csv(tmp_path / "train.csv", index=False)
    table.assign(x=100).to_csv(tmp_path / "test.csv", index=False)
    files = {"path": str(tmp_path / "train.csv"), "test": str(tmp_path / "test.csv")}
    split, description = prepared(tmp_path, **files, scale="range")
    assert (split.X_train.max(), description["fixed_test"]) == (1, True)
    assert split.learned.features
    split, description = prepared(tmp_path, **files, ranges={"x": [0, 100]})
    assert (split.X_train.max(), split.learned.features) == (pytest.approx(0.1), None)


def test_an_experiment_may_use_the_first_folds_alone(tmp_path):
    (fit_rows, held), *others = prepared(tmp_path)[0].folds
    ((first_fit, first_held),) = prepared(tmp_path, folds_used=1)[0].folds
    assert len(others) == 2
    assert (first_fit.tolist(), first_held.tolist()) == (fit_rows.tolist(), held.tolist())


def test_a_grid_is_searched_on_the_shared_folds_and_nested_seeds_are_set(tmp_path):
    split, _ = prepared(tmp_path)
    method = MethodSpec("sklearn.ensemble.BaggingClassifier", grid={"n_estimators": [1, 2]})
    search = learner.build(method, split)
    assert (search.cv, search.estimator.random_state) == (split.folds, split.seed)
    assert learner.build(MethodSpec("coverleaf.bench.peers.svm.TunedSVM"), split).cv is split.folds


def test_held_out_confidence_equals_scikit_learns(tmp_path):
    split, _ = prepared(tmp_path, scale="standard")
    model = LogisticRegression()
    expected = cross_val_predict(
        model, split.X_train, split.y_train, cv=split.folds, method="predict_proba"
    )
    assert adapt(model).held_out(split)["cv_confidence"] == pytest.approx(expected.max(1))


def test_the_svm_grid_does_not_depend_on_units(tmp_path):
    split, _ = prepared(tmp_path)
    small, large = (
        TunedSVM(costs=[1, 10], cv=split.folds).fit(unit * split.X_train, split.y_train)
        for unit in (1, 1024)
    )
    assert np.array_equal(small.predict(split.X_test), large.predict(1024 * split.X_test))


def test_a_record_keeps_its_predictions_and_says_when_a_fit_stopped_early(tmp_path):
    split, _ = prepared(tmp_path)
    method = MethodSpec("sklearn.linear_model.LogisticRegression", params={"max_iter": 1})
    fit.run(FitJob("", method, "d", str(tmp_path / "d.joblib"))).write(tmp_path / "record.npz")
    record = Record.read(tmp_path / "record.npz")
    assert record.status == "not converged"
    assert np.array_equal(record.arrays["0/test_rows"], split.test_rows)
    assert record.arrays["0/scores"].shape == (len(split.test_rows), 2)


def test_a_newer_record_is_refused(tmp_path):
    np.savez(tmp_path / "record.npz", header=np.frombuffer(b'{"format": 2}', np.uint8))
    with pytest.raises(InputError, match="newer"):
        Record.read(tmp_path / "record.npz")


def test_scores_on_a_worked_case_with_a_label_that_training_lacks():
    y_train, y_test = np.array(["a", "a", "b"]), np.array(["a", "b", "b", "c"])
    said = {
        "predicted": np.array(["a", "b", "a", "a"]),
        "classes": np.array(["a", "b"]),
        "scores": np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4], [0.7, 0.3]]),
        "confidence": np.array([0.9, 0.8, 0.6, 0.7]),
        "is_probability": np.array(True),
        "cv_confidence": np.array([0.95, 0.65, 0.55]),
        "cv_correct": np.array([True, True, False]),
    }
    found = score(Split(0, None, None, None, y_train, None, y_test, [], None), said)
    assert (found["errors"], found["error"], found["majority_error"]) == (2, 50, 75)
    assert found["log_loss"] == pytest.approx(-np.log(0.9 * 0.8 * 0.4) / 3)
    assert (found["coded_90"], found["coded_90_accuracy"]) == (75, pytest.approx(200 / 3))


@pytest.mark.parametrize(
    ("labels", "method", "kind"),
    [
        (["-1", "10"], {}, "i"),
        (["01", "10"], {}, "U"),
        (["-1", "10"], {"labels": "text"}, "U"),
        (["-1", "10"], {"params": {"class_weight": {10: 3}}}, "i"),
    ],
)
def test_a_users_method_gets_whole_numbers_as_numbers(labels, method, kind):
    y = np.array(labels * 3)
    X, folds = (y == "10")[:, None], [(np.arange(4), np.arange(4, 6))]
    method = MethodSpec("sklearn.tree.DecisionTreeClassifier", **method)
    split = learner.rows_for(method, Split(0, np.arange(6), None, X, y, X, y, folds, None))
    model = learner.build(method, split).fit(X, split.y_train)
    assert model.classes_.dtype.kind == kind
    assert adapt(model).predict(X)["predicted"].tolist() == y.tolist()
    assert adapt(model).held_out(split)["cv_correct"].all()


def test_memory_is_measured_where_its_details_are_denied(monkeypatch):
    def denied(self):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "children", lambda self, recursive: [])
    alone = peak_memory_mb()
    monkeypatch.setattr(psutil.Process, "children", lambda self, recursive: [self])
    monkeypatch.setattr(psutil.Process, "memory_full_info", denied)
    assert peak_memory_mb() > alone + 10
