"""How a saved model does on coded rows, and the threshold that they certify."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from coverleaf.covering.copies import why_copied
from coverleaf.equality import folded
from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level, tree_depth
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.predicting import AUDIT, blocks
from coverleaf.model.sample import SampledTable
from coverleaf.model.seen import keys_of
from coverleaf.pipeline.families.base import Predictions
from coverleaf.pipeline.scores import LEAST_PROBABILITY
from coverleaf.pipeline.thresholds import calibration_error, certify_threshold, rows_needed
from coverleaf.taxonomy.scores import hierarchical_scores

DELTA = 0.05


@dataclass(frozen=True)
class Evaluation:
    """`rows` has each row's label, prediction, confidence and weight, and whether it is right,
    known, seen, and `even`: among a part of the rows in which all count the same.

    With a tree, its columns `levels` say whether the prediction is right down to each depth, and
    `above` judges the model as it answers at each of those. `scores` are named as in the reports,
    and rates among them are in percent.
    """

    rows: pd.DataFrame
    scores: dict[str, float]
    levels: list[str]
    notes: list[str]
    leaked: bool  # the seen rows are not such repeats as a fresh sample would have
    accuracy: float | None  # to certify
    outcomes: Outcomes  # of all rows
    level: Level
    allowed: str | None  # the file that restricted the answers
    copied: str | None  # why the rows cannot pass for independent draws
    above: list[Evaluation] = field(default_factory=list)

    @property
    def fresh(self) -> pd.DataFrame:
        return self.rows[~self.rows.seen] if self.leaked else self.rows

    @property
    def checked(self) -> pd.DataFrame:
        """The rows that a guarantee may rest on."""
        return self.fresh[self.fresh.even]

    @cached_property
    def threshold(self) -> float:
        if self.accuracy is None or self.checked.empty or self.copied:
            return np.inf
        return certify_threshold(self.checked.confidence, self.checked.right, self.accuracy, DELTA)

    @cached_property
    def rows_needed(self) -> int | None:
        if self.accuracy is None or self.checked.empty or self.copied or self.threshold < np.inf:
            return None
        return rows_needed(self.checked.confidence, self.checked.right, self.accuracy, DELTA)


def assess(
    model: FittedPipeline, sample: SampledTable, level: Level, accuracy: float | None
) -> Evaluation:
    """A label that the model does not know counts as a mistake."""
    if accuracy is not None:
        _check_certifiable(sample)
    rows, labels = sample.rows, level.codes(sample.labels)
    weight = sample.weight if sample.chance is None else sample.weight / sample.chance
    weight = weight / weight.mean()
    known = np.isin(labels, level.codes(model.family.classes))
    upper = [Level(model, depth) for depth in range(1, level.depth or tree_depth(model.taxonomy))]
    answering = upper if model.family.has_probabilities else []
    parts, totals, start = [], pd.Series(dtype=float), 0
    for part, _, said in blocks(model, rows):
        here, answers = slice(start, start := start + len(part)), level.answers(said)
        parts.append([_answers(own) for own in (answers, *(up.answers(said) for up in answering))])
        sums = _sums(level, answers, labels[here], weight[here] * known[here])
        totals = totals.add(sums, fill_value=0)
    found, *higher = (pd.concat(own, ignore_index=True) for own in zip(*parts, strict=True))

    even = _even(sample)
    seen, leaked = _seen(model, sample, even)
    found = found.assign(label=labels, known=known, weight=weight, seen=seen, even=even)
    found["right"] = found.prediction == found.label
    right, confidence = found.right.to_numpy(), found.confidence.to_numpy()
    costs = model.record.costs if level.depth is None else None  # they are those of classes
    outcomes = Outcomes(labels, right, confidence, costs, weight)
    scores = (totals / weight[known].sum()).to_dict() | {
        "calibration_error": 100 * calibration_error(confidence, right, weights=weight),
        "majority_error": 100 * (1 - outcomes.majority[1]),
    }
    notes = [*rows.notes, *_doubts(model, sample, found, leaked), *outcomes.doubts()]
    if copied := _why_copied(model, sample):
        notes.append(f"{copied}: they make every interval too narrow.")
    levels = {f"Level {up.depth}": up.codes(labels) == up.codes(found.prediction) for up in upper}
    allowed = None if rows.allowed is None else rows.allowed.file
    whole = Evaluation(
        found.assign(**levels),
        scores,
        list(levels),
        notes,
        leaked,
        accuracy,
        outcomes,
        level,
        allowed,
        copied,
    )
    above = []
    for up, own in zip(answering, higher, strict=True):
        own = found.assign(**own, label=up.codes(sample.labels))
        above.append(replace(whole, rows=own.assign(right=own.prediction == own.label), level=up))
    return replace(whole, above=above)


def share(flags: pd.Series, rows: pd.DataFrame) -> float:
    """The weighted mean of `flags`, which are for some of the `rows`."""
    return float(np.average(flags, weights=rows.weight[flags.index])) if len(flags) else np.nan


def _check_certifiable(sample: SampledTable) -> None:
    if sample.flaw:
        raise InputError(f"no threshold can be certified. {sample.flaw}")
    if np.ptp(sample.weight):
        raise InputError(
            "no threshold can be certified with unequal weights, since its tests count rows. Run "
            "once with --weight for the scores, and once with --accuracy for a guarantee by rows"
        )


def _even(sample: SampledTable) -> np.ndarray:
    """Thin the rows at random until each had the least chance, which makes them a plain sample."""
    if sample.chance is None:
        return np.ones(len(sample.labels), bool)
    draws = np.random.default_rng([0, AUDIT + 1]).random(len(sample.chance))
    return draws < sample.least_chance / sample.chance


def _seen(model: FittedPipeline, sample: SampledTable, even: np.ndarray) -> tuple[np.ndarray, bool]:
    """Which rows were seen, and whether they leaked, which only a plain sample can tell."""
    if model.seen is None:
        return np.zeros(len(even), bool), False
    rows, check = sample.rows, partial(model.seen.check, model.features)
    seen, leaked = check(rows.X, rows.extra, sample.labels)
    if even.any() and not even.all():
        leaked = check(rows[even].X, rows[even].extra, sample.labels[even])[1]
    return seen, leaked


def _why_copied(model: FittedPipeline, sample: SampledTable) -> str | None:
    """A row and its copy are one check of the model, not two."""
    rows, labels = sample.rows, pd.factorize(sample.labels)[0]
    if isinstance(rows.X, pd.DataFrame):
        return why_copied(folded(rows.X), labels)
    keys = keys_of(model.features, rows.X, rows.extra)
    return why_copied(pd.factorize(keys)[0], labels, has_columns=False)


def _answers(said: Predictions) -> pd.DataFrame:
    return pd.DataFrame({"prediction": said["predicted"], "confidence": said["confidence"]})


def _sums(level: Level, said: Predictions, labels: np.ndarray, weight: np.ndarray) -> pd.Series:
    """The scores that are means over rows, as weighted sums over the rows that have a weight."""
    means, kept = {}, weight > 0
    labels, weight, classes = labels[kept], weight[kept], said["classes"]
    scores, is_proba = said["scores"][kept].astype(float), bool(said["is_probability"])
    if kept.any() and is_proba:
        own = np.maximum((scores * (labels[:, None] == classes)).sum(axis=1), LEAST_PROBABILITY)
        means["log_loss"] = -np.average(np.log(own), weights=weight)
    tree = level.tree
    if kept.any() and tree is not None and tree.depth.max() > 1:
        placed = np.isin(classes, tree.labels)  # --allowed may bring codes that the tree lacks
        ranking = scores[:, placed] + LEAST_PROBABILITY * (not placed.all())
        found = hierarchical_scores(tree, labels, ranking, classes[placed], is_proba, weight)
        means |= {name: found[name] for name in ("prec", "taxo", "pacc")}
    return pd.Series(means, dtype=float) * weight.sum()


def _doubts(
    model: FittedPipeline, sample: SampledTable, rows: pd.DataFrame, leaked: bool
) -> list[str]:
    notes = model.doubts()
    if sample.flaw:
        notes.append(f"The scores hold for the checked rows alone. {sample.flaw}.")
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
            note += ", or rows too like them to be new."
            note += " They flatter its scores, and no guarantee rests on them."
        else:
            note += ", no more than its training rows repeat one another."
        if not rows.seen.all():
            note += f" Of the others, {share(rows.right[~rows.seen], rows):.1%} are right."
        notes.append(note)
    if len(unknown := rows.label[~rows.known & ~rows.right]):
        notes.append(
            f"In {len(unknown):,} of {len(rows):,} rows the label is one that the model does not "
            f"know, such as {unknown.mode().iloc[0]!r}. They count as mistakes."
        )
    return notes
