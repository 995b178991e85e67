import pandas as pd
import pytest

from coverleaf.features.encoders.files import MULTILINGUAL_MODEL
from coverleaf.reading.load import read_table
from coverleaf.reading.spec import FLAGS, TableSpec

TEXTS = {
    "english": ["fell from the roof of a house", "cut his hand with a kitchen knife"],
    "french": ["est tombé du toit de la maison", "s'est coupé la main avec un couteau"],
    "japanese": ["家の屋根から落ちた", "包丁で手を切った"],
}


def saved(path, language, rows=10):
    texts = [f"{TEXTS[language][n % 2]} {n}" for n in range(rows)]
    pd.DataFrame({"text": texts, "code": ["a", "b"] * (rows // 2)}).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("language", "keys", "stemmer", "encoder"),
    [
        ("english", {"embeddings": True}, "english", True),
        ("french", {}, "french", False),
        ("french", {"embeddings": True}, "french", MULTILINGUAL_MODEL),
        ("french", {"tune": True}, "french", MULTILINGUAL_MODEL),
        ("french", {"embeddings": "mine"}, "french", "mine"),
        ("french", {"embeddings": True, "language": "none"}, None, MULTILINGUAL_MODEL),
        ("french", {"embeddings": True, "language": "english"}, "english", True),
        ("english", {"embeddings": True, "language": "German"}, "german", MULTILINGUAL_MODEL),
        ("japanese", {"embeddings": True}, None, MULTILINGUAL_MODEL),
    ],
)
def test_the_language_decides_the_stems_and_the_encoder(tmp_path, language, keys, stemmer, encoder):
    table = {"path": saved(tmp_path / "t.csv", language), "target": "code", "text": "text"}
    spec = TableSpec.of(table | keys)
    data = read_table(spec)
    spec = spec.for_rows(data, FLAGS)
    assert (spec.language, data.spelling.stemmer, spec.embeddings) == (stemmer, stemmer, encoder)
    assert spec.for_rows(data, FLAGS) == spec == TableSpec.of(spec.stated())


def test_the_test_rows_have_no_say(tmp_path):
    files = {
        "path": saved(tmp_path / "a.csv", "french"),
        "test": saved(tmp_path / "b.csv", "english", 80),
    }
    assert read_table(TableSpec.of(files | {"target": "code", "text": "text"})).language == "french"
