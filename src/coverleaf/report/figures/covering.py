"""Figures of covering machines: size, margin and bounds."""

import math

import numpy as np
from matplotlib.axes import Axes

from coverleaf.report import published
from coverleaf.report.document import Block
from coverleaf.report.figures.canvas import GUIDE, PAPER, log_ticks, look, name_rows, picture
from coverleaf.report.figures.scores import BARS
from coverleaf.report.numbers import heading, mean_and_spread
from coverleaf.report.run import Experiment
from coverleaf.report.tables import bound_metrics


def error_against_size(experiment: Experiment) -> list[Block]:
    sizes = {
        (dataset, method): size
        for dataset, method in experiment.pairs
        for size in ("support_vectors", "balls")
        if experiment.values(dataset, method, size) and experiment.values(dataset, method, "error")
    }

    def draw(axes: Axes, dataset: str) -> None:
        axes.set_xscale("log")
        in_paper = False
        for method in (m for d, m in sizes if d == dataset):
            size, style = sizes[dataset, method], look(experiment, method)
            mean, spread = mean_and_spread(experiment.values(dataset, method, "error").values())
            at = max(experiment.mean(dataset, method, size), 1)
            axes.errorbar(at, mean, yerr=spread, **style).lines[0].set_gid(method)
            x, y = (published.figure(experiment, dataset, method, m) for m in (size, "error"))
            if x and y and not math.isnan(y):
                axes.plot(x, y, color=style["color"], **PAPER)
                in_paper = True
        if in_paper:
            axes.plot([], [], color="black", gid="published", **PAPER)
        log_ticks(axes.xaxis)

    caption = (
        "Test error against model size. Further left is sparser, lower is more accurate. Hollow "
        f"diamonds are the paper's single split, in the method's colour. {BARS}"
    )
    datasets = list(dict.fromkeys(dataset for dataset, _ in sizes))
    x = "Balls or support vectors (mean, at least 1)"
    return picture("error-size", caption, datasets, draw, x=x, y=heading("error"), height=2.0)


def against_margin(experiment: Experiment, metric: str, caption: str) -> list[Block]:
    """`metric` of the best machine at each margin, the margins evenly spaced."""
    names = [name for name in experiment.metrics if name.startswith(f"{metric}@")]
    names.sort(key=lambda name: float(name.partition("@")[2]))
    curves = {}
    for pair in experiment.pairs:
        found = enumerate(experiment.values(*pair, name) for name in names)
        points = [(place, *mean_and_spread(values.values())) for place, values in found if values]
        if len(points) > 1:  # SCM has no margin to vary, and so no curve.
            curves[pair] = points

    def draw(axes: Axes, dataset: str) -> None:
        methods = [m for d, m in curves if d == dataset]
        for shift, method in enumerate(methods):
            places, means, spreads = np.transpose(curves[dataset, method])
            places += 0.15 * (shift - (len(methods) - 1) / 2)
            style = look(experiment, method)
            bars = axes.errorbar(places, means, spreads, markersize=3.5, elinewidth=0.6, **style)
            bars.lines[0].set_gid(method)
        margins = [f"{float(name.partition('@')[2]):g}" for name in names]
        axes.set_xticks(range(len(names)), margins, fontsize=7)

    datasets = list(dict.fromkeys(dataset for dataset, _ in curves))
    x, y = "Margin γ, as a share of the mean distance between the classes", heading(metric)
    return picture(f"margin-{metric}", f"{caption} {BARS}", datasets, draw, x=x, y=y, height=1.8)


def bound_beside_error(experiment: Experiment) -> list[Block]:
    """Only valid bounds are drawn; a data set without any says so in its title."""
    methods = [m for m in experiment.methods if m in experiment.having("balls")]
    shown = [name for name in ("bound", "bound_paper") if name in bound_metrics(experiment)]
    panels = {
        d if any(experiment.having(name, d) for name in shown) else f"{d} (no guarantee)": d
        for d in experiment.datasets
        if shown and experiment.having("balls", d)
    }
    marks = {"error": ("o", "test error"), "bound": ("<", "default bound")}
    marks["bound_paper"] = ("x", "paper's Bayes bound")

    def draw(axes: Axes, panel: str) -> None:
        dataset = panels[panel]
        for row, method in enumerate(methods):
            for metric, (marker, title) in marks.items():
                if values := experiment.values(dataset, method, metric):
                    mean, spread = mean_and_spread(values.values())
                    color = look(experiment, method)["color"]
                    axes.errorbar(mean, row, xerr=spread, marker=marker, color=color)
                    axes.plot([], [], marker, color="black", gid=title)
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
