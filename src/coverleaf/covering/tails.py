"""The largest risk that is still compatible with an observed error, in two senses."""

import numpy as np
from scipy.special import betainccinv, rel_entr

# Past this many nats a probability is too near the smallest float to invert reliably.
_UNDERFLOW = 600.0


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
