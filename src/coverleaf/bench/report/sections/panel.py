"""Readable models over many tables: error beside size, what a bound is worth, and time."""

import pandas as pd
from matplotlib.axes import Axes

from coverleaf.bench.report import gaps
from coverleaf.bench.report.intervals import over_units
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.tables import SPREAD, score, side_by_side
from coverleaf.pages.canvas import BLUE, GUIDE, ORANGE, name_rows, picture
from coverleaf.pages.document import Block, Bullets, Listing, TableRow, table
from coverleaf.pages.numbers import INTERVAL, counted, number, rounded_up

OURS, BY_BOUND, HELD_OUT = "rules", "rules-bound", "rules-holdout"
_SIZES = ("conditions", "balls", "support_vectors")
_SMALL = 10  # conditions
_DEVELOPED_ON = "panel"  # the experiment


def _means(experiment: Experiment, metric: str) -> pd.DataFrame:
    """Data sets by methods, over the repeats that all methods share."""

    def row(dataset: str) -> dict[str, float]:
        by_method = {
            m: experiment.values(dataset, m, metric) for m in experiment.having(metric, dataset)
        }
        return pd.DataFrame(by_method).dropna().mean().to_dict()

    rows = [row(dataset) for dataset in experiment.datasets]
    return pd.DataFrame(rows, experiment.datasets, experiment.methods, dtype=float)


def _overview(experiment: Experiment) -> pd.DataFrame:
    """Means of the methods that ran on every table, from the least error up."""
    size = pd.concat(_means(experiment, metric) for metric in _SIZES).groupby(level=0).first()
    columns = {m: _means(experiment, m).mean(skipna=False) for m in ("error", "fit_cpu_seconds")}
    means = pd.DataFrame(columns | {"size": size.mean()})
    return means.dropna(subset="error").sort_values("error", kind="stable")


def _rivals(experiment: Experiment) -> tuple[list[str], list[str]]:
    """The peers that stayed small on every table, and the others, from the least error up."""
    ranked = list(_overview(experiment).index)
    # Older results mark no method as a peer.
    peers = experiment.peers or [m for m in ranked if m not in (OURS, BY_BOUND, HELD_OUT)]
    rivals = [method for method in ranked if method in peers and OURS in ranked]
    is_small = (_means(experiment, "conditions") <= _SMALL).all()
    return [m for m in rivals if is_small[m]], [m for m in rivals if not is_small[m]]


def _bounds(experiment: Experiment) -> pd.DataFrame:
    """The tables on which both ways to a bound hold, with the majority class's error."""
    bounds = _means(experiment, "bound").reindex(columns=[BY_BOUND, HELD_OUT])
    return bounds.assign(majority=_means(experiment, "majority_error").mean(axis=1)).dropna()


def _findings(experiment: Experiment) -> list[str]:
    means, bounds, (small, large) = _overview(experiment), _bounds(experiment), _rivals(experiment)

    said = experiment.method_titles.quoted

    def standing(method: str) -> str:
        error, size = means.error[method], means["size"][method]
        return f"errs {error:.1f}%" + (f" at a size of {size:.1f}" if size >= 0 else "")

    sentences = []
    if OURS in means.index:
        sentences.append(
            f"Over {counted(len(experiment.datasets), 'table')}, {said(OURS)} {standing(OURS)}."
        )
        if experiment.name == _DEVELOPED_ON:
            sentences[0] += " It was developed on these tables, so a lead here may not carry over."
    for kind, rivals in ((f"peer of up to {_SMALL} conditions", small), ("other peer", large)):
        for best in rivals[:1]:
            excess = gaps.errors(experiment, best, OURS)
            remark = gaps.without_two(experiment, excess) if rivals is small else ""
            sentences.append(
                f"The best {kind}, {said(best)}, {standing(best)}. Its error less that of "
                f"{said(OURS)} is {gaps.in_words(experiment, excess)}.{remark}"
            )
    if len(bounds):
        gap = gaps.in_words(experiment, bounds[BY_BOUND] - bounds[HELD_OUT])
        useful = bounds.lt(bounds.majority, axis=0).sum()
        mean = {method: rounded_up(bounds[method].mean(), 1) for method in (BY_BOUND, HELD_OUT)}
        sentences.append(
            f"A rule chosen by its bound has a mean bound of {mean[BY_BOUND]}%, and "
            f"one with a plain hold-out {mean[HELD_OUT]}%. The difference is "
            f"{gap}. They are under the majority "
            f"class's error on {useful[BY_BOUND]} and {useful[HELD_OUT]} of the "
            f"{counted(len(bounds), 'table')} where both hold."
        )
    return sentences


def _figure(experiment: Experiment) -> list[Block]:
    rivals = _rivals(experiment)[0][:5]
    ours = experiment.method_titles.quoted(OURS)

    def draw(axes: Axes, _: str) -> None:
        axes.axvline(0, **GUIDE)
        for row, method in enumerate(rivals):
            excess = gaps.errors(experiment, method, OURS)
            axes.plot(
                excess, [row + 0.15] * len(excess), "o", color="#555555", alpha=0.35, gid="a table"
            )
            mean = over_units(excess.to_numpy())
            bar = axes.errorbar(mean.value, row - 0.15, xerr=mean.half, fmt="s", color=BLUE)
            bar.lines[0].set_gid(f"mean, with its {INTERVAL}")
            axes.plot(excess.median(), row + 0.15, "|", color=ORANGE, ms=13, mew=2, gid="median")
        name_rows(axes, [experiment.method_titles[method] for method in rivals])

    caption = (
        f"{experiment.title}: each small peer's test error less that of {ours}, table by table. "
        f"Right of the dashed line, {ours} errs less."
    )
    x, height = f"Test error above {ours} (points)", 0.7 + 0.42 * len(rivals)
    return picture("gaps", caption, [""] if rivals else [], draw, x=x, height=height)


def _table(experiment: Experiment) -> list[Block]:
    records: list[TableRow] = []
    for method, means in _overview(experiment).iterrows():
        record: TableRow = {
            "Method": experiment.method_titles[str(method)],
            heading("error"): number(means.error, 2),
            "Size": number(means["size"], 1),
            "CPU time (s)": number(means.fit_cpu_seconds, 2),
        }
        records.append(record | gaps.cells(experiment, str(method), OURS))
    caption = (
        f"{experiment.title}: means over the tables. A size counts conditions, splits, weights "
        "that are not 0, or support vectors. Time includes all tuning, on one thread. Intervals "
        "and medians are over tables."
    )
    return table(f"{experiment.name}-overview", caption, records, grouped=True)


def opening(experiments: list[Experiment]) -> Opening:
    return Opening(
        [Bullets(items, e.title) for e in experiments if (items := _findings(e))],
        _figure(experiments[0]),
        [block for experiment in experiments for block in _table(experiment)],
    )


def panel(experiment: Experiment) -> list[Block]:
    bounds: list[TableRow] = [
        {
            "Data set": experiment.dataset_titles[d],
            "Majority class": score(experiment, d, BY_BOUND, "majority_error"),
        }
        | {
            f"{experiment.method_titles[method]}: {metric}": score(experiment, d, method, metric)
            for method in (BY_BOUND, HELD_OUT, OURS)
            for metric in ("bound", "error")
        }
        for d in _bounds(experiment).index
    ]
    about_bounds = (
        "Bounds at δ = 0.05 on the raw table, beside test error, all in percent. A bound says "
        f"something where it is under the majority class's error. {SPREAD}"
    )
    sizes = "Mean number of conditions."
    return [
        "Rules against the small models that an analyst would use instead, all held to ten "
        "conditions, and against models of any size. All are tuned on the same folds.",
        *side_by_side(experiment, "errors", "Mean test error (%).", "error", spread=False),
        *side_by_side(experiment, "sizes", sizes, "conditions", spread=False),
        *table("bounds", about_bounds, bounds, grouped=True),
        *(
            Listing(
                f"The rule on the first split of {experiment.dataset_titles.quoted(dataset)}", rule
            )
            for (dataset, method), rule in experiment.first_rules().items()
            if method == OURS
        ),
    ]
