"""Turn a table of numbers and categories, with gaps, into a dense matrix."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from coverleaf.errors import InputError
from coverleaf.frames import as_pandas
from coverleaf.parameters import check_parameters, one_of

MAX_LEVELS = 100
SCALES = ("none", "range", "standard")


@dataclass(frozen=True)
class Number:
    """A numeric column, cut to the range from low to high and coded as (value - shift) / unit."""

    name: str
    fill: float
    shift: float
    unit: float
    fill_is_learned: bool
    low: float = -np.inf
    high: float = np.inf

    def names(self) -> list[str]:
        return [self.name]

    def encode(self, values: pd.Series) -> np.ndarray:
        numbers = values.to_numpy(dtype=float, na_value=np.nan).clip(self.low, self.high)
        return ((np.where(np.isnan(numbers), self.fill, numbers) - self.shift) / self.unit)[:, None]


@dataclass(frozen=True)
class Category:
    """A categorical column, one-hot. A gap is the level "", and a last column takes all others.

    With that last column, a row is as far from a training row as it would be had every possible
    level been listed beforehand, so listing the training rows' levels leaves a risk bound valid
    as long as every column is used.
    """

    name: str
    levels: list[str]

    def names(self) -> list[str]:
        return [f"{self.name}={level or '(missing)'}" for level in [*self.levels, "(other)"]]

    def encode(self, values: pd.Series) -> np.ndarray:
        coded = np.zeros((len(values), len(self.levels) + 1))
        # An unknown level has index -1, which is the last column.
        coded[np.arange(len(values)), pd.Index(self.levels).get_indexer(spelt_levels(values))] = 1
        return coded


class TableFeatures(TransformerMixin, BaseEstimator):
    """Scale numbers, fill gaps and code categories one-hot.

    `ranges` states in advance a numeric column's `[low, high]`, which is then mapped to [0, 1]
    with gaps at the middle, or a categorical column's levels. Other numeric columns are scaled
    from the training rows as `scale` says, with gaps at the median.

    After fit, `fitted_distances_` says what came from the training rows and moves distances over
    all columns, and so voids a covering machine's risk bound, or is None. Levels do not.
    """

    def __init__(
        self, scale: str = "none", ranges: Mapping[str, Sequence[Any]] | None = None
    ) -> None:
        self.scale = scale
        self.ranges = ranges

    def fit(self, X: Any, y: Any = None) -> Self:
        check_parameters(self, {"scale": one_of(*SCALES)}, InputError)
        table = _frame(X)
        ranges = {str(name): stated for name, stated in (self.ranges or {}).items()}
        if unknown := [name for name in ranges if name not in table.columns]:
            raise InputError(f"a range is stated for {unknown[0]!r}, which is not a feature column")
        learned: dict[str, list[str]] = {}
        self.columns_: list[Number | Category] = []
        for name, values in table.items():
            column: Number | Category
            if pd.api.types.is_numeric_dtype(values):
                column, what = _fit_number(name, values, ranges.get(name), self.scale)
            else:
                column, what = _fit_category(name, values, ranges.get(name))
            self.columns_.append(column)
            if what:
                learned.setdefault(what, []).append(name)
        reasons = [f"{what} of {some_names(names)}" for what, names in learned.items()]
        self.fitted_distances_ = (
            f"{' and '.join(reasons)} came from the training rows" if reasons else None
        )
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = _frame(X)
        if absent := [column.name for column in self.columns_ if column.name not in table.columns]:
            raise InputError(f"the table lacks {some_names(absent)}")
        return np.hstack([column.encode(table[column.name]) for column in self.columns_])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([name for column in self.columns_ for name in column.names()], dtype=object)

    def learned_fills(self) -> list[str]:
        """The numeric columns whose gaps get a value that was taken from the training rows."""
        return [c.name for c in self.columns_ if isinstance(c, Number) and c.fill_is_learned]

    def learned_levels(self) -> list[str]:
        """The categorical columns whose levels were listed from the training rows."""
        stated = set(map(str, self.ranges or ()))
        return [c.name for c in self.columns_ if isinstance(c, Category) and c.name not in stated]

    def _to_state(self) -> dict[str, Any]:
        return {
            "scale": self.scale,
            "columns": [asdict(column) for column in self.columns_],
            "fitted_on_rows": self.fitted_distances_,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        features = cls(scale=state["scale"])
        features.columns_ = [
            Category(**column) if "levels" in column else Number(**column)
            for column in state["columns"]
        ]
        features.fitted_distances_ = state["fitted_on_rows"]
        return features


def _fit_number(
    name: str, values: pd.Series, stated: Sequence[Any] | None, scale: str
) -> tuple[Number, str | None]:
    """Return the column's coding, and what about it was learned from the rows."""
    if stated is not None:
        low, high = _interval(name, stated)
        return Number(name, (low + high) / 2, low, high - low, fill_is_learned=False), None
    known = values.dropna().to_numpy(dtype=float)
    has_gaps = len(known) < len(values)
    if not len(known):
        known = np.zeros(1)
    shift, unit = 0.0, 1.0
    if scale != "none" and np.ptp(known) > 0:
        spread = (known.min(), np.ptp(known)) if scale == "range" else (known.mean(), known.std())
        shift, unit = map(float, spread)
    what = "the scaling" if scale != "none" else "the value for gaps" if has_gaps else None
    return Number(name, float(np.median(known)), shift, unit, fill_is_learned=True), what


def _fit_category(
    name: str, values: pd.Series, stated: Sequence[Any] | None
) -> tuple[Category, str | None]:
    if stated is not None:
        if isinstance(stated, str) or not all(isinstance(level, str) for level in stated):
            raise InputError(f"{name!r} holds categories, so state its levels as a list of strings")
        return Category(name, list(dict.fromkeys(stated))), None
    counts = spelt_levels(values).value_counts().sort_index()
    kept = counts.sort_values(ascending=False, kind="stable").index[:MAX_LEVELS]
    what = f"the {MAX_LEVELS} commonest levels" if len(counts) > MAX_LEVELS else None
    return Category(name, sorted(kept)), what


def _interval(name: str, stated: Sequence[Any]) -> tuple[float, float]:
    try:
        low, high = map(float, stated)
    except (TypeError, ValueError):
        low = high = np.nan
    if not -np.inf < low < high < np.inf:
        raise InputError(f"the range of {name!r} must be two numbers, low then high: {stated}")
    return low, high


def _frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(as_pandas(X)).rename(columns=str)


def spelt_levels(values: pd.Series) -> pd.Series:
    """Each cell as text, and a gap as none."""
    return values.astype(object).where(values.notna(), "").map(str)


def some_names(names: Sequence[str]) -> str:
    shown = ", ".join(map(repr, names[:3]))
    return shown if len(names) <= 3 else f"{shown} and {len(names) - 3} more"
