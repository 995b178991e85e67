"""What the pipeline hands to every method."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from coverleaf.datasets.splits import Folds
from coverleaf.pipeline.guarantee import Learned
from coverleaf.taxonomy import Taxonomy


@dataclass(frozen=True)
class View:
    """A block of feature columns, and the kernel term that it gets.

    It is plain data, so that features and their fingerprints do not depend on a learner's code.
    """

    name: str
    columns: slice
    kernel: Literal["linear", "rbf"] = "linear"
    settings: dict[str, float] = field(default_factory=dict)  # such as a starting weight or width


@dataclass(frozen=True)
class Split:
    """One repeat's rows, with features that were fitted on its training rows alone."""

    seed: int
    train_rows: np.ndarray
    test_rows: np.ndarray
    X_train: Any
    y_train: np.ndarray
    X_test: Any
    y_test: np.ndarray
    folds: Folds
    taxonomy: Taxonomy | None
    weights: np.ndarray | None = None  # of the rows of X_train
    views: tuple[View, ...] = ()
    raw: tuple[Any, Any] | None = None  # a table's training and test rows, as data frames
    learned: Learned = field(default_factory=Learned)
