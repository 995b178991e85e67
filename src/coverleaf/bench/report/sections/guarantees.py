"""Risk bounds: how tight they are, and what they cost in accuracy."""

import pandas as pd
from matplotlib.axes import Axes

from coverleaf.bench.report import gaps
from coverleaf.bench.report.figures.covering import bound_beside_error
from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.tables import SPREAD, machines, scores, void_guarantees
from coverleaf.pages.canvas import BLUE, GREEN, ORANGE, name_rows, picture
from coverleaf.pages.document import Block, Bullets, TableRow, table
from coverleaf.pages.numbers import counted, number, rounded_up

HELD_OUT = "scm-holdout"


def bounds(experiment: Experiment) -> list[Block]:
    measured = {metric.removeprefix("nominal_") for metric in experiment.metrics}
    names = sorted(name for name in measured if name.partition("_")[0] == "bound")
    if not names:
        return []
    caption = f"Risk bounds beside test error. {SPREAD}"
    metrics = ["error", "majority_error", *names]
    return [
        "A bound is a ceiling on the true error, computed without the test rows, which holds with "
        "probability 95% over the draw of the training rows. Each holds on its own: picking the "
        "smallest afterwards is not covered. It says something only where it is under the "
        "majority-class error. The default bound is the one that a machine reports unless asked "
        "for another: the same figure as one of the named bounds.",
        *void_guarantees(experiment),
        *scores(experiment, "bounds", caption, metrics, methods=machines(experiment)),
        *bound_beside_error(experiment),
    ]


def _valid(experiment: Experiment) -> pd.DataFrame:
    """The bounds on the data sets that have any, of the methods that have one on them all."""
    return experiment.means("bound").dropna(how="all").dropna(axis=1).dropna(axis=1, how="all")


def _tightest(experiment: Experiment) -> str:
    """The method of least mean bound, but for the plain hold-out."""
    means = _valid(experiment).mean().drop(HELD_OUT, errors="ignore")
    return str(means.idxmin()) if len(means) else ""


def _best_peer(experiment: Experiment) -> str:
    # Older results mark no method as a peer.
    peers = experiment.peers or [m for m in experiment.methods if m not in machines(experiment)]
    errors = experiment.means("error")[peers].dropna(axis=1).mean()
    return str(errors.idxmin()) if len(errors) else ""


def _findings(experiment: Experiment) -> list[str]:
    sentences, valid, said = [], _valid(experiment), experiment.method_titles.quoted
    tight, peer = _tightest(experiment), _best_peer(experiment)
    if tight:
        majority = experiment.means("majority_error").mean(axis=1)[valid.index]
        papers = experiment.means("bound_paper").min(axis=1)[valid.index].mean(skipna=False)
        useful = f"{(valid[tight] < majority).sum()} of the {counted(len(valid), 'table')}"
        sentences.append(
            f"Leaving a plain hold-out aside, {said(tight)} has the least bound: "
            f"{rounded_up(valid[tight].mean(), 1)}% on average, and under the majority class's "
            f"error on {useful} where it holds."
        )
        if papers >= 0:
            lowest = rounded_up(papers, 1)
            sentences[-1] += f" The paper's bound, at its lowest, averages {lowest}%."
    if tight and HELD_OUT in valid:
        gap = gaps.in_words(experiment, valid[tight] - valid[HELD_OUT])
        sentences.append(
            f"The bound of {said(tight)} less that of a plain hold-out ({said(HELD_OUT)}) is {gap}."
        )
    costs = {m: gaps.errors(experiment, m, peer) for m in machines(experiment) if m != peer}
    if costs := {m: cost for m, cost in costs.items() if len(cost) == len(experiment.datasets)}:
        best = min(costs, key=lambda method: costs[method].mean())
        sentences.append(
            f"The most accurate machine is {said(best)}. Its test error less that of {said(peer)}, "
            f"the best peer, is {gaps.in_words(experiment, costs[best])}."
        )
        if tight != best and tight in costs:
            sentences[-1] += f" For {said(tight)} it is {gaps.in_words(experiment, costs[tight])}."
    return sentences


def _figure(experiments: list[Experiment]) -> list[Block]:
    if not (tight := _tightest(experiments[0])):
        return []
    error, bound, paper, majority = (
        pd.concat(e.means(metric).loc[_valid(e).index] for e in experiments)
        for metric in ("error", "bound", "bound_paper", "majority_error")
    )
    title = experiments[0].method_titles[tight]
    marks = {
        f"{title}: error": (error[tight], "o", BLUE),
        f"{title}: bound": (bound[tight], "<", BLUE),
        "hold-out bound": (bound.get(HELD_OUT), "x", ORANGE),
        "paper's bound": (paper.min(axis=1), "+", GREEN),
        "majority error": (majority.mean(axis=1), "|", "black"),
    }

    def draw(axes: Axes, _: str) -> None:
        for name, (values, marker, colour) in marks.items():
            if values is not None and values.notna().any():
                axes.plot(values, range(len(values)), marker, color=colour, ms=7, mew=1.4, gid=name)
        axes.set_xlim(0, 102)
        name_rows(axes, [experiments[0].dataset_titles[dataset] for dataset in bound.index])

    caption = (
        "Bounds beside test error, as means over splits; the details give their spread. A bound "
        "says something where it lies left of the majority class's error. Data sets without a "
        "guarantee are left out."
    )
    height = 0.7 + 0.25 * len(bound)
    return picture("bounds", caption, [""], draw, x="Error or bound (%)", height=height)


def _table(experiment: Experiment) -> list[Block]:
    means, peer = _valid(experiment).mean().reindex(experiment.methods), _best_peer(experiment)
    errors = experiment.means("error").dropna(axis=1).mean().sort_values(kind="stable")
    records: list[TableRow] = [
        {
            "Method": experiment.method_titles[str(method)],
            "Bound (%)": number(rounded_up(means[method], 1), 1),
            heading("error"): number(error, 2),
        }
        | gaps.cells(experiment, str(method), peer)
        for method, error in errors.items()
    ]
    caption = (
        f"{experiment.title}: means over the tables, and for a bound over those where it holds. "
        "Differences are paired by split. Intervals and medians are over tables."
    )
    return table(f"{experiment.name}-overview", caption, records, grouped=True)


def opening(experiments: list[Experiment]) -> Opening:
    return Opening(
        [Bullets(items, e.title) for e in experiments if (items := _findings(e))],
        _figure(experiments),
        [block for experiment in experiments for block in _table(experiment)],
    )


def guarantees(experiment: Experiment) -> list[Block]:
    said = experiment.method_titles.quoted
    selection = (
        f"Selection by bound beside selection by cross-validation. Compare {said('scm-bound')} "
        f"with {said('scm')}, and {said('scm-pb-bound')} with {said('scm-pb')}; {said(HELD_OUT)} "
        f"is the plain hold-out baseline. {SPREAD}"
    )
    return [
        "A covering machine can certify its own error, and can choose its parameters by that "
        "certificate in place of cross-validation. This section shows how tight the certificates "
        "are, and what small, certified models cost in accuracy.",
        *scores(experiment, "selection", selection, ["error", "balls", "fit_cpu_seconds"]),
        *bounds(experiment),
    ]
