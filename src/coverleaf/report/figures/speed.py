"""Figures of time and memory."""

from matplotlib.axes import Axes

from coverleaf.report.document import Block
from coverleaf.report.figures.canvas import GUIDE, log_ticks, look, name_rows, picture
from coverleaf.report.numbers import heading
from coverleaf.report.run import Experiment
from coverleaf.report.timing import curve, races


def ratios(experiments: list[Experiment]) -> list[Block]:
    """Every speed comparison of the suite."""
    found = [(e, race) for e in experiments for race in races(e) if race.ratio > 0]

    def draw(axes: Axes, _: str) -> None:
        axes.set_xscale("log")
        axes.axvline(1, gid="as fast as the peer", **GUIDE)
        for row, (experiment, race) in enumerate(found):
            color = look(experiment, race.ours)["color"]
            axes.plot([race.ratio, 1], [row, row], color=color)
            axes.plot(race.ratio, row, "o", color=color)
            if race.target:
                axes.plot(race.target, row, "|", color="black", markersize=11, gid="target")
        axes.plot([], [], "o", color="black", gid="measured")
        log_ticks(axes.xaxis)
        name_rows(axes, [f"{race.title}: {race.where}" for _, race in found])

    caption = "Speed beside the fastest peer's. Right of the dashed line, ours is the faster."
    x, height = "The fastest peer's time ÷ ours", 0.4 + 0.38 * len(found)
    return picture("ratios", caption, [""] if found else [], draw, x=x, height=height)


def growth(experiment: Experiment, metric: str) -> list[Block]:
    curves = {
        f"{name}, by {axis}": (axis, points)
        for name, axis in experiment.pairs
        if len(points := curve(experiment, name, axis, metric)) > 1
    }

    def draw(axes: Axes, panel: str) -> None:
        axis, points = curves[panel]
        sizes, values = zip(*points, strict=True)
        axes.set(xscale="log", yscale="log", xlabel=axis.capitalize())
        axes.plot(sizes, values, "o-", color="#0072B2", gid="measured")
        linear = [values[-1] * size / sizes[-1] for size in sizes]
        axes.plot(sizes, linear, gid="linear growth", **GUIDE)
        log_ticks(axes.xaxis)
        log_ticks(axes.yaxis)

    caption = (
        f"{heading(metric)} against size, on log axes. A curve no steeper than the dashed line "
        "grows linearly or less."
    )
    return picture(metric, caption, list(curves), draw, y=heading(metric), height=2.5)
