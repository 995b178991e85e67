"""Everything that a fit leaves behind, and its layout in a model file."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from coverleaf.covering.ball import tally
from coverleaf.covering.bounds import Auditor, Evidence
from coverleaf.covering.machine import Machine, Model
from coverleaf.covering.space import Space


@dataclass(frozen=True)
class Fitted:
    """A model and what the training rows said of it. Of those rows it keeps only the centres."""

    model: Model
    tallies: list[np.ndarray]  # for each machine, see `ball.tally`
    errors: np.ndarray  # (size + 1,) training error at each size
    evidence: dict[str, Evidence]  # for each bound that applies
    bound: str  # the default among them
    centres: tuple[int, int]  # how many were tried, and how many could have been

    def to_state(self) -> dict[str, Any]:
        """Nested dicts, lists, scalars and arrays."""
        columns = self.model.space.columns
        return {
            "metric": self.model.space.metric,
            "columns": None if columns is None else list(columns),
            "machines": [asdict(machine) for machine in self.model.machines],
            "tallies": self.tallies,
            "errors": self.errors,
            "evidence": {method: asdict(each) for method, each in self.evidence.items()},
            "bound": self.bound,
            "centres": list(self.centres),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Fitted":
        """The inverse of `to_state`."""
        columns = None if state["columns"] is None else tuple(state["columns"])
        machines = tuple(Machine(**machine) for machine in state["machines"])
        return cls(
            model=Model(Space(state["metric"], columns), machines),
            tallies=state["tallies"],
            errors=state["errors"],
            evidence={method: Evidence(**each) for method, each in state["evidence"].items()},
            bound=state["bound"],
            centres=tuple(state["centres"]),
        )


def audit(
    model: Model,
    auditor: Auditor,
    methods: list[str],
    centres: tuple[int, int],
    ranks: np.ndarray | None = None,
) -> Fitted:
    """Run the finished model over the training rows, by the same code as `predict`."""
    y, distances = auditor.sample.y, model.distances(auditor.sample.X)
    wrong = model.staged_classes(distances) != y
    gather = {
        "holdout": lambda: auditor.holdout(wrong),
        "prior": lambda: auditor.holdout(wrong, ranks),
        "compression": lambda: auditor.compression(model, wrong),
        "paper": lambda: auditor.paper(model, distances),
    }
    pairs = zip(model.machines, distances, strict=True)
    return Fitted(
        model=model,
        tallies=[tally(machine, distance, y) for machine, distance in pairs],
        errors=wrong.mean(axis=1),
        evidence={method: gather[method]() for method in methods},
        bound=methods[0],
        centres=centres,
    )
