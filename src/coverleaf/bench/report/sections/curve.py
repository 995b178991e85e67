"""Learning curves: scores as coded rows are added to a code book."""

from matplotlib.axes import Axes

from coverleaf.bench.report.figures.looks import look
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment, curves
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.pages.canvas import picture
from coverleaf.pages.document import Block


def curve(experiment: Experiment) -> list[Block]:
    lines, titles = curves(experiment.methods), experiment.method_titles
    # A curve takes the title of the method that has its name, or else of its last titled point.
    keys = {}
    for name, methods in lines.items():
        titled = [method for method in (*methods, name) if titles[method] != method]
        keys[name] = titles[titled[-1]] if titled else name
    metrics = ["accuracy", "taxo"]
    panels = {
        f"{experiment.dataset_titles[d]}: {heading(m)}": (d, m)
        for d in experiment.datasets
        for m in metrics
    }

    def draw(axes: Axes, panel: str) -> None:
        dataset, metric = panels[panel]
        for name, methods in lines.items():
            scored = [method for method in methods if experiment.values(dataset, method, metric)]
            rows = [experiment.mean(dataset, method, "train_rows") for method in scored]
            means = [experiment.mean(dataset, method, metric) for method in scored]
            if points := sorted(zip(rows, means, strict=True)):
                axes.plot(*zip(*points, strict=True), gid=keys[name], **look(experiment, name))

    caption = "Scores as coded rows are added. At no rows, a method has only the code book."
    return [
        "How many rows must be coded by hand? Each sample lies within the next, and the test rows "
        "stay the same. With no coded rows, nothing can be tuned or calibrated.",
        *picture("curve", caption, list(panels), draw, x="Coded training rows", height=2.6),
        *scores(experiment, "scores", f"{caption} {SPREAD}", ["train_rows", *metrics]),
    ]
