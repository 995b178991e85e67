"""The columns that a saved model adds to some rows, for the command and for Python alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from coverleaf.errors import InputError
from coverleaf.model.estimate import DIGITS
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.rows import Rows
from coverleaf.pipeline.families.base import Predictions, ranked

BLOCK = 5_000_000  # probabilities at a time, since all would take rows x classes of memory
FEW = 100  # rows, below which an estimated accuracy is doubtful by several points


@dataclass(frozen=True)
class Asked:
    """The options of `coverleaf predict`."""

    top: int | None = None
    back_off: float | None = None
    accuracy: float | None = None
    threshold: float | None = None
    explain: bool = False
    model_id: bool = False

    def check(self, model: FittedPipeline) -> None:
        if self.top is not None and self.top < 1:
            raise InputError(f"top must be at least 1, not {self.top!r}")
        if self.threshold is not None and not (
            0 <= self.threshold <= 1 or self.threshold == np.inf
        ):
            raise InputError(f"threshold must be from 0 to 1, or inf, not {self.threshold!r}")
        if self.accuracy is not None and self.threshold is not None:
            raise InputError("give an accuracy or a threshold, not both")
        if self.accuracy is not None and not len(model.held_out):
            raise InputError(
                "--accuracy needs held-out rows, and this model has none; check some rows by hand, "
                "and `coverleaf evaluate --accuracy` gives a --threshold"
            )
        if self.back_off is not None and model.taxonomy is None:
            raise InputError("--back-off needs a model that was fitted with a taxonomy")
        if self.back_off is not None and not model.family.has_probabilities:
            raise InputError("--back-off needs probabilities, which a covering machine lacks")


def added_columns(
    model: FittedPipeline, rows: Rows, asked: Asked
) -> tuple[pd.DataFrame, list[str]]:
    """The added columns, and warnings."""
    parts = []
    for part, X, said in blocks(model, rows):
        reasons = {}
        if asked.explain:
            reasons = model.family.explain(model.features, part.X, X, said, model.examples)
        parts.append(pd.DataFrame(_columns(model, said, asked) | reasons))
    added = pd.concat(parts, ignore_index=True).round(DIGITS)
    notes = model.doubts()
    threshold = asked.threshold
    if asked.accuracy is not None:
        threshold, support = model.held_out.threshold(asked.accuracy)
        # At 99%, even a hundred rows that are all right show little.
        if 0 < support < max(FEW, 10 / max(1 - asked.accuracy, 1e-6) - 1e-6):
            notes.append(
                f"The threshold rests on few held-out rows ({support}), so its accuracy is a rough "
                "guess. `coverleaf evaluate --accuracy` gives one with a guarantee."
            )
    if threshold is not None:
        if model.outcomes and (missed := model.outcomes.missed_at(threshold)):
            notes.append(f"At this threshold, {missed} in cross-validation.")
        place = added.columns.get_loc("why") if asked.explain else added.shape[1]
        added.insert(place, "review", np.where(added["confidence"] < threshold, "yes", "no"))
    return added.assign(model_id=model.id) if asked.model_id else added, notes


def blocks(model: FittedPipeline, rows: Rows) -> Iterator[tuple[Rows, Any, Predictions]]:
    """Some rows at a time, with their features and their predictions."""
    step = min(10_000, max(1, BLOCK // len(model.estimator.classes_)))
    with tqdm(total=len(rows), unit=" rows", delay=2, leave=False, disable=None) as progress:
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            X = part.encoded(model.features)
            said = model.family.predict(X)
            confidence = model.held_out.chance(said["confidence"], said["predicted"])
            yield part, X, said | {"confidence": confidence.round(DIGITS)}
            progress.update(len(part))


def _columns(model: FittedPipeline, said: Predictions, asked: Asked) -> dict[str, Any]:
    tree, classes, scores = model.taxonomy, said["classes"], said["scores"]
    added: dict[str, Any] = {"prediction": said["predicted"]}
    if tree is not None and model.record.has_names:
        added["prediction_name"] = [tree.name(leaf) for leaf in tree.leaves(said["predicted"])]
    added["confidence"] = said["confidence"]
    if asked.top:
        for rank, column in enumerate(ranked(said, asked.top).T, start=1):
            added[f"top_{rank}"] = classes[column]
            if model.family.has_probabilities:
                share = scores[np.arange(len(scores)), column].astype(float)
                added[f"top_{rank}_confidence"] = share if rank > 1 else said["confidence"]
    if asked.back_off is not None and tree is not None:
        nodes = tree.back_off(scores, classes, confidence=asked.back_off)
        added["node"] = nodes["code"]
        if model.record.has_names:
            added["node_name"] = nodes["name"]
        added["node_confidence"] = nodes["probability"]
    return added
