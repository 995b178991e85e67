"""Model files. Those in model/kept/ were written by a release, and must never be regenerated."""

import csv
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from coverleaf.errors import InputError
from coverleaf.model.archive import VERSION, read_archive, write_archive
from coverleaf.model.saved import Model

KEPT = Path(__file__).parents[1] / "model/kept"


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.model")), ids=lambda path: path.stem)
def test_a_kept_file_still_gives_its_answers(coverleaf, path):
    answers = path.with_suffix(".csv")
    expected = list(csv.DictReader(answers.read_text().splitlines()))
    if (sparse_rows := path.with_suffix(".svm")).exists():
        rows, ending = coverleaf("predict", path, sparse_rows).rows, ""
    else:
        explain = ["--explain"] * ("why" in expected[0])
        rows, ending = coverleaf("predict", path, answers, *explain).rows, "_2"
    assert len(rows) == len(expected) > 0
    for row, then in zip(rows, expected, strict=True):
        for name in {"prediction", "why", "nearest_1"}.intersection(then):
            assert row[name + ending] == then[name]
        confidence = float(row["confidence" + ending])
        assert confidence == pytest.approx(float(then["confidence"]), abs=2e-4)
    assert coverleaf("show", path).code == 0


def test_every_version_has_a_kept_file():
    kept = {path.name.split("-")[0] for path in KEPT.glob("*.model")}
    assert kept == {f"v{version + 1}" for version in range(VERSION)}


def test_a_state_comes_back_whole(tmp_path):
    write_archive(tmp_path / "m", {"a": [np.array(["é"]), np.int64(3)], "b": {"c": -np.inf}})
    assert read_archive(tmp_path / "m")[0] == {"a": [np.array(["é"]), 3], "b": {"c": -np.inf}}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_archive(tmp_path / "m", {"a": 1})
    with pytest.raises(ValueError, match="pickle"):
        write_archive(tmp_path / "m", {"a": np.array([object()])})
    assert read_archive(tmp_path / "m") == ({"a": 1}, VERSION)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_a_file_cut_anywhere_says_so(tmp_path):
    whole = (KEPT / "v1-scm.model").read_bytes()
    for size in range(0, len(whole), 97):
        (tmp_path / "m").write_bytes(whole[:size])
        with pytest.raises(InputError, match="cut off"):
            Model.load(tmp_path / "m")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": VERSION + 1}, "upgrade Coverleaf"),
        ({"format": "another program's"}, "not a Coverleaf model"),
        ({"state": {"class": "TextFeatures"}}, "unknown estimator"),
        ({"state": {}}, "damaged"),
        ({"state": {"$array": "objects.npy"}}, "allow_pickle"),
    ],
)
def test_newer_and_foreign_files_are_refused(tmp_path, change, message):
    objects = io.BytesIO()
    np.save(objects, np.array([{}]))
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        index = {"format": "coverleaf model", "version": 1} | change
        archive.writestr("model.json", json.dumps(index))
        archive.writestr("objects.npy", objects.getvalue())
    with pytest.raises(InputError, match=message):
        Model.load(tmp_path / "m")


def edited(name, change):
    """A copy of a kept file, after `change` has altered its state."""
    with zipfile.ZipFile(KEPT / name) as source, zipfile.ZipFile("m", "w") as copy:
        index = json.loads(source.read("model.json"))
        change(index["state"])
        for each in source.namelist():
            copy.writestr(each, json.dumps(index) if each == "model.json" else source.read(each))
    return "m"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("v1-scm.model", lambda state: state["features"]["columns"].pop()),
        ("v1-scm.model", lambda state: state["features"]["columns"][0].update(unit=0)),
        ("v1-scm.model", lambda state: state["held_out"].pop("lead")),
        ("v1-scm.model", lambda state: state["about"].update(target=None)),
        ("v1-hierarchical.model", lambda state: state["about"].update(text=[3])),
        ("v1-hierarchical.model", lambda state: state["estimator"]["fitted"].update(objective="")),
        ("v1-hierarchical.model", lambda state: state["estimator"]["classes"].pop()),
        ("v1-hierarchical.model", lambda state: state["features"]["terms"][0].pop()),
        ("v2-hierarchical.model", lambda state: state["estimator"]["classes"].reverse()),
    ],
)
def test_an_edited_file_gets_a_message(coverleaf, name, change):
    result = coverleaf("show", edited(name, change))
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "damaged" in result.err
