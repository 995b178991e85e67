"""Risk bounds, as docs/guarantees.md derives them.

Each bound needs three numbers from the training rows, its `Evidence`. They are gathered at fit,
so that a fitted machine can give its bound at any δ without keeping the rows.
"""

from dataclasses import dataclass
from math import ceil, log, log2, pi

import numpy as np
from scipy.special import gammaln

from coverleaf.covering.machine import MAJORITY, Machine, Model
from coverleaf.covering.sample import Sample
from coverleaf.covering.tails import binomial_inverse, kl_inverse


@dataclass(frozen=True)
class Evidence:
    """Arrays (sizes, parts). A bound with several parts is their sum, each at a share of δ."""

    errors: np.ndarray  # on the rows that count
    rows: np.ndarray  # how many count
    cost: np.ndarray  # minus the log of the prior of what was chosen, in nats


def risk(method: str, evidence: Evidence, delta: float) -> np.ndarray:
    """The bound at each size on the risk of `predict`."""
    if method == "paper":
        return np.minimum(gibbs_risk(evidence, delta) / (1 - MAJORITY), 1.0)
    return binomial_inverse(evidence.errors, evidence.rows, evidence.cost - log(delta))[:, 0]


def gibbs_risk(evidence: Evidence, delta: float) -> np.ndarray:
    """The PAC-Bayes bound at each size on the risk of the Gibbs classifier."""
    n = np.maximum(evidence.rows, 1)
    moment = np.where(n >= 8, 2 * np.sqrt(n), n + 1)
    budget = (evidence.cost + np.log(moment * n.shape[1] / delta)) / n
    parts = kl_inverse((evidence.errors / n).clip(0, 1), budget)
    return np.minimum(np.where(evidence.rows > 0, parts, 1.0).sum(axis=1), 1.0)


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
