"""Speed: races against the fastest peer, the machine's limit, and growth with size."""

import math

import numpy as np
from matplotlib.axes import Axes

from coverleaf.bench.report.metrics import decimals, heading
from coverleaf.bench.report.run import Experiment, Pair
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.bench.report.verdicts.finding import toned
from coverleaf.pages.canvas import BLUE, GUIDE, log_ticks, name_rows, picture
from coverleaf.pages.document import Block, Bullets, TableRow, table
from coverleaf.pages.numbers import listed, number, written

_GROWING = {"fit_seconds": "Time", "products": "Products", "peak_memory_mb": "Memory"}


def _race(experiment: Experiment, spec: dict, datasets: list[str]) -> tuple[float, TableRow]:
    """The fastest peer's time over ours, NaN if one is missing, and its row of the table."""

    def fastest(dataset: str) -> str:
        times = {peer: experiment.mean(dataset, peer, "fit_seconds") for peer in spec["peers"]}
        return min(times, key=lambda peer: (math.isnan(times[peer]), times[peer]))

    peers = {dataset: fastest(dataset) for dataset in datasets}

    def totals(metric: str) -> tuple[float, float]:
        ours = sum(experiment.mean(dataset, spec["ours"], metric) for dataset in datasets)
        return ours, sum(experiment.mean(*pair, metric) for pair in peers.items())

    (ours, theirs), errors = totals("fit_seconds"), totals("error")
    ratio = theirs / ours if ours else math.nan
    return ratio, {
        "Work": spec["title"],
        "On": experiment.dataset_titles[datasets[0]]
        if len(datasets) == 1
        else f"{len(datasets)} sets in total",
        "Our time (s)": number(ours),
        "Fastest peer": "; ".join(map(experiment.method_titles.of, dict.fromkeys(peers.values()))),
        "Its time (s)": number(theirs),
        "Ratio": number(ratio, 2),
        "Our error (%)": number(errors[0] / len(datasets), 2),
        "Its error (%)": number(errors[1] / len(datasets), 2),
    }


def _races(experiments: list[Experiment]) -> list[tuple[float, TableRow, float | None]]:
    """Each comparison of the config, on each data set or pooled, with its target if it has one."""
    return [
        (*_race(e, spec, datasets), spec.get("target"))
        for e in experiments
        for spec in e.spec.get("comparisons", [])
        for datasets in ([e.datasets] if spec.get("pooled") else [[d] for d in e.datasets])
    ]


def _ratios(experiments: list[Experiment]) -> list[Block]:
    caption = "Wall time on the same rows, beside test error. Above 1, ours is the faster."
    return table("ratios", caption, [row for _, row, _ in _races(experiments)])


def _findings(experiments: list[Experiment]) -> list[Block]:
    by_work: dict[str, dict[str, float]] = {}
    for ratio, race, _ in _races(experiments):
        if ratio > 0:
            by_work.setdefault(str(race["Work"]), {})[str(race["On"])] = ratio
    said = []
    for work, ratios in by_work.items():
        each = [f"{written(ratio, 1)} on {where}" for where, ratio in ratios.items()]
        slower = [where for where, ratio in ratios.items() if ratio < 1]
        loss = f" It is the slower on {listed(slower)}." if slower else ""
        said.append(f"{work}: {listed(each)}.{loss}")
    title = "How many times as fast as the fastest peer"
    noise = "A time is of one or two runs on one machine, so read a ratio near 1 as a tie."
    return [Bullets(said, title), noise] if said else []


def opening(experiments: list[Experiment]) -> Opening:
    """Every speed comparison of a suite."""
    races = {f"{r['Work']}: {r['On']}": ratio for ratio, r, _ in _races(experiments) if ratio > 0}

    def draw(axes: Axes, _: str) -> None:
        axes.set_xscale("log")
        axes.axvline(1, gid="as fast as the peer", **GUIDE)
        for row, ratio in enumerate(races.values()):
            axes.plot([ratio, 1], [row, row], "o-", markevery=[0], color=BLUE)
            axes.annotate(written(ratio), (ratio, row - 0.2), ha="center")
        log_ticks(axes.xaxis)
        name_rows(axes, list(races))

    caption = "Speed beside the fastest peer's. Right of the dashed line, ours is the faster."
    x, height = "The fastest peer's time ÷ ours", 0.4 + 0.38 * len(races)
    figure = picture("ratios", caption, [""] if races else [], draw, x=x, height=height)
    return Opening(_findings(experiments), figure, _ratios(experiments))


def targets(experiments: list[Experiment]) -> list[Block]:
    """The comparisons to which a config gives a `target`."""
    records: list[TableRow] = []
    for ratio, race, goal in _races(experiments):
        if goal is not None:
            word = "met" if ratio >= goal - 1e-9 else "missed" if ratio >= 0 else "not measured"
            row: TableRow = {
                "Target": f"{race['Work']}: the peer's time ÷ ours",
                "Outcome": toned(word),
            }
            records += [row | {"Measured": race["Ratio"], "Goal": number(goal), "On": race["On"]}]
    caption = "The config's targets. An outcome compares means, so read a narrow one as a tie."
    return table("outcomes", caption, records, cards=True)


def speed(experiment: Experiment) -> list[Block]:
    caption = (
        "Time beside memory and score, since speed bought with accuracy does not count. "
        f"CPU time leaves out the workers of a peer with several jobs. {SPREAD}"
    )
    metrics = ["fit_seconds", "fit_cpu_seconds", "peak_memory_mb", "error", "objective", "products"]
    return scores(experiment, "runs", caption, metrics)


def limits(experiment: Experiment) -> list[Block]:
    caption = "These figures measure the machine as much as the code, so no rerun must match them."
    return scores(experiment, "rates", caption, experiment.metrics)


def _curves(experiment: Experiment, metric: str) -> dict[Pair, np.ndarray]:
    """The sizes and values of each curve that has two sizes or more, by size."""
    curves = {}
    for pair in experiment.pairs:
        sizes, values = (experiment.values(*pair, m) for m in ("size", metric))
        curves[pair] = sorted((sizes[i], v) for i, v in values.items() if sizes.get(i) and v > 0)
    return {pair: np.array(points).T for pair, points in curves.items() if len(dict(points)) > 1}


def _growth(experiment: Experiment, metric: str) -> list[Block]:
    curves = _curves(experiment, metric)

    def title(pair: Pair) -> str:
        return f"{experiment.dataset_titles[pair[0]]}, by {experiment.method_titles[pair[1]]}"

    def draw(axes: Axes, pair: Pair) -> None:
        sizes, values = curves[pair]
        axes.set(xscale="log", yscale="log", xlabel=experiment.method_titles[pair[1]].capitalize())
        axes.plot(sizes, values, "o-", color=BLUE, gid="measured")
        axes.plot(sizes, values[-1] * sizes / sizes[-1], gid="linear growth", **GUIDE)
        log_ticks(axes.xaxis)
        log_ticks(axes.yaxis)

    caption = f"{heading(metric)} against size, on log axes. The dashed line grows linearly."
    return picture(metric, caption, list(curves), draw, title=title, y=heading(metric), height=2.5)


def scaling(experiment: Experiment) -> list[Block]:
    names: dict[Pair, TableRow] = {
        pair: {"Curve": experiment.dataset_titles[pair[0]], "Growing": experiment.label(*pair)}
        for pair in experiment.pairs
    }
    points = [
        names[pair]
        | {heading(m): number(v[point], decimals(m)) for m, v in cell.items() if point in v}
        for pair, cell in experiment.scores.items()
        for point in cell.get("size", {})
    ]
    slopes: dict[Pair, TableRow] = {}
    for metric, title in _GROWING.items():
        for pair, curve in _curves(experiment, metric).items():
            exponent = np.polyfit(np.log(curve[0]), np.log(curve[1]), 1)[0]
            slopes[pair] = slopes.get(pair, names[pair]) | {
                f"{title} exponent": number(exponent, 2)
            }
    caption = (
        "The exponent k of the best fit of size to the power k: 1 is linear, 2 quadratic. A fit "
        "is a number of kernel products, so the time exponent less the products exponent is that "
        "of one product. Memory includes the interpreter, which lowers its exponent."
    )
    return [
        *table("exponents", caption, list(slopes.values())),
        *_growth(experiment, "fit_seconds"),
        *_growth(experiment, "peak_memory_mb"),
        *table("points", "Each measured point.", points),
    ]
