"""Figures of any method's scores and confidence."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from coverleaf.bench.report import published
from coverleaf.bench.report.figures.looks import PAPER, look
from coverleaf.bench.report.intervals import over_units, paired
from coverleaf.bench.report.metrics import heading, mean_and_spread
from coverleaf.bench.report.run import Experiment, reject_curve
from coverleaf.bench.report.verdicts.baseline import constant
from coverleaf.pages.canvas import GUIDE, name_rows, picture
from coverleaf.pages.document import Block
from coverleaf.pages.numbers import INTERVAL

MOST_LINES = 5  # that a reader can follow in one panel
BARS = "Bars are one standard deviation over repeats, where there are several."


def dots(
    experiment: Experiment, name: str, caption: str, metrics: list[str], *, base: str = ""
) -> list[Block]:
    """A row for each method, in a panel for each data set and metric.

    With a `base` method, the rows show paired differences from it.
    """
    panels = [(d, m) for d in experiment.datasets for m in metrics if experiment.having(m, d)]
    methods = [method for method in experiment.methods if method != base]

    def title(panel: tuple[str, str]) -> str:
        dataset = experiment.dataset_titles[panel[0]]
        return dataset if len(metrics) == 1 else f"{dataset}: {heading(panel[1])}"

    def draw(axes: Axes, panel: tuple[str, str]) -> None:
        dataset, metric = panel
        for row, method in enumerate(methods):
            if gaps := paired(experiment, dataset, (method, metric), (base, metric)):
                gap = over_units(gaps.values())
                axes.errorbar(gap.value, row, xerr=gap.half, **look(experiment, method))
                axes.axvline(0, **GUIDE)
            elif not base:
                mean, spread = mean_and_spread(experiment.values(dataset, method, metric).values())
                axes.errorbar(mean, row, xerr=spread, **look(experiment, method))
            theirs = published.figure(experiment, dataset, method, metric)
            if theirs is not None and experiment.section == "satimage":
                axes.plot(theirs, row, color="black", gid="published", **PAPER)
        if experiment.section == "generic":
            _constant_answer(axes, experiment, dataset, metric)
        name_rows(axes, [experiment.method_titles[method] for method in methods])

    x = heading(metrics[0]) if len(metrics) == 1 else ""
    if base:
        x = f"Difference from {experiment.method_titles.quoted(base)}"
    caption += f" Bars are {INTERVAL}s over repeats." if base else f" {BARS}"
    shown = panels if methods and base in ("", *experiment.methods) else []
    return picture(name, caption, shown, draw, title=title, x=x, height=0.6 + 0.24 * len(methods))


def gains_of_the_hierarchy(experiment: Experiment, metrics: list[str]) -> list[Block]:
    """H1 less F1 on each section, beside the same difference in the paper."""
    sections = published.papers_datasets(experiment)

    def draw(axes: Axes, metric: str) -> None:
        axes.axvline(0, **GUIDE)
        for row, d in enumerate(sections):
            gap = over_units(paired(experiment, d, ("H1", metric), ("F1", metric)).values())
            bars = axes.errorbar(gap.value, row, xerr=gap.half, **look(experiment, "H1"))
            bars.lines[0].set_gid(f"ours, with its {INTERVAL}")
            h1, f1 = (published.figure(experiment, d, m, metric) or np.nan for m in ("H1", "F1"))
            axes.plot(h1 - f1, row, color="black", gid="the paper's", **PAPER)
        name_rows(axes, [f"Section {experiment.about(d)['published']}" for d in sections])

    caption = (
        "What the hierarchy gains: each score of H1 less that of F1 on the same split. Right is "
        "better, but for taxo loss."
    )
    panels = [m for m in metrics if len(sections) > 1 and {"H1", "F1"} <= {*experiment.having(m)}]
    height = 0.6 + 0.24 * len(sections)
    return picture("gains", caption, panels, draw, title=heading, x="H1 − F1", height=height)


def _constant_answer(axes: Axes, experiment: Experiment, dataset: str, metric: str) -> None:
    """Mark its score if a method comes near it. Far off, it would crowd the methods together."""
    level = experiment.means(f"majority_{metric}").loc[dataset].mean()
    if level < 1.5 * experiment.means(metric).loc[dataset].max():
        axes.axvline(level, gid=constant(experiment), **GUIDE)


def _confident(
    experiment: Experiment, lines: int, *, probability: bool
) -> tuple[dict[str, dict[str, pd.DataFrame]], str]:
    """The test rows of up to `lines` methods that give a confidence, by data set and method.

    Those that joined come first, then the first method and two peers. A remark names the rest.
    """
    tested: dict[str, dict[str, pd.DataFrame]] = {}
    for dataset, method in filter(experiment.test_rows.__contains__, experiment.pairs):
        rows = experiment.test_rows[dataset, method]
        varies = rows.confidence.nunique() > 1 and rows.confidence.notna().all()
        if varies and (rows.is_probability.all() or not probability):
            tested.setdefault(dataset, {})[method] = rows
    able = [m for m in experiment.methods if any(m in by_method for by_method in tested.values())]
    peers = [method for method in able if method in experiment.peers]
    order = dict.fromkeys([*experiment.guests, *able[:1], *peers[:2], *able])
    rest = [method for method in order if method in able][lines:]
    shown = {
        d: {m: rows for m, rows in by_method.items() if m not in rest}
        for d, by_method in tested.items()
    }
    if not rest:
        return shown, ""
    return shown, f" Left out, to keep it legible: {experiment.method_titles.listed(rest)}."


def error_reject(experiment: Experiment, most: float) -> list[Block]:
    """The error on the rows kept, as up to the share `most` of them is rejected."""
    tested, rest = _confident(experiment, MOST_LINES, probability=False)
    shares = np.linspace(0, most, 41)

    def draw(axes: Axes, dataset: str) -> None:
        for method, rows in tested[dataset].items():
            curves = pd.DataFrame(reject_curve(part, shares) for _, part in rows.groupby("repeat"))
            style, mean, spread = look(experiment, method), curves.mean(), curves.std()
            key = experiment.method_titles[method]
            axes.plot(100 * shares, mean, markevery=8, markersize=4, gid=key, **style)
            band = {"color": style["color"], "alpha": 0.12, "linewidth": 0}
            axes.fill_between(100 * shares, mean - spread, mean + spread, **band)

    caption = (
        "Error against the share of test rows rejected, least confident first. The faster a curve "
        "falls, the better the method knows when it is wrong. " + BARS.replace("Bars", "Bands")
    )
    x, y = "Rows rejected (%)", "Error on the rows kept (%)"
    caption, title = caption + rest, experiment.dataset_titles.of
    return picture("error-reject", caption, list(tested), draw, title=title, x=x, y=y, height=2.8)


def calibration(experiment: Experiment) -> list[Block]:
    tested, rest = _confident(experiment, MOST_LINES - 1, probability=True)

    def draw(axes: Axes, dataset: str) -> None:
        axes.plot([0, 100], [0, 100], gid="perfect calibration", **GUIDE)
        for method, rows in tested[dataset].items():
            # Rows of equal confidence stay together: any cut among them would follow their order.
            tenth = (rows.confidence.rank() - 1) * 10 // len(rows)
            said, right = 100 * rows.groupby(tenth)[["confidence", "correct"]].mean().to_numpy().T
            key = experiment.method_titles[method]
            axes.plot(said, right, markersize=3, gid=key, **look(experiment, method))

    caption = (
        "Calibration of the methods that give probabilities. Each point is a tenth of the test "
        "rows, by confidence. Under the diagonal, a method is surer than it should be."
    )
    x, y = "Probability given to the prediction (%)", "Predictions that are right (%)"
    caption, title = caption + rest, experiment.dataset_titles.of
    return picture("calibration", caption, list(tested), draw, title=title, x=x, y=y, height=2.8)
