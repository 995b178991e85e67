"""The tables that several sections share."""

import math
from collections.abc import Sequence

from coverleaf.report import published
from coverleaf.report.document import Block, Bullets, Cell, table
from coverleaf.report.numbers import counted, heading, number, summary, written
from coverleaf.report.run import Experiment

SPREAD = "Means over repeats; ± is the standard deviation."


def introduce(experiment: Experiment) -> list[Block]:
    """Say what the short names of the data sets and methods stand for."""
    records: list[dict[str, Cell | str]] = []
    for dataset in experiment.datasets:
        about = experiment.about(dataset)
        if not about:
            continue
        methods = experiment.having("test_rows", dataset)
        repeats = [len(experiment.values(dataset, method, "test_rows")) for method in methods]
        sizes = {
            title: experiment.mean(dataset, methods[0], metric) if methods else None
            for title, metric in (("Training rows", "train_rows"), ("Test rows", "test_rows"))
        } | {key.capitalize(): about.get(key) for key in ("features", "classes", "nodes")}
        kind = "run" if about.get("fixed_test") else "split"
        described = about.get("title", dataset)
        same = ", fixed test rows" if about.get("fixed_test") else ""
        records.append(
            {"Data set": dataset, "What it is": "" if described == dataset else described}
            | {title: number(size, 0) if size else "" for title, size in sizes.items()}
            | {"Repeats": counted(max(repeats), kind) + same if repeats else ""}
            | {"Text recipe": about.get("recipe") or ""}
        )
    titles = {m: experiment.run["methods"].get(m, {}).get("title", m) for m in experiment.methods}
    named = [f"{m}: {title}" for m, title in titles.items() if title.lower() != m.lower()]
    key: list[Block] = ["Methods:", Bullets(named)] if named else []
    return [*table("data", "The data.", records), *key]


def score(experiment: Experiment, dataset: str, method: str, metric: str) -> Cell | str:
    """A metric's cell. A bound whose guarantee is void is never written as a bound."""
    nominal = experiment.values(dataset, method, f"nominal_{metric}")
    if nominal:
        mean = experiment.mean(dataset, method, f"nominal_{metric}")
        return Cell(f"none (nominal {written(mean, 1)})", {" nominal, no guarantee": mean})
    return summary(experiment.values(dataset, method, metric).values(), metric)


def _paper(experiment: Experiment, dataset: str, method: str, metric: str) -> Cell | str:
    value = published.figure(experiment, dataset, method, metric)
    if value is None:
        return ""
    if math.isnan(value):
        return Cell("not available", {" note": "not available"})
    spread = published.figure(experiment, dataset, method, f"{metric}_spread")
    if spread is None or math.isnan(spread):
        return Cell(f"{value:g}", {"": value})
    return Cell(f"{value:.2f} ± {spread:.2f}", {"": value, " spread": spread})


def scores(
    experiment: Experiment,
    name: str,
    caption: str,
    metrics: Sequence[str],
    *,
    methods: Sequence[str] | None = None,
    paper: Sequence[str] = (),
) -> list[Block]:
    """One row for each data set and method; the metrics in `paper` get the published figure too."""
    records = []
    for dataset, method in experiment.pairs:
        record: dict[str, Cell | str] = {}
        for metric in metrics:
            record[heading(metric)] = score(experiment, dataset, method, metric)
            if metric in paper:
                record[f"Paper: {heading(metric)}"] = _paper(experiment, dataset, method, metric)
        shown = any(record.values()) or experiment.trouble(dataset, method)
        if shown and (methods is None or method in methods):
            label = experiment.label(dataset, method)
            records.append({"Data set": dataset, "Method": label} | record)
    return table(name, caption, records)


def side_by_side(experiment: Experiment, name: str, caption: str, metric: str) -> list[Block]:
    """One metric, with a row for each data set and a column for each method."""
    records = []
    for dataset in experiment.datasets:
        record: dict[str, Cell | str] = {"Data set": dataset}
        for method in experiment.methods:
            cell = score(experiment, dataset, method, metric)
            if trouble := experiment.trouble(dataset, method):
                found = cell if isinstance(cell, Cell) else Cell("")
                cell = Cell(f"{found.text} ({trouble})".strip(), found.parts | {" note": trouble})
            record[method] = cell
        records.append(record)
    return table(name, caption, records)


def bound_metrics(experiment: Experiment) -> list[str]:
    """The bounds that were computed, valid or not, with the default one first."""
    names = {metric.removeprefix("nominal_") for metric in experiment.metrics}
    return sorted(name for name in names if name.partition("_")[0] == "bound")


def void_guarantees(experiment: Experiment) -> list[Block]:
    """Name the data sets on which a bound is only nominal, and say why."""
    reasons = []
    for dataset in experiment.datasets:
        methods = [
            method
            for method in experiment.methods
            if any(m.startswith("nominal_") for m in experiment.scores.get((dataset, method), {}))
        ]
        if methods:
            why = experiment.about(dataset).get("void")
            reasons.append(f"{dataset}: {why or 'void for ' + ', '.join(methods)}")
    if not reasons:
        return []
    return [
        "A nominal figure is what a bound's formula gives where its conditions are not met. "
        "It guarantees nothing. This is the case for:",
        Bullets(reasons),
    ]
