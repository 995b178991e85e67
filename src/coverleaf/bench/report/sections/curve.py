"""Learning curves: scores as coded rows are added to a code book."""

import re

from matplotlib.axes import Axes

from coverleaf.bench.report.figures.looks import look
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.pages.canvas import picture
from coverleaf.pages.document import Block


def curve(experiment: Experiment) -> list[Block]:
    """A method named M-250 is the point of M's curve at 250 rows."""
    lines: dict[str, list[str]] = {}
    for method in experiment.methods:
        lines.setdefault(re.sub(r"-\d+$", "", method), []).append(method)
    metrics = ["accuracy", "taxo"]
    panels = {f"{d}: {heading(m)}": (d, m) for d in experiment.datasets for m in metrics}

    def draw(axes: Axes, panel: str) -> None:
        dataset, metric = panels[panel]
        for name, methods in lines.items():
            points = sorted(
                (
                    experiment.mean(dataset, method, "train_rows"),
                    experiment.mean(dataset, method, metric),
                )
                for method in methods
                if experiment.values(dataset, method, metric)
            )
            if points:
                axes.plot(*zip(*points, strict=True), gid=name, **look(experiment, name))

    caption = "Scores as coded rows are added. At no rows, a method has only the code book."
    return [
        "How many rows must be coded by hand? Each sample lies within the next, and the test rows "
        "stay the same. With no coded rows, nothing can be tuned or calibrated.",
        *picture("curve", caption, list(panels), draw, x="Coded training rows", height=2.6),
        *scores(experiment, "scores", f"{caption} {SPREAD}", ["train_rows", *metrics]),
    ]
