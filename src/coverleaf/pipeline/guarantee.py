"""The one place that decides whether a risk bound holds for a fitted pipeline.

An estimator proves its bound for independent rows and columns that were fixed in advance. It cannot
see what came before its `fit`, so that is judged here. docs/guarantees.md gives the reasons.
"""

from dataclasses import dataclass
from typing import Any

from coverleaf.features.columns import TableFeatures, some_names
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import count_repeats

# The compression and PAC-Bayes bounds hold for every machine of balls that these can lead to.
_PAID_FOR = {"kind", "kinds", "penalty", "penalties", "margin", "margins", "max_balls"}


@dataclass(frozen=True)
class Learned:
    """What in a split depends on its rows. `rows` and `features` are reasons to void a bound."""

    rows: str | None = None  # for every learner
    features: str | None = None  # for a learner that takes the features, not the raw table
    levels: tuple[str, ...] = ()  # one-hot columns whose levels were listed from the rows


def learned_from(data: Dataset, features: Any, test: Any) -> Learned:
    """`features` were fitted on some rows of `data`, and will be applied to the rows `test`."""
    rows = _why_dependent(data)
    if data.kind in ("text", "counts"):
        return Learned(rows, "the vocabulary and its weights were fitted on the training rows")
    if not isinstance(features, TableFeatures):
        return Learned(rows)
    why = features.fitted_distances_
    gaps = [name for name in features.learned_fills() if test[name].isna().any()]
    if gaps and not why:
        why = f"the value for gaps of {some_names(gaps)} came from the training rows"
    return Learned(rows, why, tuple(features.learned_levels()))


def _why_dependent(data: Dataset) -> str | None:
    if data.groups is not None or data.order is not None:
        return "the rows are grouped or ordered, so they are not independent draws"
    if data.ids is not None and (repeats := count_repeats(data.ids[data.ids != ""])):
        return (
            f"{repeats:,} rows have the {data.id_column!r} of an earlier one, so they are not "
            "independent draws. Keep one row of each"
        )
    return None


def why_void(
    method: MethodSpec, learned: Learned, holds_out: bool, picks_columns: bool
) -> str | None:
    """Why the proofs of a learner's bounds do not cover this fit; None if they do."""
    if learned.rows:
        return learned.rows
    searched = {name for name, values in (method.grid or {}).items() if len(values) > 1}
    is_paid = not method.raw and searched <= _PAID_FOR and not holds_out
    if searched and not is_paid:
        return "a grid search chose its parameters on the training rows"
    if method.raw:
        return None
    if learned.features:
        return learned.features
    # With all of its columns, a one-hot code gives the same distances whichever levels it lists.
    if learned.levels and picks_columns:
        return (
            f"max_features chose among the levels of {some_names(learned.levels)}, "
            "which were listed from the training rows"
        )
    return None
