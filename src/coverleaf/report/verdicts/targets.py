"""The project's targets for each kind of experiment, and the table that opens with them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from coverleaf.report import published
from coverleaf.report.document import Block, Section, table
from coverleaf.report.numbers import counted, written
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts.target import MET, MISSED, UNMEASURED, Target
from coverleaf.report.verdicts.timing import curve, exponent, races

_TEXT_PEERS = ("linear-svc", "logistic", "hiclass")
_LARGE_TABLES = ("spambase", "magic")
_GB = 1024
# A measured exponent up to this passes as linear growth.
_LINEAR = 1.2


def _mean(values: Iterable[float]) -> float:
    found = list(values)
    return sum(found) / len(found) if found else math.nan


def _troubles(experiment: Experiment, datasets: list[str], methods: Iterable[str]) -> list[str]:
    marked = [(d, m) for m in methods for d in datasets if experiment.trouble(d, m)]
    return list(dict.fromkeys(f"{m} {experiment.trouble(d, m)}" for d, m in marked))


def _text(experiment: Experiment) -> Iterator[Target]:
    ours = "H1-plus" if "H1-plus" in experiment.spec["methods"] else "H1"
    if ours not in experiment.methods:
        return

    def against(text: str, dataset: str, metric: str, relation: str, slack: float = 0) -> Target:
        # A peer may decide by whichever of the two rules serves it better.
        names = ("taxo", "taxo_argmax") if metric == "taxo" else (metric,)
        rivals = [(experiment.mean(dataset, p, name), p) for p in _TEXT_PEERS for name in names]
        rivals = [rival for rival in rivals if not math.isnan(rival[0])]
        best, peer = (min if relation == "below" else max)(rivals, default=(math.nan, "none ran"))
        remarks = [f"{ours}; best peer: {peer}"]
        if metric == "coded_90":
            right = {m: experiment.mean(dataset, m, "coded_90_accuracy") for m in (ours, peer)}
            remarks += [f"{m} is {r:.1f}% right on its share" for m, r in right.items() if r < 90]
        remarks += _troubles(experiment, [dataset], [ours, *_TEXT_PEERS])
        style = (3, "") if relation == "below" else (1, "%")
        measured = experiment.mean(dataset, ours, metric)
        return Target(text, dataset, measured, relation, best - slack, *style, "; ".join(remarks))

    corpora = experiment.datasets
    taxo = [against("Taxo loss below every peer's", d, "taxo", "below") for d in corpora]
    yield from taxo
    gains = {
        t.where: 100 * (1 - t.measured / t.limit) for t in taxo if t.limit > 0 and t.measured >= 0
    }
    text = "Taxo loss below the best peer's by 5% on average"
    yield Target(text, ", ".join(gains), _mean(gains.values()), "at least", 5, unit="%")
    text = "Accuracy no more than 0.5 points under the best peer's"
    yield from (against(text, d, "accuracy", "at least", 0.5) for d in corpora)
    yield from (against("The best log loss", d, "log_loss", "below") for d in corpora)
    text = "The largest share coded at 90% accuracy"
    yield from (against(text, d, "coded_90", "above") for d in corpora)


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
        _mean(tight[d] / bayes[d] for d in bayes),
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


def _guarantees(experiment: Experiment) -> Iterator[Target]:
    if datasets := published.papers_datasets(experiment):
        yield from _bounds(experiment, datasets)

        def gap(*methods: str) -> float:
            error = experiment.mean
            return _mean(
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
        yield _memory(experiment, "Covering machines within 2 GB", dataset, machines, 2)


def _memory(experiment: Experiment, text: str, dataset: str, methods: list[str], gb: int) -> Target:
    peaks = [p for m in methods for p in experiment.values(dataset, m, "peak_memory_mb").values()]
    remark = "; ".join(_troubles(experiment, [dataset], methods))
    return Target(
        text, dataset, max(peaks, default=math.nan) / _GB, "at most", gb, 2, " GB", remark
    )


def _simulation(experiment: Experiment) -> Iterator[Target]:
    pairs = [(d, m) for d, m in experiment.pairs if experiment.mean(d, m, "trials") > 0]
    trials = {pair: experiment.mean(*pair, "trials") for pair in pairs}
    rates = {pair: experiment.mean(*pair, "failures") / trials[pair] for pair in pairs}
    where = counted(len(pairs), "case")
    text = "Each bound fails in no more than δ of the simulated trials"
    if not pairs:
        yield Target(text, where, math.nan, "at most", math.nan)
        return
    worst = max(pairs, key=lambda pair: rates[pair] - experiment.mean(*pair, "delta"))
    delta, remark = experiment.mean(*worst, "delta"), f"the worst: {worst[1]} on {worst[0]}"
    yield Target(text, where, 100 * rates[worst], "at most", 100 * delta, 1, "%", remark)
    yield Target(
        "At least 1000 trials of each bound", where, min(trials.values()), "at least", 1000, 0
    )


def _letter(experiment: Experiment) -> Iterator[Target]:
    ours = "kernel-logistic"
    if ("letter", ours) in experiment.pairs:
        gap = experiment.mean("letter", ours, "error") - experiment.mean("letter", "svm", "error")
        remark = "; ".join(_troubles(experiment, ["letter"], [ours, "svm"]))
        text = "Kernel logistic errs at most 0.5 points more than the tuned SVM"
        yield Target(text, "letter", gap, "at most", 0.5, 2, remark=remark)
        yield _memory(experiment, "Kernel logistic within 4 GB", "letter", [ours], 4)


def _speed(experiment: Experiment) -> Iterator[Target]:
    for race in races(experiment):
        peers = list(dict.fromkeys(race.peers))
        troubles = _troubles(experiment, race.datasets, [race.ours, *peers])
        remark = "; ".join([f"against {', '.join(peers)}", *troubles])
        text = f"{race.title}: the peer's time ÷ ours"
        yield Target(text, race.where, race.ratio, "at least", race.target, 2, "×", remark)


def _scaling(experiment: Experiment) -> Iterator[Target]:
    for name, axis in experiment.pairs:
        points = curve(experiment, name, axis, "fit_seconds")
        if len(points) > 1 and (axis == "classes" or "rbf" not in name.lower()):
            text = f"Time linear in the {axis}: exponent of growth"
            yield Target(text, name, exponent(points), "at most", _LINEAR, 2)


_TARGETS: dict[str, Callable[[Experiment], Iterator[Target]]] = {
    "text": _text,
    "guarantees": _guarantees,
    "simulation": _simulation,
    "generic": _letter,
    "speed": _speed,
    "scaling": _scaling,
}


def targets_section(experiments: list[Experiment]) -> list[Section]:
    kinds = [e for e in experiments if e.pairs and e.section in _TARGETS]
    targets = [
        target for experiment in kinds for target in _TARGETS[experiment.section](experiment)
    ]
    if not targets:
        return []
    tally = Counter(target.outcome for target in targets)
    outcomes = [f"{tally[o]} {o}" for o in (MET, MISSED, UNMEASURED) if tally[o]]
    caption = "The project's targets, beside what this run measured."
    blocks: list[Block] = [
        f"{counted(len(targets), 'target')}: {', '.join(outcomes)}. These are goals that Coverleaf "
        "set itself, not claims of the papers. An outcome compares means and is no test of "
        "significance, so read a narrow one as a tie.",
        *table("outcomes", caption, [target.cells() for target in targets], cards=True),
    ]
    return [Section("targets", "The project's targets", blocks)]
