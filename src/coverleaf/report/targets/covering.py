"""Targets for covering machines: tight and valid bounds, accuracy and memory."""

import math
from collections.abc import Iterator

from coverleaf.report import published
from coverleaf.report.numbers import counted, written
from coverleaf.report.run import Experiment
from coverleaf.report.targets.target import (
    Target,
    mean_of,
    memory,
)

_LARGE_TABLES = ("spambase", "magic")


def _bounds(experiment: Experiment, datasets: list[str]) -> Iterator[Target]:
    tight = {d: experiment.mean(d, "scm-tight", "bound") for d in datasets}
    valid = [d for d in datasets if not math.isnan(tight[d])]
    void = [d for d in datasets if experiment.values(d, "scm-tight", "nominal_bound")]
    remark = f"no guarantee on {', '.join(void)}" if void else ""
    bayes = {
        d: min(experiment.mean(d, m, "bound_paper") for m in methods)
        for d in valid
        if (methods := experiment.having("bound_paper", d))
    }
    yield Target(
        "Tightest bound (scm-tight) at most half the paper's Bayes bound at its lowest, on average",
        counted(len(bayes), "set"),
        mean_of(tight[d] / bayes[d] for d in bayes),
        "at most", 0.5, 2, "×", remark,
    )  # fmt: skip
    under = [d for d in valid if tight[d] < experiment.mean(d, "scm-tight", "majority_error")]
    unknown = len(published.table("scm_uci")) - len(valid) - len(void)
    yield Target(
        "Tightest bound under the majority-class error on five of the paper's seven sets",
        counted(len(valid) + len(void), "set"),
        math.nan if len(under) < 5 <= len(under) + unknown else len(under),
        "at least", 5, 0, "", "; ".join(filter(None, [", ".join(under), remark])),
    )  # fmt: skip


def guarantee_targets(experiment: Experiment) -> Iterator[Target]:
    if datasets := published.papers_datasets(experiment):
        yield from _bounds(experiment, datasets)

        def gap(*methods: str) -> float:
            error = experiment.mean
            return mean_of(
                error(d, m, "error") - error(d, "svm", "error") for d in datasets for m in methods
            )

        where, before = counted(len(datasets), "set"), gap("scm", "scm-pb")
        remark = "" if math.isnan(before) else f"scm and scm-pb trail by {written(before, 2)}"
        text = "scm-plus trails the SVM by half as many points of error as the paper's machines"
        yield Target(text, where, gap("scm-plus"), "at most", before / 2, 2, remark=remark)
        balls = [b for d in datasets for b in experiment.values(d, "scm-plus", "balls").values()]
        text = "scm-plus stays at ten balls or fewer"
        yield Target(
            text, where, max(balls, default=math.nan), "at most", 10, 0, remark="most in any run"
        )
    for dataset in (d for d in experiment.datasets if d in _LARGE_TABLES):
        machines = [m for m in experiment.methods if m.startswith("scm")]
        yield memory(experiment, "Covering machines within 2 GB", dataset, machines, 2)


def simulation_targets(experiment: Experiment) -> Iterator[Target]:
    pairs = [(d, m) for d, m in experiment.pairs if experiment.mean(d, m, "trials") > 0]
    trials = {pair: experiment.mean(*pair, "trials") for pair in pairs}
    rates = {pair: experiment.mean(*pair, "failures") / trials[pair] for pair in pairs}
    where = counted(len(pairs), "case")
    text = "Each bound fails in no more than δ of the simulated trials"
    if not pairs:
        yield Target(text, where, math.nan, "at most", math.nan)
        return
    deltas = {pair: experiment.mean(*pair, "delta") for pair in pairs}
    worst = max(pairs, key=lambda pair: rates[pair] - deltas[pair])
    remark = f"the worst: {worst[1]} on {worst[0]}"
    yield Target(text, where, 100 * rates[worst], "at most", 100 * deltas[worst], 1, "%", remark)
    yield Target(
        "At least 1000 trials of each bound", where, min(trials.values()), "at least", 1000, 0
    )
