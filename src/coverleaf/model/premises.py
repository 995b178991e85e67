"""Whether a table's checked rows can carry a guarantee. Thresholds, scores and counts all ask here.

There are three questions: what the independent units are, whether the model was fitted on them,
and whether they were drawn at random. docs/premises.md gives the reasons.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import comb
from scipy.stats import binom

from coverleaf.equality import folded
from coverleaf.model.draw import DRAW, PLAINLY, unevenness
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.grouping import Grouping, read_grouping
from coverleaf.model.near import UNLIKELY
from coverleaf.model.sample import SampledTable
from coverleaf.model.seen import SAME, keys_of, known_stems
from coverleaf.pipeline.families.base import Predictions
from coverleaf.rows.repeats import count_repeats
from coverleaf.rows.units import one_of_each, tie_by_chance, units_of

TRAINED = (
    "the model was trained on the checked rows, so they cannot show its mistakes. Count with a "
    "model that was fitted without them, such as the one that marked them for review"
)
_CHANCES = "give the whole table, with each row's chance of being checked in a --chance column"


@dataclass(frozen=True)
class Premises:
    model: FittedPipeline
    sample: SampledTable

    @cached_property
    def keys(self) -> np.ndarray:
        """Of all rows. A word that no training row had may be a copy's own number, and is ignored.

        A model of a code book alone has met too few words to judge by.
        """
        features, rows = self.model.features, self.sample.rows
        known = known_stems(features) if self.model.record.rows else None
        return keys_of(features, rows.X, rows.extra, known)

    @cached_property
    def grouping(self) -> Grouping:
        return read_grouping(self.model, self.sample, self.keys)

    @cached_property
    def chance(self) -> np.ndarray:
        """Each row's, of being checked."""
        stated, checked = self.sample.draw.chance, self.sample.checked
        return np.full(len(checked), checked.mean() or 1.0) if stated is None else stated

    def evidence(self) -> pd.DataFrame:
        """For each checked row, what a guarantee may make of it.

        It may have been `seen` in training, and is `fresh` unless that rules it out. The `even`
        rows form a plain sample. Rows of one `unit` may depend on one another.
        """
        checked, chance = self.sample.checked, self.chance
        # Thinned at random until each had the least chance, the rows are a plain sample.
        even = np.random.default_rng(2).random(checked.sum()) < chance.min() / chance[checked]
        cases = self.grouping.numbers[checked]
        once = one_of_each(cases)
        seen, is_ruled_out = self._seen(once & even)
        unit = cases
        if self.grouping.names is None:
            of_case = pd.Series(self._units(once, seen), cases[once])
            unit = of_case[cases].to_numpy()
        return pd.DataFrame({"seen": seen, "fresh": ~is_ruled_out, "even": even, "unit": unit})

    @cached_property
    def drawn_together(self) -> np.ndarray:
        """A number for each row, equal for those that were checked or passed over as one.

        A join after the review does that, and so does a sample of whole firms. Rows that were
        drawn one by one are independent draws, however alike they are.
        """
        checked, chance = self.sample.checked, self.chance
        order = np.random.default_rng(0).permutation(np.flatnonzero(chance < 1))
        for numbers in self.grouping.numbers, pd.factorize(self.keys)[0]:
            rows = order[np.argsort(numbers[order], kind="stable")]
            is_second = pd.Series(rows).groupby(numbers[rows]).cumcount().to_numpy() % 2 == 1
            mates = rows[is_second & np.roll(checked[rows], 1)]
            if not len(mates):
                continue
            if binom.sf(checked[mates].sum() - 1, len(mates), chance[mates].mean()) < UNLIKELY:
                return numbers
        return np.arange(len(checked))

    def why_untested(self) -> str:
        """Why nothing can be said of whether the model has seen the rows, if that is so."""
        if self.model.seen is not None or self.sample.is_source or self._came_after_the_model:
            return ""
        return (
            "This model has no record of its training rows. If none of them is among the checked "
            "rows, give --fresh"
        )

    def why_not_random(self, answers: pd.DataFrame | None = None) -> str:
        """Why the checked rows are no random sample of the table, if they plainly are not.

        `answers` is the `answer_table` of all rows. Each test asks
        whether some kind of row was checked far too often or too seldom.
        """
        sample, once = self.sample, one_of_each(self.drawn_together)
        checked, is_plain = sample.checked[once], sample.draw.chance is None
        chance = np.full(len(checked), checked.mean()) if is_plain else self.chance[once]
        kinds = self._kinds(answers)
        faults = [
            fault
            for fault, kind in kinds
            if len(kinds) * unevenness(checked, chance, kind[once]) < PLAINLY
        ]
        # In a small table only the order shows it.
        if answers is not None and is_plain and comb(len(checked), checked.sum()) > 10 / PLAINLY:
            confidence = answers.confidence.to_numpy()[once]
            if confidence[checked].max() < confidence[~checked].min():
                faults.insert(0, f"they are the ones that the model is least sure of. {DRAW}")
        if not faults or TRAINED in faults:
            return TRAINED if faults else ""
        return (
            f"the {sample.checked.sum():,} checked rows of {sample.table.file} are no random "
            f"sample of its {len(sample.checked):,}: {faults[0]}"
        )

    def why_only_unsure(self, confidence: np.ndarray) -> str:
        """Why rows of these confidences are what is left when the sure ones are taken out."""
        held = self.model.held_out.printed
        if self.sample.draw.is_whole or self.sample.told.random or not len(held):
            return ""
        surer = (held > confidence.max() + 0.05).mean()  # cross-validation is a little off
        if surer < 1 / 3 or (1 - surer) ** min(len(confidence), len(held)) > PLAINLY**2:
            return ""
        return (
            f"{self.sample.table.file} seems to have only unsure rows: none has a confidence above "
            f"{confidence.max():g}, and {surer:.0%} of the training rows had more. Give the "
            "whole table, or --random if new rows are like these"
        )

    @property
    def _came_after_the_model(self) -> bool:
        """Whether this model marked the rows for review, or the user vouches for them."""
        draw = self.sample.draw
        has_marked = draw.is_audit and list(draw.review.values("model")) == [self.model.id]
        return self.sample.told.fresh or (has_marked and not draw.is_volunteer.any())

    def _seen(self, is_plain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which checked rows were seen, and which that rules out, as a plain sample shows."""
        model, sample = self.model, self.sample
        rows, labels = sample.rows[sample.checked], sample.labels[sample.checked]
        seen, is_leaked = np.zeros(len(labels), bool), False
        if sample.is_source:
            return ~seen, ~seen
        if model.seen is None:
            return seen, seen
        seen, is_leaked = model.seen.check(model.features, rows.X, rows.extra, labels)
        if is_plain.any() and not is_plain.all():
            part = rows[is_plain]
            is_leaked = model.seen.check(model.features, part.X, part.extra, labels[is_plain])[1]
            if is_leaked:
                seen = seen | (model.seen.likeness(model.features, rows.X, rows.extra) == SAME)
        is_ruled_out = seen & is_leaked
        if (names := self.grouping.names) is not None and sample.told.groups is None:
            is_ruled_out |= model.seen.seen_groups(names[sample.checked])
        return seen | is_ruled_out, is_ruled_out & (not sample.told.fresh)

    def _units(self, some: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """The units of `some` checked rows. One that was seen in training recurs by nature."""
        rows = np.flatnonzero(self.sample.checked)[some]
        keys, X, is_natural = self.keys[rows], self.sample.rows.X, seen[some]
        if isinstance(X, pd.DataFrame):
            no_labels = np.zeros(len(rows), int)
            is_natural = is_natural | tie_by_chance(folded(X.iloc[rows]), no_labels, keys)
        elif count_repeats(keys[~is_natural]) > (~is_natural).sum() / 3:
            is_natural = np.zeros(len(rows), bool)  # a join multiplies the common texts too
        return units_of(keys, is_natural)

    def _kinds(self, answers: pd.DataFrame | None) -> list[tuple[str, np.ndarray]]:
        """Ways to sort all rows into kinds, each with the fault that it shows."""
        model, sample, rows = self.model, self.sample, self.sample.rows
        ways = [
            ("do not match the chances", self.chance == 1),
            ("do not match the chances", _parts(self.chance, 4)),
            ("depend on the weight", _parts(sample.weight, 4)),
        ]
        if answers is not None:
            ways += [
                ("depend on the model's confidence", _parts(answers.confidence.to_numpy(), 2)),
                ("depend on the model's confidence", _parts(answers.confidence.to_numpy(), 10)),
                ("depend on the model's answer", pd.factorize(answers.prediction)[0]),
            ]
        kinds = [(f"they {fault}. {DRAW}; or {_CHANCES}", kind) for fault, kind in ways]
        if not (sample.draw.is_audit or sample.told.random):
            cure = f"{DRAW}; or give --random if they were drawn at random"
            kinds += [
                (f"they lie together {where}. {cure}", _parts(order, count))
                for where, order in self._orders().items()
                for count in (2, 10)
            ]
        if answers is not None and model.seen is not None and not self._came_after_the_model:
            kinds.append((TRAINED, model.seen.likeness(model.features, rows.X, rows.extra)))
        return kinds

    def _orders(self) -> dict[str, np.ndarray]:
        """Each row's place in the file, unless that was sorted by the labels, and among the ids."""
        labels = pd.factorize(self.sample.labels)[0]
        is_sorted = labels.max() > 1 and (np.diff(labels) >= 0).all()
        orders = {} if is_sorted else {"in the file": np.arange(len(labels))}
        return orders if self.grouping.ids is None else orders | {"by their ids": self.grouping.ids}


def answer_table(said: Predictions) -> pd.DataFrame:
    """Each row's `prediction` and `confidence`."""
    return pd.DataFrame({"prediction": said["predicted"], "confidence": said["confidence"]})


def _parts(values: np.ndarray, count: int) -> np.ndarray:
    """Which of so many equal parts each value lies in."""
    return np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
