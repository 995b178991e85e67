"""What `compare` prints at its end. Methods go by their names, which `--method` takes."""

import pandas as pd

from coverleaf.bench.report.further import recalls
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.baseline import constant, is_idle, loss
from coverleaf.pages.numbers import rounded_up

_SHOWN = {
    "weighted_error": ("weighted error %", "{:.1f}"),
    "accuracy": ("accuracy %", "{:.1f}"),
    "spread": ("± sd", "{:.1f}"),
    "taxo": ("taxo loss", "{:.3f}"),
    "log_loss": ("log loss", "{:.3f}"),
    "conditions": ("conditions", "{:.1f}"),
    "balls": ("balls", "{:.1f}"),
    "bound": ("risk bound %", "{:.1f}"),
    "fit_seconds": ("fit seconds", "{:.2f}"),
}


def standings(experiment: Experiment) -> list[str]:
    """Paragraphs on an experiment with one data set: the ranking, recalls, and the first rule."""
    if not experiment.having("accuracy"):
        return ["No method finished."]
    (dataset,) = experiment.datasets
    scores = _scores(experiment, dataset)
    paragraphs = [f"{_table(scores)}\n{_against_constant(experiment, dataset, scores)}"]
    if not (shares := recalls(experiment, dataset)).empty:
        table = shares.rename_axis(columns=None).to_string(float_format="{:.1f}".format)
        paragraphs.append(f"Recall, the % of each class's rows that were found:\n{table}")
    for (_, method), rule in list(experiment.first_rules().items())[:1]:
        paragraphs.append(f"What {method} found on the first split:\n{rule}")
    return paragraphs


def _scores(experiment: Experiment, dataset: str) -> pd.DataFrame:
    """The methods that finished, from the best down, by their mean scores."""
    scores = pd.DataFrame({m: experiment.means(m).loc[dataset] for m in experiment.metrics})
    accuracies = {m: experiment.values(dataset, m, "accuracy") for m in experiment.methods}
    scores["spread"] = pd.DataFrame(accuracies, dtype=float).std()
    if "bound" in scores:
        scores["bound"] = scores["bound"].map(lambda bound: rounded_up(bound, 1))
    return scores.dropna(subset="accuracy").sort_values(loss(experiment), kind="stable")


def _table(scores: pd.DataFrame) -> str:
    columns = {
        title: scores[metric].map(form.format, na_action="ignore").fillna("")
        for metric, (title, form) in _SHOWN.items()
        if metric in scores and scores[metric].notna().any()
    }
    return pd.DataFrame(columns).to_string(col_space={title: len(title) + 2 for title in columns})


def _against_constant(experiment: Experiment, dataset: str, scores: pd.DataFrame) -> str:
    if "majority_error" not in scores:  # no method was given a coded row
        return ""
    level = scores[f"majority_{loss(experiment)}"].mean()
    said = f"The commonest class alone gets {100 - level:.1f}%."
    if loss(experiment) != "error":
        said = f"The best constant answer has a weighted error of {level:.1f}%."
    idle = [method for method in scores.index if is_idle(experiment, dataset, method)]
    if idle:
        said += f" No better than that: {', '.join(idle)}."
    if len(idle) == len(scores):
        said += f"\nNo method beats {constant(experiment)}."
        if loss(experiment) == "error" and level < 100 / 3:
            said += " If the rarer classes matter more, add --class-weight balanced."
    return said
