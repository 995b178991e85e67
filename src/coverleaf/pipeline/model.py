"""A fitted pipeline, from a table's columns to predictions, and its file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import coverleaf
from coverleaf.datasets.columns import TableFeatures
from coverleaf.datasets.text import TextFeatures
from coverleaf.pipeline.archive import damaged, read_archive, write_archive
from coverleaf.taxonomy import Taxonomy

# A file names its classes, and only these names are ever looked up.
ESTIMATORS = (
    *("SetCoveringMachine", "SetCoveringMachineCV", "PacBayesSCM", "PacBayesSCMCV"),
    *("KernelLogistic", "KernelLogisticCV"),
)
FEATURES: dict[str, Any] = {"table": TableFeatures, "text": TextFeatures}


@dataclass(frozen=True)
class Model:
    """`about` is plain JSON: how the training file was read, and what `show` says of the fit.

    `held_out` has the cross-validated `confidence` and `correct` of training rows. For an
    estimator without probabilities it also has `lead` and `chance`, a rising curve from the lead of
    the best class's score to the share of such held-out rows that were right.
    """

    about: dict[str, Any]
    features: TableFeatures | TextFeatures | None  # sparse libsvm rows are used as they are
    estimator: Any
    taxonomy: Taxonomy | None
    held_out: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        state = {
            "about": self.about,
            "features": None if self.features is None else self.features._to_state(),
            "class": type(self.estimator).__name__,
            "estimator": self.estimator._to_state(),
            "taxonomy": None if self.taxonomy is None else self.taxonomy._to_state(),
            "held_out": self.held_out,
        }
        write_archive(path, state)

    @classmethod
    def load(cls, path: Path) -> Model:
        state = read_archive(path)
        try:
            if state["class"] not in ESTIMATORS:
                raise ValueError(f"unknown estimator {state['class']!r}")
            about, features, tree = state["about"], state["features"], state["taxonomy"]
            return cls(
                about,
                None if features is None else FEATURES[about["kind"]]._from_state(features),
                getattr(coverleaf, state["class"])._from_state(state["estimator"]),
                None if tree is None else Taxonomy._from_state(tree),
                state["held_out"],
            )
        except (KeyError, IndexError, TypeError, ValueError) as why:
            raise damaged(path, why) from why

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")
