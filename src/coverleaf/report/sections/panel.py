"""Readable models over many tables: error beside size, what a bound is worth, and time."""

import pandas as pd
from matplotlib.axes import Axes

from coverleaf.report.document import Block, Listing, Row, table
from coverleaf.report.figures.canvas import log_ticks, look, picture
from coverleaf.report.intervals import over_units
from coverleaf.report.numbers import INTERVAL, heading, interval_cell, number, written
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, score, side_by_side
from coverleaf.report.verdicts.ranking import mean_gaps

OURS, BY_BOUND, HELD_OUT = "rules", "rules-bound", "rules-holdout"
SMALL = ("cart", "figs", "ripper")
_SIZES = ("conditions", "balls", "support_vectors")
_RACES = ((OURS, "figs"), ("scm-pb", "svm"))


def _means(experiment: Experiment, metric: str) -> pd.DataFrame:
    """Data sets by methods, over the repeats that all methods share."""

    def row(dataset: str) -> dict[str, float]:
        own = {m: experiment.values(dataset, m, metric) for m in experiment.having(metric, dataset)}
        return pd.DataFrame(own).dropna().mean().to_dict()

    rows = [row(dataset) for dataset in experiment.datasets]
    return pd.DataFrame(rows, experiment.datasets, experiment.methods, dtype=float)


def _overview(experiment: Experiment) -> pd.DataFrame:
    """Means of the methods that ran on every table, from the least error up."""
    size = pd.concat(_means(experiment, metric) for metric in _SIZES).groupby(level=0).first()
    columns = {m: _means(experiment, m).mean(skipna=False) for m in ("error", "fit_cpu_seconds")}
    means = pd.DataFrame(columns | {"size": size.mean()})
    return means.dropna(subset="error").sort_values("error", kind="stable")


def _bounds(experiment: Experiment) -> pd.DataFrame:
    """The tables on which both ways to a bound hold, with the majority class's error."""
    bounds = _means(experiment, "bound").reindex(columns=[BY_BOUND, HELD_OUT])
    return bounds.assign(majority=_means(experiment, "majority_error").mean(axis=1)).dropna()


def findings(experiment: Experiment) -> list[str]:
    found, means, bounds = [], _overview(experiment), _bounds(experiment)
    rivals = [method for method in means.index if method in SMALL]
    if OURS in means.index and rivals and len(experiment.datasets) > 1:
        gaps = pd.Series(mean_gaps(experiment, OURS, rivals[0]))
        low, high = (written(end, 1, signed=True) for end in over_units(gaps).interval)
        ours, rival, best = (means.loc[method] for method in (OURS, rivals[0], means.index[0]))
        found.append(
            f"Over {len(gaps)} tables, {OURS} errs {ours.error:.1f}% with {ours['size']:.1f} "
            f"conditions. The best small rival, {rivals[0]}, errs {rival.error:.1f}% with "
            f"{rival['size']:.1f} ({INTERVAL} of the difference {low} to {high}), and errs less on "
            f"{(gaps > 1e-9).sum()} of them. Of all methods, {best.name} errs least: "
            f"{best.error:.1f}%."
        )
    if len(bounds):
        useful = bounds.lt(bounds.majority, axis=0).sum()
        found.append(
            f"A rule selected by its bound has a mean bound of {bounds[BY_BOUND].mean():.1f}%, and "
            f"one with a plain hold-out {bounds[HELD_OUT].mean():.1f}%. They are under the "
            f"majority class's error on {useful[BY_BOUND]} and {useful[HELD_OUT]} of "
            f"{len(bounds)} tables."
        )
    times = means.fit_cpu_seconds.dropna()
    return found + [
        f"With all tuning, {peer} takes {written(times[peer] / times[ours])} times the CPU time of "
        f"{ours}."
        for ours, peer in _RACES
        if {ours, peer} <= set(times.index)
    ]


def _error_against_size(experiment: Experiment, means: pd.DataFrame) -> list[Block]:
    errors = _means(experiment, "error")[means.index]
    apart = errors.sub(errors.mean(axis=1), axis=0)

    def draw(axes: Axes, _: str) -> None:
        axes.set_xscale("log")
        for method, own in means.dropna(subset="size").iterrows():
            half, style = over_units(apart[method]).half, look(experiment, str(method))
            bars = axes.errorbar(max(own["size"], 1), own.error, half, elinewidth=0.6, **style)
            bars.lines[0].set_gid(str(method))
        log_ticks(axes.xaxis)

    caption = (
        "Mean test error against mean size. Further left is easier to read, lower is more "
        f"accurate. A bar is the {INTERVAL}, over tables, of a method's gap to the methods' mean."
    )
    x, panels = "Conditions, weights, balls or support vectors", [""] * bool(means["size"].any())
    return picture("error-size", caption, panels, draw, x=x, y=heading("error"), height=3.4)


def panel(experiment: Experiment) -> list[Block]:
    means = _overview(experiment)
    overview: list[Row] = []
    for method, own in means.iterrows():
        record: Row = {"Method": str(method), heading("error"): number(own.error, 2)}
        record |= {"Size": number(own["size"], 1), "CPU time (s)": number(own.fit_cpu_seconds)}
        if method != OURS and (gaps := mean_gaps(experiment, str(method), OURS)):
            gap = over_units(gaps.values())
            record[f"Error above {OURS}"] = number(gap.value, 2, signed=True)
            record[INTERVAL] = interval_cell(*gap.interval, 2)
        overview.append(record)
    bounds: list[Row] = [
        {"Data set": d, "Majority class": score(experiment, d, BY_BOUND, "majority_error")}
        | {
            f"{method}: {metric}": score(experiment, d, method, metric)
            for method in (BY_BOUND, HELD_OUT, OURS)
            for metric in ("bound", "error")
        }
        for d in _bounds(experiment).index
    ]
    firsts = {c["dataset"]: c for c in reversed(experiment.cells) if c["method"] == OURS}
    about_means = (
        "Means over the tables, on the splits that all methods share. A size counts conditions, "
        "splits, weights that are not 0, balls or support vectors. Time includes all tuning, on "
        "one thread. An interval is over tables."
    )
    about_bounds = (
        "Bounds at δ = 0.05 on the raw table, beside test error, all in percent. A bound says "
        f"something where it is under the majority class's error. {SPREAD}"
    )
    return [
        "Rules against the small models that an analyst would use instead, all held to ten "
        "conditions, and against models too large to read. All are tuned on the same folds.",
        *table("overview", about_means, overview),
        *_error_against_size(experiment, means),
        *side_by_side(experiment, "errors", "Mean test error (%).", "error", spread=False),
        *side_by_side(
            experiment, "sizes", "Mean number of conditions.", "conditions", spread=False
        ),
        *table("bounds", about_bounds, bounds, grouped=True),
        *(
            Listing(f"The rule on the first split of {dataset}", cell["rule"])
            for dataset, cell in reversed(firsts.items())
            if cell.get("rule")
        ),
    ]
