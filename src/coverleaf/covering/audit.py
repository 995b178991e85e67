"""What the training rows say of a machine of balls: its errors, and the price of naming it."""

from dataclasses import asdict, dataclass, replace
from math import ceil, log, log2, pi
from typing import Any

import numpy as np
from scipy.special import gammaln

from coverleaf.covering.balls import Machine, Machines, Space, tally
from coverleaf.covering.bounds import Evidence, by_class, gather
from coverleaf.covering.sample import Sample
from coverleaf.rows.units import table_units


@dataclass(frozen=True)
class Auditor:
    """Gathers the evidence for a model at each of its sizes."""

    sample: Sample
    subsets: bool  # whether columns could be left out
    radius_limit: float | None
    stakes: np.ndarray | None = None  # only to choose by: see `gather`
    units: np.ndarray | None = None  # only for the machine that was chosen

    def compression(self, model: Machines, wrong: np.ndarray) -> Evidence:
        """Errors on the rows that are neither centres nor borders. `wrong` is (sizes, m)."""
        return gather(wrong, *self.description(model), self.stakes, self.units)

    def description(self, model: Machines) -> tuple[np.ndarray, np.ndarray]:
        """At each size, the rows (sizes, m) that it does not name, and its price."""
        m, sizes = len(self.sample.y), np.arange(model.size + 1)
        needed_from = np.full(m, len(sizes))
        cost = np.full(len(sizes), self._columns_cost(model))
        for machine in model.machines:
            rows = np.column_stack([machine.rows, machine.borders])
            np.minimum.at(needed_from, rows, np.arange(1, len(rows) + 1)[:, None])
            balls = sizes.clip(max=len(rows))
            cost += _centres_cost(m, balls) + machine.borders.shape[1] * balls * log(m)
        return needed_from > sizes[:, None], cost

    def paper(self, model: Machines, distances: list[np.ndarray]) -> Evidence:
        """Each machine's Gibbs errors on the rows that are not its centres."""
        m, parts = len(self.sample.y), []
        for machine, distance in zip(model.machines, distances, strict=True):
            votes, balls = machine.votes(distance), np.arange(len(machine.rows) + 1)
            positive = (self.sample.y == machine.target) != machine.disjunction
            loss = np.where(positive, 1 - votes, votes)
            counted = np.ones(loss.shape, dtype=bool)
            counted[:, machine.rows] = balls[:, None] <= balls[:-1]
            cost = self._columns_cost(model) + _centres_cost(m, balls) + self._radii_cost(machine)
            sizes = np.arange(model.size + 1).clip(max=len(machine.rows))
            evidence = gather(loss, counted, cost, self.stakes, self.units)
            parts.append(np.stack([evidence.errors, evidence.rows, evidence.cost])[:, sizes])
        return Evidence(*np.concatenate(parts, axis=-1))

    def holdout(self, wrong: np.ndarray, ranks: np.ndarray | None = None) -> Evidence:
        """Errors on the rows that the search never saw.

        If those rows chose among ranked models, the one of rank k has the prior 1/(k(k + 1)).
        """
        counted = np.broadcast_to(self.sample.is_held_out, wrong.shape)
        cost = np.zeros(len(wrong)) if ranks is None else np.log(ranks * (ranks + 1.0))
        return gather(wrong, counted, cost[: len(wrong)], self.stakes, self.units)

    def _columns_cost(self, model: Machines) -> float:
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

    model: Machines
    tallies: list[np.ndarray]  # for each machine, see `ball.tally`
    errors: np.ndarray  # (size + 1,) training error at each size
    evidence: dict[str, Evidence]  # for each bound that applies
    bound: str  # the default among them
    centres: tuple[int, int]  # how many were tried, and how many could have been
    by_class: Evidence | None  # of the default bound, unless that is the paper's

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
            "by_class": self.by_class and asdict(self.by_class),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Fitted":
        """The inverse of `to_state`."""
        columns = None if state["columns"] is None else tuple(state["columns"])
        machines = tuple(Machine(**machine) for machine in state["machines"])
        return cls(
            model=Machines(Space(state["metric"], columns), machines),
            tallies=state["tallies"],
            errors=state["errors"],
            evidence={method: Evidence(**each) for method, each in state["evidence"].items()},
            bound=state["bound"],
            centres=tuple(state["centres"]),
            by_class=Evidence(**state["by_class"]) if state["by_class"] else None,
        )


def audit(
    model: Machines,
    auditor: Auditor,
    methods: list[str],
    centres: tuple[int, int],
    ranks: np.ndarray | None = None,
) -> Fitted:
    """Run the finished model over the training rows, by the same code as `predict`."""
    y, distances = auditor.sample.y, model.distances(auditor.sample.X)
    wrong = model.staged_classes(distances) != y
    units = table_units(auditor.sample.X, y, has_columns=model.space.metric != "precomputed")
    auditor = replace(auditor, units=units)
    ways = {
        "holdout": lambda: auditor.holdout(wrong),
        "prior": lambda: auditor.holdout(wrong, ranks),
        "compression": lambda: auditor.compression(model, wrong),
        "paper": lambda: auditor.paper(model, distances),
    }
    evidence, default = {method: ways[method]() for method in methods}, methods[0]
    counted = auditor.sample.is_held_out
    if default == "compression":
        counted = auditor.description(model)[0][-1]
    classes = by_class(wrong[-1], counted, evidence[default].cost[-1, 0], y, units)
    pairs = zip(model.machines, distances, strict=True)
    return Fitted(
        model=model,
        tallies=[tally(machine, distance, y) for machine, distance in pairs],
        errors=wrong.mean(axis=1),
        evidence=evidence,
        bound=default,
        centres=centres,
        by_class=None if default == "paper" else classes,
    )
