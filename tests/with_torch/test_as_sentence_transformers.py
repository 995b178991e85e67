"""One network has both ONNX and torch weights, so each folder is run both ways and compared."""

import json

import pytest
from numpy.testing import assert_allclose
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense

from coverleaf import TextEmbeddings
from coverleaf.features.encoders import files

TEXTS = ["Physician", "lorry DRIVER", "drives a heavy goods truck all day, " * 3, "", "a " * 300]
POOLING, STEPS = "1_Pooling/config.json", "sentence_bert_config.json"
WHOLE = "config_sentence_transformers.json"
PROMPT = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
ALL_POOLINGS = ["max", "cls", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]

pytestmark = pytest.mark.filterwarnings("ignore:The encoder reads only")


@pytest.fixture
def folder(tmp_path):
    source = files.find(files.DEFAULT_TUNABLE, way="torch").folder
    for file in source.rglob("*.*"):
        link = tmp_path / file.relative_to(source)
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(file)
    (tmp_path / "model.onnx").symlink_to(files.find(files.DEFAULT_MODEL).onnx[0])
    return tmp_path


def change(folder, name, edit):
    content = json.loads((folder / name).read_bytes())
    (folder / name).unlink()
    (folder / name).write_text(
        json.dumps(content + edit if name == "modules.json" else content | edit)
    )


def runs_on_onnx_and_agrees(folder):
    ours = TextEmbeddings(folder).fit()
    theirs = SentenceTransformer(str(folder)).encode(TEXTS, normalize_embeddings=True)
    assert_allclose(ours.transform(TEXTS), theirs, atol=1e-4)
    return ours._files().onnx is not None


@pytest.mark.parametrize(
    "edits",
    [
        {POOLING: {"pooling_mode": ALL_POOLINGS}, STEPS: {"max_seq_length": None}},
        {POOLING: {"pooling_mode_lasttoken": True, "pooling_mode_max_tokens": True}},
        {
            WHOLE: PROMPT | {"truncate_dim": 64},
            STEPS: {"max_seq_length": 12},
            "tokenizer_config.json": {"truncation_side": "left"},
        },
        {
            STEPS: {"do_lower_case": True},
            "tokenizer.json": {"normalizer": None},
            "tokenizer_config.json": {"do_lower_case": False},
        },
    ],
)
def test_onnx_takes_the_folders_settings(folder, edits):
    for name, edit in edits.items():
        change(folder, name, edit)
    assert runs_on_onnx_and_agrees(folder)


def test_a_dense_layer_is_left_to_torch(folder):
    (folder / "3_Dense").mkdir()
    Dense(384, 16).save(str(folder / "3_Dense"))
    step = {"idx": 3, "name": "3", "path": "3_Dense", "type": "sentence_transformers.models.Dense"}
    change(folder, "modules.json", [step])
    assert not runs_on_onnx_and_agrees(folder)


def test_a_prompt_outside_the_pooling_is_left_to_torch(folder):
    change(folder, WHOLE, PROMPT)
    change(folder, POOLING, {"include_prompt": False})
    assert not runs_on_onnx_and_agrees(folder)
