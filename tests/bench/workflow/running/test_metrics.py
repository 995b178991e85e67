"""An experiment's metrics, from its config to results.csv, against scikit-learn's scorers."""

import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer
from sklearn.naive_bayes import GaussianNB

from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.bench.workflow.running import fit
from coverleaf.bench.workflow.running.gather import gather
from coverleaf.bench.workflow.running.prepare import prepare
from coverleaf.config import load
from coverleaf.pipeline.two_classes import two_class_scores

MODELS = {"logistic": LogisticRegression, "ridge": RidgeClassifier, "bayes": GaussianNB}
ALWAYS = ["balanced_accuracy", "recall", "roc_auc"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def planned(metrics):
    methods = {f"my-{name}": {"make": f"{m.__module__}.{m.__name__}"} for name, m in MODELS.items()}
    entries = {
        "datasets": {"mine": {"path": str(Path("table.csv").resolve()), "target": "y"}},
        "methods": methods,
        "experiments": {"e": {"datasets": ["mine"], "methods": list(methods), "metrics": metrics}},
        "suites": {"s": ["e"]},
    }
    return Plan(load([], entries))


def write_table(labels, shares):
    rng = np.random.default_rng(0)
    place = rng.choice(len(labels), 300, p=shares)
    X = rng.normal(size=(300, 3)) + place[:, None] * 0.8
    pd.DataFrame(X).add_prefix("x").assign(y=np.array(labels)[place]).to_csv(
        "table.csv", index=False
    )


def run(metrics):
    """The results by method and metric, run.json, and the one split."""
    plan = planned(metrics)
    job = plan.gather("s")
    prepare(plan.job(job.prepared[0], "mine"))
    for record in job.records:
        fit.run(plan.job(record, "mine")).write(Path(record))
    gather(job, Path())
    results = pd.read_csv("results.csv").set_index(["method", "metric"]).value
    return results, json.loads(Path("run.json").read_bytes()), joblib.load(job.prepared[0])[0]


@pytest.mark.parametrize(
    ("labels", "shares", "positive"),
    [
        (["fraud", "honest"], [0.3, 0.7], "fraud"),
        (["no", "yes"], [0.7, 0.3], "yes"),
        (["0", "1"], [0.3, 0.7], "1"),
    ],
)
def test_two_classes_score_as_in_scikit_learn(labels, shares, positive):
    write_table(labels, shares)
    named = ["f1", "average_precision", "matthews_corrcoef", "neg_brier_score"]
    results, described, split = run([*named, "accuracy"])
    assert described["datasets"]["mine"]["positive"] == positive
    y_train, y_test = ((y == positive).astype(int) for y in (split.y_train, split.y_test))
    for method, make in MODELS.items():
        model = make().fit(split.X_train, y_train)
        for name in [*ALWAYS, *named]:
            if (method, name) != ("ridge", "neg_brier_score"):
                expected = get_scorer(name)(model, split.X_test, y_test)
                assert results[f"my-{method}", name] == pytest.approx(expected, abs=1e-5)
        assert results[f"my-{method}", "accuracy"] + results[f"my-{method}", "error"] == (
            pytest.approx(100)
        )
    assert ("my-ridge", "neg_brier_score") not in results
    (note,) = described["experiments"]["e"]["notes"]
    assert note.startswith("There is no neg_brier_score for my-ridge on mine. It needs prob")


def test_more_classes_get_what_applies_and_a_users_function_gets_the_estimator():
    write_table(["1", "2", "10"], [0.3, 0.3, 0.4])
    Path("hit_share.py").write_text("def of(model, X, y): return (model.predict(X) == y).mean()")
    named = ["balanced_accuracy", "roc_auc_ovr", "neg_log_loss"]
    results, described, split = run([*named, "f1", "hit_share.of"])
    model = LogisticRegression().fit(split.X_train, split.y_train)
    ours = results["my-logistic"]
    for name in named:
        assert ours[name] == pytest.approx(get_scorer(name)(model, split.X_test, split.y_test))
    assert 100 * ours["hit_share.of"] == pytest.approx(ours["accuracy"])
    assert not {"f1", "recall", "roc_auc"} & set(ours.index)
    assert "no f1 for my-logistic" in described["experiments"]["e"]["notes"][0]


def test_a_scorers_name_refits_nothing_and_a_function_does():
    write_table(["a", "b"], [0.5, 0.5])
    plain, named, dotted = (planned(m).gather("s").records for m in ([], ["f1"], ["mine.f"]))
    assert plain == named
    assert not set(plain) & set(dotted)


def test_only_a_method_that_ranks_has_an_area_and_rounding_to_one_ties_no_rows():
    truth, classes = np.array(["a", "b", "b"]), np.array(["a", "b"])
    said = {"predicted": classes[[1, 1, 1]], "classes": classes, "is_probability": False}
    said["scores"] = np.array([[0, 1]] * 3, dtype=np.float32)
    assert two_class_scores(truth, said, "b") == {"recall": 1, "balanced_accuracy": 0.5}
    said["scores"][:, 0], said["is_probability"] = [1e-10, 1e-20, 1e-30], True
    assert two_class_scores(truth, said, "b")["roc_auc"] == 1
