"""The columns that a saved model adds to some rows, for the command and for Python alike."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from coverleaf.errors import InputError
from coverleaf.pipeline import predictions
from coverleaf.pipeline.explanations import explain, ranked
from coverleaf.pipeline.rows import Rows
from coverleaf.pipeline.thresholds import threshold_for

if TYPE_CHECKING:
    from coverleaf.pipeline.model import Model

BLOCK = 5_000_000  # probabilities at a time, since all would take rows x classes of memory
DIGITS = 4  # a confidence is rounded before any threshold sees it, so what is printed decides
FEW = 100  # rows, below which an estimated accuracy is doubtful by several points
UNCALIBRATED = "The model was fitted with no coded rows, so its confidence is uncalibrated."


@dataclass(frozen=True)
class Asked:
    """The options of `coverleaf predict`."""

    top: int | None = None
    back_off: float | None = None
    accuracy: float | None = None
    threshold: float | None = None
    explain: bool = False
    model_id: bool = False

    def check(self, model: Model) -> None:
        if self.top is not None and self.top < 1:
            raise InputError(f"top must be at least 1, not {self.top!r}")
        if self.threshold is not None and not (
            0 <= self.threshold <= 1 or self.threshold == np.inf
        ):
            raise InputError(f"threshold must be from 0 to 1, or inf, not {self.threshold!r}")
        if self.accuracy is not None and self.threshold is not None:
            raise InputError("give an accuracy or a threshold, not both")
        if self.accuracy is not None and not len(model.held_out["correct"]):
            raise InputError(
                "--accuracy needs held-out rows, and this model has none; check some rows by hand, "
                "and `coverleaf evaluate --accuracy` gives a --threshold"
            )
        if self.back_off is not None and model.taxonomy is None:
            raise InputError("--back-off needs a model that was fitted with a taxonomy")
        if self.back_off is not None and not model.has_probabilities:
            raise InputError("--back-off needs probabilities, which a covering machine lacks")


def answer(model: Model, rows: Rows, asked: Asked) -> tuple[pd.DataFrame, list[str]]:
    """The added columns, and warnings."""
    parts = []
    for part, X, said in blocks(model, rows):
        reasons = explain(model, part, X, said) if asked.explain else {}
        parts.append(pd.DataFrame(_columns(model, said, asked) | reasons))
    added = pd.concat(parts, ignore_index=True).round(DIGITS)
    notes = [] if len(model.held_out["correct"]) else [UNCALIBRATED]
    threshold = asked.threshold
    if asked.accuracy is not None:
        threshold, support = estimated_threshold(model, asked.accuracy)
        # At 99%, even a hundred rows that are all right show little.
        if 0 < support < max(FEW, 10 / max(1 - asked.accuracy, 1e-6) - 1e-6):
            notes.append(
                f"The threshold rests on few held-out rows ({support}), so its accuracy is a rough "
                "guess. `coverleaf evaluate --accuracy` gives one with a guarantee."
            )
    if threshold is not None:
        place = added.columns.get_loc("why") if asked.explain else added.shape[1]
        added.insert(place, "review", np.where(added["confidence"] < threshold, "yes", "no"))
    return added.assign(model_id=model.id) if asked.model_id else added, notes


def estimated_threshold(model: Model, accuracy: float) -> tuple[float, int]:
    """Where the training rows reached `accuracy` in cross-validation, and how many did."""
    confidence = model.held_out["confidence"].astype(float).round(DIGITS)
    threshold = threshold_for(confidence, model.held_out["correct"], accuracy)
    return threshold, int((confidence >= threshold).sum())


def blocks(model: Model, rows: Rows) -> Iterator[tuple[Rows, Any, dict[str, np.ndarray]]]:
    """Some rows at a time, with their features and what `predictions.predict` says of them."""
    step = min(10_000, max(1, BLOCK // len(model.estimator.classes_)))
    with tqdm(total=len(rows), unit=" rows", delay=2, leave=False, disable=None) as progress:
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            X = part.encoded(model.features)
            said = predictions.predict(model.estimator, X)
            confidence = said["confidence"].astype(float)
            if not model.has_probabilities:
                confidence = np.interp(confidence, model.held_out["lead"], model.held_out["chance"])
            yield part, X, said | {"confidence": confidence.round(DIGITS)}
            progress.update(len(part))


def _columns(model: Model, said: dict[str, np.ndarray], asked: Asked) -> dict[str, Any]:
    tree, classes, scores = model.taxonomy, said["classes"], said["scores"]
    added: dict[str, Any] = {"prediction": said["predicted"]}
    if tree is not None and model.about["has_names"]:
        added["prediction_name"] = [tree.name(leaf) for leaf in tree.leaves(said["predicted"])]
    added["confidence"] = said["confidence"]
    if asked.top:
        for rank, column in enumerate(ranked(said, asked.top).T, start=1):
            added[f"top_{rank}"] = classes[column]
            if model.has_probabilities:
                share = scores[np.arange(len(scores)), column].astype(float)
                added[f"top_{rank}_confidence"] = share if rank > 1 else said["confidence"]
    if asked.back_off is not None and tree is not None:
        nodes = tree.back_off(scores, classes, confidence=asked.back_off)
        added["node"] = nodes["code"]
        if model.about["has_names"]:
            added["node_name"] = nodes["name"]
        added["node_confidence"] = nodes["probability"]
    return added
