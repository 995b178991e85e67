"""A goal that the project set itself, beside what was measured."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass

from coverleaf.report.document import Cell
from coverleaf.report.numbers import written
from coverleaf.report.run import Experiment

MET, MISSED, UNMEASURED = "met", "missed", "not measured"
_TONES = {MET: "good", MISSED: "bad", UNMEASURED: "unsure"}
GB = 1024
_RELATIONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "above": operator.gt,
    "below": operator.lt,
}


@dataclass(frozen=True)
class Target:
    """Met when `measured` stands in `relation` to `limit`. Either is NaN if its run is missing."""

    text: str
    where: str
    measured: float
    relation: str
    limit: float
    places: int = 1
    unit: str = ""
    remark: str = ""

    @property
    def outcome(self) -> str:
        if math.isnan(self.measured) or math.isnan(self.limit):
            return UNMEASURED
        return MET if _RELATIONS[self.relation](round(self.measured - self.limit, 9), 0) else MISSED

    def cells(self) -> dict[str, Cell | str]:
        def shown(value: float, prefix: str = "") -> Cell | str:
            if math.isnan(value):
                return ""
            parts: dict[str, float | str] = {"": value} | ({" is": prefix} if prefix else {})
            return Cell(f"{prefix} {written(value, self.places)}{self.unit}".strip(), parts)

        return {
            "Target": self.text,
            "Outcome": Cell(self.outcome, tone=_TONES[self.outcome]),
            "Measured": shown(self.measured),
            "Goal": shown(self.limit, self.relation),
            "On": self.where,
            "Remark": self.remark,
        }


def mean_of(values: Iterable[float]) -> float:
    found = list(values)
    return sum(found) / len(found) if found else math.nan


def troubles(experiment: Experiment, datasets: list[str], methods: Iterable[str]) -> list[str]:
    marked = [(d, m) for m in methods for d in datasets if experiment.trouble(d, m)]
    return list(dict.fromkeys(f"{m} {experiment.trouble(d, m)}" for d, m in marked))


def memory(experiment: Experiment, text: str, dataset: str, methods: list[str], gb: int) -> Target:
    peaks = [p for m in methods for p in experiment.values(dataset, m, "peak_memory_mb").values()]
    remark = "; ".join(troubles(experiment, [dataset], methods))
    return Target(text, dataset, max(peaks, default=math.nan) / GB, "at most", gb, 2, " GB", remark)
