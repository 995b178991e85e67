"""Text models by what they read, each set against the best peer that reads the same."""

from dataclasses import dataclass

import pandas as pd

from coverleaf.bench.report.intervals import SampleMean, average, difference, over_units
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.titles import Titles

# For each kind of input: our models, of which the first that ran is taken, and the peers.
_KINDS = {
    "words": (
        ("hierarchical-words", "H1-plus", "H1"),
        ("linear-svc", "logistic", "hiclass", "fasttext"),
    ),
    "embeddings": (("hierarchical",), ("kernel-ridge", "linear-svc-all", "logistic-all")),
    "tuning": (("tuned",), ("fine-tuned",)),
}
_METRICS = ["accuracy", "taxo", "taxo_argmax", "hindsight_90", "fit_cpu_seconds"]


@dataclass(frozen=True)
class Contest:
    """One model against its rivals. The frames are data sets by metrics.

    `theirs` takes each score from whichever rival did best at it, and the time from the most
    accurate, which `best` names. `gains` are in accuracy, with intervals over the test rows.
    """

    kind: str
    method: str
    ours: pd.DataFrame
    theirs: pd.DataFrame
    best: dict[str, str]
    titles: Titles
    gains: dict[str, SampleMean]

    @property
    def rival(self) -> str:
        return " or ".join(map(self.titles.quoted, dict.fromkeys(self.best.values())))

    @property
    def gain(self) -> SampleMean:
        """The mean gain on these data sets."""
        return average(list(self.gains.values()))

    @property
    def gain_elsewhere(self) -> SampleMean:
        """The same mean, with an interval for other data sets of their kind."""
        return over_units([gain.value for gain in self.gains.values()])


def means(experiment: Experiment, method: str) -> pd.DataFrame:
    """Data sets by metrics."""
    by_metric = {m: [experiment.mean(d, method, m) for d in experiment.datasets] for m in _METRICS}
    return pd.DataFrame(by_metric, experiment.datasets)


def contest(experiment: Experiment, kind: str, method: str, rivals: list[str]) -> Contest | None:
    """On the data sets where the method and a rival share a repeat; None if there is none."""
    scored = {rival: means(experiment, rival) for rival in rivals}
    best, gains, theirs = {}, {}, {}
    for dataset in experiment.datasets:
        gaps = {
            rival: gap
            for rival in rivals
            if (gap := difference(experiment, dataset, (method, "accuracy"), (rival, "accuracy")))
        }
        if gaps:
            best[dataset] = name = min(gaps, key=lambda rival: gaps[rival].value)
            gains[dataset] = gaps[name]
            field = pd.DataFrame({rival: scored[rival].loc[dataset] for rival in gaps})
            theirs[dataset] = field[name].to_dict() | {
                "taxo": field.loc[["taxo", "taxo_argmax"]].min(axis=None),
                "hindsight_90": field.loc["hindsight_90"].max(),
            }
    if not best:
        return None
    ours = means(experiment, method).loc[list(best)]
    return Contest(
        kind, method, ours, pd.DataFrame(theirs).T, best, experiment.method_titles, gains
    )


def _reads(entry: dict) -> str:
    if entry.get("tune"):
        return "tuning"
    has_meaning = "meaning" in entry.get("inputs", ["meaning"]) and not entry.get("raw")
    return "embeddings" if has_meaning else "words"


def contests(experiment: Experiment) -> list[Contest]:
    every = []
    for kind, (ours, peers) in _KINDS.items():
        rivals = [
            method
            for method in experiment.methods
            if method in peers
            or (method in experiment.peers and _reads(experiment.entry(method)) == kind)
        ]
        models = [method for method in ours if method in experiment.methods]
        if models and (held := contest(experiment, kind, models[0], rivals)):
            every.append(held)
    return every
