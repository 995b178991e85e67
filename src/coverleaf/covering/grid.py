"""The settings to search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

KINDS = ("conjunction", "disjunction")
Setting = tuple[int, ...]
FIRST: Setting = (0, 0, 0, 0)


@dataclass(frozen=True)
class Grid:
    """What to search. A setting is a position on each of the four axes."""

    metric: str
    feature_counts: tuple[int | None, ...]
    kinds: tuple[str, ...]
    margins: tuple[float, ...]
    penalties: tuple[float, ...]
    max_balls: int
    refine: bool
    form: int
    both: bool
    max_centres: int | str | None

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        """Each axis's values, under the name of the plain estimator's parameter."""
        return {
            "max_features": self.feature_counts,
            "kind": self.kinds,
            "margin": self.margins,
            "penalty": self.penalties,
        }

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return tuple(len(axis) for axis in self.axes.values())

    def to_every_size(self, path: np.ndarray) -> np.ndarray:
        """Values for sizes 0 to `max_balls`: a run that stopped stands for larger sizes too."""
        return path[np.arange(self.max_balls + 1).clip(max=len(path) - 1)]

    def only(self, setting: Setting, size: int) -> "Grid":
        """The grid of one setting."""
        names = "feature_counts", "kinds", "margins", "penalties"
        axes: dict[str, Any] = {
            name: (getattr(self, name)[at],) for name, at in zip(names, setting, strict=True)
        }
        return replace(self, max_balls=size, **axes)
