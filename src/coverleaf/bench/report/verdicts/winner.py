"""Which method is best, in sentences."""

from statistics import fmean

from coverleaf.bench.report.intervals import difference, over_units
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.baseline import constant, constant_loss, is_idle, loss
from coverleaf.bench.report.verdicts.ranking import in_words, mean_gaps
from coverleaf.pages.document import Block, Bullets
from coverleaf.pages.numbers import INTERVAL, listed, written


def _against_the_best(experiment: Experiment, method: str, rivals: list[str]) -> list[str]:
    metric, said = loss(experiment), experiment.method_titles.quoted
    gaps = {rival: mean_gaps(experiment, method, rival, metric) for rival in rivals}
    if not (met := [rival for rival in rivals if gaps[rival]]):
        return []
    best = max(met, key=lambda rival: fmean(gaps[rival].values()))
    first, *others = gaps[best]
    alone = difference(experiment, first, (method, metric), (best, metric))
    gap = alone if alone and not others else over_units(gaps[best].values())
    where = experiment.dataset_titles.quoted(first)
    if others:
        where = f"average over {len(gaps[best])} data sets"
    return [
        f"The {in_words(metric)} of {said(method)} less that of {said(best)}, the best of the "
        f"other methods, is {written(gap.value, 2, signed=True)} points on {where}"
        + (f" ({INTERVAL} {gap.span(2)})." if gap.half >= 0 else ".")
    ]


def winner(experiment: Experiment) -> list[str]:
    """The method of least mean loss, among those that ran on every data set, against the next.

    None wins where all are idle, and the sentences say so.
    """
    metric, said = loss(experiment), experiment.method_titles.quoted
    means = experiment.means(metric).round(9).mean(skipna=False).dropna().sort_values(kind="stable")
    if means.empty:
        return []
    best, *others = means.index
    datasets, least = experiment.datasets, f"{written(means[best], 2)}%"
    level = fmean(constant_loss(experiment, dataset, best) for dataset in datasets)
    idle = [d for d in datasets if _are_idle(experiment, d)]
    if means[best] >= level or all(is_idle(experiment, dataset, best) for dataset in datasets):
        how = " on average" if idle != datasets else ""
        if round(means[best], 2) < round(level, 2):
            how += " by more than a row or two"
        return [
            f"No method beats {constant(experiment)}{how}: always giving it has a "
            f"{in_words(metric)} of {written(level, 2)}%, and no method has under {least}.",
            *_recalls(experiment, experiment.methods),
        ]
    crown = f"{said(best)} errs least, at {least}"
    if metric != "error":
        crown += " by the classes' weights"
    if level >= 0:
        crown += f", against {written(level, 2)}% for {constant(experiment)}"
    sentences = [" ".join([f"{crown}.", *_against_the_best(experiment, best, others)])]
    if idle:
        where = experiment.dataset_titles.listed(idle)
        sentences.append(f"On {where}, no method beats {constant(experiment)}.")
    return [*sentences, *_recalls(experiment, [best])]


def _are_idle(experiment: Experiment, dataset: str) -> bool:
    methods = experiment.having(loss(experiment), dataset)
    return all(is_idle(experiment, dataset, method) for method in methods)


def _recalls(experiment: Experiment, methods: list[str]) -> list[str]:
    """For a single table of two classes, a sentence on how much of the one class is found."""
    dataset, *others = experiment.datasets
    said = experiment.method_titles.quoted
    shares = [
        f"{experiment.mean(dataset, method, 'recall'):.1%} for {said(method)}"
        for method in experiment.having("recall")
        if method in methods
    ]
    label = experiment.about(dataset).get("positive")
    if others or not shares or label is None:
        return []
    return [f"The recall of “{label}”, the share of its rows that were found, is {listed(shares)}."]


def guests(experiment: Experiment) -> list[Block]:
    """A sentence on each method that joined the experiment, against the best of its own methods."""
    hosts = [method for method in experiment.methods if method not in experiment.guests]
    sentences = [
        s for guest in experiment.guests for s in _against_the_best(experiment, guest, hosts)
    ]
    return [Bullets(sentences, f"Added to “{experiment.title}”")] if sentences else []
