"""These tests run the real default encoder, which the first of them downloads."""

import shutil
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from coverleaf import TextEmbeddings
from coverleaf.errors import InputError
from coverleaf.features import meaning

TEXTS = ["physician", "medical doctor", "lorry driver", "drives a heavy goods truck all day"]


@pytest.fixture(scope="module")
def fitted():
    pytest.importorskip("onnxruntime")
    return TextEmbeddings().fit(TEXTS)


@pytest.fixture
def folder(fitted, tmp_path):
    source = meaning._folder(fitted.model, fitted.revision_)
    (tmp_path / "model.onnx").symlink_to(source / "onnx/model.onnx")
    shutil.copy(source / "tokenizer.json", tmp_path)
    return tmp_path


def test_texts_that_mean_alike_lie_close(fitted):
    rows = fitted.transform(TEXTS)
    assert (rows @ rows.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_rows_equal_a_masked_mean_over_a_padded_batch(fitted, folder):
    import onnxruntime
    import tokenizers

    batch = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).encode_batch(TEXTS)
    ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
    feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
    states = onnxruntime.InferenceSession(folder / "model.onnx").run(None, feed)[0]
    slow = (states * mask[..., None]).sum(axis=1)
    slow /= np.linalg.norm(slow, axis=1, keepdims=True)
    assert_allclose(fitted.transform(TEXTS), slow, atol=1e-5)

    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    first = states[:, 0] / np.linalg.norm(states[:, 0], axis=1, keepdims=True)
    assert_allclose(TextEmbeddings(folder).fit_transform(TEXTS), first, atol=1e-5)


def test_odd_texts_give_rows_of_unit_length(fitted):
    rows = fitted.transform(pd.Series([None, "", "ζζζ 🙂", "word " * 5000]))
    assert_allclose(np.linalg.norm(rows, axis=1), 1, rtol=1e-5)
    assert fitted.transform([]).shape == (0, rows.shape[1])


def test_each_distinct_text_is_embedded_once_within_the_thread_limit(fitted, monkeypatch):
    seen, real = [], meaning._encoder

    def spy(folder, checksum, threads):
        return lambda texts: seen.append((texts, threads)) or real(folder, checksum, threads)(texts)

    monkeypatch.setattr(meaning, "_encoder", spy)
    with threadpool_limits(1):
        rows = fitted.transform(["head chef", "nurse", " head\u00a0 chef\n"])
    assert seen == [(["head chef", "nurse"], 1)]
    assert (rows[0] == rows[2]).all()


def test_a_saved_state_takes_a_copy_of_its_encoder_and_refuses_another(fitted, folder):
    moved = TextEmbeddings._from_state(fitted._to_state()).set_params(model=folder)
    assert_allclose(moved.transform(TEXTS), fitted.transform(TEXTS), atol=1e-6)
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").write_bytes(b"other weights")
    with pytest.raises(InputError, match="not the encoder that this model was fitted with"):
        moved.transform(TEXTS)
    with pytest.raises(InputError, match="cannot be loaded"):
        TextEmbeddings(folder).fit_transform(TEXTS)


def test_a_wrong_folder_is_named(fitted, tmp_path):
    with pytest.raises(InputError, match="holds no encoder"):
        TextEmbeddings(tmp_path).fit()
    with pytest.raises(InputError, match="neither a folder nor a hub name"):
        TextEmbeddings(tmp_path / "absent").fit()


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    for module in ("huggingface_hub", "sentence_transformers"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r"pip install 'coverleaf\[embeddings\]'"):
        TextEmbeddings().fit()
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "tokenizer.json").touch()
    with pytest.raises(InputError, match=r"pip install 'coverleaf\[encoders\]'"):
        TextEmbeddings(tmp_path).fit_transform(TEXTS)


def test_without_the_network_the_message_says_what_to_do(fitted, monkeypatch, tmp_path):
    with socket.socket() as closed:  # bound but not listening, so it refuses connections
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        code = "import coverleaf; coverleaf.TextEmbeddings().fit()"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "--embeddings FOLDER" in done.stderr.splitlines()[-1]
