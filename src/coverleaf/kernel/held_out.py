"""What the held-out logits give: a temperature, probabilities and a log loss."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

MAX_TEMPERATURE = 4.0  # and its inverse: rows that are all held out right would drive it to 0


def best_temperature(logits: Array, shares: Any, weights: Array) -> float:
    """The T for which softmax(logits / T) has the least weighted log loss."""
    logits = logits - logits.max(axis=1, keepdims=True)
    own = weights @ shares.multiply(logits).sum(axis=1)

    def loss(sharpness: float) -> float:
        scaled = np.maximum(logits * float(sharpness), -60)
        return weights @ np.log(np.exp(scaled).sum(axis=1, dtype=np.float64)) - sharpness * own

    bounds = 1 / MAX_TEMPERATURE, MAX_TEMPERATURE
    return float(1 / minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-3}).x)


def held_out_proba(
    logits: Array, shares: Any, weights: Array, rows: Array, n_rows: int
) -> tuple[Array, float]:
    """Each row's mean probabilities over the folds that hold it out, and the mean log loss."""
    log_proba = log_softmax(logits.astype(np.float64), axis=1)
    loss = -np.average(shares.multiply(log_proba).sum(axis=1), weights=weights)
    times = np.bincount(rows, minlength=n_rows)
    mean = sparse.csr_array((1 / times[rows], (rows, np.arange(len(rows)))), (n_rows, len(rows)))
    proba = mean @ np.exp(log_proba, out=log_proba)
    proba[times == 0] = np.nan
    return proba, float(loss)
