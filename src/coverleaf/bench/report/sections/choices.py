"""What the 2005 paper leaves open: how each other reading moves the errors and the sizes."""

from matplotlib.axes import Axes

from coverleaf.bench.report.figures.looks import PAPER, look
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.bench.report.verdicts import bound
from coverleaf.bench.report.verdicts.choices import (
    USUAL,
    mean_over_tables,
    papers_mean,
    under_each_choice,
)
from coverleaf.pages.canvas import name_rows, picture
from coverleaf.pages.document import Block, TableRow, table
from coverleaf.pages.numbers import INTERVAL, counted, number

# Each panel's title, its metric and its methods.
_PANELS = {
    "Test error (%)": ("error", ["svm", "scm", "scm-pb"]),
    "Balls": ("balls", ["scm", "scm-pb"]),
    "Support vectors": ("support_vectors", ["svm"]),
}
_PAPERS = "The paper's single split"


def _figure(experiments: dict[str, Experiment]) -> list[Block]:
    usual = experiments[USUAL]

    def draw(axes: Axes, panel: str) -> None:
        metric, methods = _PANELS[panel]
        for place, method in enumerate(methods):
            style, shift = look(usual, method), 0.22 * (place - (len(methods) - 1) / 2)
            before = mean_over_tables(usual, method, metric).value
            axes.axvline(before, color=style["color"], linewidth=0.6, alpha=0.6)
            axes.plot(papers_mean(usual, method, metric), shift, color=style["color"], **PAPER)
            for row, (title, experiment) in enumerate(experiments.items(), start=1):
                mean = mean_over_tables(experiment, method, metric)
                if title == USUAL or mean.value != before:
                    bars = axes.errorbar(mean.value, row + shift, xerr=mean.half, **style)
                    bars.lines[0].set(gid=usual.method_titles[method], linestyle="")
        name_rows(axes, [_PAPERS, *experiments])

    caption = (
        f"How each choice moves the means over the paper's tables, with {INTERVAL}s over splits. A "
        "method is drawn where the choice moves it, and thin lines mark its usual value. Hollow "
        "diamonds are the paper's; our copy lacks SCM-PB's errors."
    )
    return picture("effects", caption, list(_PANELS), draw, height=0.6 + 0.3 * len(experiments))


def _table(experiments: dict[str, Experiment]) -> list[Block]:
    usual = experiments[USUAL]
    columns = {
        f"{panel}: {usual.method_titles[method]}": (method, metric)
        for panel, (metric, methods) in _PANELS.items()
        for method in methods
    }
    papers = {title: number(papers_mean(usual, *side), 1) for title, side in columns.items()}
    records: list[TableRow] = [{"Choice": _PAPERS, **papers}]
    for choice, experiment in experiments.items():
        means = {title: mean_over_tables(experiment, *side) for title, side in columns.items()}
        record = {title: number(mean.value, 1) for title, mean in means.items()}
        if trade_off := bound.trade_off([experiment]):
            for name in (bound.MARGIN, bound.BOTH):
                record[f"Least bound: {name}"] = number(trade_off.shares[name].value, 0)
        records.append({"Choice": choice, **record})
    return table("means", "The same means, and the trade-off's two shares.", records, grouped=True)


def effects(varied: Experiment, experiments: list[Experiment]) -> list[Block]:
    """Nothing, unless the run also has the results of the usual choices."""
    homes = list(filter(varied.varies, experiments))
    if not homes or len(under := under_each_choice(homes[0], varied)) < 2:
        return []
    splits = counted(len(varied.repeats), "split")
    return [
        "The paper does not say how it broke ties in cross-validation, scaled its tables, limited "
        "the balls, tuned its SVM or made two classes of glass, and we may have misread how "
        "it refines. We usually break ties towards fewer balls, refine, scale "
        "credit and heart alone, allow 20 balls, search 30 points for the SVM, and set float glass "
        f"against the rest. Each row changes that in one way, on the same {splits}.",
        *_figure(under),
        *_table(under),
    ]


def choices(experiment: Experiment) -> list[Block]:
    caption = f"Each fit that a choice changes. {SPREAD}"
    return scores(experiment, "fits", caption, ["errors", "balls", "support_vectors"])
