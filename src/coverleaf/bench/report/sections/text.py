"""Coding text: each data set's scores, against peers and beside published ones."""

import pandas as pd
from scipy.stats import binomtest

from coverleaf.bench.report import published
from coverleaf.bench.report.contests import contests, means
from coverleaf.bench.report.figures.scores import calibration, error_reject
from coverleaf.bench.report.metrics import decimals, heading
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections.kernel import TREE_KEY, TREE_SCORES, coding
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.pages.document import Block, TableRow, table
from coverleaf.pages.numbers import INTERVAL, LEVEL, interval_cell, number

_PARTS = {
    "Words": "H1",
    "+ meaning": "H1-meaning",
    "+ titles": "H1-titles",
    "+ columns": "hierarchical",
}


def text(experiment: Experiment) -> list[Block]:
    costs = (
        "Probabilities and cost. Lower is better throughout. Log loss is over the test rows whose "
        "code has coded training rows. Time includes the choice of settings. It includes embedding "
        f"the training rows only where the encoder is tuned. {SPREAD}"
    )
    honesty = (
        "Whether confidences are true. Calibration error is the mean gap between confidence and "
        "accuracy in five bins of equal size, and true confidences would show its floor by chance. "
        f"Backing off gives a row its deepest node of probability 0.9, if not the root. {SPREAD}"
    )
    promises = ["calibration_error_5", "calibration_error_floor", "back_off", "back_off_accuracy"]
    unseen = "Test rows whose code has no coded training row, so only a code book can tell of it."
    measures = ["log_loss", "fit_cpu_seconds", "peak_memory_mb"]
    return [
        "Our models against what analysts would use instead, on the same rows and folds.",
        *TREE_KEY,
        *_against(experiment),
        *_beside_published(experiment),
        *_parts(experiment),
        *scores(experiment, "scores", f"Accuracy and the taxonomy's scores. {SPREAD}", TREE_SCORES),
        *scores(experiment, "unseen", unseen, ["unseen_rows", "unseen_accuracy"]),
        *scores(experiment, "probabilities", costs, measures),
        *scores(experiment, "confidence", honesty, promises),
        *_estimates(experiment),
        *calibration(experiment),
        *coding(experiment),
        *error_reject(experiment, 0.9),
    ]


def _against(experiment: Experiment) -> list[Block]:
    every = contests(experiment)
    records: list[TableRow] = [
        {
            "Data set": experiment.dataset_titles[dataset],
            "Ours": experiment.method_titles[held.method],
            "Best peer": experiment.method_titles[held.best[dataset]],
            "Accuracy gained": number(held.gains[dataset].value, 1, signed=True),
            INTERVAL: interval_cell(*held.gains[dataset].interval, 1),
        }
        | {
            f"{heading(metric)}: {side}": number(frame.loc[dataset, metric], decimals(metric))
            for metric in ("taxo", "fit_cpu_seconds")
            for side, frame in (("ours", held.ours), ("peer", held.theirs))
        }
        for dataset in experiment.datasets
        for held in every
        if dataset in held.best
    ]
    caption = (
        "Each of our models against the most accurate peer that reads the same. The peer's taxo "
        "loss is the least of any such peer, under its better decision rule. With one split, an "
        "interval covers the draw of the test rows, and not that of the training rows or the seed."
    )
    return table("against", caption, records, grouped=True)


def beside_published(experiment: Experiment) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Published accuracies and those measured here, as methods by benchmarks."""
    theirs = published.table("intents").set_index("method")
    keys = {d: experiment.about(d).get("published") for d in experiment.datasets}
    keys = {dataset: key for dataset, key in keys.items() if key in theirs}
    theirs = theirs[list(keys.values())].set_axis(list(keys), axis=1)
    return theirs, experiment.means("accuracy").T[list(keys)]


def _beside_published(experiment: Experiment) -> list[Block]:
    theirs, ours = beside_published(experiment)
    ours = ours.rename(experiment.method_titles.of)
    records: list[TableRow] = [
        {"Method": name}
        | {experiment.dataset_titles[dataset]: number(value, 1) for dataset, value in row.items()}
        | {"Mean": number(row.mean(skipna=False), 1)}
        for name, row in pd.concat([theirs.rename("{}, published".format), ours]).iterrows()
        if len(row)
    ]
    caption = (
        "Accuracy in percent at ten rows a class. The published methods use far larger encoders, "
        "and ICDA also generates training texts."
    )
    return table("published", caption, records)


def _parts(experiment: Experiment) -> list[Block]:
    steps = {step: means(experiment, method) for step, method in _PARTS.items()}
    whole = pd.concat(steps, axis=1).swaplevel(axis=1)[["accuracy", "taxo"]].dropna()
    rows = [*whole.iterrows(), *([("Mean", whole.mean())] if len(whole) > 1 else [])]
    records: list[TableRow] = [
        {"Data set": experiment.dataset_titles[dataset]}
        | {f"{heading(m)}: {step}": number(v, decimals(m)) for (m, step), v in row.items()}
        for dataset, row in rows
    ]
    caption = (
        "What each input adds to the hierarchical model, one after another: the texts' meaning, "
        "the code book's titles as training rows, and other columns. Where a data set lacks an "
        "input, the figure repeats."
    )
    return table("parts", caption, records, grouped=True)


def _estimates(experiment: Experiment) -> list[Block]:
    ours = [held.method for held in contests(experiment)]
    records: list[TableRow] = []
    for dataset, method in experiment.pairs:
        names = "held_out_rows", "held_out_accuracy", "accuracy"
        rows, claim, truth = (experiment.mean(dataset, method, name) for name in names)
        if rows > 0 and method in [*ours, "tuned"]:
            ends = binomtest(round(claim * rows / 100), round(rows)).proportion_ci(LEVEL)
            records.append(
                experiment.named(dataset, method)
                | {
                    "Held-out rows": number(rows, 0),
                    "Estimate (%)": number(claim, 1),
                    INTERVAL: interval_cell(100 * ends.low, 100 * ends.high, 1, signed=False),
                    "Test accuracy (%)": number(truth, 1),
                }
            )
    caption = (
        "What our models say of themselves, from the rows that they held out, and what the test "
        "rows gave. An estimate should be a little low, since those rows are learned later."
    )
    return table("estimates", caption, records)
