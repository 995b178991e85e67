"""Figures of covering machines: size, margin and bounds."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from coverleaf.bench.report import published
from coverleaf.bench.report.figures.looks import PAPER, look
from coverleaf.bench.report.figures.scores import BARS
from coverleaf.bench.report.grids import MARGIN_AND_SIZE, SMALL_SIZES, GridView
from coverleaf.bench.report.intervals import SampleMean
from coverleaf.bench.report.metrics import heading, mean_and_spread
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import machines
from coverleaf.pages.canvas import GUIDE, ORANGE, log_ticks, name_rows, picture
from coverleaf.pages.document import Block
from coverleaf.pages.numbers import INTERVAL, counted

_MARGIN = "Margin γ, as a share of the mean distance between the classes"


def error_against_size(experiment: Experiment) -> list[Block]:
    def draw(axes: Axes, dataset: str) -> None:
        axes.set_xscale("log")
        for size in ("support_vectors", "balls"):
            for method in experiment.having(size, dataset):
                style, at = look(experiment, method), experiment.mean(dataset, method, size)
                errors = experiment.values(dataset, method, "error").values()
                bars = axes.errorbar(max(at, 1), *mean_and_spread(errors), **style)
                bars.lines[0].set_gid(experiment.method_titles[method])
                if x := published.figure(experiment, dataset, method, size):
                    y = published.figure(experiment, dataset, method, "error") or np.nan
                    axes.plot(x, y, color=style["color"], **PAPER)
        log_ticks(axes.xaxis)

    caption = (
        "Test error against model size. Further left is sparser, lower is more accurate. Hollow "
        f"diamonds are the paper's single split, in the method's colour. {BARS}"
    )
    datasets = [d for d in experiment.datasets if experiment.having("balls", d)]
    x, y = "Balls or support vectors (mean, at least 1)", heading("error")
    title = experiment.dataset_titles.of
    return picture("error-size", caption, datasets, draw, title=title, x=x, y=y, height=2.0)


def against_margin(experiment: Experiment, metric: str, caption: str) -> list[Block]:
    """`metric` of the best machine at each margin, less that at the narrowest on the same split."""
    change = f"{metric}_change"
    views = {pair: each[-1] for pair, each in experiment.views.items() if change in each[-1].mean}
    margins = sorted({margin for view in views.values() for margin in view.axes["margin"]})

    def draw(axes: Axes, dataset: str) -> None:
        axes.axhline(0, **GUIDE)
        for shift, method in enumerate(m for m in experiment.methods if (dataset, m) in views):
            view, style = views[dataset, method], look(experiment, method)
            halves = [
                SampleMean(0, ((sd**2 / count, count - 1),) if count > 1 else ()).half
                for sd, count in zip(view.sd[change], view.repeats[change], strict=True)
            ]
            places = np.searchsorted(margins, view.axes["margin"]) + 0.12 * shift
            style |= {"markersize": 3.5, "elinewidth": 0.6}
            bars = axes.errorbar(places, view.mean[change], halves, **style)
            bars.lines[0].set_gid(experiment.method_titles[method])
        axes.set_xticks(range(len(margins)), [f"{margin:g}" for margin in margins], fontsize=7)

    datasets = [d for d in experiment.datasets if any(d == dataset for dataset, _ in views)]
    caption += (
        ". Each point is the best machine at that margin, less the best at the narrowest on the "
        f"same split, with its {INTERVAL}. Under the line, the margin helps."
    )
    y = "Change in balls" if metric == "max_balls" else "Change in CV error (points)"
    name, title = f"margin-{metric.removeprefix('max_')}", experiment.dataset_titles.of
    return picture(name, caption, datasets, draw, title=title, x=_MARGIN, y=y, height=1.8)


def bound_surface(experiment: Experiment) -> list[Block]:
    """Theorem 2's bound over margin and size. Where it is only nominal, the panel says so."""
    panels: dict[str, tuple[GridView, str]] = {}
    for pair in filter(experiment.views.__contains__, experiment.pairs):
        view = experiment.views[pair][0]
        if "gibbs" in (bound := view.bound() or "") and tuple(view.axes) == MARGIN_AND_SIZE:
            remark = " (no guarantee)" if bound.startswith("nominal") else ""
            panels.setdefault(experiment.dataset_titles[pair[0]] + remark, (view, bound))

    def draw(axes: Axes, panel: str) -> None:
        view, bound = panels[panel]
        margins, every_size = view.axes.values()
        sizes = [size for size in SMALL_SIZES if size in every_size]
        grid = view.mean[bound].T[[every_size.index(size) for size in sizes]]
        axes.plot(grid[0], gid="no ball", **GUIDE)
        colors = colormaps["viridis"](np.linspace(0.85, 0, len(sizes) - 1))
        for size, bounds, color in zip(sizes[1:], grid[1:], colors, strict=True):
            axes.plot(bounds, ".-", color=color, gid=counted(size, "ball"))
        if (least := np.nanmin(grid)) < np.nanmin(grid[0]):
            place = np.nanargmin(grid) % len(margins)
            axes.plot(place, least, "*", color=ORANGE, markersize=10)
        names = [f"{margin:g}" if margin else "gap" for margin in margins]
        axes.set_xticks(range(len(margins)), names, fontsize=7, rotation=90)

    caption = (
        "Theorem 2's bound on the Gibbs classifier over margin and size, as a mean over splits. "
        "The first point takes the best gap between training rows, however wide. A star marks the "
        "least mean. Where no line dips under the dashed one, the empty machine has the least."
    )
    y = "Bound on the Gibbs risk (%)"
    return picture("bound-surface", caption, list(panels), draw, x=_MARGIN, y=y, height=2.0)


def bound_beside_error(experiment: Experiment) -> list[Block]:
    """Only valid bounds are drawn; a data set without any says so in its title."""
    methods = machines(experiment)
    datasets = list(dict.fromkeys(d for d, method in experiment.scores if method in methods))

    def title(dataset: str) -> str:
        remark = "" if experiment.having("bound", dataset) else " (no guarantee)"
        return experiment.dataset_titles[dataset] + remark

    def draw(axes: Axes, dataset: str) -> None:
        for metric, marker in {"error": "o", "bound": "<", "bound_paper": "x"}.items():
            for method in (m for m in experiment.having(metric, dataset) if m in methods):
                mean, spread = mean_and_spread(experiment.values(dataset, method, metric).values())
                colour, row = look(experiment, method)["color"], methods.index(method)
                axes.errorbar(mean, row, xerr=spread, color=colour, marker=marker)
                axes.plot([], [], marker, color="black", gid=heading(metric))
        for method in experiment.having("majority_error", dataset)[:1]:
            majority = experiment.mean(dataset, method, "majority_error")
            axes.axvline(majority, gid="majority-class error", **GUIDE)
        axes.set_xlim(0, 105)
        name_rows(axes, [experiment.method_titles[method] for method in methods])

    caption = (
        "Risk bounds beside test error. A bound says something where it lies left of the dashed "
        f"line, the error of always giving the commonest class. {BARS}"
    )
    x, height = "Error or bound (%)", 0.7 + 0.22 * len(methods)
    return picture("bounds", caption, datasets, draw, title=title, x=x, height=height)
