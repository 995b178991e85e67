"""The cross-validated likelihood on a grid, with the path that the gradient search took on it."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from coverleaf.bench.report.figures.grids import CHOSEN
from coverleaf.bench.report.grids import GridView
from coverleaf.pages.canvas import BLUE, ORANGE, picture
from coverleaf.pages.document import Block

SearchPath = list[dict[str, Any]]  # each evaluation's rows, variance, width and log loss
_PANELS = {"cv_log_loss": "Cross-validation log loss", "error": "Test error (%)"}
_EXCESS = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # shares above the least, for the contours


def path_on_grid(
    name: str, caption: str, view: GridView, path: SearchPath, end: dict
) -> list[Block]:
    """`end` has the variance and the width that the gradient search settled on."""

    def draw(axes: Axes, metric: str) -> None:
        axes.set_xscale("log")
        shown = path if metric == "cv_log_loss" else []
        if "width" in view.axes:
            _surface(axes, view, metric)
            heights = [step["width"] for step in [*shown, end]]
            chosen = view.axes["width"][view.favourite[0]]
            _name_ticks(axes.yaxis, view.axes["width"])
        else:
            curve = np.log(view.axes["variance"]), view.mean[metric]
            axes.plot(view.axes["variance"], curve[1], "o-", color=BLUE, markersize=3, gid="grid")
            heights = np.interp(np.log([step["variance"] for step in [*shown, end]]), *curve)
            chosen = curve[1][view.favourite]
        axes.plot(view.axes["variance"][view.favourite[-1]], chosen, gid="grid's choice", **CHOSEN)
        _draw_path(axes, shown, end["variance"], list(heights))
        _name_ticks(axes.xaxis, view.axes["variance"])

    panels = [metric for metric in _PANELS if metric in view.mean]
    y, height = ("Width w", 3.4) if "width" in view.axes else ("", 2.4)
    labels: dict[str, Any] = {"title": _PANELS.__getitem__, "x": "Variance v", "y": y}
    return picture(name, caption, panels, draw, height=height, **labels)


def _surface(axes: Axes, view: GridView, metric: str) -> None:
    variances, widths, values = view.axes["variance"], view.axes["width"], view.mean[metric]
    axes.set_yscale("log")
    axes.grid(False)
    levels = values.min() * (1 + np.array(_EXCESS))
    shades = colormaps["Blues"](np.linspace(0, 0.6, len(levels)))  # pale enough to write on
    if min(values.shape) > 1 and values.min() > 0:
        axes.contourf(variances, widths, values, levels, colors=shades, extend="max")
    places = 3 if metric == "cv_log_loss" else 1
    for (row, column), value in np.ndenumerate(values):
        at = variances[column], widths[row]
        axes.plot(*at, ".", color="0.3", markersize=2, clip_on=False)
        label: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "fontsize": 6.5}
        axes.annotate(f"{value:.{places}f}", at, (0, -10), color="0.1", **label)
    axes.set_xlim(variances[0] / 1.5, variances[-1] * 1.5)
    axes.set_ylim(widths[0] / 1.4, widths[-1] * 1.2)


def _draw_path(axes: Axes, path: SearchPath, end: float, heights: list[float]) -> None:
    variances = [step["variance"] for step in path]
    if path:
        axes.plot(variances, heights[:-1], ".-", color=ORANGE, zorder=5, gid="gradient search")
        start: dict[str, Any] = {"marker": "s", "linestyle": "", "color": ORANGE, "zorder": 5}
        axes.plot(variances[0], heights[0], gid="its start", **start)
    ring: dict[str, Any] = {"markerfacecolor": "none", "markeredgewidth": 1.5, "markersize": 9}
    axes.plot(end, heights[-1], "o", color="black", zorder=6, gid="its choice", **ring)


def _name_ticks(axis: Any, values: list[float]) -> None:
    axis.set_ticks(values, [f"{value:g}" for value in values], fontsize=7.5)
    axis.set_ticks([], minor=True)
