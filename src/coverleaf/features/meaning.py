"""Texts to sentence embeddings: rows of unit length that lie close when the texts mean alike."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from tqdm import tqdm

from coverleaf.errors import InputError
from coverleaf.features.encoders import running
from coverleaf.features.encoders.files import (
    DEFAULT_MODEL,
    Files,
    Way,
    find,
    find_again,
    is_folder,
)
from coverleaf.features.words import strings


class EncoderWarning(UserWarning):
    """The encoder does not read all of the texts."""


@dataclass(frozen=True, eq=False)
class Tuning:
    """How a tuning went. With no `weights` it did not help, or no row could be held out."""

    weights: dict[str, np.ndarray]  # those that changed, by their names in torch
    steps: int = 0
    held_rows: int = 0
    # The held-out log loss of the tuning's own head, on the frozen and on the tuned encoder.
    frozen_loss: float = 0
    tuned_loss: float = 0

    def __str__(self) -> str:
        if not self.held_rows:
            return "no rows can be held out to judge a tuning by, so the encoder stays frozen"
        losses = f"log loss {self.tuned_loss:.2f}, against {self.frozen_loss:.2f} frozen"
        judged = f"{self.held_rows:,} held-out rows ({losses})"
        if not self.weights:
            return f"it did not help on {judged}, so the encoder stays frozen"
        changed = sum(values.size for values in self.weights.values())
        return f"{self.steps:,} steps changed {changed:,} weights, which helped on {judged}"


class TextEmbeddings(TransformerMixin, BaseEstimator):
    """Turn strings into dense rows of unit length, with a pretrained sentence encoder.

    model: a name on the Hugging Face hub, or a folder. It is run as sentence-transformers would
        run it. ONNX weights need `coverleaf[embeddings]`. Other weights, and steps other than a
        prompt and pooling, need `coverleaf[encoders]`.
    lowercase: give the encoder small letters only. One that tells them from capitals reads a text
        in capitals badly.

    `fit` learns nothing from the texts. It notes the encoder's `checksum_`, and `transform` then
    refuses any other encoder. A missing text is read as an empty one.
    """

    tuning_: Tuning | None = None

    def __init__(self, model: str | Path = DEFAULT_MODEL, *, lowercase: bool = True) -> None:
        self.model = model
        self.lowercase = lowercase

    def fit(self, X: Any = None, y: Any = None) -> Self:
        return self.pin(None)

    def pin(self, revision: str | None, way: Way = "best") -> Self:
        """`fit`, to one commit of a model on the hub."""
        files = find(self.model, revision, way)
        self.revision_, self.checksum_, self.tuning_ = files.revision, files.checksum, None
        # Another machine might find ONNX weights that this one lacks, with another checksum.
        self._way = "torch" if way == "best" and not files.onnx else way
        return self

    def move_to(self, folder: str | Path) -> None:
        """Take the encoder from a folder. The checksum vouches that it is the same one."""
        if not is_folder(folder):
            raise InputError(f"the encoder's folder {folder} does not exist")
        self.model, self.revision_ = Path(folder).expanduser().resolve(), None
        self._network()

    def as_read(self, text: str) -> str:
        """What the encoder is given for a text."""
        return small_letters(tidy(text)) if self.lowercase else tidy(text)

    def transform(self, X: Any) -> np.ndarray:
        return self._embed(strings(X))

    def _embed(self, given: list[str]) -> np.ndarray:
        encoder = self._network()
        place: dict[str, int] = {}
        rows = [place.setdefault(self.as_read(text), len(place)) for text in given]
        texts = list(place) or [""]
        vectors: dict[int, np.ndarray] = {}
        cut = 0
        with tqdm(desc="Embedding", total=len(texts), unit=" texts", disable=None, delay=1) as bar:
            for positions, batch, long in encoder.batches(texts):
                vectors.update(zip(positions, normalize(batch.astype(np.float32)), strict=True))
                cut += long
                bar.update(len(batch))
        warn_of_cuts(cut, len(texts), encoder.max_tokens)
        return np.array([vectors[row] for row in range(len(texts))])[rows]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        width = self._embed([]).shape[1]
        return np.array([f"meaning {place + 1}" for place in range(width)], dtype=object)

    def _files(self) -> Files:
        return find_again(*self._identity())

    def _network(self) -> Any:
        return running.shared(self._identity(), self.tuning_)

    def _identity(self) -> running.Identity:
        if not hasattr(self, "checksum_"):
            self.fit()
        return running.Identity(str(self.model), self.revision_, self._way, self.checksum_)

    def _to_state(self) -> dict[str, Any]:
        model = self.model if self.revision_ else Path(self.model).expanduser().resolve()
        noted = {"revision": self.revision_, "checksum": self.checksum_, "way": self._way}
        tuning = vars(self.tuning_) if self.tuning_ else None
        return {"model": str(model), "lowercase": self.lowercase, "tuning": tuning} | noted

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> Self:
        embeddings = cls(state["model"], lowercase=state["lowercase"])
        embeddings.revision_, embeddings.checksum_ = state["revision"], state["checksum"]
        embeddings._way = state["way"]
        embeddings.tuning_ = Tuning(**state["tuning"]) if state["tuning"] else None
        return embeddings

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags


def tidy(text: str) -> str:
    """With one form of each letter and single spaces. Half of a surrogate pair becomes "?"."""
    text = text.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFKC", text).split())


def small_letters(text: str) -> str:
    """The same for a text in any case: in capitals, ß is SS and both Turkish i are I."""
    # Unlike `casefold`, `lower` leaves Greek its final sigma, which encoders expect.
    small = text.casefold().upper().lower().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", small)


def warn_of_cuts(cut: int, texts: int, limit: int) -> None:
    if cut:
        warnings.warn(
            f"The encoder reads only {limit} tokens of a text, which cuts {cut:,} of "
            f"{texts:,} distinct texts short.",
            EncoderWarning,
            stacklevel=3,
        )
