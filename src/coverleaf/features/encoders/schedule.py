"""How long a tuning lasts, and which texts make each of its steps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

MAX_STEPS = 4000
# Updating the weights costs as much as 300 tokens do, so that small batches of titles waste half.
_SHORT_TOKENS, _MANY_ROWS = 20, 2000


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    max_steps: int

    @classmethod
    def suited_to(
        cls, lengths: np.ndarray, epochs: int | None = None, max_steps: int | None = None
    ) -> Self:
        """Ten passes over up to 1500 texts, falling to five from 3000."""
        is_large = len(lengths) >= _MANY_ROWS and lengths.mean() <= _SHORT_TOKENS
        suited = int(np.clip(round(15_000 / len(lengths)), 5, 10))
        return cls(epochs or suited, 64 if is_large else 32, max_steps or MAX_STEPS)

    def steps(
        self, rows: np.ndarray, share: float, lengths: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """The rows of each step, for a share of the whole tuning.

        Texts of like length share a batch, with enough jitter that no batch recurs.
        """
        steps = []
        for _ in range(max(1, round(share * self.epochs))):
            order = rows[np.argsort(lengths[rows] * rng.uniform(0.9, 1.1, len(rows)))]
            batches = np.array_split(order, -(-len(rows) // self.batch))
            steps += [batches[place] for place in rng.permutation(len(batches))]
        return steps[: max(1, round(share * self.max_steps))]
