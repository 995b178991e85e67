"""Targets for coding text, against the best of the peers."""

import math
from collections.abc import Iterator

from coverleaf.report.run import Experiment
from coverleaf.report.targets.target import (
    Target,
    mean_of,
    troubles,
)

_TEXT_PEERS = ("linear-svc", "logistic", "hiclass")


def text_targets(experiment: Experiment) -> Iterator[Target]:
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
        remarks += troubles(experiment, [dataset], [ours, *_TEXT_PEERS])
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
    yield Target(text, ", ".join(gains), mean_of(gains.values()), "at least", 5, unit="%")
    text = "Accuracy no more than 0.5 points under the best peer's"
    yield from (against(text, d, "accuracy", "at least", 0.5) for d in corpora)
    yield from (against("The best log loss", d, "log_loss", "below") for d in corpora)
    text = "The largest share coded at 90% accuracy"
    yield from (against(text, d, "coded_90", "above") for d in corpora)
