"""How a table's checked rows were drawn, as far as its own columns say."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import binom

from coverleaf.errors import InputError
from coverleaf.reading.columns import weights
from coverleaf.tables.cells import Cells
from coverleaf.tables.header import lines_of
from coverleaf.tables.review import Review, review_of

PLAINLY = 1e-3  # the most that a true random sample risks being taken for none
DRAW = (
    "Draw a sample with `coverleaf predict --threshold T --audit 0.1`, and code all that it marks"
)


@dataclass(frozen=True)
class Draw:
    review: Review
    chance: np.ndarray | None  # each row's, of being checked; None if all had the same
    is_audit: bool  # `predict` made the draw
    is_volunteer: np.ndarray  # coded though not drawn, so that it must not stand for others
    flaw: str = ""  # why the checked rows are no random sample

    @property
    def is_whole(self) -> bool:
        """Whether the table is a review that has lost none of its rows."""
        counts = self.review.stamps.value_counts()
        return len(counts) > 0 and all(n >= (stamp.rows or 0) for stamp, n in counts.items())

    @property
    def notes(self) -> list[str]:
        if not (count := self.is_volunteer.sum()):
            return []
        return [f"Did not use the code in {count:,} rows: the audit did not draw them."]


def read_draw(table: Cells, column: str | None, has_label: np.ndarray) -> Draw:
    """`column` has each row's chance, if the user names one."""
    review, nobody = review_of(table), np.zeros(len(has_label), bool)
    if not has_label.any():
        return Draw(review, None, False, nobody)
    added = review.columns.get("chance")
    if column and table.find(column) != added:
        return Draw(review, _chances(table, weights([table], column), has_label), False, nobody)

    thresholds, audits = (_stamped(table, review, fact) for fact in ("threshold", "audit"))
    is_unsure = nobody
    if np.isfinite(thresholds).any():
        is_unsure = weights([table], review.columns["confidence"]) < thresholds
    chance = None
    if added or np.isfinite(audits).any():
        stated = weights([table], added) if added else np.where(is_unsure, 1, audits)
        chance = _chances(table, stated, has_label)

    is_volunteer, flaw = nobody, ""
    if "review" in review.columns:
        marked = (table.column(review.columns["review"]).str.casefold() != "no").to_numpy()
        if chance is None:
            flaw = _unaudited(table, has_label, marked)
        else:
            is_volunteer, flaw = has_label & ~marked, _unfinished(table, marked & ~has_label)
    draw = Draw(review, chance, chance is not None, is_volunteer, flaw)
    if is_unsure.all() and np.isfinite(thresholds).all() and not draw.is_whole:
        flaw = f"{table.file} has only the unsure rows of its review; give the whole table. {DRAW}"
    return replace(draw, flaw=flaw)


def refuse_own_answers(table: Cells, labels: np.ndarray) -> None:
    """A finished table takes the model's answer where no person looked, which checks nothing."""
    columns = review_of(table).columns
    if "review" not in columns:
        return
    is_sure = (table.column(columns["review"]).str.casefold() == "no").to_numpy() & (labels != "")
    if not is_sure.any() or (labels != table.column(columns["prediction"]))[is_sure].any():
        return
    expected = np.nansum(1 - weights([table], columns["confidence"])[is_sure])
    if np.exp(-expected) < PLAINLY**2:  # the chance of no mistake, with room for a modest model
        raise InputError(
            f"all {is_sure.sum():,} coded rows of {table.file} that needed no review have the "
            f"model's own answer, where about {expected:.0f} mistakes were due. {DRAW}; or give "
            "--random if a person did check them"
        )


def unevenness(checked: np.ndarray, chance: np.ndarray, kinds: np.ndarray) -> float:
    """A p-value for the claim that each kind of row was checked as often as its chances say.

    A binomial of the mean chance has the heavier tails (Hoeffding, 1956), so it errs on the safe
    side, as does taking the least of the kinds' values times their number.
    """
    kind = np.unique(kinds, return_inverse=True)[1]
    size, drawn = np.bincount(kind), np.bincount(kind, checked)
    mean = np.minimum(np.bincount(kind, chance) / size, 1)
    tails = np.minimum(binom.cdf(drawn, size, mean), binom.sf(drawn - 1, size, mean))
    return float(2 * len(size) * tails.min(initial=1))


def _stamped(table: Cells, review: Review, fact: str) -> np.ndarray:
    """A number of each row's stamp, or NaN."""
    numbers = review.stamps.map(lambda stamp: getattr(stamp, fact))
    return numbers.reindex(table.frame.index).to_numpy(float)


def _unfinished(table: Cells, is_left: np.ndarray) -> str:
    if not is_left.any():
        return ""
    lines = lines_of(table.frame.index[is_left].tolist(), table.file)
    return (
        f"The review is not finished: there is no code in {lines}. Enter one even where the "
        "model is right; where none fits, enter 'uncodable' and give --extra-code uncodable"
    )


def _unaudited(table: Cells, has_label: np.ndarray, marked: np.ndarray) -> str:
    is_uneven = unevenness(has_label, np.full(len(marked), has_label.mean()), marked) < PLAINLY
    if marked.all() or not (is_uneven or (has_label == marked).all()):
        return ""
    return (
        f"The checked rows of {table.file} are no random sample: they are "
        f"{has_label[marked].mean():.0%} of the rows marked for review, and "
        f"{has_label[~marked].mean():.0%} of the others. {DRAW}"
    )


def _chances(table: Cells, stated: np.ndarray, checked: np.ndarray) -> np.ndarray:
    chance = stated.astype(float)
    shares = np.unique(chance[checked & (chance < 1)])
    if len(shares) == 1:  # then an unchecked row can have had no other
        chance[np.isnan(chance) & ~checked] = shares[0]
    if (wrong := ~((chance > 0) & (chance <= 1))).any():
        raise InputError(
            f"{table.file}, line {table.frame.index[wrong.argmax()]}: every row, checked or not, "
            f"needs a chance of being checked that is above 0 and at most 1. {DRAW}"
        )
    return chance
