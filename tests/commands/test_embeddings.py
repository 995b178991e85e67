import pytest

from coverleaf.model.archive import read_archive

pytest.importorskip("onnxruntime")

JOBS = {
    "health": "doctor nurse surgeon dentist midwife paramedic radiographer pharmacist",
    "food": "chef baker waiter butcher barista caterer sommelier confectioner",
}


@pytest.fixture
def fit(coverleaf, tmp_path):
    rows = [f"{job},{code}" for code, jobs in JOBS.items() for job in jobs.split()]
    (tmp_path / "jobs.csv").write_text("\n".join(["job,code", *rows]))
    (tmp_path / "new.csv").write_text("job,code\nphysician,health\ncook,food\n")
    columns = "--target", "code", "--text", "job", "--features", "words"
    return lambda *more: coverleaf("fit", "jobs.csv", *columns, "--out", "m", *more)


def test_meaning_codes_words_that_training_lacked(coverleaf, fit):
    assert "encoder" not in fit("--embeddings").err
    said = coverleaf("predict", "m", "new.csv", "--explain").rows
    assert [row["prediction"] for row in said] == ["health", "food"]
    assert "all-MiniLM-L6-v2" in coverleaf("show", "m").out
    assert coverleaf("evaluate", "m", "new.csv", "--out", "checked").code == 0


def test_a_folder_without_an_encoder_is_one_line(fit, tmp_path):
    (tmp_path / "empty").mkdir()
    result = fit("--embeddings", "empty")
    assert (result.code, "holds no encoder" in result.err) == (1, True)


def test_a_compact_model_has_weights_for_the_meaning(coverleaf, fit, tmp_path):
    jobs = tmp_path / "jobs.csv"
    jobs.write_text(jobs.read_text().replace("\n", "\nsenior "))
    assert fit("--embeddings", "--compact").code == 0
    said = coverleaf("predict", "m", "new.csv").rows
    assert [row["prediction"] for row in said] == ["health", "food"]
    parts = read_archive(tmp_path / "m")[0]["estimator"]["expansion"]["parts"]
    assert [part["coef"].shape for part in parts] == [(1, 2), (384, 2)]
    assert all(part["centres"] is part["landmarks"] is None for part in parts)
