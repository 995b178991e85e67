"""What the training rows say of a machine of balls: its errors, and the price of naming it."""

from dataclasses import asdict, dataclass
from math import ceil, log, log2, pi
from typing import Any

import numpy as np
from scipy.special import gammaln

from coverleaf.covering.balls import Machine, Model, Space, tally
from coverleaf.covering.bounds import Evidence
from coverleaf.covering.sample import Sample


@dataclass(frozen=True)
class Auditor:
    """Gathers the evidence for a model at each of its sizes. Errors are never weighted."""

    sample: Sample
    subsets: bool  # whether columns could be left out
    radius_limit: float | None

    def compression(self, model: Model, wrong: np.ndarray) -> Evidence:
        """Errors on the rows that are neither centres nor borders. `wrong` is (sizes, m)."""
        m, sizes = len(self.sample.y), np.arange(len(wrong))
        needed_from = np.full(m, len(wrong))
        cost = np.full(len(wrong), self._columns_cost(model))
        for machine in model.machines:
            rows = np.column_stack([machine.rows, machine.borders])
            np.minimum.at(needed_from, rows, np.arange(1, len(rows) + 1)[:, None])
            balls = sizes.clip(max=len(rows))
            cost += _centres_cost(m, balls) + machine.borders.shape[1] * balls * log(m)
        counts = needed_from > sizes[:, None]
        return Evidence((wrong & counts).sum(1)[:, None], counts.sum(1)[:, None], cost[:, None])

    def paper(self, model: Model, distances: list[np.ndarray]) -> Evidence:
        """Each machine's Gibbs errors on the rows that are not its centres."""
        m, parts = len(self.sample.y), []
        for machine, distance in zip(model.machines, distances, strict=True):
            votes, balls = machine.votes(distance), np.arange(len(machine.rows) + 1)
            positive = (self.sample.y == machine.target) != machine.disjunction
            loss = np.where(positive, 1 - votes, votes)
            errors = loss.sum(axis=1) - np.tril(loss[:, machine.rows], -1).sum(axis=1)
            cost = self._columns_cost(model) + _centres_cost(m, balls) + self._radii_cost(machine)
            sizes = np.arange(model.size + 1).clip(max=len(machine.rows))
            parts.append(np.stack([errors, m - balls, cost])[:, sizes])
        return Evidence(*np.stack(parts, axis=-1))

    def holdout(self, wrong: np.ndarray, ranks: np.ndarray | None = None) -> Evidence:
        """Errors on the rows that the search never saw.

        If those rows chose among ranked models, the one of rank k has the prior 1/(k(k + 1)).
        """
        errors = wrong[:, self.sample.held_out].sum(axis=1)[:, None]
        rows = np.full_like(errors, len(self.sample.held_out))
        cost = np.zeros(len(wrong)) if ranks is None else np.log(ranks * (ranks + 1.0))
        return Evidence(errors, rows, cost[: len(wrong), None])

    def _columns_cost(self, model: Model) -> float:
        """Half of the prior is for all columns; the rest goes by the number kept, then evenly."""
        if model.space.columns is None:
            return log(2) if self.subsets else 0.0
        kept = len(model.space.columns)
        subsets = _log_choose(self.sample.X.shape[1], np.array(kept))
        return log(2 * kept * (kept + 1)) + float(subsets)

    def _radii_cost(self, machine: Machine) -> np.ndarray:
        """KL from the radii's prior, uniform on [0, R], plus the price of R; at each size."""
        cost = [0.0]
        with np.errstate(divide="ignore"):
            narrowness = -np.log(machine.outer - machine.inner).cumsum()
        for ball, reach in enumerate(np.maximum.accumulate(machine.outer).tolist()):
            if self.radius_limit is None:
                # Below 1, a larger R than is needed may have a cheaper prior.
                least = ceil(log2(reach or 1.0))
                limit = min(
                    (ball + 1) * k * log(2) + log((abs(k) + 1) ** 2 * (pi**2 / 3 - 1))
                    for k in {least, max(least, 0)}
                )
            else:
                fits = reach <= self.radius_limit
                limit = (ball + 1) * log(self.radius_limit) if fits else np.inf
            cost.append(narrowness[ball] + limit)
        return np.array(cost)


def _centres_cost(m: int, balls: np.ndarray) -> np.ndarray:
    """The price of naming the kind, the number of balls and their centres."""
    return log(2) + np.log(pi**2 / 6 * (balls + 1) ** 2) + _log_choose(m, balls)


def _log_choose(n: int, k: np.ndarray) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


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
