"""The papers' own figures, from data/published, under our names for methods and metrics."""

import math
from functools import cache

import pandas as pd

from coverleaf.bench.report.run import Experiment
from coverleaf.files import SHIPPED

SATIMAGE_ROWS = 4435 + 2000

# What Table 1 prints of each method. Our copy lacks some of these columns.
_UCI_METRICS = {
    "svm": ["C", "width", "support_vectors", "errors"],
    "scm": ["balls", "errors"],
    "scm-pb": ["balls", "margin", "errors"],
}
# The metrics that are results, not settings or times.
_RESULTS = {
    "covering": ["errors", "support_vectors", "balls"],
    "satimage": ["error"],
    "hierarchy": ["accuracy", "prec", "taxo", "taxo_argmax", "pacc", "pacc_argmax"],
}
_WIPO_NAMES = {
    "acc": "accuracy",
    "final_fit_s": "final_fit_seconds",
    "cv_fold_s": "cv_fold_seconds",
}


@cache
def table(name: str) -> pd.DataFrame:
    return pd.read_csv(SHIPPED / "data" / "published" / f"{name}.csv")


@cache
def _figures() -> dict[tuple[str, str], dict[str, float]]:
    figures = {}
    for row in table("scm_uci").to_dict("records"):
        for method, metrics in _UCI_METRICS.items():
            column = method.replace("-", "_")
            scores = {metric: row.get(f"{column}_{metric.lower()}", math.nan) for metric in metrics}
            scores["error"] = 100 * scores["errors"] / row["test"]
            figures[row["dataset"], method] = scores
        figures[row["dataset"], "scm"] |= {"train_rows": row["train"], "test_rows": row["test"]}
    for row in table("satimage").itertuples():
        method = "svm" if row.method.startswith("svm-best") else row.method
        figures["satimage", method] = {"error": row.test_error_percent, "error_spread": row.spread}
    for (section, method), row in table("wipo").set_index(["section", "method"]).iterrows():
        figures[section, method] = row.dropna().rename(_WIPO_NAMES).to_dict()
    return figures


def printed(key: str, method: str, metric: str) -> float | None:
    """The figure for the data set `key`: None if the paper has none, NaN if our copy lacks it."""
    return _figures().get((key, method), {}).get(metric)


def figure(experiment: Experiment, dataset: str, method: str, metric: str) -> float | None:
    return printed(experiment.about(dataset).get("published") or "", method, metric)


def results(experiment: Experiment, dataset: str, method: str) -> dict[str, tuple[float, int]]:
    """Each result that we can read in the paper, with the number of runs that it is a mean of."""
    runs = 1 if method == "svm" else {"satimage": 10, "hierarchy": 3}.get(experiment.section, 1)
    figures = {m: figure(experiment, dataset, method, m) for m in _RESULTS[experiment.section]}
    return {m: (value, runs) for m, value in figures.items() if value and not math.isnan(value)}


def papers_datasets(experiment: Experiment) -> list[str]:
    """The experiment's data sets that one of the papers used."""
    return [name for name in experiment.datasets if experiment.about(name).get("published")]


def stand_in(experiment: Experiment, dataset: str) -> str:
    """What stands in for the paper's data here, or nothing if they are the paper's."""
    about = experiment.about(dataset)
    if about.get("stand_in"):
        return about["stand_in"]
    if not about.get("published"):
        return "other data" if about else ""
    if experiment.section == "hierarchy" and about.get("kind") != "text":
        return "other features"
    method = next(iter(experiment.having("train_rows", dataset)), "")
    used = sum(experiment.mean(dataset, method, part) for part in ("train_rows", "test_rows"))
    return "a subsample" if about["published"] == "satimage" and used < SATIMAGE_ROWS else ""


def tested_datasets(experiment: Experiment) -> list[str]:
    """Those on which claims are judged. A user's own does not move the verdict on the paper's."""
    return papers_datasets(experiment) or experiment.datasets
