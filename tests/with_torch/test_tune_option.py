"""`--tune` through the commands, and its config key through the workflow."""

import io
import shutil
import zipfile
from functools import partial

import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose

from coverleaf import load
from coverleaf.cli import main
from coverleaf.features.encoders import tuner
from coverleaf.files import SHIPPED
from coverleaf.pipeline import tuning

COLUMNS = "--target", "code", "--text", "title", "--features", "words", "--prefix-codes"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        found = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert found == code, err
        return " ".join((out + err).split())

    return run


@pytest.fixture
def fit_tiny(run, tiny, coded, monkeypatch):
    monkeypatch.setattr(tuning, "_LEAST_GAIN", -1e9)
    table = pd.DataFrame({"title": coded[0], "code": coded[1], "shop": list("ab") * 200})
    table.assign(trust=[1, 2, 0.5, 1] * 100)[:120].to_csv("old.csv", index=False)
    shutil.copytree(tiny, "encoder")
    return partial(
        run, "fit", "old.csv", *COLUMNS, "--tune", "--embeddings", "encoder", "--out", "m"
    )


def test_a_real_tuning_is_saved_and_predicts(run):
    jobs = pd.read_csv(SHIPPED / "data/examples/soc.csv", dtype=str)
    jobs = jobs.assign(code=jobs.code.str[:3]).sample(900, random_state=0)
    jobs[:700].to_csv("old.csv", index=False)
    (new := jobs[700:]).to_csv("new.csv", index=False)

    said = run("fit", "old.csv", *COLUMNS, "--tune", "--out", "m", "--suspects", "doubts.csv")
    assert "which helped on" in said, said
    assert "rows kept from the tuning" in said
    model = load("m")
    assert len(model.held_out) < 150
    assert 0 < len(pd.read_csv("doubts.csv")) < len(model.held_out)
    assert {name.split(".")[-1] for name in zipfile.ZipFile("m").namelist()} == {"npy", "json"}
    encoder = model.features.encoder_
    assert f"revision {encoder.revision_}, checksum {encoder.checksum_}" in run("show", "m")

    run("predict", "m", "new.csv", "--explain", "--accuracy", 0.8, "--out", "coded.csv")
    coded = pd.read_csv("coded.csv", dtype={"code": str, "prediction": str})
    assert (accuracy := (coded.prediction == coded.code).mean()) > 0.45  # of 30 codes
    assert coded.why.str.contains("meaning").any()
    assert f"{accuracy:.1%}" in run("evaluate", "m", "new.csv", "--out", "checked")

    assert_allclose(model.predict(new).confidence.astype(float), coded.confidence, atol=1e-3)
    encoder.tuning_ = None
    assert abs(model.predict(new).confidence.to_numpy(float) - coded.confidence).mean() > 0.05


def test_the_saved_weights_give_the_vectors_that_were_fitted(fit_tiny, monkeypatch):
    splits, tune = [], tuning.tune
    monkeypatch.setattr(tuning, "tune", lambda *given: splits.append(tune(*given)) or splits[0])
    fit_tiny("--with", "shop", "--weight", "trust")
    old = pd.read_csv("old.csv", dtype=str)
    again = load("m").features.transform(old.title, old[["shop"]])
    assert list(splits[0].blocks) == ["words", "meaning", "shop"]
    assert_allclose(again.toarray(), splits[0].X_final.toarray(), atol=0.02)
    assert abs(again - splits[0].X_final).sum() < abs(again - splits[0].X_train).sum() / 3


def test_a_changed_base_encoder_is_refused(fit_tiny, run, tmp_path):
    fit_tiny()
    with (tmp_path / "encoder/model.safetensors").open("ab") as weights:
        weights.write(b" ")
    assert "is not the encoder that this model" in run("predict", "m", "old.csv", code=1)


def test_torch_keeps_to_the_cores(fit_tiny, monkeypatch):
    counts, forward = set(), tuner.Head.forward
    monkeypatch.setattr(
        tuner.Head, "forward", lambda *given: counts.add(torch.get_num_threads()) or forward(*given)
    )
    torch.set_num_threads(2)
    fit_tiny("--cores", 1)
    assert counts == {1}


def test_a_terminal_sees_the_time_left_and_ctrl_c_is_quiet(fit_tiny, monkeypatch, tmp_path):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(tuner, "tqdm", partial(tuner.tqdm, file=terminal))

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tuner.Head, "forward", interrupt)
    assert fit_tiny(code=130).endswith("texts coverleaf: interrupted")
    assert "Tuning:   0%" in terminal.getvalue()
    assert not (tmp_path / "m").exists()


def test_compare_races_the_fine_tuned_peer(fit_tiny, run):
    options = "--tune", "--embeddings", "encoder", "--methods", "fine-tuned", "--cores", 1
    run("compare", "old.csv", *COLUMNS, *options, "--out", "race")
    found = pd.read_csv("race/reports/compare/results.csv").set_index(["method", "metric"]).value
    assert found["tuned", "accuracy"] > 60
    assert found["tuned", "tuning_cpu_seconds"] < found["tuned", "fit_cpu_seconds"]
    assert found["fine-tuned", "held_out_rows"] == 28
