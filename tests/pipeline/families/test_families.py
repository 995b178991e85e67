import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from coverleaf import KernelLogisticCV, RuleMachineCV
from coverleaf.bench.workflow import fingerprint
from coverleaf.bench.workflow.planning import jobs
from coverleaf.config import load
from coverleaf.pipeline import learner
from coverleaf.pipeline.families import adapt, family_of
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset


def test_every_spelling_of_a_class_gets_the_same_kernel():
    rows = np.arange(20)
    texts = np.array([f"job {n}" for n in rows], dtype=object)
    data = Dataset(texts, (rows % 2).astype(str), "text", extra=pd.DataFrame({"age": rows}))
    split, _ = make_split(
        data, TableSpec(features="words", language="english"), rows, rows[:0], 2, 0
    )
    for name in "coverleaf.KernelLogisticCV", "coverleaf.kernel.KernelLogisticCV":
        kernel = learner.build(MethodSpec(name), split).kernel
        assert [term.name for term in kernel.terms] == ["words", "age"]


@pytest.mark.parametrize("parent", [KernelLogisticCV, RuleMachineCV])
def test_a_subclass_has_its_parents_family(parent):
    assert family_of(type("Mine", (parent,), {})) is family_of(parent) is not family_of(dict)


def test_costs_decide_alike_on_dense_and_sparse_probabilities():
    estimator = KernelLogisticCV()
    estimator.classes_ = np.array(["a", "b", "c"])
    proba = np.array([[0.7, 0.3, 0], [0.9, 0.1, 0], [0, 0.2, 0.8]])
    for given in proba, sparse.csr_array(proba):
        predicted, confidence = adapt(estimator, {"a": 1, "b": 3, "c": 1})._decide(given)
        assert (predicted.tolist(), confidence.tolist()) == (["b", "a", "c"], [0.3, 0.9, 0.8])


@pytest.mark.parametrize(
    ("method", "own"), [("scm", {"covering"}), ("flat", {"kernel"}), ("svm", set())]
)
def test_a_job_depends_on_its_own_learner_and_adapter_alone(monkeypatch, method, own):
    asked = []
    monkeypatch.setattr(fingerprint, "code", lambda *names: asked.extend(names))
    jobs.fit_job(load(), "glass", method, None, {}, None)
    files, learners = fingerprint._reach(tuple(asked))[0], {"covering", "kernel"}
    assert {file.parent.name for file in files} & learners == own
    assert {file.stem for file in files if file.parent.name == "families"} & learners == own
