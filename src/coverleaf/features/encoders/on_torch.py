"""Run an encoder through sentence-transformers, on a GPU if torch sees one."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from coverleaf.features.encoders.running import BUSY

_BATCH_TOKENS = 2048
_FIRST_PROCESS = os.getpid()


def _limit_threads(threads: int) -> None:
    """OpenMP's threads do not survive a fork, and a child that asked for them would hang."""
    torch.set_num_threads(threads if os.getpid() == _FIRST_PROCESS else 1)


class TorchEncoder:
    def __init__(self, folder: Path, threads: int, weights: Mapping | None = None) -> None:
        self.threads = threads
        _limit_threads(threads)
        had_bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            self.network: Any = SentenceTransformer(str(folder), local_files_only=True).eval()
        finally:
            if had_bars:
                logging.enable_progress_bar()
        self.prompt = self.network.prompts.get(self.network.default_prompt_name)
        self.max_tokens = self.network.max_seq_length or np.inf
        if weights:
            self._set_weights(weights)

    def _set_weights(self, weights: Mapping[str, np.ndarray]) -> None:
        """Replace some of the network's weights by tuned ones."""
        self.network.float()
        parameters = dict(self.network.named_parameters())
        for name, values in weights.items():
            if name not in parameters or parameters[name].shape != values.shape:
                raise ValueError(f"it has no weight {name} of shape {values.shape}")
            parameters[name].data.copy_(torch.tensor(values))

    def lengths(self, texts: list[str]) -> np.ndarray:
        """Each text's tokens, before any are cut."""
        whole = [(self.prompt or "") + text for text in texts]
        tokenizer = getattr(self.network, "tokenizer", None)
        if not callable(tokenizer):  # static embeddings, which have no limit and no padding
            return np.array([1 + len(text.split()) for text in whole])
        return np.array([len(ids) for ids in tokenizer(whole, verbose=False)["input_ids"]])

    def batches(self, texts: list[str]) -> Iterator[tuple[Any, np.ndarray, int]]:
        """Some texts' positions, their vectors, and how many of them were cut short."""
        with BUSY:  # the tokenizer changes its own settings at each call
            lengths = self.lengths(texts)
        for positions in by_length(np.minimum(lengths, self.max_tokens)):
            batch = [texts[position] for position in positions]
            with BUSY:
                _limit_threads(self.threads)
                vectors = self.network.encode(batch, batch_size=len(batch), show_progress_bar=False)
            yield positions, vectors, int(np.sum(lengths[positions] > self.max_tokens))


def by_length(lengths: np.ndarray) -> list[np.ndarray]:
    """Positions in batches of like length, so that little is padded."""
    order = np.argsort(lengths, kind="stable")
    batch = np.cumsum(lengths[order]) // _BATCH_TOKENS
    return np.split(order, 1 + np.flatnonzero(np.diff(batch)))
