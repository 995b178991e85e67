"""A search's whole grid as a result: what every point scored, and which one was chosen."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, product
from typing import Any, Self

import numpy as np

Point = dict[str, Any]  # a value for each parameter


@dataclass(frozen=True)
class Refit:
    """One point of a grid, fitted on all training rows."""

    predicted: np.ndarray | None  # the labels of the new rows; None if the fit failed
    scores: dict[str, float] = field(default_factory=dict)  # its `size` and `bound`, if it has them
    void: bool = False  # whether that bound is only nominal


@dataclass(frozen=True)
class SearchedGrid:
    """Every array has an entry for each combination of the `axes`, the last varying fastest.

    Errors and bounds are in percent. A score is NaN where the point failed or was not tried.
    """

    axes: dict[str, list[Any]]
    scores: dict[str, np.ndarray]
    tried: np.ndarray  # flags, since a search may climb through its grid and leave most of it out
    chosen: int
    void: bool = False  # whether the bounds are only nominal

    @classmethod
    def whole(
        cls, axes: Mapping[str, Sequence[Any]], scores: Mapping[str, Any], chosen: int
    ) -> Self:
        """The grid of a search that tried every point."""
        flat = {name: np.ravel(values).astype(float) for name, values in scores.items()}
        tried = np.ones(np.prod([len(values) for values in axes.values()], dtype=int), dtype=bool)
        return cls({name: list(values) for name, values in axes.items()}, flat, tried, int(chosen))

    @classmethod
    def of_points(
        cls,
        points: Sequence[Point],
        scores: Mapping[str, Any],
        chosen: int,
        axes: Mapping[str, Sequence[Any]] | None = None,
    ) -> Self:
        """`scores` and `chosen` follow `points`. Without `axes`, values keep their first order."""
        axes = axes or {name: [point[name] for point in points] for name in points[0]}
        # Keyed by their text, since values such as class weights cannot be hashed.
        values = {name: {as_text(value): value for value in axis} for name, axis in axes.items()}
        shape = [len(axis) for axis in values.values()]
        along = [[list(values[name]).index(as_text(p[name])) for p in points] for name in values]
        places = np.ravel_multi_index(along, shape)
        tried = np.isin(np.arange(np.prod(shape)), places)
        spread = {name: _spread(column, places, len(tried)) for name, column in scores.items()}
        distinct = {name: list(axis.values()) for name, axis in values.items()}
        return cls(distinct, spread, tried, int(places[chosen]))

    @property
    def points(self) -> list[Point]:
        """Those that were tried."""
        return self._points(self.tried)

    @property
    def failed(self) -> list[Point]:
        """Those that were tried, and that the folds could not score."""
        flags = self.tried & np.isnan(self.scores.get("cv_error", 0))
        return self._points(flags) if flags.any() else []

    def _points(self, flags: np.ndarray) -> list[Point]:
        every = compress(product(*self.axes.values()), flags)
        return [dict(zip(self.axes, values, strict=True)) for values in every]

    def tested(self, refits: Iterable[Refit], truth: np.ndarray) -> Self:
        """With the test `error` and the other scores of a refit for each of `points`."""
        added: dict[str, np.ndarray] = {}
        void = self.void
        for place, refit in zip(np.flatnonzero(self.tried), refits, strict=True):
            for name, value in (refit.scores | {"error": _error(refit.predicted, truth)}).items():
                if name not in added:
                    added[name] = np.full(len(self.tried), np.nan)
                added[name][place] = value
            void |= refit.void
        return replace(self, scores=added | self.scores, void=void)


def as_text(value: Any) -> str:
    """A parameter's value, or a point, as JSON."""
    return json.dumps(value, default=json_value, ensure_ascii=False)


def json_value(value: Any) -> Any:
    """What stands in JSON for a value that it has no type for."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def _spread(values: Any, places: np.ndarray, length: int) -> np.ndarray:
    spread = np.full(length, np.nan)
    spread[places] = values
    return spread


def _error(predicted: np.ndarray | None, truth: np.ndarray) -> float:
    """In percent; NaN for a fit that failed. Labels are compared as text, as in every score."""
    if predicted is None:
        return np.nan
    return 100 * float(np.mean(predicted.astype(str, copy=False) != truth.astype(str, copy=False)))
