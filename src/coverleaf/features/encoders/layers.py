"""An encoder whose lower layers are fixed, so that their outputs are computed once a text."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from coverleaf.features.encoders.on_torch import TorchEncoder, by_length

# 30,000 narratives or 200,000 titles in MiniLM. Further texts pass through every layer.
_CACHE_BYTES = 2**31


class UpperLayers:
    """Gives some of `texts` their vectors, with gradients for the `weights` that may change.

    `fixed` is the share of the layers that stay as they are. So do the tables of tokens and
    positions, unless the encoder has nothing else.
    """

    def __init__(self, encoder: TorchEncoder, texts: list[str], fixed: float) -> None:
        self.network, self.prompt, self.texts = encoder.network.float(), encoder.prompt, texts
        self.lengths = np.minimum(encoder.lengths(texts), encoder.max_tokens).astype(int)
        self.device = self.network.device
        self.is_half = _has_bfloat16(self.device)
        layers = _layers(self.network)
        self._first = layers[0] if layers and self.is_half else None
        if self._first is not None and self.device.type == "cpu":
            # torch's fused attention is slow in bfloat16 there: it took a third of each step.
            self.network.transformers_model.set_attn_implementation("eager")
        self.lower = layers[: int(fixed * len(layers))]
        self.weights = _free_weights(self.network, layers, len(self.lower))
        self._kept: dict[int, Tensor] = {}
        self._room = _CACHE_BYTES if self.lower else 0
        self._rest: tuple | None = None  # what a layer returns beside its states
        if self.lower and not self._replays_exactly():
            self._kept, self._room = {}, 0

    def __call__(self, rows: np.ndarray) -> Tensor:
        batch = self.network.preprocess([self.texts[row] for row in rows], prompt=self.prompt)
        batch = {k: v.to(self.device) if isinstance(v, Tensor) else v for k, v in batch.items()}
        is_kept = all(row in self._kept for row in rows)
        lower = self._replaying if is_kept else self._recording
        with self._precision(), lower(rows, batch):
            vectors = self.network(batch)["sentence_embedding"]
        return nn.functional.normalize(vectors[:, : self.network.truncate_dim].float(), dim=1)

    @torch.no_grad()
    def batches(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Some of these rows at a time, and their vectors under today's weights."""
        for places in by_length(self.lengths[rows]):
            yield rows[places], self(rows[places]).cpu().numpy()

    @contextmanager
    def _precision(self) -> Iterator[None]:
        """States that start in bfloat16 stay so, and need no cast at each product."""
        with ExitStack() as stack:
            stack.enter_context(torch.autocast(self.device.type, torch.bfloat16, self.is_half))
            if self._first is not None:
                stack.enter_context(self._first.register_forward_pre_hook(_halved))
            yield

    @contextmanager
    def _recording(self, rows: np.ndarray, batch: dict[str, Any]) -> Iterator[None]:
        if self._room <= 0:
            yield
            return

        def keep(layer: nn.Module, given: Any, output: Any) -> None:
            is_tuple = isinstance(output, tuple)
            self._rest = (None,) * (len(output) - 1) if is_tuple else None
            states, mask = output[0] if is_tuple else output, batch["attention_mask"].bool()
            if states.shape[:2] != mask.shape:  # Longformer pads them further, so none are kept
                self._kept, self._room = {}, 0
                return
            tokens = states[mask].detach()
            self._kept.update(zip(rows, tokens.split(mask.sum(dim=1).tolist()), strict=True))
            self._room -= tokens.nbytes

        with self.lower[-1].register_forward_hook(keep):
            yield

    @contextmanager
    def _replaying(self, rows: np.ndarray, batch: dict[str, Any]) -> Iterator[None]:
        """The model runs as ever, with its masks and pooling, but its lower layers only recall."""
        tokens, mask = torch.cat([self._kept[row] for row in rows]), batch["attention_mask"].bool()
        states = tokens.new_zeros((*mask.shape, tokens.shape[1]))
        states[mask] = tokens
        output = states if self._rest is None else (states, *self._rest)
        for layer in self.lower:
            layer.forward = lambda *_, **__: output
        try:
            yield
        finally:
            for layer in self.lower:
                del layer.forward

    @torch.no_grad()
    def _replays_exactly(self) -> bool:
        """Some models, such as T5, pass more than their states from layer to layer."""
        rows = np.array([self.lengths.argmin(), self.lengths.argmax()])
        try:
            return bool(torch.cosine_similarity(self(rows), self(rows)).min() > 0.999)
        except (RuntimeError, TypeError, IndexError, KeyError):
            return False


def _halved(layer: nn.Module, given: tuple) -> tuple:
    return (given[0].bfloat16(), *given[1:]) if given else given


def _layers(network: Any) -> list[nn.Module]:
    """The transformer's stack of layers, if it has one."""
    model = network.transformers_model
    count = getattr(getattr(model, "config", None), "num_hidden_layers", None)
    stacks = (m for m in network.modules() if isinstance(m, nn.ModuleList) and len(m) == count)
    return list(next(stacks, []))


def _free_weights(network: Any, layers: list[nn.Module], fixed: int) -> dict[str, nn.Parameter]:
    """Those of the upper layers and of any later step. The others are marked as constant."""
    parts = [*layers[fixed:], *list(network)[1:]] if layers else [network]
    tables = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding)}
    free = {id(weight) for part in parts for weight in part.parameters()}
    free = free - tables or free
    for weight in network.parameters():
        weight.requires_grad_(id(weight) in free)
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
