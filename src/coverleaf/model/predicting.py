"""The columns that a saved model adds to some rows, for the command and for Python alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from coverleaf.errors import InputError
from coverleaf.model.allowed import Allowed
from coverleaf.model.estimate import DIGITS
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level
from coverleaf.model.rows import Rows
from coverleaf.pipeline.families.base import Predictions, ranked

BLOCK = 5_000_000  # probabilities at a time, since all would take rows x classes of memory
AUDIT = 1  # its stream of random numbers, apart from others with the same seed


@dataclass(frozen=True)
class Asked:
    """The options of `coverleaf predict`."""

    top: int | None = None
    back_off: float | None = None
    accuracy: float | None = None
    threshold: float | None = None
    explain: bool = False
    model_id: bool = False
    level: int | None = None
    audit: float | None = None
    seed: int | None = None
    titles: bool = False  # of every suggested code, and not of the prediction alone

    def threshold_for(self, model: FittedPipeline) -> float | None:
        """The confidence under which a row is reviewed: as given, or as `accuracy` needs it."""
        if self.accuracy is None:
            return self.threshold
        return model.held_out.threshold(self.accuracy)[0]

    def check(self, model: FittedPipeline, allowed: Allowed | None) -> None:
        Level(model, self.level)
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
        if self.accuracy is not None and (self.level is not None or allowed is not None):
            flag = "--allowed" if self.level is None else "--level"
            raise InputError(
                f"--accuracy rests on held-out answers that were given without {flag}; "
                f"`coverleaf evaluate --accuracy` with {flag} gives a --threshold"
            )
        if self.audit is not None and not 0 < self.audit < 1:
            raise InputError(f"audit must be a share between 0 and 1, not {self.audit!r}")
        if self.audit is not None and self.accuracy is None and self.threshold is None:
            raise InputError("--audit draws from the sure rows, so it needs a --threshold")
        if self.back_off is not None:
            self._check_back_off(model, allowed)

    def _check_back_off(self, model: FittedPipeline, allowed: Allowed | None) -> None:
        if self.level is not None:
            raise InputError("--level and --back-off each choose the depth; give one")
        if allowed is not None and len(allowed.classes) > len(model.family.classes):
            raise InputError(
                f"--back-off needs every code of {allowed.file} in the model's tree, and "
                f"{str(allowed.classes[-1])!r} is not; fit with --code-book"
            )
        if model.taxonomy is None:
            raise InputError("--back-off needs a model that was fitted with a taxonomy")
        if not model.family.has_probabilities:
            raise InputError("--back-off needs probabilities, which a covering machine lacks")


def added_columns(
    model: FittedPipeline, rows: Rows, asked: Asked
) -> tuple[pd.DataFrame, list[str]]:
    """The added columns, and warnings."""
    asked.check(model, rows.allowed)  # the table settles which codes a correspondence brings
    parts, level = [], Level(model, asked.level)
    for part, X, said in blocks(model, rows):
        answers = level.answers(said)
        reasons = _reasons(level, part, X, said, answers, asked) if asked.explain else {}
        parts.append(pd.DataFrame(_columns(level, answers, asked, rows) | reasons))
    added = pd.concat(parts, ignore_index=True).round(DIGITS)
    notes = model.doubts()
    if (threshold := asked.threshold_for(model)) is not None:
        is_plain = asked.level is None and rows.allowed is None  # as the held-out answers were
        if is_plain and model.outcomes and (missed := model.outcomes.missed_at(threshold)):
            notes.append(f"At this threshold, {missed} in cross-validation.")
        place = added.columns.get_loc("why") if asked.explain else added.shape[1]
        marked = (added["confidence"] < threshold).to_numpy()
        if asked.audit is not None:
            added.insert(place, "chance", np.where(marked, 1, asked.audit))
            # By the seed alone, every day's batch would be audited at the same positions.
            seed = None if asked.seed is None else [asked.seed, AUDIT, rows.digest()]
            random = np.random.default_rng(seed)
            marked = marked | (random.random(len(added)) < asked.audit)
        added.insert(place, "review", np.where(marked, "yes", "no"))
    return added.assign(model_id=model.id) if asked.model_id else added, notes


def blocks(model: FittedPipeline, rows: Rows) -> Iterator[tuple[Rows, Any, Predictions]]:
    """Some rows at a time, with their features and their predictions."""
    step = min(10_000, max(1, BLOCK // len(rows.classes(model))))
    with tqdm(total=len(rows), unit=" rows", delay=2, leave=False, disable=None) as progress:
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            X = part.encoded(model.features)
            said = model.family.predict(X)
            if part.allowed is not None:
                said = part.allowed.restrict(said, model.record.costs)
            confidence = model.held_out.chance(said["confidence"], said["predicted"])
            yield part, X, said | {"confidence": confidence.round(DIGITS)}
            progress.update(len(part))


def _columns(level: Level, said: Predictions, asked: Asked, rows: Rows) -> dict[str, Any]:
    model, classes, scores = level.model, said["classes"], said["scores"]
    added = _named(level, "prediction", said["predicted"], True)
    added["confidence"] = said["confidence"]
    for rank, column in enumerate(ranked(said, asked.top).T if asked.top else (), start=1):
        share = scores[np.arange(len(scores)), column].astype(float)
        is_barred = (share == 0) & (rows.allowed is not None)
        added |= _named(
            level, f"top_{rank}", np.where(is_barred, "", classes[column]), asked.titles
        )
        if model.family.has_probabilities:
            share = share if rank > 1 else said["confidence"]
            added[f"top_{rank}_confidence"] = np.where(is_barred, np.nan, share)
    tree = model.taxonomy
    if asked.back_off is not None and tree is not None:
        nodes = tree.back_off(scores, classes, confidence=asked.back_off)
        added["node"] = nodes["code"]
        if model.record.has_names:
            added["node_name"] = nodes["name"]
        added["node_confidence"] = nodes["probability"]
    return added


def _named(level: Level, column: str, codes: np.ndarray, with_titles: bool) -> dict[str, Any]:
    if not (with_titles and level.model.record.has_names):
        return {column: codes}
    return {column: codes, f"{column}_name": level.names(codes)}


def _reasons(
    level: Level, rows: Rows, X: Any, said: Predictions, answers: Predictions, asked: Asked
) -> dict[str, Any]:
    """Why the answer's best class beats the best of any other answer that the row may have."""
    model, has_pair = level.model, np.ones(len(rows), bool)
    if level.depth is not None or rows.allowed is not None:
        classes = model.family.classes
        scores = said["scores"][:, : len(classes)].astype(float)
        if rows.allowed is not None:
            scores[scores == 0] = -1
        is_answer = level.codes(classes) == answers["predicted"][:, None]
        within, others = np.where(is_answer, scores, -1), np.where(is_answer, -1, scores)
        has_pair = (within.max(axis=1) >= 0) & (others.max(axis=1) >= 0)
        said = {"classes": classes, "predicted": classes[within.argmax(axis=1)], "scores": others}
    columns = model.family.explain(model.features, rows.X, X, said, model.examples)
    reasons = {"why": np.where(has_pair, columns.pop("why"), "(no other code to weigh it against)")}
    if "runner_up" in columns:
        rival = np.where(has_pair, level.codes(columns.pop("runner_up")), "")
        reasons |= _named(level, "runner_up", rival, asked.titles)
    return reasons | columns
