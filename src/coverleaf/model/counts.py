"""Each code's total in a table, from the model's probabilities and the rows that people checked.

With weight w, probability p and chance q of being checked, the difference estimator is

    Σ_all w·p + Σ_checked w·(1[label is the code] − p) / q

It is unbiased for any model that has not seen the checked labels.

A row's residual r is 1 − p if it has the code, and −p if not. The variance has two parts, from rows
with the code (r > 0) and from rows without. A rare code shows few residuals, so the variance is the
larger of the one observed, Σ (1 − q)·w²·r² / q² over the checked rows, and the one that the
probabilities imply.

Each part V is treated as a Poisson count of k = V / s² mistakes. One weighs s = w / −ln(1 − q), as
a root mean square over the rows. The distances to the two counts' exact 95% limits are joined as
the root of their squares. For a large code that gives 1.96 standard errors each way. For one that
the model never suspects and no checked row has, it is the n at which (1 − q)ⁿ = 2.5%: 35 rows at q
= 0.1. No interval reaches less far than that, with s as a mean that leans to the heavy rows. Where
m rows were checked or passed over together, their terms of V, and their s, are m times as large.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.predicting import blocks
from coverleaf.model.premises import TRAINED, Premises, answer_table
from coverleaf.model.sample import SampledTable
from coverleaf.pipeline.families.base import Predictions

OTHER = "(other)"  # stands for each code that neither the model nor a checked row has


class Tally:
    """The estimator's sums. `label` is each row's column among `size` codes, or −1 if unchecked.

    `together` is how many rows were drawn as one with each, itself included. The variance of
    their sum is at most so many times the sum of their variances, and is that for copies.
    """

    def __init__(
        self,
        label: np.ndarray,
        weight: np.ndarray,
        chance: np.ndarray,
        size: int,
        together: np.ndarray | int = 1,
    ) -> None:
        self.label, self.weight, self.chance = label, weight, chance
        self.together = np.broadcast_to(together, len(label))
        self.total = np.zeros(size)
        # Each has two lines: from rows that have a code, and from rows that do not.
        self.seen_variance, self.implied_variance = np.zeros((2, 2, size))

    def add(self, rows: slice, proba: np.ndarray) -> None:
        """`proba` may lack the last codes, which the model does not know."""
        label, w, q = self.label[rows], self.weight[rows], self.chance[rows]
        known, checked = slice(proba.shape[1]), label >= 0
        spread = self.together[rows] * w**2 * (1 - q) / q
        self.total[known] += w @ proba
        self.implied_variance[0, known] += spread @ (proba * (1 - proba) ** 2)
        self.implied_variance[1, known] += spread @ (proba**2 * (1 - proba))
        residual = np.zeros((checked.sum(), len(self.total)))
        residual[:, known] = -proba[checked]
        residual[np.arange(len(residual)), label[checked]] += 1
        self.total += (w / q)[checked] @ residual
        self.seen_variance[0] += (spread / q)[checked] @ residual.clip(min=0) ** 2
        self.seen_variance[1] += (spread / q)[checked] @ residual.clip(max=0) ** 2

    def estimates(self) -> pd.DataFrame:
        """The `estimate` and its interval, cut to what the checked rows leave possible."""
        w, checked = self.weight, self.label >= 0
        least = np.bincount(self.label[checked], w[checked], len(self.total))
        most = least + w[~checked].sum()
        estimate, (up, down) = self.total.clip(least, most), self._reach()
        low, high = np.clip([estimate - down, estimate + up], least, most)
        return pd.DataFrame({"estimate": estimate, "low": low, "high": high, "uncut": self.total})

    def _reach(self) -> np.ndarray:
        """How far a 95% interval goes up and down, (2, size).

        Missed rows and wrongly claimed ones are two Poisson counts, whose exact limits are joined.
        A rare code shows few residuals, and so too small a variance. It is therefore taken to be
        at least the one that the probabilities imply. With none at all, the reach is the number
        of rows that would all go unchecked one time in forty. With many, it is 1.96 deviations.
        """
        is_open = self.chance < 1
        if not is_open.any():
            return np.zeros((2, len(self.total)))
        steps = (self.together * self.weight)[is_open] / -np.log1p(-self.chance[is_open])
        draws = 1 / self.together[is_open]
        step = np.sqrt(np.average(steps**2, weights=draws * (1 - self.chance[is_open])))
        # Rows that no draw has met may well be the heavy ones.
        unmet = -np.log(0.025) * np.average(steps, weights=draws * steps)
        seen, implied = self.seen_variance, self.implied_variance
        mistakes = np.where(seen.sum(axis=0) > implied.sum(axis=0), seen, implied) / step**2
        more = gammaincinv(mistakes + 1, 0.975) - mistakes
        fewer = mistakes - gammaincinv(mistakes.clip(min=1e-9), 0.025)
        return np.maximum(step * np.hypot(more, fewer[::-1]), unmet)


@dataclass(frozen=True)
class Counts:
    """`table` has a row for each code: its name, and the columns of `Tally.estimates`."""

    table: pd.DataFrame
    is_corrected: bool  # if not, the estimates are summed probabilities and have no interval
    units: int  # among the checked rows, that were drawn independently
    notes: list[str]


def count_codes(model: FittedPipeline, sample: SampledTable) -> Counts:
    """Raises an InputError if the checked rows cannot stand for the others."""
    rows, checked, level = sample.rows, sample.checked, sample.level
    premises, is_sample = Premises(model, sample), checked.any() and not checked.all()
    if flaw := sample.draw.flaw or (premises.why_untested() if is_sample else ""):
        raise InputError(flaw)
    if is_sample and sample.is_source:
        raise InputError(TRAINED)

    labels = level.codes(sample.labels)
    known = level.codes(rows.classes(model)).tolist()
    known = known if level.depth is None else sorted(set(known))
    new = sorted(set(labels[checked]) - set(known))
    other = [OTHER] if is_sample and not model.record.has_book else []
    codes = pd.Index([*known, *new, *other], dtype=object)
    units = premises.drawn_together if is_sample else np.arange(len(rows))
    label = np.where(checked, codes.get_indexer(labels), -1)
    tally = Tally(label, sample.weight, premises.chance, len(codes), np.bincount(units)[units])
    answers, start = [], 0
    for part, _, said in blocks(model, rows):
        said = level.answers(said)
        tally.add(slice(start, start := start + len(part)), _probabilities(said))
        answers.append(answer_table(said))
    if checked.any() and (flaw := premises.why_not_random(pd.concat(answers, ignore_index=True))):
        raise InputError(flaw)

    names = [*level.names([*known, *new]), *("Each code that is not listed" for _ in other)]
    table = tally.estimates().assign(code=codes, name=names, is_other=codes == OTHER)
    if not checked.any():
        table = table.assign(low=np.nan, high=np.nan)
    notes = [*rows.notes, *model.doubts()]
    if unknown := [code for code in new if code not in sample.told.extra_codes]:
        line = sample.table.frame.index[label == codes.get_loc(unknown[0])][0]
        notes.append(
            f"Labels that the model does not know are counted as codes: {len(unknown):,}, such as "
            f"{unknown[0][:40]!r} in line {line}."
        )
    table = table.sort_values(["is_other", "code"], ignore_index=True)
    return Counts(table, bool(checked.any()), len(np.unique(units[checked])), notes)


def _probabilities(said: Predictions) -> np.ndarray:
    """A covering machine has only its confidence, so the other classes share the rest."""
    if said["is_probability"]:
        return said["scores"].astype(float)
    sure, others = said["confidence"][:, None], len(said["classes"]) - 1
    return np.where(said["predicted"][:, None] == said["classes"], sure, (1 - sure) / others)
