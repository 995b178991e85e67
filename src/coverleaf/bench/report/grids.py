"""A grid as a report draws it: its scores over one or two parameters, from grid-views.csv.gz."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

GRID_FILE, VIEWS_FILE = "grid.csv.gz", "grid-views.csv.gz"
MARGIN_AND_SIZE = ("margin", "max_balls")
SMALL_SIZES = (0, 1, 2, 3, 5)  # of the machines among which the paper's bound is usually least
_SIZES = ("max_balls", "max_conditions")
_LABELS = {
    "max_balls": "limit on balls", "max_conditions": "limit on conditions", "shapes": "shape",
    "relative_width": "relative width",
}  # fmt: skip


@dataclass(frozen=True)
class GridView:
    """`mean`, `sd` and `repeats` have an array for each metric, with a dimension for each axis.

    The metric `chosen` is NaN at a point that was never tried. Any other is NaN where it failed.
    """

    axes: dict[str, list[Any]]
    mean: dict[str, np.ndarray]
    sd: dict[str, np.ndarray]
    repeats: dict[str, np.ndarray]

    @classmethod
    def of_rows(cls, rows: pd.DataFrame) -> Self:
        """From rows whose `params` name the same parameters. Numbers are put in rising order."""
        points = [json.loads(text) for text in rows.params]
        axes = {name: _in_order([point[name] for point in points]) for name in points[0]}
        # By their text, since 1, 1.0 and True are equal but may mean different things.
        at_value = {n: {repr(value): at for at, value in enumerate(axes[n])} for n in axes}
        places = np.array([[at_value[n][repr(point[n])] for n in axes] for point in points])
        shape = [len(values) for values in axes.values()]
        arrays: dict[str, dict[str, np.ndarray]] = {"mean": {}, "sd": {}, "repeats": {}}
        for metric, at in rows.groupby("metric", sort=False).indices.items():
            for column, by_metric in arrays.items():
                by_metric[metric] = np.full(shape, np.nan)
                by_metric[metric][tuple(places[at].T)] = rows[column].to_numpy()[at]
        return cls(axes, **arrays)

    @classmethod
    def pooled(cls, views: list["GridView"]) -> Self:
        """The mean over data sets. A bound is nominal if it is so on any of them."""
        is_void = any(metric.startswith("nominal_") for view in views for metric in view.mean)
        means = [{m.removeprefix("nominal_"): a for m, a in v.mean.items()} for v in views]
        shared = [metric for metric in means[0] if all(metric in mean for mean in means)]
        names = {m: f"nominal_{m}" if is_void and m.endswith("bound") else m for m in shared}
        mean = {names[m]: np.mean([each[m] for each in means], axis=0) for m in shared}
        return cls(views[0].axes, mean, {}, {})

    @property
    def favourite(self) -> tuple[int, ...]:
        """The place of the point that was chosen most often; of equals, the best on average."""
        chosen = self.mean["chosen"]
        loss = self.mean.get("cv_error", self.mean.get(self.bound() or "", chosen))
        first = np.lexsort((loss.ravel(), -chosen.ravel()))[0]
        return tuple(map(int, np.unravel_index(first, chosen.shape)))

    @property
    def failed(self) -> np.ndarray:
        """Flags for the points that were tried, and that no repeat's search could score."""
        first = next(iter(self.mean.values()))
        return np.isnan(self.mean.get("cv_error", first)) & ~np.isnan(self.mean["chosen"])

    def bound(self) -> str | None:
        """The metric of its bound. The Gibbs one tells machines apart where the vote's is 100%."""
        names = "gibbs_bound", "nominal_gibbs_bound", "bound", "nominal_bound"
        return next((name for name in names if name in self.mean), None)

    def edges(self) -> list[str]:
        """Such as "largest C", for each end of an axis at which most repeats' choices lie.

        Nothing lies beyond a least value of 0 or a least size, so those are no edges.
        """
        chosen = np.nan_to_num(self.mean["chosen"])
        if tuple(self.axes) == MARGIN_AND_SIZE and self.axes["max_balls"][0] == 0:
            chosen[:, 0] = 0  # a machine of no balls is the same at every margin
        edges = []
        for dimension, (name, values) in enumerate(self.axes.items()):
            if len(values) < 3 or not are_numbers(values):
                continue
            along = np.moveaxis(chosen, dimension, 0)
            if along[-1].sum() >= 0.5:
                edges.append(f"largest {label_of(name)}")
            if along[0].sum() >= 0.5 and values[0] != 0 and name not in _SIZES:
                edges.append(f"least {label_of(name)}")
        return edges


def views_of(rows: pd.DataFrame) -> list[GridView]:
    """One data set's and method's views, the one of most parameters first."""
    count = rows.params.map({text: len(json.loads(text)) for text in rows.params.unique()})
    return [GridView.of_rows(part) for _, part in rows.groupby(-count)]


def short_name(parameter: str) -> str:
    """Without the step of a pipeline that it belongs to."""
    return parameter.split("__")[-1]


def label_of(parameter: str) -> str:
    """For a reader. A user's parameter keeps the name that it has in the config."""
    return _LABELS.get(parameter, short_name(parameter))


def are_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def _in_order(values: list[Any]) -> list[Any]:
    distinct = list({repr(value): value for value in values}.values())
    return sorted(distinct) if are_numbers(distinct) else distinct
