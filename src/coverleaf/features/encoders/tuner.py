"""Adapt an encoder to coded texts, under a head with one unit vector for each class."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from coverleaf.features.encoders.layers import UpperLayers
from coverleaf.features.encoders.on_torch import TorchEncoder
from coverleaf.features.encoders.schedule import Schedule

# Logits are this times the cosines. 12 was as accurate as 20 on titles, and better on few rows.
SCALE = 12.0
# AdamW's rates at 32 texts a step, the first for 384 dimensions. Wider encoders take less.
RATE, _HEAD_RATE = 3e-4, 1.5e-3
# Without the encoder's help the head must move further, and its steps cost next to nothing.
_LONE_HEAD_RATE = 5e-3
_WARM_UP = 0.1
FIRST = 0.4  # the share of a tuning after which the held-out rows say whether it helps


def with_gradients() -> AbstractContextManager:
    """Undoes both `torch.no_grad()` and `torch.inference_mode()`."""
    return torch.inference_mode(False)


class Tuner:
    """Tunes `encoder` in place. `labels` number the classes, and rows are places in `texts`.

    `fixed` is the share of the layers that stay as they are. There is no dropout, which gained
    nothing, so that `seed` only orders the rows. `ancestors`, (classes, depths), numbers the nodes
    above each class, for a head that knows the tree.
    """

    def __init__(
        self,
        encoder: TorchEncoder,
        texts: list[str],
        labels: np.ndarray,
        weights: np.ndarray | None,
        seed: int,
        ancestors: np.ndarray | None = None,
        fixed: float = 0.5,
        rate: float = RATE,
        epochs: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        self.layers = UpperLayers(encoder, texts, fixed)
        self.schedule = Schedule.suited_to(self.layers.lengths, epochs, max_steps)
        self.labels = torch.tensor(labels, device=self.layers.device)
        weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
        self.weights = self._tensor(weights)
        self.rng, self.steps = np.random.default_rng(seed), 0
        self.frozen = self.vectors()
        self.rate = rate * min(1, 384 / self.frozen.shape[1])
        self.ancestors = np.zeros((labels.max() + 1, 0), int) if ancestors is None else ancestors
        self.head = self._new_head()

    def vectors(self, rows: np.ndarray | None = None) -> np.ndarray:
        """Every text's vector under today's weights, or zeros for one that is not among `rows`."""
        count = len(self.labels)
        rows = np.arange(count) if rows is None else rows
        by_text: dict[int, np.ndarray] = {}
        with tqdm(desc="Embedding", total=len(rows), unit=" texts", disable=None, delay=1) as bar:
            for batch, vectors in self.layers.batches(rows):
                by_text.update(zip(batch, vectors, strict=True))
                bar.update(len(batch))
        absent = np.zeros_like(by_text[rows[0]])
        return np.array([by_text.get(row, absent) for row in range(count)])

    def learn(self, rows: np.ndarray, share: float = FIRST) -> None:
        """Tune on these rows. No other row's label is read."""
        self._admit(self.head, rows, self.frozen)
        self._tune(self._steps(rows, share), "Tuning")

    def learn_the_rest(
        self, old: np.ndarray, vectors: np.ndarray, share: float = 1 - FIRST
    ) -> None:
        """Go on to the rows that `learn` was not given. `vectors` are today's."""
        every = np.arange(len(self.labels))
        self._admit(self.head, np.setdiff1d(every, old), vectors)
        self._tune(self._steps(every, share), "Tuning on all rows")

    def lone_head(self, rows: np.ndarray) -> "Head":
        """What a head learns from these rows if the encoder stays frozen."""
        head, frozen = self._new_head(), self._tensor(self.frozen)
        self._admit(head, rows, self.frozen)
        steps = self._steps(rows, FIRST)
        self._descend(head, frozen.__getitem__, [(head.parameters(), _LONE_HEAD_RATE)], steps)
        return head

    def changed(self) -> dict[str, np.ndarray]:
        return {name: tensor.detach().cpu().numpy() for name, tensor in self.layers.weights.items()}

    def _steps(self, rows: np.ndarray, share: float) -> list[np.ndarray]:
        return self.schedule.steps(rows, share, self.layers.lengths, self.rng)

    def _tune(self, steps: list[np.ndarray], title: str) -> None:
        rates = [(self.layers.weights.values(), self.rate), (self.head.parameters(), _HEAD_RATE)]
        with tqdm(steps, desc=title, unit=" steps", disable=None, smoothing=0.02) as bar:
            self._descend(self.head, self.layers, rates, bar)
        self.steps += len(steps)

    def _descend(
        self, head: "Head", embed: Callable[[np.ndarray], Tensor], rates: list, steps: Collection
    ) -> None:
        boost, count = (self.schedule.batch / 32) ** 0.5, len(steps)
        groups = [{"params": list(weights), "lr": boost * rate} for weights, rate in rates]
        optimiser = torch.optim.AdamW(groups, fused=True)

        def share(step: int) -> float:
            return min(
                1, (step + 1) / (_WARM_UP * count), (count - step) / ((1 - _WARM_UP) * count)
            )

        ramp = torch.optim.lr_scheduler.LambdaLR(optimiser, share)
        for rows in steps:
            losses = functional.cross_entropy(
                head(embed(rows)), self.labels[rows], reduction="none"
            )
            (losses * self.weights[rows]).mean().backward()
            optimiser.step()
            optimiser.zero_grad()
            ramp.step()

    def _new_head(self) -> "Head":
        return Head(self.ancestors, self.frozen.shape[1]).to(self.layers.device)

    def _admit(self, head: "Head", rows: np.ndarray, vectors: np.ndarray) -> None:
        head.admit(self.labels[rows], self._tensor(vectors[rows]) * self.weights[rows, None])

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.layers.device)


class Head(nn.Module):
    """A class's vector is its own plus one for each node above it, so that relatives move together.

    A class takes part from when its first rows come, and starts at their mean.
    """

    def __init__(self, ancestors: np.ndarray, width: int) -> None:
        super().__init__()
        self.own = nn.Parameter(torch.ones(len(ancestors), width))
        self.shared = nn.Parameter(torch.zeros(ancestors.max(initial=0) + 1, width))
        self.ancestors = nn.Buffer(torch.tensor(ancestors))
        self.known = nn.Buffer(torch.zeros(len(ancestors), dtype=torch.bool))

    @torch.no_grad()
    def admit(self, labels: Tensor, vectors: Tensor) -> None:
        sums = torch.zeros_like(self.own).index_add_(0, labels, vectors)
        new = labels[~self.known[labels]].unique()
        self.own[new] = functional.normalize(sums[new], dim=1) - self._inherited()[new]
        self.known[new] = True

    def forward(self, vectors: Tensor) -> Tensor:
        cosines = vectors @ functional.normalize(self.own + self._inherited(), dim=1).T
        return (SCALE * cosines).masked_fill(~self.known, -torch.inf)

    @torch.no_grad()
    def scores(self, vectors: np.ndarray) -> np.ndarray:
        return self(torch.tensor(vectors, device=self.own.device)).cpu().numpy()

    def _inherited(self) -> Tensor:
        if not self.ancestors.shape[1]:
            return torch.zeros_like(self.own)
        return functional.embedding_bag(self.ancestors, self.shared, mode="sum")
