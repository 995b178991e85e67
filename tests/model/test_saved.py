from pathlib import Path

import pandas as pd
import pytest

import coverleaf
from coverleaf.errors import InputError

KEPT = Path(__file__).parent / "kept"


def kept(name):
    return coverleaf.load(KEPT / f"{name}.model"), pd.read_csv(KEPT / f"{name}.csv", dtype=str)


def test_texts_need_no_data_frame():
    model, rows = kept("v2-hierarchical")
    (column,) = model.record.text
    texts, expected = rows[column].tolist(), model.predict(rows, top=2)
    for given in (texts, rows[column], {column: texts}, rows.to_dict("records")):
        assert model.predict(given, top=2).equals(expected)
    for given in (texts[0], {column: texts[0]}):
        assert model.predict(given, top=2).equals(expected[:1])


@pytest.mark.parametrize("name", ["v2-scm", "v2-text-with-columns"])
def test_other_columns_need_their_names(name):
    model, rows = kept(name)
    assert model.predict(rows.iloc[0].to_dict()).equals(model.predict(rows[:1]))
    with pytest.raises(InputError, match="named columns"):
        model.predict("a text")


@pytest.mark.parametrize("given", [None, 3, [], {}, [["a"]], ["a", {}], {"a": [1], "b": [1, 2]}])
def test_anything_else_gets_a_message(given):
    with pytest.raises(InputError):
        kept("v2-hierarchical")[0].predict(given)


def test_only_a_model_with_an_encoder_takes_its_folder(tmp_path):
    with pytest.raises(InputError, match="has no encoder"):
        coverleaf.load(KEPT / "v3-text.model", encoder=tmp_path)
