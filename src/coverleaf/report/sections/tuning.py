"""Tuning the encoder: against the frozen one, a fine-tuned transformer, and published scores."""

import pandas as pd
from scipy.stats import binomtest

from coverleaf.report import published
from coverleaf.report.document import Block, Row, table
from coverleaf.report.figures.scores import calibration, dots
from coverleaf.report.intervals import Estimate, average, difference
from coverleaf.report.numbers import INTERVAL, LEVEL, counted, interval_cell, number, written
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, scores

OURS = "tuned"
RIVALS = {"hierarchical": "the frozen encoder", "fine-tuned": "the fine-tuned transformer"}


def tuning(experiment: Experiment) -> list[Block]:
    metrics = ["accuracy", "taxo", "log_loss", "calibration_error", "coded_90", "fit_cpu_seconds"]
    caption = (
        "Scores and cost. The time of a method that tunes includes embedding the training rows; "
        f"that of one on the frozen encoder does not. {SPREAD}"
    )
    return [
        "Our model on a tuned encoder, against the same model on the frozen one and against what "
        "a coding team would use instead. All get the same rows, titles and folds.",
        *_against(experiment),
        *_beside_published(experiment),
        *scores(experiment, "scores", caption, metrics),
        *dots(experiment, "accuracy", "Accuracy by method. Right is better.", ["accuracy"]),
        *_estimates(experiment),
        *calibration(experiment),
    ]


def findings(experiment: Experiment) -> list[str]:
    found = []
    for rival, name in RIVALS.items():
        if not (gains := _gains(experiment, rival)):
            continue
        gain, taxo = average(list(gains.values())), _ratio(experiment, "taxo", rival, list(gains))
        low, high = (written(end, 1, signed=True) for end in gain.interval)
        behind = [dataset for dataset, own in gains.items() if own.value < 0]
        found.append(
            f"Against {name}, over {counted(len(gains), 'data set')}, {OURS} has an accuracy "
            f"{abs(gain.value):.1f} points {'higher' if gain.value > 0 else 'lower'}"
            + (f" ({INTERVAL} {low} to {high})" if gain.parts else "")
            + (f" and a taxo loss {taxo:.2f} times as high" if pd.notna(taxo) else "")
            + (f". It is less accurate on {', '.join(behind)}." if behind else ".")
        )
    return found


def _gains(experiment: Experiment, rival: str) -> dict[str, Estimate]:
    sides = (OURS, "accuracy"), (rival, "accuracy")
    return {d: gain for d in experiment.datasets if (gain := difference(experiment, d, *sides))}


def _ratio(experiment: Experiment, metric: str, rival: str, datasets: list[str]) -> float:
    ours, theirs = (sum(experiment.mean(d, m, metric) for d in datasets) for m in (OURS, rival))
    return ours / theirs if theirs else float("nan")


def _against(experiment: Experiment) -> list[Block]:
    records: list[Row] = []
    for rival in RIVALS:
        gains = _gains(experiment, rival)
        rows = [(dataset, gain, [dataset]) for dataset, gain in gains.items()]
        if len(gains) > 1:
            rows.append(("Mean", average(list(gains.values())), list(gains)))
        for title, gain, datasets in rows:
            taxo, time = (
                _ratio(experiment, m, rival, datasets) for m in ("taxo", "fit_cpu_seconds")
            )
            records.append(
                {
                    "Against": rival,
                    "Data set": title,
                    "Accuracy gained": number(gain.value, 1, signed=True),
                    INTERVAL: interval_cell(*gain.interval, 1),
                    "Taxo loss, as a ratio": number(taxo, 3),
                    "CPU time, as a ratio": number(time, 2),
                }
            )
    caption = (
        f"{OURS} against each rival. A ratio under 1 favours {OURS}. With one split, an interval "
        "covers the draw of the test rows, and not that of the training rows or the seed."
    )
    return table("against", caption, records)


def _beside_published(experiment: Experiment) -> list[Block]:
    theirs = published.table("intents").set_index("method")
    keys = {d: key for d in experiment.datasets if (key := experiment.about(d).get("published"))}
    keys = {dataset: key for dataset, key in keys.items() if key in theirs}
    if not keys:
        return []
    rows = {f"{name}, published": row[list(keys.values())] for name, row in theirs.iterrows()}
    for method in experiment.methods:
        rows[method] = pd.Series(
            {k: experiment.mean(d, method, "accuracy") for d, k in keys.items()}
        )
    records: list[Row] = [
        {"Method": name}
        | {key: number(value, 1) for key, value in row.items()}
        | {"Mean": number(row.mean(skipna=False), 1)}
        for name, row in rows.items()
    ]
    caption = (
        "Accuracy in percent at ten rows a class. The published methods use far larger encoders, "
        "and ICDA also generates training texts."
    )
    return table("published", caption, records)


def _estimates(experiment: Experiment) -> list[Block]:
    records: list[Row] = []
    for dataset in experiment.datasets:
        names = "held_out_rows", "held_out_accuracy", "accuracy"
        rows, claim, truth = (experiment.mean(dataset, OURS, name) for name in names)
        if pd.notna(rows):
            ends = binomtest(round(claim * rows / 100), round(rows)).proportion_ci(LEVEL)
            records.append(
                {
                    "Data set": dataset,
                    "Held-out rows": number(rows, 0),
                    "Estimate (%)": number(claim, 1),
                    INTERVAL: interval_cell(100 * ends.low, 100 * ends.high, 1, signed=False),
                    "Test accuracy (%)": number(truth, 1),
                }
            )
    caption = (
        f"What {OURS} says of itself, from the rows that were kept from the tuning, and what the "
        "test rows gave. The estimate should be a little low, since those rows are learned later."
    )
    return table("estimates", caption, records)
