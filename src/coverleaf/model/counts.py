"""Each code's total in a table, from the model's probabilities and the rows that people checked.

With weight w, probability p and chance q of being checked, the difference estimator is

    Σ_all w·p + Σ_checked w·(1[label is the code] − p) / q

It is unbiased for any model that has not seen the checked labels. docs/counts.md has the rest.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import comb, ndtri
from scipy.stats import binom

from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level
from coverleaf.model.predicting import blocks
from coverleaf.model.sample import DRAW, PLAINLY, SampledTable, unevenness
from coverleaf.model.seen import NEARLY_ALL
from coverleaf.pipeline.families.base import Predictions

Z = float(ndtri(0.975))
TRAINED = (
    "the model was trained on the checked rows, so they cannot show its mistakes. Count with a "
    "model that was fitted without them, such as the one that marked them for review"
)


class Tally:
    """The estimator's sums. `label` is each row's column among `size` codes, or −1 if unchecked."""

    def __init__(
        self, label: np.ndarray, weight: np.ndarray, chance: np.ndarray, size: int
    ) -> None:
        self.label, self.weight, self.chance = label, weight, chance
        self.total, self.seen_variance, self.own_variance = np.zeros((3, size))

    def add(self, rows: slice, proba: np.ndarray) -> None:
        """`proba` may lack the last codes, which the model does not know."""
        label, w, q = self.label[rows], self.weight[rows], self.chance[rows]
        known, checked = slice(proba.shape[1]), label >= 0
        self.total[known] += w @ proba
        self.own_variance[known] += (w**2 * (1 - q) / q) @ (proba - proba**2)
        residual = np.zeros((checked.sum(), len(self.total)))
        residual[:, known] = -proba[checked]
        residual[np.arange(len(residual)), label[checked]] += 1
        self.total += (w / q)[checked] @ residual
        self.seen_variance += (w**2 * (1 - q) / q**2)[checked] @ residual**2

    def estimates(self) -> pd.DataFrame:
        """The `estimate` and its interval, cut to what the checked rows leave possible.

        A rare code shows few residuals, and so too small a variance. It is therefore taken to be
        at least the one that the probabilities imply, and that of one more missed row is added.
        """
        w, q, checked = self.weight, self.chance, self.label >= 0
        # What a missed row would add, as a mean over the rows that may go unchecked.
        one_row = np.average(w**2 * (1 - q) / q**2, weights=1 - q) if (q < 1).any() else 0
        reach = Z * np.sqrt(np.maximum(self.seen_variance, self.own_variance) + one_row)
        least = np.bincount(self.label[checked], w[checked], len(self.total))
        most = least + w[~checked].sum()
        estimate = self.total.clip(least, most)
        low, high = (np.clip(estimate + side * reach, least, most) for side in (-1, 1))
        return pd.DataFrame({"estimate": estimate, "low": low, "high": high, "uncut": self.total})


@dataclass(frozen=True)
class Counts:
    """`table` has a row for each code: its name, and the columns of `Tally.estimates`."""

    table: pd.DataFrame
    is_corrected: bool  # if not, the estimates are summed probabilities and have no interval
    notes: list[str]


def count_codes(model: FittedPipeline, sample: SampledTable, level: Level) -> Counts:
    rows, checked = sample.rows, sample.checked
    if sample.flaw:
        raise InputError(sample.flaw)
    chance = sample.chance
    if chance is None:
        chance = np.full(len(rows), checked.mean() or 1.0)
    seen = _seen(model, sample, chance)

    labels = level.codes(sample.labels)
    own = level.codes(rows.classes(model))
    own = own if level.depth is None else np.unique(own)
    codes = pd.Index([*own, *np.setdiff1d(labels[checked], own)])
    tally = Tally(
        np.where(checked, codes.get_indexer(labels), -1), sample.weight, chance, len(codes)
    )
    answers, start = [], 0
    for part, _, said in blocks(model, rows):
        said = level.answers(said)
        tally.add(slice(start, start := start + len(part)), _probabilities(said))
        answers.append(pd.DataFrame({name: said[name] for name in ("predicted", "confidence")}))

    table = tally.estimates().assign(code=codes, name=level.names(codes))
    notes = [*rows.notes, *model.doubts()]
    if not checked.any():
        table = table.assign(low=np.nan, high=np.nan)
    else:
        _check_draw(sample, chance, pd.concat(answers, ignore_index=True))
        notes += _doubts(seen, labels[checked & ~np.isin(labels, own)])
    return Counts(table.sort_values("code", ignore_index=True), bool(checked.any()), notes)


def _probabilities(said: Predictions) -> np.ndarray:
    """A covering machine has only its confidence, so the other classes share the rest."""
    if said["is_probability"]:
        return said["scores"].astype(float)
    sure, others = said["confidence"][:, None], len(said["classes"]) - 1
    return np.where(said["predicted"][:, None] == said["classes"], sure, (1 - sure) / others)


def _seen(model: FittedPipeline, sample: SampledTable, chance: np.ndarray) -> np.ndarray | None:
    """Which rows equal a training row. That does no harm unless it goes with being checked."""
    rows, checked = sample.rows, sample.checked
    if model.seen is None or not checked.any():
        return None
    seen, leaked = model.seen.check(model.features, rows.X, rows.extra, sample.labels)
    if leaked and seen[checked].mean() >= NEARLY_ALL:
        raise InputError(TRAINED)
    drawn = seen & (chance < 1)
    tail = binom.sf(
        checked[drawn].sum() - 1, drawn.sum(), chance[drawn].sum() / max(drawn.sum(), 1)
    )
    if tail < PLAINLY and not checked.all():  # too many of the seen rows were checked
        own = rows[checked]
        if model.seen.check(model.features, own.X, own.extra, sample.labels[checked])[1]:
            raise InputError(TRAINED)
    return seen


def _check_draw(sample: SampledTable, chance: np.ndarray, answers: pd.DataFrame) -> None:
    """Refuse checked rows that are far too many or too few in some kind of row."""
    checked, confidence = sample.checked, answers.confidence.to_numpy()

    def parts(values: np.ndarray, count: int) -> np.ndarray:
        return np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)

    kinds = [
        ("they do not match the chances", chance == 1),
        ("they do not match the chances", parts(chance, 4)),
        ("they depend on the model's confidence", parts(confidence, 2)),
        ("they depend on the model's confidence", parts(confidence, 10)),
        ("they depend on the model's answer", answers.predicted.to_numpy(str)),
        ("they depend on the weight", parts(sample.weight, 4)),
    ]
    causes = [
        cause for cause, kind in kinds if len(kinds) * unevenness(checked, chance, kind) < PLAINLY
    ]
    # In a small table only the order shows it.
    is_unlikely = sample.chance is None and comb(len(checked), checked.sum()) > 1 / PLAINLY
    if is_unlikely and confidence[checked].max() < confidence[~checked].min():
        causes.insert(0, "they are the ones that the model is least sure of")
    if causes:
        raise InputError(
            f"the {checked.sum():,} checked rows of {sample.table.file} are no random sample of "
            f"its {len(checked):,}: {causes[0]}. {DRAW}; or give the whole table, with each row's "
            "chance of being checked in a --chance column"
        )


def _doubts(seen: np.ndarray | None, unknown: np.ndarray) -> list[str]:
    notes = []
    if seen is None:
        notes.append(
            "This model has no record of its training rows; make sure that no checked row is one."
        )
    if len(unknown):
        notes.append(
            f"In {len(unknown):,} checked rows the label is one that the model does not know, such "
            f"as {pd.Series(unknown).mode().iloc[0]!r}. Each such label is counted as a code, "
            "but others may have been missed; a model fitted with --code-book has every code."
        )
    return notes
