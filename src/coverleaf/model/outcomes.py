"""What one accuracy hides: how the commonest answer would do, and which classes are missed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

FEW_CLASSES = 10  # up to which each is spoken of
ENOUGH_ROWS = 20  # to speak of one among many classes
CLEAR = 1.645  # standard errors: a one-sided test at 5%


@dataclass(frozen=True)
class Outcomes:
    """Rows that a model had not seen: each one's label, whether it was right, and how sure."""

    label: np.ndarray
    right: np.ndarray
    confidence: np.ndarray
    costs: Mapping[str, float] | None = None
    weight: np.ndarray | float = 1.0

    @cached_property
    def counts(self) -> pd.Series:
        """The rows of each class, commonest first. They are weighted, to a mean of 1."""
        sums = self._weights.groupby(self.label, sort=False).sum()
        return sums.sort_values(ascending=False, kind="stable")

    @property
    def majority(self) -> tuple[str, float]:
        """The commonest label, and the accuracy of always answering it."""
        return str(self.counts.index[0]), float(self.counts.iloc[0] / len(self.label))

    @property
    def recalls(self) -> dict[str, float]:
        """The share of each class's rows that were found. Empty if the classes are many."""
        return self._shares(self.right).to_dict() if len(self.counts) <= FEW_CLASSES else {}

    @cached_property
    def beats_constant(self) -> bool:
        """Whether the model clearly beats the best constant answer, by cost if there are costs."""
        cost = pd.Series(self.label).map(self.costs or {}).fillna(1).to_numpy(float)
        gain = cost * self.weight * (self.right.astype(float) - (self.label == self._constant))
        return bool(gain.sum() > CLEAR * np.sqrt((gain**2).sum()))

    def doubts(self) -> list[str]:
        if self.beats_constant or len(self.counts) < 2:
            return []
        if self.costs:
            return [
                "At the costs of its --class-weight, the model is not clearly better than always "
                f"answering {self._constant!r}."
            ]
        doubt = f"The model is not clearly better than always answering {self._constant!r}."
        if self.majority[1] > 2 / 3:
            doubt += " If the rarer classes matter more, fit with --class-weight balanced."
        return [doubt]

    def missed_at(self, threshold: float) -> str:
        """A clause on the class that this threshold most often lets pass wrongly, if that is often.

        Among many classes some small one always does badly, so there it takes more to be named.
        """
        passed = self._shares(~self.right & (self.confidence >= threshold))
        if len(self.counts) <= FEW_CLASSES:
            passed = passed[passed > 1 / 4]
        else:
            passed = passed[(passed > 1 / 2) & (self.counts >= ENOUGH_ROWS)]
        if passed.empty:
            return ""
        return f"{passed.max():.0%} of the rows of {passed.idxmax()!r} pass with a wrong answer"

    @property
    def _weights(self) -> pd.Series:
        return pd.Series(self.weight / np.mean(self.weight), index=range(len(self.label)))

    @cached_property
    def _constant(self) -> str:
        costs = [(self.costs or {}).get(label, 1) for label in self.counts.index]
        return str((self.counts * costs).idxmax())

    def _shares(self, flags: np.ndarray) -> pd.Series:
        return (self._weights * flags).groupby(self.label).sum()[self.counts.index] / self.counts
