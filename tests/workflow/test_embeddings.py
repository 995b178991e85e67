import os
import socket

import pandas as pd
import pytest

from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.config import load
from coverleaf.features.encoders import files

pytest.importorskip("onnxruntime")

# No word of a test row occurs in training, so only meaning can code it.
TRAIN = {
    "health": "doctor nurse surgeon dentist midwife paramedic",
    "food": "chef baker waiter butcher barista caterer",
}
TEST = {"health": "physician cardiologist pediatrician", "food": "cook pastry restaurant"}


def write(path, words):
    rows = [f"{word},{code}" for code, own in words.items() for word in own.split()]
    path.write_text("\n".join(["job,code", *rows]))


@pytest.fixture
def jobs(lab):
    write(lab.folder / "train.csv", TRAIN)
    write(lab.folder / "test.csv", TEST)
    entry = {"path": "train.csv", "test": "test.csv", "target": "code", "text": "job"}
    entry |= {"features": "words", "embeddings": True}
    lab.config["datasets"] = {"mine": entry}
    lab.config["methods"] = {"near": {"make": "sklearn.linear_model.RidgeClassifier"}}
    lab.config["experiments"]["own"] |= {"methods": ["near"], "repeats": 1}
    return entry


def test_a_run_embeds_once_and_reports_gaps(lab, jobs, tmp_path):
    lab.config["datasets"]["lost"] = jobs | {"embeddings": str(tmp_path), "experiments": ["own"]}
    output = lab.run(ok=False)
    assert "holds no encoder" in output
    results = pd.read_csv(lab.folder / "reports/own/results.csv").set_index(["dataset", "metric"])
    assert results.value["mine", "errors"] == 0
    del lab.config["datasets"]["lost"]
    lab.config["experiments"]["own"]["first_seed"] = 1
    assert "Embedding texts" not in lab.run()


def planned(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    config = load()
    for part, entries in lab.config.items():
        config[part] |= entries
    plan = Plan(config)
    prepared = plan.job(plan.gather("own").cells[0].prepared, "mine")
    return config, plan.shared(prepared.embedded)


def test_a_node_finds_its_job_and_its_encoder_without_the_network(lab, jobs, monkeypatch):
    config, job = planned(lab, monkeypatch)
    files.find(job.encoder.model, job.encoder.revision)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    assert Plan(config).shared(job.output) == job
    assert Plan(config).shared(job.encoder.receipt) == job.encoder
    assert files.find(job.encoder.model, job.encoder.revision).onnx


def test_a_new_revision_runtime_or_weight_embeds_anew(lab, jobs, monkeypatch, tmp_path):
    from coverleaf.bench.workflow import fingerprint

    outputs = [planned(lab, monkeypatch)[1].output]
    monkeypatch.setattr(files, "cached_revision", lambda model: "a" * 40)
    outputs.append(planned(lab, monkeypatch)[1].output)
    version = fingerprint._version
    monkeypatch.setattr(
        fingerprint, "_version", lambda n: "0" if n == "onnxruntime" else version(n)
    )
    outputs.append(planned(lab, monkeypatch)[1].output)
    (folder := tmp_path / "encoder").mkdir()
    jobs["embeddings"] = os.fspath(folder)
    for weights in (b"old", b"new"):
        (folder / "model.onnx").write_bytes(weights)
        fingerprint.checksum.cache_clear()
        outputs.append(planned(lab, monkeypatch)[1].output)
    assert len(set(outputs)) == 5
