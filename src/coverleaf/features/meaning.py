"""Texts to sentence embeddings: rows of unit length that lie close when the texts mean alike."""

from __future__ import annotations

import hashlib
import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_info
from tqdm import tqdm

from coverleaf.errors import InputError
from coverleaf.features.words import strings

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # unless the encoder states its own limit
_BATCH_TOKENS = 2048
_ONNX = ("onnx/model.onnx", "model.onnx")

# From texts to pairs of their positions and vectors, a batch at a time.
Encoder = Callable[[list[str]], Iterator[tuple[Any, np.ndarray]]]


class TextEmbeddings(TransformerMixin, BaseEstimator):
    """Turn strings into dense rows of unit length, with a pretrained sentence encoder.

    model: a name on the Hugging Face hub, or a folder. ONNX weights need `coverleaf[embeddings]`.
        Other encoders in the sentence-transformers format need `coverleaf[encoders]`.

    `fit` learns nothing from the texts. It notes the encoder's `checksum_`, and `transform` then
    refuses any other encoder. A missing text is read as an empty one.
    """

    def __init__(self, model: str | Path = DEFAULT_MODEL) -> None:
        self.model = model

    def fit(self, X: Any = None, y: Any = None) -> Self:
        folder = _folder(str(self.model), None)
        is_local = Path(self.model).expanduser().is_dir()
        # The hub names a snapshot's folder by its commit, which outlives updates to the model.
        self.revision_ = None if is_local else folder.name
        self.checksum_ = _checksum(folder)
        return self

    def transform(self, X: Any) -> np.ndarray:
        if not hasattr(self, "checksum_"):
            self.fit()
        folder = _folder(str(self.model), self.revision_)
        if _checksum(folder) != self.checksum_:
            raise InputError(
                f"{self.model} is not the encoder that this model was fitted with, whose checksum "
                f"starts with {self.checksum_[:12]}; restore that encoder, or fit again"
            )
        threads = min((pool["num_threads"] for pool in threadpool_info()), default=1)
        encode = _encoder(folder, self.checksum_, threads)
        place: dict[str, int] = {}
        rows = [place.setdefault(_tidy(text), len(place)) for text in strings(X)]
        texts = list(place) or [""]
        vectors: dict[int, np.ndarray] = {}
        with tqdm(desc="Embedding", total=len(texts), unit=" texts", disable=None, delay=1) as bar:
            for positions, batch in encode(texts):
                vectors.update(zip(positions, normalize(batch.astype(np.float32)), strict=True))
                bar.update(len(batch))
        return np.array([vectors[row] for row in range(len(texts))])[rows]

    def _to_state(self) -> dict[str, Any]:
        model = self.model if self.revision_ else Path(self.model).expanduser().resolve()
        return {"model": str(model), "revision": self.revision_, "checksum": self.checksum_}

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> Self:
        embeddings = cls(state["model"])
        embeddings.revision_, embeddings.checksum_ = state["revision"], state["checksum"]
        return embeddings

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _needed(module: str, extra: str, why: str = "embeddings need an extra") -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(f"{why}: pip install 'coverleaf[{extra}]' ({error})") from error


def _folder(model: str, revision: str | None) -> Path:
    """The encoder's files, fetched into the hub's cache if they are not on this machine."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    hub = _needed("huggingface_hub", "embeddings")
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import disable_progress_bars

    def fetch(*patterns: str) -> Path:
        return Path(hub.snapshot_download(model, revision=revision, allow_patterns=list(patterns)))

    try:
        with disable_progress_bars():
            folder = fetch("*.json", *(f"{name}*" for name in _ONNX))
            if not _onnx_file(folder):
                _sentence_transformers(model)  # before a download that could not be used
                fetch("*.safetensors", "*.model", "vocab.txt", "merges.txt")
    except HFValidationError as error:
        raise InputError(f"the encoder {model} is neither a folder nor a hub name") from error
    except OSError as error:
        raise InputError(
            f"the encoder {model} is no folder here, and could not be fetched from the Hugging "
            f"Face hub ({type(error).__name__}). Check the name and the network, or run "
            f"`hf download {model} --local-dir FOLDER` elsewhere and give --embeddings FOLDER"
        ) from error
    return folder


def _onnx_file(folder: Path) -> Path | None:
    return next((folder / name for name in _ONNX if (folder / name).is_file()), None)


def _checksum(folder: Path) -> str:
    """SHA-256 over the weights and the tokenizer, wherever they are kept."""
    onnx = _onnx_file(folder)
    weights = sorted(onnx.parent.glob(f"{onnx.name}*") if onnx else folder.rglob("*.safetensors"))
    files = [*weights, folder / "tokenizer.json"]
    if not weights or not files[-1].is_file():
        raise InputError(
            f"{folder} holds no encoder: expected tokenizer.json, and weights as "
            f"{', '.join(_ONNX)} or model.safetensors"
        )
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@lru_cache(maxsize=1)
def _encoder(folder: Path, checksum: str, threads: int) -> Encoder:
    onnx = _onnx_file(folder)
    try:
        return _onnx_encoder(folder, onnx, threads) if onnx else _torch_encoder(folder, threads)
    except InputError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(f"the encoder in {folder} cannot be loaded: {error}") from error


def _onnx_encoder(folder: Path, weights: Path, threads: int) -> Encoder:
    def setting(file: str, key: str, default: Any) -> Any:
        path = folder / file
        return json.loads(path.read_bytes()).get(key, default) if path.is_file() else default

    runtime, tokenizers = _needed("onnxruntime", "embeddings"), _needed("tokenizers", "embeddings")
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(setting("sentence_bert_config.json", "max_seq_length", MAX_TOKENS))
    first_only = setting("1_Pooling/config.json", "pooling_mode_cls_token", False)
    first_only |= setting("1_Pooling/config.json", "pooling_mode", "") == "cls"
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    session = runtime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def encode(texts: list[str]) -> Iterator[tuple[Any, np.ndarray]]:
        # Texts of one length need no padding, so no work is wasted and none affects another.
        by_length = defaultdict(list)
        for position, text in enumerate(texts):
            ids = np.array(tokenizer.encode(text).ids, dtype=np.int64)
            by_length[len(ids)].append((position, ids))
        for length, group in by_length.items():
            size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(group), size):
                positions, rows = zip(*group[start : start + size], strict=True)
                ids = np.array(rows)
                feed = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
                states = session.run(None, {i.name: feed[i.name] for i in session.get_inputs()})[0]
                if states.ndim == 3:  # a vector for each token
                    states = states[:, 0] if first_only else states.mean(axis=1)
                yield positions, states

    return encode


def _sentence_transformers(model: str | Path) -> Any:
    why = f"{model} has no ONNX weights, so it needs a larger extra"
    return _needed("sentence_transformers", "encoders", why)


def _torch_encoder(folder: Path, threads: int) -> Encoder:
    model = _sentence_transformers(folder).SentenceTransformer(str(folder), device="cpu")
    import_module("torch").set_num_threads(threads)

    def encode(texts: list[str]) -> Iterator[tuple[Any, np.ndarray]]:
        order = np.argsort([len(text) for text in texts])
        for positions in np.array_split(order, -(-len(texts) // 64)):
            yield positions, model.encode([texts[p] for p in positions], show_progress_bar=False)

    return encode
