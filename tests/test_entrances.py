"""The flags, the config and the Python class lead to one fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import coverleaf
from coverleaf import config
from coverleaf.bench.workflow.planning import jobs
from coverleaf.bench.workflow.running import fit
from coverleaf.bench.workflow.running.prepare import prepare
from coverleaf.bench.workflow.specs import FitJob
from coverleaf.cli import main
from coverleaf.commands.options import build_parser
from coverleaf.commands.training import table_spec
from coverleaf.features.encoders import extras
from coverleaf.pipeline import learner
from coverleaf.reading.spec import TableSpec

JOBS = {"11": "Bäcker", "12": "Fleischer", "21": "Fahrer", "22": "Lehrer"}
TOWNS = ["Kiel", "Mainz", "Bonn", "Jena", "Ulm", "Trier", "Fulda", "Gera", "Hof", "Celle"]


@pytest.fixture
def folds(tmp_path, monkeypatch):
    """Writes the tables, and lists the folds of each fit. Endings make German copies."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = [
        (f"{job}{ending} {town}", code, rng.integers(50) + 10 * int(code[0]), rng.normal())
        for code, job in JOBS.items()
        for town in TOWNS
        for ending in ("", "n")
    ]
    table = pd.DataFrame(rows, columns=["text", "code", "age", "pay"])
    table.to_csv("train.csv", index=False)
    new = table[::10].assign(text=table.text + " Nord", age=table.age + 1)
    new.to_csv("new.csv", index=False)

    seen, build = [], learner.build

    def recording(method, split):
        seen.append([(fit.tolist(), held.tolist()) for fit, held in split.folds])
        return build(method, split)

    monkeypatch.setattr(learner, "build", recording)
    return seen


def by_flags(*flags):
    assert main(["fit", "train.csv", "--target", "code", *map(str, flags), "--out", "m"]) == 0
    answers = coverleaf.load("m").predict(pd.read_csv("new.csv"))
    return answers.prediction.tolist(), answers.confidence.to_numpy()


def by_config(method, **keys):
    entries = config.load()
    table = {"path": "train.csv", "test": "new.csv", "target": "code", "split": {"distinct": True}}
    entries["datasets"]["d"] = table | keys | {"tune": False, "embeddings": False}
    prepare(replace(jobs.prepare_job(entries, "d", [0], 5), output="d.joblib"))
    entries["datasets"]["d"] = table | keys
    job = jobs.fit_job(entries, "d", method, "d.joblib", {}, None)
    arrays = fit.run(replace(FitJob.from_json(job.to_json()), compiled={})).arrays
    return arrays["0/predicted"].tolist(), arrays["0/confidence"]


def assert_same(first, second):
    """Each is a list of answers, and their confidences. `predict` gives those to four places."""
    assert first[0] == second[0]
    np.testing.assert_allclose(first[1], second[1], atol=1e-4)


def test_text_gets_the_same_folds_and_answers_in_its_own_language(folds):
    flags = by_flags("--text", "text", "--prefix-codes", "--language", "German")
    keys = by_config("hierarchical", text="text", taxonomy="prefixes", language="german")
    assert_same(flags, keys)
    assert folds[0] == folds[1]
    for _, held in folds[0]:
        assert {row ^ 1 for row in held} == set(held)  # a row and its plural are held out together


def test_a_table_gets_the_same_folds_and_answers_once_its_scale_is_stated(folds):
    flags = by_flags("--drop", "text", "--categorical", "code", "--keep-examples")
    keys = by_config("kernel-logistic", drop="text", categorical="code", scale="standard")
    assert_same(flags, keys)
    assert folds[0] == folds[1]


def test_every_key_of_a_table_has_a_flag():
    words = "t.csv --test u.csv --target a --text b --with c --weight d --drop e --categorical f "
    words += "--numeric g --levels h --names-file i --book-sheet j --book-columns k --encoding l "
    words += "--separator ; --decimal , --sheet m --header 2 --missing n --features words "
    words += "--language none --embeddings --tune --scale range --range o=0:1 --quotes plain"
    lines = [
        f"compare {words}",
        "compare t.csv --order a --date-format %Y --code-book b --extra-code c",
        "compare t.csv --as-is a --prefix-codes --inner-codes own --target a --code-separator ;",
        "fit t.csv --groups a --id b --out m",
    ]
    specs = [table_spec(build_parser().parse_args(line.split())) for line in lines]
    assert {key for spec in specs for key in spec.stated()} >= set(TableSpec.config_keys())
    assert all(TableSpec.of(spec.stated()) == spec for spec in specs)


@pytest.mark.skipif(not extras.has("encoders"), reason="needs torch")
def test_a_tuned_encoder_gets_the_same_folds_and_answers_from_python_too(folds, tiny):
    book = pd.DataFrame({"code": ["1", "11", "12", "13", "2", "21", "22"]})
    titles = ["Essen", "Backen", "Schlachten", "Brauen", "Dienste", "Lenken", "Unterrichten"]
    book.assign(title=titles).to_csv("book.csv", index=False)
    words = "--text", "text", "--code-book", "book.csv", "--language", "german"
    flags = by_flags(*words, "--embeddings", tiny, "--tune")
    table = {"text": "text", "code_book": "book.csv", "language": "german"}
    keys = by_config("hierarchical", **table, embeddings=str(tiny), tune=True)
    rows, tree = pd.read_csv("train.csv", dtype=str), coverleaf.read_code_book("book.csv")
    model = coverleaf.TunedTextClassifier(tiny, taxonomy=tree, language="german")
    texts = pd.read_csv("new.csv").text
    model.fit(rows.text, rows.code)
    assert_same(flags, (model.predict(texts).tolist(), model.predict_proba(texts).max(axis=1)))
    assert_same(flags, keys)
    assert folds[0] == folds[1] == folds[2]
    title, other = model.predict_proba(["Brauen", "Lenken"])[:, model.classes_ == "13"]
    assert title > 2 * other  # only the book has this code, and its title was learned
