"""Coding text: our model against the best peers, what each input adds, and learning curves."""

import re

import pandas as pd
from matplotlib.axes import Axes

from coverleaf.report.document import Block, Row, table
from coverleaf.report.figures.canvas import look, picture
from coverleaf.report.figures.scores import calibration, dots, error_reject
from coverleaf.report.intervals import over_units
from coverleaf.report.numbers import INTERVAL, decimals, heading, number, written
from coverleaf.report.run import Experiment
from coverleaf.report.sections.kernel import TREE_KEY, TREE_SCORES, coding
from coverleaf.report.tables import SPREAD, scores
from coverleaf.report.verdicts.ranking import across_datasets

OURS = "hierarchical"
PEERS = {
    "on words": ("linear-svc", "logistic", "hiclass"),
    "with the same inputs": ("linear-svc-all", "logistic-all"),
}
PARTS = {"Words": "H1", "+ meaning": "H1-meaning", "+ titles": "H1-titles", "+ columns": OURS}
_COMPARED = {
    "taxo": "Taxo loss",
    "accuracy": "Accuracy (%)",
    "coded_90": "Coded at 90% (%)",
    "hindsight_90": "In hindsight (%)",
}


def text(experiment: Experiment) -> list[Block]:
    costs = (
        "Probabilities and cost. Lower is better throughout. Log loss is over the test rows whose "
        "code has coded training rows; calibration error is the mean gap between confidence and "
        f"accuracy. Time includes all tuning, but not embedding. {SPREAD}"
    )
    unseen = (
        "Test rows whose code has no coded training row, so that only the code book tells of it. "
        "A peer that is not given the book gets none of them right."
    )
    taught = [m for m in (OURS, *PEERS["with the same inputs"]) if m in experiment.methods]
    measures = ["log_loss", "calibration_error", "fit_cpu_seconds", "peak_memory_mb"]
    return [
        "Our models against what analysts would use instead, on the same rows and folds. "
        "Each peer is tuned by cross-validation.",
        *TREE_KEY,
        *(block for kind in PEERS for block in _against(experiment, kind)),
        *_parts(experiment),
        *scores(experiment, "unseen", unseen, ["unseen_rows", "unseen_accuracy"], methods=taught),
        *scores(experiment, "scores", f"Accuracy and the taxonomy's scores. {SPREAD}", TREE_SCORES),
        *dots(experiment, "taxo", "Taxo loss by method. Left is better.", ["taxo"]),
        *scores(experiment, "probabilities", costs, measures),
        *calibration(experiment),
        *coding(experiment),
        *error_reject(experiment, 0.9),
        *across_datasets(experiment),
    ]


def _means(experiment: Experiment, method: str) -> pd.DataFrame:
    """Data sets by metrics."""
    metrics = [*_COMPARED, "taxo_argmax", "fit_cpu_seconds"]
    means = [
        [experiment.mean(d, method, metric) for metric in metrics] for d in experiment.datasets
    ]
    return pd.DataFrame(means, experiment.datasets, metrics)


def _sides(experiment: Experiment, kind: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Our scores and the best of the peers' for each score, on the data sets that have both."""
    ours = _means(experiment, OURS)
    peers = pd.concat(_means(experiment, peer) for peer in PEERS[kind]).groupby(level=0, sort=False)
    least = peers.min()
    best = peers.max().assign(
        taxo=least[["taxo", "taxo_argmax"]].min(axis=1), fit_cpu_seconds=least.fit_cpu_seconds
    )
    both = ours.accuracy.notna() & best.accuracy.notna()
    return ours[both], best[both]


def _against(experiment: Experiment, kind: str) -> list[Block]:
    ours, best = _sides(experiment, kind)
    pairs = [(dataset, ours.loc[dataset], best.loc[dataset]) for dataset in ours.index]
    if len(pairs) > 1:
        pairs.append(("Mean", ours.mean(skipna=False), best.mean(skipna=False)))
    records = []
    for dataset, own, peer in pairs:
        record: Row = {"Data set": dataset}
        for metric, title in (_COMPARED | {"fit_cpu_seconds": "CPU time (s)"}).items():
            record[f"{title}: ours"] = number(own[metric], decimals(metric))
            record[f"{title}: peer"] = number(peer[metric], decimals(metric))
        records.append(record)
    caption = (
        f"{OURS}, with every input, against the best peer {kind}. For each data set and score, "
        f"the peer is whichever of {', '.join(PEERS[kind])} did best on the test rows, under its "
        "better decision rule; for time it is the fastest. “Coded at 90%” uses a threshold from "
        "cross-validation, which may miss 90% on the test rows. “In hindsight” is the largest "
        "share of test rows, surest first, that is 90% right."
    )
    return table(f"against peers {kind}", caption, records, grouped=True)


def findings(experiment: Experiment) -> list[str]:
    found = []
    for kind in PEERS:
        ours, best = _sides(experiment, kind)
        if len(ours) < 2 or pd.concat([ours, best]).isna().any(axis=None):
            continue
        gain, ratio = over_units(ours.accuracy - best.accuracy), ours.taxo.mean() / best.taxo.mean()
        low, high = (written(end, 1, signed=True) for end in gain.interval)
        losses = {
            "is less accurate": ours.accuracy < best.accuracy,
            "has a higher taxo loss": ours.taxo > best.taxo,
            "codes fewer rows at 90%": ours.coded_90 < best.coded_90,
        }
        lost = [f"{how} on {', '.join(ours.index[on])}" for how, on in losses.items() if on.any()]
        found.append(
            f"Against the best peer {kind}, over {len(ours)} corpora, {OURS} has a taxo loss "
            f"{abs(1 - ratio):.1%} {'lower' if ratio < 1 else 'higher'} and an accuracy "
            f"{abs(gain.value):.1f} points {'higher' if gain.value > 0 else 'lower'} ({INTERVAL} "
            f"{low} to {high}). It codes {ours.coded_90.mean():.1f}% of rows at 90% accuracy, "
            f"against {best.coded_90.mean():.1f}%. "
            + (f"It {'; it '.join(lost)}." if lost else "It is behind on no corpus.")
        )
    return found


def _parts(experiment: Experiment) -> list[Block]:
    steps = {step: _means(experiment, method) for step, method in PARTS.items()}
    whole = pd.concat(steps, axis=1).swaplevel(axis=1)[["accuracy", "taxo"]].dropna()
    rows = [*whole.iterrows(), *([("Mean", whole.mean())] if len(whole) > 1 else [])]
    records: list[Row] = [
        {"Data set": dataset}
        | {f"{_COMPARED[m]}: {step}": number(v, decimals(m)) for (m, step), v in row.items()}
        for dataset, row in rows
    ]
    caption = (
        "What each input adds to the hierarchical model, one after another: the texts' meaning, "
        "the code book's titles as training rows, and other columns. Where a data set lacks an "
        "input, the figure repeats."
    )
    return table("parts", caption, records, grouped=True)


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
