"""How a saved model does on coded rows, and the threshold that they certify."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.predicting import blocks
from coverleaf.model.rows import Rows
from coverleaf.pipeline.scores import score
from coverleaf.pipeline.split import Split
from coverleaf.pipeline.thresholds import calibration_error, certify_threshold, rows_needed

DELTA = 0.05
_AVERAGED = ("log_loss", "prec", "taxo", "pacc")


@dataclass(frozen=True)
class Evaluation:
    """`rows` has each row's label, prediction, confidence, and whether it is right, known and seen.

    With a tree, its columns `levels` say whether the row is right down to each depth.
    `scores` are named as in the reports, and rates among them are in percent.
    """

    rows: pd.DataFrame
    scores: dict[str, float]
    levels: list[str]
    notes: list[str]
    leaked: bool  # the seen rows are not such repeats as a fresh sample would have
    accuracy: float | None  # to certify
    outcomes: Outcomes  # of all rows

    @property
    def checked(self) -> pd.DataFrame:
        """The rows that a guarantee may rest on."""
        return self.rows[~self.rows.seen] if self.leaked else self.rows

    @cached_property
    def threshold(self) -> float:
        if self.accuracy is None or self.checked.empty:
            return np.inf
        return certify_threshold(self.checked.confidence, self.checked.right, self.accuracy, DELTA)

    @cached_property
    def rows_needed(self) -> int | None:
        if self.accuracy is None or self.checked.empty or self.threshold < np.inf:
            return None
        return rows_needed(self.checked.confidence, self.checked.right, self.accuracy, DELTA)


def assess(
    model: FittedPipeline, rows: Rows, labels: np.ndarray, accuracy: float | None
) -> Evaluation:
    """A label that the model does not know counts as a mistake."""
    classes = model.estimator.classes_.astype(str)
    known = pd.Series(labels).isin(classes).to_numpy()
    parts, totals, start = [], pd.Series(dtype=float), 0
    for part, _, said in blocks(model, rows):
        here = slice(start, start := start + len(part))
        parts.append(
            pd.DataFrame({"prediction": said["predicted"], "confidence": said["confidence"]})
        )
        if known[here].any():
            totals = totals.add(_sums(model, said, labels[here], known[here]), fill_value=0)
    found = pd.concat(parts, ignore_index=True).assign(label=labels, known=known)
    found["right"] = found.prediction == found.label
    seen, leaked = np.zeros(len(rows), bool), False
    if model.seen is not None:
        seen, leaked = model.seen.check(model.features, rows.X, rows.extra, labels)
    found["seen"] = seen
    right, confidence = found.right.to_numpy(), found.confidence.to_numpy()
    outcomes = Outcomes(labels, right, confidence, model.record.costs)
    levels = _levels(model, found)
    scores = (totals / known.sum()).to_dict() | {
        "calibration_error": 100 * calibration_error(found.confidence, found.right),
        "majority_error": 100 * (1 - outcomes.majority[1]),
    }
    notes = [*rows.notes, *_doubts(model, found, leaked), *outcomes.doubts()]
    found = found.assign(**levels)
    return Evaluation(found, scores, list(levels), notes, leaked, accuracy, outcomes)


def _sums(model: FittedPipeline, said: dict, labels: np.ndarray, known: np.ndarray) -> pd.Series:
    """The scores that are means over rows, as sums over the rows whose label is a class."""
    tree = model.taxonomy
    tree = tree if tree is not None and tree.depth.max() > 1 else None
    said = said | {name: said[name][known] for name in ("predicted", "scores", "confidence")}
    rows = np.arange(len(said["classes"]))
    split = Split(0, rows, rows, None, said["classes"], None, labels[known], [], tree)
    return pd.Series(score(split, said)).filter(_AVERAGED) * known.sum()


def _levels(model: FittedPipeline, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    tree = model.taxonomy
    if tree is None or tree.depth.max() < 2:
        return {}
    # A label that is no class may still be an inner node, or extend one's code.
    nodes = [node for node in range(1, tree.n_nodes) if tree.code(node)]
    by_code = {tree.code(node): tree.path(node) for node in nodes}
    by_prefix = all(tree.code(node).startswith(tree.code(tree.parent[node])) for node in nodes)

    def path(label: str) -> tuple[str, ...]:
        starts = [label[:size] for size in range(len(label), 0, -1)] if by_prefix else [label]
        return next((by_code[start] for start in starts if start in by_code), ())

    pair, pairs = pd.factorize(pd.Series(zip(rows.label, rows.prediction, strict=True)))
    paths = [(a == b, (*path(a), a), (*path(b), b)) for a, b in pairs]
    deepest = max(len(steps) - (steps[-1] == "unspecified") for steps in by_code.values())
    return {
        f"Level {depth}": np.array([same or a[:depth] == b[:depth] for same, a, b in paths])[pair]
        for depth in range(1, deepest)
    }


def _doubts(model: FittedPipeline, rows: pd.DataFrame, leaked: bool) -> list[str]:
    notes = model.doubts()
    if model.seen is None:
        notes.append("This model has no record of its training rows; make sure that none is here.")
    if groups := model.record.groups:
        notes.append(
            f"The model was fitted with --groups {groups}. Intervals and guarantees need "
            "independent rows, so give one row of each new group."
        )
    if rows.seen.any():
        note = f"The model has seen {rows.seen.sum():,} of these {len(rows):,} rows in training"
        if leaked:
            note += ". They flatter its scores, and no guarantee rests on them."
        else:
            note += ", no more than its training rows repeat one another."
        if not rows.seen.all():
            note += f" Of the others, {rows.right[~rows.seen].mean():.1%} are right."
        notes.append(note)
    if len(unknown := rows.label[~rows.known]):
        notes.append(
            f"In {len(unknown):,} of {len(rows):,} rows the label is one that the model does not "
            f"know, such as {unknown.mode().iloc[0]!r}. They count as mistakes."
        )
    return notes
