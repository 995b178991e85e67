"""Run an encoder's ONNX weights, with the steps that sentence-transformers puts around them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, normalizers

from coverleaf.features.encoders.settings import Settings

_BATCH_TOKENS = 2048
# From (texts, tokens, dimensions) to (texts, dimensions). No text is padded.
_POOL: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / np.sqrt(states.shape[1]),
    "weightedmean": lambda states: np.average(states, 1, 1 + np.arange(states.shape[1])),
    "lasttoken": lambda states: states[:, -1],
}


class OnnxEncoder:
    def __init__(self, folder: Path, weights: Path, settings: Settings, threads: int) -> None:
        self.settings, self.max_tokens = settings, settings.max_tokens
        self.tokenizer = tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(settings.max_tokens, direction=settings.cut_side)
        if settings.lower_case:
            steps = [normalizers.Lowercase(), *filter(None, [tokenizer.normalizer])]
            tokenizer.normalizer = normalizers.Sequence(steps)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self.inputs = [each.name for each in self.session.get_inputs()]
        if unknown := set(self.inputs) - set(self._feed(np.zeros((1, 1), np.int64))):
            raise ValueError(f"its ONNX network wants the input {min(unknown)}")

    def batches(self, texts: list[str]) -> Iterator[tuple[Any, np.ndarray, int]]:
        """Some texts' positions, their vectors, and how many of them were cut short."""
        # Texts of one length need no padding, so no work is wasted and none affects another.
        by_length = defaultdict(list)
        for position, text in enumerate(texts):
            tokens = self.tokenizer.encode(self.settings.prompt + text)
            ids = np.array(tokens.ids or [0], dtype=np.int64)  # a network needs one token
            by_length[len(ids)].append((position, ids, bool(tokens.overflowing)))
        for length, group in by_length.items():
            size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(group), size):
                positions, rows, cut = zip(*group[start : start + size], strict=True)
                yield positions, self._vectors(np.array(rows)), sum(cut)

    def _vectors(self, ids: np.ndarray) -> np.ndarray:
        feed = self._feed(ids)
        states = self.session.run(None, {name: feed[name] for name in self.inputs})[0]
        if states.ndim == 3:  # a vector for each token
            states = np.hstack([_POOL[mode](states) for mode in self.settings.pooling])
        return states[:, : self.settings.dimensions]

    def _feed(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        zeros = np.zeros_like(ids)
        return {
            "input_ids": ids,
            "attention_mask": zeros + 1,
            "token_type_ids": zeros,
            "position_ids": zeros + self.settings.first_position + np.arange(ids.shape[1]),
        }
