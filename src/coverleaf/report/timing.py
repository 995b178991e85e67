"""Speed ratios and growth rates, from measured times."""

import math
from dataclasses import dataclass

import numpy as np

from coverleaf.report.run import Experiment


@dataclass(frozen=True)
class Race:
    """Ours against the fastest peer on each of `datasets`. A missing time makes a sum NaN."""

    title: str
    datasets: list[str]
    ours: str
    peers: list[str]
    our_seconds: float
    peer_seconds: float
    target: float | None

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds if self.our_seconds else math.nan

    @property
    def where(self) -> str:
        return (
            self.datasets[0] if len(self.datasets) == 1 else f"{len(self.datasets)} sets in total"
        )


def races(experiment: Experiment) -> list[Race]:
    def seconds(dataset: str, method: str) -> float:
        return experiment.mean(dataset, method, "fit_seconds")

    def fastest(dataset: str, peers: list[str]) -> str:
        timed = [peer for peer in peers if not math.isnan(seconds(dataset, peer))]
        return min(timed or peers, key=lambda peer: seconds(dataset, peer))

    found = []
    for spec in experiment.spec.get("comparisons", []) if experiment.pairs else []:
        groups = [experiment.datasets] if spec.get("pooled") else [[d] for d in experiment.datasets]
        for datasets in groups:
            peers = [fastest(dataset, spec["peers"]) for dataset in datasets]
            ours = sum(seconds(dataset, spec["ours"]) for dataset in datasets)
            theirs = sum(map(seconds, datasets, peers))
            found.append(
                Race(spec["title"], datasets, spec["ours"], peers, ours, theirs, spec.get("target"))
            )
    return found


def curve(experiment: Experiment, name: str, axis: str, metric: str) -> list[tuple[float, float]]:
    """A scaling curve's points, as (size, value) by size."""
    sizes, values = (experiment.values(name, axis, m) for m in ("size", metric))
    points = [(sizes[point], values[point]) for point in sizes.keys() & values.keys()]
    return sorted(point for point in points if min(point) > 0)


def exponent(points: list[tuple[float, float]]) -> float:
    """The k of the best fit value ∝ size^k; NaN with fewer than two sizes."""
    if len({size for size, _ in points}) < 2:
        return math.nan
    sizes, values = np.log(points).T
    return float(np.polyfit(sizes, values, 1)[0])
