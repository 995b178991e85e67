"""What `prepare` hands to every method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coverleaf.datasets.splits import Folds
from coverleaf.taxonomy import Taxonomy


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
