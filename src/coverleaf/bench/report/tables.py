"""The tables that several sections share."""

import math
from collections.abc import Iterable, Sequence

from coverleaf.bench.report import published
from coverleaf.bench.report.intervals import Side
from coverleaf.bench.report.metrics import decimals, heading, summary
from coverleaf.bench.report.run import Experiment
from coverleaf.pages.document import Block, Bullets, TableCell, TableRow, as_cell, table
from coverleaf.pages.numbers import counted, number, rounded_up, written

SPREAD = "Means over repeats; ± is the standard deviation."


def introduce(experiment: Experiment) -> list[Block]:
    """Describe the data sets, and say which names in results.csv the titles stand for."""
    records: list[TableRow] = []
    for dataset in filter(experiment.about, experiment.datasets):
        about = experiment.about(dataset)
        methods = experiment.having("test_rows", dataset)
        repeats = [len(experiment.values(dataset, method, "test_rows")) for method in methods]
        sizes = {
            title: experiment.mean(dataset, methods[0], metric) if methods else None
            for title, metric in (("Training rows", "train_rows"), ("Test rows", "test_rows"))
        } | {key.capitalize(): about.get(key) for key in ("features", "classes", "nodes")}
        kind = "run" if about.get("fixed_test") else "split"
        fewest = f"{min(repeats)} to " if len(set(repeats)) > 1 else ""
        title = experiment.dataset_titles[dataset]
        same = ", fixed test rows" if about.get("fixed_test") else ""
        records.append(
            {"Data set": title, "Name": "" if title == dataset else dataset}
            | {title: number(size, 0) if size else "" for title, size in sizes.items()}
            | {"Repeats": fewest + counted(max(repeats), kind) + same if repeats else ""}
            | {"Text recipe": about.get("recipe") or ""}
        )
    titles = {m: experiment.method_titles[m] for m in experiment.methods}
    named = [f"{m}: {title}" for m, title in titles.items() if title.lower() != m.lower()]
    key: list[Block] = (
        ["The methods, by their names in results.csv:", Bullets(named)] if named else []
    )
    return [*table("data", "The data.", records), *key]


def score(experiment: Experiment, dataset: str, method: str, metric: str) -> TableCell | str:
    """A metric's cell. A bound whose guarantee is void is never written as a bound."""
    if (mean := experiment.mean(dataset, method, f"nominal_{metric}")) >= 0:
        text = f"none (nominal {written(rounded_up(mean, 1), 1)})"
        return TableCell(text, {" nominal, no guarantee": mean})
    return summary(experiment.values(dataset, method, metric).values(), metric)


def _printed(key: str, method: str, metric: str) -> TableCell | str:
    value, spread = (published.printed(key, method, m) for m in (metric, f"{metric}_spread"))
    if value is None:
        return ""
    if math.isnan(value):
        return TableCell("n/a", {" note": "not available"})
    if spread is None or math.isnan(spread):
        is_score = metric.startswith(("taxo", "pacc", "prec", "accuracy"))
        places = 2 if "taxo" in metric else 1
        return number(value, places) if is_score else TableCell(f"{value:g}", {"": value})
    return TableCell(f"{value:.2f} ± {spread:.2f}", {"": value, " spread": spread})


def _ours(experiment: Experiment, dataset: str, method: str, metric: str) -> TableCell | str:
    """A mean as short as a paper prints it; a width w is given as σ² = 1/w."""
    values = experiment.values(dataset, method, metric).values()
    if metric in ("C", "margin", "width", "error"):
        return summary([1 / value if metric == "width" else value for value in values], metric)
    places = 2 if "taxo" in metric else 0 if metric.endswith(("rows", "vectors")) else None
    mean = experiment.mean(dataset, method, metric)
    return number(mean, decimals(metric) if places is None else places)


def as_in_paper(
    experiment: Experiment, name: str, caption: str, keys: Iterable[str], columns: dict[str, Side]
) -> list[Block]:
    """A paper's table in its own layout, with our row under each of its rows, which are `keys`."""
    first = "Section" if experiment.section == "hierarchy" else "Data set"
    places = {d: experiment.about(d).get("published") or d for d in experiment.datasets}
    records = []
    for key in dict.fromkeys([*keys, *places.values()]):
        rows = {"paper": {title: _printed(key, *side) for title, side in columns.items()}}
        for d in (d for d in places if places[d] == key):
            label = "ours (stand-in)" if d != key and published.stand_in(experiment, d) else "ours"
            label = experiment.dataset_titles[d] if label in rows else label
            rows[label] = {title: _ours(experiment, d, *side) for title, side in columns.items()}
        records += [
            {first: experiment.dataset_titles[key], "From": who} | row
            for who, row in rows.items()
            if any(row.values())
        ]
    return table(name, caption, records, grouped=experiment.section != "satimage")


def scores(
    experiment: Experiment,
    name: str,
    caption: str,
    metrics: Sequence[str],
    *,
    methods: Sequence[str] | None = None,
) -> list[Block]:
    """One row for each data set and method."""
    records = []
    for dataset, method in experiment.pairs:
        record = {heading(metric): score(experiment, dataset, method, metric) for metric in metrics}
        shown = any(record.values()) or experiment.trouble(dataset, method)
        if shown and (methods is None or method in methods):
            records.append(experiment.named(dataset, method) | record)
    return table(name, caption, records)


def side_by_side(
    experiment: Experiment, name: str, caption: str, metric: str, *, spread: bool = True
) -> list[Block]:
    """One metric, with a row for each data set and a column for each method."""
    records = []
    for dataset in experiment.datasets:
        record: TableRow = {"Data set": experiment.dataset_titles[dataset]}
        for method in experiment.methods:
            cell = score(experiment, dataset, method, metric)
            if not spread:
                cell = number(experiment.mean(dataset, method, metric), 1)
            if trouble := experiment.trouble(dataset, method):
                cell = as_cell(cell)
                cell = TableCell(
                    f"{cell.text} ({trouble})".strip(), cell.parts | {" note": trouble}
                )
            record[experiment.method_titles[method]] = cell
        records.append(record)
    return table(name, caption, records)


def machines(experiment: Experiment) -> list[str]:
    """The methods that have a bound, valid or not."""
    bounded = {*experiment.having("bound"), *experiment.having("nominal_bound")}
    return [method for method in experiment.methods if method in bounded]


def void_guarantees(experiment: Experiment) -> list[Block]:
    """Name the data sets on which a bound is only nominal, and say why."""
    reasons = []
    for d in experiment.datasets:
        if methods := experiment.having("nominal_bound", d):
            voids = [c["void"] for c in experiment.cells if c["dataset"] == d and c.get("void")]
            why = experiment.about(d).get("void") or "; ".join(dict.fromkeys(voids))
            where = f"{experiment.dataset_titles[d]} ({experiment.method_titles.listed(methods)})"
            reasons.append(f"{where}: {why or 'its conditions are not met'}")
    opening = (
        "A nominal figure is what a bound's formula gives where its conditions are not met. "
        "It guarantees nothing. This is the case for:"
    )
    return [opening, Bullets(reasons)] if reasons else []
