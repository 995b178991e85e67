"""An experiment as it would be under each other reading of what its paper leaves open."""

import math
from statistics import fmean

from coverleaf.bench.report import published
from coverleaf.bench.report.intervals import SampleMean, average, over_units
from coverleaf.bench.report.run import Experiment, Scores

USUAL = "Our usual choices"


def _replaced(home: Experiment, varied: Experiment, choice: dict[str, str]) -> Scores | None:
    """The scores of `home` on the repeats of `varied`, which supplies those that `choice` changes.

    None if it has not got them all.
    """
    repeats = varied.repeats
    scores: Scores = {}
    for dataset, method in home.scores:
        pair = choice.get(dataset, dataset), choice.get(method, method)
        cell = (home if pair == (dataset, method) else varied).scores.get(pair)
        if cell is not None:
            scores[dataset, method] = {
                metric: {repeat: value for repeat, value in values.items() if repeat in repeats}
                for metric, values in cell.items()
            }
        elif dataset in varied.config["datasets"] and method in varied.config["methods"]:
            return None
    return scores


def under_each_choice(home: Experiment, varied: Experiment) -> dict[str, Experiment]:
    """By title, the usual choices first."""
    choices = {USUAL: {}} | varied.config.get("choices", {})
    scores = {title: _replaced(home, varied, choice) for title, choice in choices.items()}
    return {title: Experiment(home.name, home.run, s, {}) for title, s in scores.items() if s}


def mean_over_tables(experiment: Experiment, method: str, metric: str) -> SampleMean:
    datasets = published.tested_datasets(experiment)
    return average([over_units(experiment.values(d, method, metric).values()) for d in datasets])


def papers_mean(experiment: Experiment, method: str, metric: str) -> float:
    datasets = published.tested_datasets(experiment)
    return fmean(published.figure(experiment, d, method, metric) or math.nan for d in datasets)
