"""Figures of a method's grid: a line for one parameter, and heat maps for two."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import BoundaryNorm

from coverleaf.bench.report.grids import GridView, label_of
from coverleaf.pages.canvas import BLUE, GREEN, ORANGE, picture
from coverleaf.pages.document import Block
from coverleaf.pages.lettering import wrapped
from coverleaf.pages.numbers import rounded_up, written

CHOSEN: dict[str, Any] = {
    "marker": "*", "markersize": 11, "linestyle": "", "color": "#E8112D",
    "markeredgecolor": "white", "markeredgewidth": 0.6, "zorder": 4, "clip_on": False,
}  # fmt: skip
_FAILED: dict[str, Any] = {"marker": "x", "linestyle": "", "color": "black", "gid": "failed"}
_TITLES = {
    "cv_error": "CV error", "error": "test error", "bound": "bound", "gibbs_bound": "Gibbs bound",
    "nominal_bound": "nominal bound", "nominal_gibbs_bound": "nominal Gibbs bound",
}  # fmt: skip
# Points above a panel's best. They double, so that one scale serves flat and steep grids alike.
_STEPS = (0, 0.25, 0.5, 1, 2, 4, 8, 16, 32)
_COLOURS = colormaps["YlGnBu"].resampled(len(_STEPS)).with_extremes(bad="0.85")
_LINES, _BOUND_LINE = {"cv_error": (BLUE, "o-"), "error": (ORANGE, "s--")}, (GREEN, "^:")
_MOST_TICKS = 8


def lines(name: str, caption: str, views: dict[str, GridView]) -> list[Block]:
    """A panel for each data set. `views` are by the data sets' titles."""

    def draw(axes: Axes, dataset: str) -> None:
        view = views[dataset]
        (values,) = view.axes.values()
        places, metrics = np.arange(len(values)), _metrics(view)
        for metric in metrics:
            colour, style = _LINES.get(metric, _BOUND_LINE)
            mean, sd = view.mean[metric], view.sd[metric]
            axes.plot(places, mean, style, color=colour, markersize=3.5, gid=_TITLES[metric])
            axes.fill_between(places, mean - sd, mean + sd, color=colour, alpha=0.12, linewidth=0)
        (at,) = view.favourite
        for metric in metrics[:1]:
            axes.plot(at, view.mean[metric][at], gid="chosen most often", **CHOSEN)
        if view.failed.any():
            failed = places[view.failed]
            axes.plot(failed, [0.05] * len(failed), transform=axes.get_xaxis_transform(), **_FAILED)
        axes.set_xlim(-0.3, len(values) - 0.7)
        _name_values(axes.xaxis, values)

    (parameter,) = next(iter(views.values())).axes
    x, width = label_of(parameter), 5.5 if len(views) == 1 else 8.0
    return picture(name, caption, list(views), draw, x=x, y="Percent", height=2.0, width=width)


def heat_maps(name: str, caption: str, views: dict[str, GridView]) -> list[Block]:
    """A row for each data set, with its CV error, its test error and its bound side by side."""
    views = {dataset: view for dataset, view in views.items() if _metrics(view)}
    if not views:
        return []
    columns = max(len(_metrics(view)) for view in views.values())
    panels = [(dataset, column) for dataset in views for column in range(columns)]
    first = next(iter(views.values())).axes
    up, across = sorted(first, key=lambda parameter: len(first[parameter]))

    def draw(axes: Axes, panel: tuple[str, int]) -> None:
        (dataset, column), (lowest, _) = panel, panels[-1]
        view = views[dataset]
        if column < len(metrics := _metrics(view)):
            _heat_map(axes, view, metrics[column], across, up)
            # Ticks take most of the time to draw, so a row or a column shares them.
            is_shared = dataset != lowest and view.axes == views[lowest].axes
            _name_values(axes.xaxis, [] if is_shared else view.axes[across])
            _name_values(axes.yaxis, [] if column else view.axes[up])
        else:
            axes.set_axis_off()
        if column == 0:
            axes.set_ylabel(wrapped(dataset, 16), fontweight="bold")
        if panel == panels[-1]:
            _add_scale(axes, len(views))

    height = 0.55 + 0.11 * min(len(first[up]), 10) + 1 / len(views)
    labels: dict[str, Any] = {"x": label_of(across), "y": label_of(up), "title": lambda _: ""}
    return picture(name, caption, panels, draw, columns=columns, height=height, **labels)


def _heat_map(axes: Axes, view: GridView, metric: str, across: str, up: str) -> None:
    def laid_out(array: np.ndarray) -> np.ndarray:
        return array if list(view.axes) == [up, across] else array.T

    values, chosen = laid_out(view.mean[metric]), np.nan_to_num(laid_out(view.mean["chosen"]))
    norm = BoundaryNorm(_STEPS, _COLOURS.N, extend="max")
    above = np.ma.masked_invalid(values - np.nanmin(values))
    axes.imshow(above, cmap=_COLOURS, norm=norm, aspect="auto", origin="lower")
    axes.grid(False)
    best = float(np.nanmin(values))
    shown = written(rounded_up(best, 1) if "bound" in metric else best, 1)
    axes.set_title(f"{_TITLES[metric]} (best {shown}%)", fontsize=8, fontweight="normal", pad=3)

    rows, columns = np.nonzero(chosen)
    if len(rows) > 1:
        sizes = 2 + 25 * chosen[rows, columns] / chosen.max()
        axes.scatter(columns, rows, sizes, "black", edgecolors="white", linewidths=0.3)
        axes.plot([], [], "o", color="black", markersize=3, gid="chosen; larger is more often")
    place = dict(zip(view.axes, view.favourite, strict=True))
    axes.plot(place[across], place[up], gid="chosen most often", **CHOSEN)
    if view.failed.any():
        axes.plot(*np.nonzero(laid_out(view.failed))[::-1], **_FAILED)


def _add_scale(axes: Axes, rows: int) -> None:
    figure = axes.get_figure(root=True)
    assert figure is not None
    image = figure.axes[0].images[0]
    bar = figure.colorbar(image, ax=figure.axes, shrink=min(1, 2 / rows), format="{x:g}")
    bar.set_label("Points above the panel's best")


def _metrics(view: GridView) -> list[str]:
    names = "cv_error", "error", view.bound() or ""
    return [name for name in names if not np.isnan(view.mean.get(name, np.nan)).all()]


def _name_values(axis: Axis, values: list[Any]) -> None:
    """The values stand at equal steps, whatever their sizes."""
    places = range(0, len(values), 1 + max(len(values) - 1, 0) // _MOST_TICKS)
    rounded = [f"{float(f'{v:.3g}'):g}" if isinstance(v, float) else v for v in values]  # no 1e+03
    labels = [str(value)[:24] for value in rounded]
    is_crowded = isinstance(axis, XAxis) and sum(len(labels[at]) for at in places) > 22
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if is_crowded else {}
    axis.set_ticks(places, [labels[at] for at in places], fontsize=7, **slant)
