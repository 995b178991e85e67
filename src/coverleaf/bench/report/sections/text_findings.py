"""The first screen of a report on text: words, embeddings and tuning, each beside its best peer."""

from matplotlib.axes import Axes

from coverleaf.bench.report.contests import Contest, contest, contests
from coverleaf.bench.report.metrics import decimals
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.sections.text import beside_published
from coverleaf.bench.report.titles import Titles
from coverleaf.pages.canvas import BLUE, ORANGE, log_ticks, picture
from coverleaf.pages.document import Block, Bullets, TableRow, table
from coverleaf.pages.numbers import INTERVAL, counted, interval_cell, listed, number, written

_COLUMNS = {
    "accuracy": "Accuracy (%)",
    "taxo": "Taxo loss",
    "hindsight_90": "Coded at 90% (%)",
    "fit_cpu_seconds": "CPU time (s)",
}
_AXES = ("fit_cpu_seconds", "accuracy")
_TIME = "Time includes embedding the training rows only where the encoder is tuned."


def opening(experiments: list[Experiment]) -> Opening:
    held = {e.title: every for e in experiments if (every := contests(e))}
    findings = [Bullets(said, e.title) for e in experiments if (said := _sentences(e))]
    return Opening(findings, _accuracy_by_time(held), _table(held))


def _sentences(experiment: Experiment) -> list[str]:
    frozen = contest(experiment, "tuning", "tuned", ["hierarchical"])
    every = [*contests(experiment), *([frozen] if frozen else [])]
    return [
        *(_sentence(held, experiment.dataset_titles) for held in every),
        *_published(experiment),
    ]


def _sentence(held: Contest, datasets: Titles) -> str:
    gain, count = held.gain, len(held.gains)
    ranges = [
        f"{gain.span(1)} {over}"
        for gain, over in ((gain, "over test rows"), (held.gain_elsewhere, "over data sets"))
        if gain.half >= 0
    ]
    where = (
        f"over {counted(count, 'data set')}" if count > 1 else f"on {datasets.listed(held.gains)}"
    )
    said = (
        f"{held.kind.capitalize()}: {held.titles.quoted(held.method)} is "
        f"{written(abs(gain.value), 1)} points "
        f"{'less' if gain.value < 0 else 'more'} accurate than {held.rival} {where}"
    )
    said += f" ({INTERVAL} {'; '.join(ranges)})" if ranges else ""
    ours, theirs = (side.taxo.mean(skipna=False) for side in (held.ours, held.theirs))
    if theirs > 0 and ours >= 0:
        change = f"{abs(1 - ours / theirs):.1%} {'lower' if ours < theirs else 'higher'}"
        said += f", with a taxo loss {change}"
    behind = [dataset for dataset, lead in held.gains.items() if lead.value < 0]
    return said + (
        f". It is less accurate on {datasets.listed(behind)}." if behind and count > 1 else "."
    )


def _published(experiment: Experiment) -> list[str]:
    theirs, ours = (side.mean(axis=1, skipna=False) for side in beside_published(experiment))
    models = [method for method in ("tuned", "hierarchical") if ours.get(method, -1) >= 0]
    if not models or theirs.dropna().empty:
        return []
    each = [f"{name} {written(mean, 1)}%" for name, mean in theirs.dropna().sort_values().items()]
    title, mean = experiment.method_titles.quoted(models[0]), written(ours[models[0]], 1)
    return [f"Published: {title} averages {mean}%, beside {listed(each)}."]


def _table(held: dict[str, list[Contest]]) -> list[Block]:
    records = []
    for title, every in held.items():
        for match in every:
            record: TableRow = {"Section": title, "Reads": match.kind, "Best peer": match.rival}
            for metric, name in _COLUMNS.items():
                for side, frame in (("ours", match.ours), ("peer", match.theirs)):
                    mean = frame[metric].mean(skipna=False)
                    record[f"{name}: {side}"] = number(mean, decimals(metric))
                if metric == "accuracy":
                    record[f"{name}: gain"] = interval_cell(*match.gain.interval, 1)
            records.append(record)
    caption = (
        "Means over each section's data sets. A peer's score is the best of those that read the "
        f"same, on each data set. The gain is a {INTERVAL} over test rows. Taxo loss is half the "
        "path from the answer to the right code. “Coded at 90%” is the largest share of test rows, "
        f"surest first, that really is 90% right. {_TIME}"
    )
    return table("peers", caption, records, grouped=True)


def _accuracy_by_time(held: dict[str, list[Contest]]) -> list[Block]:
    timed: dict[str, list[Contest]] = {}
    for title, every in held.items():
        for match in every:
            if (match.ours.fit_cpu_seconds * match.theirs.fit_cpu_seconds).min() > 0:
                timed.setdefault(title, []).append(match)

    def draw(axes: Axes, title: str) -> None:
        axes.set_xscale("log")
        for match in timed[title]:
            times, scores = ([match.ours[m].mean(), match.theirs[m].mean()] for m in _AXES)
            axes.plot(times, scores, color="#999999", linewidth=0.8)
            axes.plot(times[0], scores[0], "o", color=BLUE, gid="ours")
            axes.plot(times[1], scores[1], "s", color=ORANGE, gid="the best peer")
            top = int(scores[1] > scores[0])
            point = times[top], scores[top]
            axes.annotate(match.kind, point, (0, 6), textcoords="offset points", ha="center")
        axes.margins(x=0.25, y=0.15)
        log_ticks(axes.xaxis)

    caption = (
        "Accuracy against time, as means over each section's data sets. A line joins one of our "
        f"models to the best peer that reads the same. Up and left is better. {_TIME}"
    )
    x, y = "CPU time to fit (s)", "Accuracy (%)"
    return picture("accuracy-time", caption, list(timed), draw, x=x, y=y, height=3.0)
