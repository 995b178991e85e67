"""Figures of covering machines: size, margin and bounds."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from coverleaf.report import published
from coverleaf.report.document import Block
from coverleaf.report.figures.canvas import GUIDE, PAPER, log_ticks, look, name_rows, picture
from coverleaf.report.figures.scores import BARS
from coverleaf.report.intervals import over_units, paired
from coverleaf.report.numbers import INTERVAL, counted, heading, mean_and_spread
from coverleaf.report.run import Experiment
from coverleaf.report.tables import machines

_MARGIN = "Margin γ, as a share of the mean distance between the classes"


def error_against_size(experiment: Experiment) -> list[Block]:
    def draw(axes: Axes, dataset: str) -> None:
        axes.set_xscale("log")
        for size in ("support_vectors", "balls"):
            for method in experiment.having(size, dataset):
                style, at = look(experiment, method), experiment.mean(dataset, method, size)
                error, spread = mean_and_spread(
                    experiment.values(dataset, method, "error").values()
                )
                axes.errorbar(max(at, 1), error, spread, **style).lines[0].set_gid(method)
                if x := published.figure(experiment, dataset, method, size):
                    y = published.figure(experiment, dataset, method, "error") or np.nan
                    axes.plot(x, y, color=style["color"], **PAPER)
        log_ticks(axes.xaxis)

    caption = (
        "Test error against model size. Further left is sparser, lower is more accurate. Hollow "
        f"diamonds are the paper's single split, in the method's colour. {BARS}"
    )
    datasets = [d for d in experiment.datasets if experiment.having("balls", d)]
    x = "Balls or support vectors (mean, at least 1)"
    return picture("error-size", caption, datasets, draw, x=x, y=heading("error"), height=2.0)


def _margins(experiment: Experiment, metric: str) -> list[str]:
    """The margins at which `metric` was recorded, from the narrowest up."""
    found = {name.split("@")[1] for name in experiment.metrics if name.startswith(f"{metric}@")}
    return sorted(found, key=float)


def against_margin(experiment: Experiment, metric: str, caption: str) -> list[Block]:
    """`metric` of the best machine at each margin, less that at the narrowest on the same split."""
    margins = _margins(experiment, metric)
    names = [f"{metric}@{margin}" for margin in margins]

    def draw(axes: Axes, dataset: str) -> None:
        axes.axhline(0, **GUIDE)
        for shift, method in enumerate(experiment.having(names[0], dataset)):
            gaps = [paired(experiment, dataset, (method, n), (method, names[0])) for n in names]
            means = [over_units(gap.values()) for gap in gaps]
            places, style = np.arange(len(means)) + 0.12 * shift, look(experiment, method)
            values, halves = [mean.value for mean in means], [mean.half for mean in means]
            bars = axes.errorbar(places, values, halves, markersize=3.5, elinewidth=0.6, **style)
            bars.lines[0].set_gid(method)
        axes.set_xticks(range(len(margins)), margins, fontsize=7)

    datasets = [d for d in experiment.datasets if names and experiment.having(names[0], d)]
    caption += (
        ". Each point is the best machine at that margin, less the best at margin 0 on the same "
        f"split, with its {INTERVAL}. Under the line, the margin helps."
    )
    y = f"{heading(metric)}, less that at margin 0"
    return picture(f"margin-{metric}", caption, datasets, draw, x=_MARGIN, y=y, height=1.8)


def bound_surface(experiment: Experiment) -> list[Block]:
    """The paper's bound over margin and size, where it is valid."""
    margins = _margins(experiment, "bound")
    sizes = sorted({int(n.split("@")[2]) for n in experiment.metrics if n.startswith("bound@")})
    corner = f"bound@{margins[0]}@{sizes[0]}" if margins else ""

    def draw(axes: Axes, dataset: str) -> None:
        method = experiment.having(corner, dataset)[0]
        grid = [
            [experiment.mean(dataset, method, f"bound@{m}@{s}") for m in margins] for s in sizes
        ]
        colors = colormaps["viridis"](np.linspace(0.9, 0, len(sizes)))
        for size, bounds, color in zip(sizes, grid, colors, strict=True):
            axes.plot(bounds, ".-", color=color, gid=counted(size, "ball"))
        if (least := np.nanmin(grid)) < 100:
            place = np.nanargmin(grid) % len(margins)
            axes.plot(place, least, "*", color="#D55E00", markersize=10, gid="the least")
        axes.set_xticks(range(len(margins)), margins, fontsize=7, rotation=90)
        axes.set_ylim(top=102)

    caption = (
        "The paper's bound over margin and size, as a mean over splits, for machines of fixed "
        "width. The claim is that it is least at some balls and a margin inside the grid. A bound "
        "of 100% says nothing, and data sets without a guarantee are left out."
    )
    datasets = [d for d in experiment.datasets if experiment.having(corner, d)]
    y = heading("bound_paper")
    return picture("bound-surface", caption, datasets, draw, x=_MARGIN, y=y, height=2.0)


def bound_beside_error(experiment: Experiment) -> list[Block]:
    """Only valid bounds are drawn; a data set without any says so in its title."""
    methods = machines(experiment)
    datasets = [d for d, method in experiment.scores if method in methods]
    panels = {d if experiment.having("bound", d) else f"{d} (no guarantee)": d for d in datasets}

    def draw(axes: Axes, panel: str) -> None:
        dataset = panels[panel]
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
        name_rows(axes, methods)

    caption = (
        "Risk bounds beside test error. A bound says something where it lies left of the dashed "
        f"line, the error of always giving the commonest class. {BARS}"
    )
    x, height = "Error or bound (%)", 0.7 + 0.22 * len(methods)
    return picture("bounds", caption, list(panels), draw, x=x, height=height)
