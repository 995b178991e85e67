"""Scores beyond the usual: those of two classes, each class's recall, and a config's `metrics`."""

from collections.abc import Sequence

import pandas as pd

from coverleaf.bench.report.metrics import heading, mean_and_spread
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD
from coverleaf.pages.document import Block, TableCell, TableRow, table
from coverleaf.pages.numbers import number, written

TWO_CLASSES = ("balanced_accuracy", "recall", "roc_auc")


def two_class_scores(experiment: Experiment) -> list[Block]:
    caption = (
        "Scores of two classes, from 0 to 1; higher is better. Recall is the share of one class's "
        "rows that were found, and balanced accuracy its mean over both classes. ROC AUC is the "
        "chance that a row of that class ranks above one of the other. A constant answer has a "
        f"balanced accuracy and an AUC of 0.5. {SPREAD}"
    )
    records = _records(experiment, {heading(metric): metric for metric in TWO_CLASSES})
    for record, dataset in records:
        record["Recall of"] = experiment.about(dataset).get("positive") or ""
    return table("two-classes", caption, [record for record, _ in records])


def asked_scores(experiment: Experiment) -> list[Block]:
    """The experiment's `metrics`, under their names and as their scorers gave them."""
    caption = (
        "The config's metrics, each in its scorer's own unit. For scikit-learn's scorers, higher "
        f"is better. {SPREAD}"
    )
    records = _records(experiment, {name: name for name in experiment.spec.get("metrics", ())})
    return table("metrics", caption, [record for record, _ in records])


def _records(experiment: Experiment, columns: dict[str, str]) -> list[tuple[TableRow, str]]:
    """A row, with its data set, for each cell that has any of the metrics in `columns`."""
    records = []
    for dataset, method in experiment.pairs:
        values = {title: experiment.values(dataset, method, m) for title, m in columns.items()}
        if any(values.values()):
            cells = {title: _cell(list(by_repeat.values())) for title, by_repeat in values.items()}
            records.append((experiment.named(dataset, method) | cells, dataset))
    return records


def _cell(values: Sequence[float]) -> TableCell | str:
    """Nothing is known of the scale, so what is far from 1 keeps its significant digits."""
    mean, spread = mean_and_spread(values)
    places = 3 if mean == 0 or 0.01 <= abs(mean) < 10 else None
    if len(values) < 2:
        return number(mean, places)
    text = f"{written(mean, places)} ± {written(spread, places)}"
    return TableCell(text, {"": mean, " sd": spread})


def recalls(experiment: Experiment, dataset: str) -> pd.DataFrame:
    """The percent of each class's test rows that were found, as methods by classes.

    It is empty unless the test rows were kept with their labels, as they are for few classes.
    """
    tested = {m: experiment.test_rows.get((dataset, m), pd.DataFrame()) for m in experiment.methods}
    shares = {
        method: 100 * rows.groupby("label").correct.mean()
        for method, rows in tested.items()
        if "label" in rows
    }
    return pd.DataFrame(shares).T.dropna(how="all")


def class_recalls(experiment: Experiment) -> list[Block]:
    records = [
        experiment.named(dataset, str(method))
        | {f"Recall of {label} (%)": number(share, 1) for label, share in shares.items()}
        for dataset in experiment.datasets
        for method, shares in recalls(experiment, dataset).iterrows()
    ]
    caption = "Each class's recall: the share of its test rows that were found, over all repeats."
    return table("recall", caption, records)
