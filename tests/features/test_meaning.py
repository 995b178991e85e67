"""These tests run the real default encoder, which the first of them downloads."""

import json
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
from coverleaf.features.encoders import running
from coverleaf.features.meaning import small_letters

TEXTS = ["physician", "medical doctor", "lorry driver", "drives a heavy goods truck all day"]


@pytest.fixture(scope="module")
def fitted():
    pytest.importorskip("onnxruntime")
    return TextEmbeddings().fit(TEXTS)


@pytest.fixture
def folder(fitted, tmp_path):
    source = fitted._files().folder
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
    with pytest.warns(UserWarning, match="only 512 tokens of a text, which cuts 1 of 3 distinct"):
        rows = fitted.transform(
            pd.Series([None, "", "ζζζ 🙂 \ud83d", "word " * 5000], dtype=object)
        )
    assert_allclose(np.linalg.norm(rows, axis=1), 1, rtol=1e-5)
    assert fitted.transform([]).shape == (0, rows.shape[1])


def test_each_distinct_text_is_embedded_once_within_the_thread_limit(fitted, monkeypatch):
    from coverleaf.features.encoders.on_onnx import OnnxEncoder

    seen, real = [], OnnxEncoder.batches

    def spy(self, texts):
        seen.append((texts, self.session.get_session_options().intra_op_num_threads))
        return real(self, texts)

    monkeypatch.setattr(OnnxEncoder, "batches", spy)
    running._checked_and_loaded.cache_clear()
    with threadpool_limits(1):
        rows = fitted.transform(["head chef", "nurse", " Head\u00a0 CHEF\n"])
    assert seen == [(["head chef", "nurse"], 1)]
    assert (rows[0] == rows[2]).all()


def test_a_saved_state_takes_a_copy_of_its_encoder_and_refuses_another(fitted, folder):
    for name in ("config.json", "tokenizer_config.json"):
        shutil.copy(fitted._files().folder / name, folder)
    moved = TextEmbeddings._from_state(fitted._to_state())
    moved.move_to(folder)
    assert_allclose(moved.transform(TEXTS), fitted.transform(TEXTS), atol=1e-6)
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").write_bytes(b"other weights")
    running._checked_and_loaded.cache_clear()  # as in the next process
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


def test_settings_count_in_the_checksum_but_not_in_an_older_models(folder):
    mean = TextEmbeddings(folder).fit()
    rows, old = mean.transform(TEXTS), TextEmbeddings(folder).pin(None, "first")._to_state()
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_max_tokens": true}')
    running._checked_and_loaded.cache_clear()
    with pytest.raises(InputError, match="not the encoder that this model was fitted with"):
        mean.transform(TEXTS)
    assert not np.allclose(TextEmbeddings(folder).transform(TEXTS), rows, atol=0.01)
    again = TextEmbeddings._from_state(TextEmbeddings._from_state(old)._to_state())
    assert_allclose(again.transform(TEXTS), rows, atol=1e-6)


@pytest.mark.parametrize(
    ("file", "content", "named"),
    [
        (
            "modules.json",
            [
                {"type": f"sentence_transformers.models.{kind}", "path": path}
                for kind, path in [("Transformer", ""), ("Pooling", "1"), ("Dense", "2")]
            ],
            "a Dense module",
        ),
        ("modules.json", [{"type": "mine.Transformer", "path": ""}], "a mine.Transformer module"),
        ("sentence_bert_config.json", {"model_args": {"a": 1}}, "the setting model_args"),
    ],
)
def test_a_step_that_onnx_would_leave_out_is_refused(folder, file, content, named):
    (folder / file).write_text(json.dumps(content))
    with pytest.raises(InputError, match=f"has {named}, which needs torch"):
        TextEmbeddings(folder).fit()


def test_positions_are_fed_to_a_network_that_asks_for_them(fitted):
    feed = fitted._network()._feed(np.full((2, 3), 7))
    assert feed["position_ids"].tolist() == [[0, 1, 2]] * 2


def test_columns_have_names_for_a_data_frame(fitted):
    table = TextEmbeddings().set_output(transform="pandas").fit_transform(TEXTS)
    assert list(table.columns[[0, -1]]) == ["meaning 1", "meaning 384"]


FETCH = """
import coverleaf
saved = {"model": "some/encoder", "revision": "a" * 40, "checksum": ""}
saved |= {"way": "best", "tuning": None, "lowercase": True}
for encoder in coverleaf.TextEmbeddings(), coverleaf.TextEmbeddings._from_state(saved):
    try:
        encoder.transform(["nurse"])
    except coverleaf.errors.InputError as error:
        print(error)
"""


def test_without_the_network_the_message_says_what_to_do(fitted, monkeypatch, tmp_path):
    with socket.socket() as closed:  # bound but not listening, so it refuses connections
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        done = subprocess.run([sys.executable, "-c", FETCH], capture_output=True, text=True)
    new, saved = done.stdout.splitlines()
    assert "--embeddings FOLDER" in new
    assert f"hf download some/encoder --revision {'a' * 40}" in saved
    assert "--encoder FOLDER" in saved


@pytest.fixture
def requests(monkeypatch):
    """The hub is down. This lists what it was asked."""
    asked = []

    class RemoteProtocolError(Exception):
        pass

    def cut(model, **options):
        asked.append(model)
        raise RemoteProtocolError

    monkeypatch.setattr("huggingface_hub.snapshot_download", cut)
    return asked


def test_an_error_of_the_hubs_http_library_is_one_line(fitted, requests):
    with pytest.raises(InputError, match=r"could not be fetched .*\(RemoteProtocolError\)"):
        TextEmbeddings("some/encoder").fit()


def test_a_cached_encoder_needs_no_hub_and_is_checked_once(fitted, requests, monkeypatch):
    running._checked_and_loaded.cache_clear()
    saved = TextEmbeddings._from_state(fitted._to_state())
    rows = saved.transform(TEXTS)
    assert not requests
    assert TextEmbeddings().fit().checksum_ == fitted.checksum_
    monkeypatch.setattr("hashlib.file_digest", None)
    assert (saved.transform(TEXTS) == rows).all()


def test_small_letters_are_the_same_from_any_case():
    for text in "Straße", "οδός ΐ", "İstanbul ılık", "ǆungla", "Crème":
        forms = text, text.upper(), text.lower(), text.title(), text.swapcase()
        assert len(set(map(small_letters, forms))) == 1
    assert small_letters("ΟΔΌΣ CRÈME") == "οδός crème"
