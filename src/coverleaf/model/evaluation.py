"""How a saved model does on coded rows, and the threshold that they certify."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level, tree_depth
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.predicting import blocks
from coverleaf.model.premises import Premises, answer_table
from coverleaf.model.sample import NO_GROUPS, SampledTable
from coverleaf.pages.numbers import LEVEL
from coverleaf.pipeline.families.base import Predictions
from coverleaf.pipeline.reliability import calibration_scores
from coverleaf.pipeline.scores import LEAST_PROBABILITY
from coverleaf.pipeline.thresholds import calibration_error, certify_threshold, rows_needed
from coverleaf.rows.label_sets import Codes, as_answered, commonest_codes
from coverleaf.rows.units import one_of_each
from coverleaf.taxonomy.scores import hierarchical_scores

DELTA = 0.05
NEARLY_ALL = 0.9  # of the rows checked, above which the others are gaps, and not rows passed over


@dataclass(frozen=True)
class Evaluation:
    """`all_rows` are the checked ones, by their place in the table.

    Each has its label, prediction, confidence and weight, whether it is right and known, and the
    columns of `Premises.evidence`, but no `unit` if the rows can speak only for themselves. With a
    tree, the columns `levels` say whether the prediction is right down to each depth, and `above`
    judges the model as it answers at each of those. `scores` are named as in the reports, and
    rates among them are in percent.
    """

    all_rows: pd.DataFrame
    scores: dict[str, float]
    levels: list[str]
    notes: list[str]
    accuracy: float | None  # to certify
    outcomes: Outcomes
    level: Level
    allowed: str | None  # the file that restricted the answers
    grouped_by: str | None  # the column that gave the units
    above: list[Evaluation] = field(default_factory=list)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The rows that are scored."""
        return self.all_rows[_is_scored(self.all_rows)]

    @property
    def checked(self) -> pd.DataFrame:
        """The rows that a guarantee may rest on."""
        return self.rows[self.rows.fresh & self.rows.even]

    @cached_property
    def threshold(self) -> float:
        if self.accuracy is None or (rows := self.checked).empty:
            return np.inf
        return certify_threshold(rows.confidence, rows.right, self.accuracy, DELTA, rows.unit)

    @cached_property
    def rows_needed(self) -> int | None:
        if self.accuracy is None or self.checked.empty or self.threshold < np.inf:
            return None
        rows = self.checked[one_of_each(self.checked.unit.to_numpy())]
        return rows_needed(rows.confidence, rows.right, self.accuracy, DELTA)


def assess(model: FittedPipeline, sample: SampledTable, accuracy: float | None) -> Evaluation:
    """A label that the model does not know is a mistake. Any of a row's several codes is right."""
    checked, level, premises = sample.checked, sample.level, Premises(model, sample)
    if not checked.any():
        raise InputError(
            f"no row of {sample.table.file} has a {sample.told.target or model.target!r}; give "
            "--target, the column with the right codes"
        )
    if accuracy is not None and np.ptp(sample.weight):
        raise InputError(
            "no threshold can be certified with unequal weights, since its tests count rows. Run "
            "once with --weight for the scores, and once with --accuracy for a guarantee by rows"
        )
    rows = premises.evidence().assign(label=level.codes(sample.labels[checked]))
    weight = (sample.weight / premises.chance)[checked]
    rows["weight"] = weight / weight[_is_scored(rows)].mean()
    rows["known"] = rows.label.isin(level.codes(model.family.classes))
    upper = [Level(model, depth) for depth in range(1, level.depth or tree_depth(model.taxonomy))]
    answering = upper if model.family.has_probabilities else []
    (answers, *higher), scores = _answer(model, sample, rows, [level, *answering])
    rows = rows.assign(**answers, label=_nearest_labels(sample, level, answers.prediction))
    rows["right"] = rows.prediction == rows.label

    flaw = _why_no_sample(premises, answers.confidence.to_numpy())
    if flaw and accuracy is not None:
        raise InputError(f"no threshold can be certified. {flaw}")
    if not rows.fresh.any():
        flaw = f"The model has seen {len(rows):,} of these {len(rows):,} rows in training"
    rows = rows.drop(columns="unit" if flaw else []).set_axis(np.flatnonzero(checked))

    scored = rows[_is_scored(rows)]
    costs = model.record.costs if level.depth is None else None  # they are those of classes
    label, right, confidence, weight = (
        scored[name].to_numpy() for name in ("label", "right", "confidence", "weight")
    )
    if sample.sets is not None:
        label = commonest_codes(list(compress(_sets_at(sample, level), _is_scored(rows))))
    outcomes = Outcomes(label, right, confidence, costs, weight)
    scores["calibration_error"] = 100 * calibration_error(confidence, right, weights=weight)
    scores |= calibration_scores(confidence, right, weight)
    scores["majority_error"] = 100 * (1 - outcomes.majority[1])
    notes = [*sample.rows.notes, *model.doubts(), *_doubts(scored, flaw), *outcomes.doubts()]
    levels = {}
    for up in upper:
        cut = up.codes(rows.prediction)
        levels[f"Level {up.depth}"] = _nearest_labels(sample, up, cut) == cut
    allowed = None if sample.rows.allowed is None else sample.rows.allowed.file
    whole = Evaluation(
        rows.assign(**levels),
        scores,
        list(levels),
        notes,
        accuracy,
        outcomes,
        level,
        allowed,
        premises.grouping.column,
    )
    above = []
    for up, answers in zip(answering, higher, strict=True):
        there = rows.assign(**answers.set_axis(rows.index))
        there["label"] = _nearest_labels(sample, up, answers.prediction)
        there["right"] = there.prediction == there.label
        above.append(replace(whole, all_rows=there, level=up))
    return replace(whole, above=above)


def share(flags: pd.Series, rows: pd.DataFrame) -> float:
    """The weighted mean of `flags`, which are for some of the `rows`."""
    return float(np.average(flags, weights=rows.weight[flags.index])) if len(flags) else np.nan


def interval(flags: pd.Series, rows: pd.DataFrame) -> tuple[float, float] | None:
    """Clopper and Pearson's interval for a share, exact for independent rows of equal weight.

    Otherwise it is that of as many such rows as would give the same variance (Korn and Graubard),
    and of no more than Kish's effective number of units. Rows that have no units have none.
    """
    if "unit" not in rows or flags.empty:
        return None
    weight, mean = rows.weight[flags.index] / rows.weight[flags.index].sum(), share(flags, rows)
    units = rows.unit.loc[flags.index].to_numpy()
    size = 1 / (np.bincount(units, weight) ** 2).sum()
    variance = (np.bincount(units, weight * (flags - mean)) ** 2).sum()
    if flags.any() and not flags.all() and variance:
        size = min(size, mean * (1 - mean) / variance)
    right, wrong = size * mean, size * (1 - mean)
    low = betaincinv(right, wrong + 1, (1 - LEVEL) / 2) if flags.any() else 0
    high = 1 if flags.all() else betaincinv(right + 1, wrong, (1 + LEVEL) / 2)
    return float(low), float(high)


def _sets_at(sample: SampledTable, level: Level) -> list[Codes]:
    """The codes of each checked row, at this level."""
    sets = list(compress(sample.sets or (), sample.checked))
    distinct = list(set(chain.from_iterable(sets)))
    cut = dict(zip(distinct, level.codes(distinct).tolist(), strict=True))
    return [tuple(dict.fromkeys(cut[code] for code in codes)) for codes in sets]


def _nearest_labels(sample: SampledTable, level: Level, answers: Iterable[str]) -> np.ndarray:
    """Each checked row's label at this level. Of several, it is the answer, or else the first."""
    if sample.sets is None:
        return level.codes(sample.labels[sample.checked])
    return as_answered(_sets_at(sample, level), answers)


def _is_scored(rows: pd.DataFrame) -> np.ndarray:
    """Training rows are scored only where there are no others."""
    return rows.fresh.to_numpy() | (not rows.fresh.any())


def _why_no_sample(premises: Premises, confidence: np.ndarray) -> str:
    """Why the checked rows, which have these confidences, cannot stand for new ones."""
    model, sample = premises.model, premises.sample
    if flaw := sample.draw.flaw or premises.why_untested():
        return flaw
    groups = sample.told.groups or model.record.groups
    if groups not in (None, NO_GROUPS) and premises.grouping.names is None:
        return (
            f"The model was fitted with --groups {groups}, which {sample.table.file} lacks. Name "
            f"the column in --groups, or give --groups {NO_GROUPS} if each row is of another group"
        )
    if sample.checked.mean() > NEARLY_ALL:
        return premises.why_only_unsure(confidence)
    if sample.draw.is_audit:
        return premises.why_not_random()
    answers = [
        answer_table(sample.level.answers(said)) for _, _, said in blocks(model, sample.rows)
    ]
    return premises.why_not_random(pd.concat(answers, ignore_index=True))


def _answer(
    model: FittedPipeline, sample: SampledTable, rows: pd.DataFrame, levels: list[Level]
) -> tuple[list[pd.DataFrame], dict[str, float]]:
    """The checked `rows`' answers at each level, and at the first the scores that are means."""
    labels, weight = rows.label.to_numpy(), (rows.weight * rows.known * _is_scored(rows)).to_numpy()
    sets = _sets_at(sample, levels[0])
    parts, totals, start = [], pd.Series(dtype=float), 0
    for part, _, said in blocks(model, sample.rows[sample.checked]):
        here = slice(start, start := start + len(part))
        answers = [up.answers(said) for up in levels]
        parts.append(list(map(answer_table, answers)))
        truth = as_answered(sets[here], answers[0]["predicted"]) if sets else labels[here]
        totals = totals.add(_sums(levels[0], answers[0], truth, weight[here]), fill_value=0)
    by_level = [pd.concat(at_level, ignore_index=True) for at_level in zip(*parts, strict=True)]
    return by_level, (totals / weight.sum()).to_dict()


def _sums(level: Level, said: Predictions, labels: np.ndarray, weight: np.ndarray) -> pd.Series:
    """The scores that are means over rows, as weighted sums over the rows that have a weight."""
    means, kept = {}, weight > 0
    labels, weight, classes = labels[kept].astype(str), weight[kept], said["classes"]
    scores, is_proba = said["scores"][kept].astype(float), bool(said["is_probability"])
    if kept.any() and is_proba:
        truth = np.maximum((scores * (labels[:, None] == classes)).sum(axis=1), LEAST_PROBABILITY)
        means["log_loss"] = -np.average(np.log(truth), weights=weight)
    tree = level.tree
    if kept.any() and tree is not None and tree.depth.max() > 1:
        placed = np.isin(classes, tree.labels)  # --allowed may bring codes that the tree lacks
        ranking = scores[:, placed] + (0 if placed.all() else LEAST_PROBABILITY)
        by_tree = hierarchical_scores(tree, labels, ranking, classes[placed], is_proba, weight)
        means |= {name: by_tree[name] for name in ("prec", "taxo", "pacc")}
    return pd.Series(means, dtype=float) * weight.sum()


def _doubts(rows: pd.DataFrame, flaw: str) -> list[str]:
    notes = []
    if flaw:
        notes.append(f"The scores hold for the checked rows alone, with no intervals. {flaw}.")
    if len(unknown := rows.label[~rows.known & ~rows.right]):
        notes.append(
            f"In {len(unknown):,} of {len(rows):,} rows the label is one that the model does not "
            f"know, such as {unknown.mode().iloc[0][:40]!r}. They count as mistakes."
        )
    return notes
