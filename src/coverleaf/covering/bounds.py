"""Risk bounds, as docs/guarantees.md derives them.

Each bound needs three numbers from the training rows, its `Evidence`. They are gathered at fit,
so that a fitted machine can give its bound at any δ without keeping the rows.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import betainccinv, rel_entr

from coverleaf.covering.balls import MAJORITY

# Past this many nats a probability is too near the smallest float to invert reliably.
_UNDERFLOW = 600.0


@dataclass(frozen=True)
class Evidence:
    """Arrays (sizes, parts). A bound with several parts is their sum, each at a share of δ."""

    errors: np.ndarray  # on the rows that count
    rows: np.ndarray  # how many count
    cost: np.ndarray  # minus the log of the prior of what was chosen, in nats


def gather(
    loss: np.ndarray,
    counted: np.ndarray,
    cost: np.ndarray,
    stakes: np.ndarray | None = None,
    units: np.ndarray | None = None,
) -> Evidence:
    """From each row's `loss`, and whether it is `counted`, both (sizes, m).

    With `stakes` (m,), errors are weighted, on as many rows as would be equally precise. That is
    a guide for choosing under weights, and proves nothing. With `units` (m,), the evidence holds
    whether or not the rows of a unit are copies.
    """
    weight = counted if stakes is None else counted * stakes
    errors, rows = (loss * weight).sum(axis=1), weight.sum(axis=1)
    if stakes is not None:
        worth = rows / (weight**2).sum(axis=1).clip(min=np.finfo(float).tiny)
        errors, rows = errors * worth, rows * worth
    elif units is not None and units.max() + 1 < len(units):
        errors_once, rows_once = _counted_once(loss, counted, units)
        errors, rows = np.maximum(errors_once, errors * rows_once / rows.clip(min=1)), rows_once
    return Evidence(errors[:, None], rows[:, None], cost[:, None])


def _counted_once(
    loss: np.ndarray, counted: np.ndarray, units: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Errors and rows at each size, with each unit's first row for the unit.

    It cannot vouch for a machine that one of its copies has shaped, and so is then an error.
    """
    first = np.unique(units, return_index=True)[1]
    has_shaped = np.array([np.bincount(units, ~flags) > 0 for flags in counted])
    loss, counted = np.maximum(loss[:, first], has_shaped), counted[:, first]
    return (loss * counted).sum(axis=1), counted.sum(axis=1)


def by_class(
    wrong: np.ndarray, counted: np.ndarray, cost: float, y: np.ndarray, units: np.ndarray
) -> Evidence:
    """One classifier's evidence with a class in place of each size. The classes share δ evenly."""
    classes = y.max() + 1
    counted = counted & (y == np.arange(classes)[:, None])
    return gather(wrong[None], counted, np.full(classes, cost + log(classes)), units=units)


def risk(method: str, evidence: Evidence, delta: float) -> np.ndarray:
    """The bound at each size on the risk of `predict`."""
    if method == "paper":
        return vote_risk(gibbs_risk(evidence, delta))
    return binomial_inverse(evidence.errors, evidence.rows, evidence.cost - log(delta))[:, 0]


def vote_risk(gibbs: np.ndarray) -> np.ndarray:
    """From a bound on the Gibbs classifier to one on the majority vote."""
    return np.minimum(gibbs / (1 - MAJORITY), 1.0)


def gibbs_risk(evidence: Evidence, delta: float) -> np.ndarray:
    """The PAC-Bayes bound at each size on the risk of the Gibbs classifier."""
    n = np.maximum(evidence.rows, 1)
    moment = np.where(n >= 8, 2 * np.sqrt(n), n + 1)
    budget = (evidence.cost + np.log(moment * n.shape[1] / delta)) / n
    parts = kl_inverse((evidence.errors / n).clip(0, 1), budget)
    return np.minimum(np.where(evidence.rows > 0, parts, 1.0).sum(axis=1), 1.0)


def kl_inverse(rate: np.ndarray, budget: np.ndarray) -> np.ndarray:
    """The largest ε with kl(rate ‖ ε) ≤ budget, rounded up."""
    low = np.array(rate, dtype=float)
    high = np.ones_like(low)
    for _ in range(50):
        middle = (low + high) / 2
        within = rel_entr(rate, middle) + rel_entr(1 - rate, 1 - middle) <= budget
        low, high = np.where(within, middle, low), np.where(within, high, middle)
    return high


def binomial_inverse(errors: np.ndarray, rows: np.ndarray, nats: np.ndarray) -> np.ndarray:
    """The largest ε under which at most `errors` of `rows` has probability exp(-nats)."""
    risk = np.ones(np.shape(errors))
    exact = (errors < rows) & (nats <= _UNDERFLOW)
    risk[exact] = betainccinv(errors[exact] + 1, (rows - errors)[exact], np.exp(-nats[exact]))
    remote = (errors < rows) & ~exact
    if remote.any():
        # Chernoff's bound on the same tail needs only its logarithm.
        risk[remote] = kl_inverse(errors[remote] / rows[remote], nats[remote] / rows[remote])
    return risk
