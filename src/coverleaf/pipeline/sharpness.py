"""The temperature under which any model's held-out scores make the best probabilities."""

import math

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

# Tuning goes on after the temperature is learned, and adds more confidence than accuracy. So much
# warmer, the excess on new rows fell from 6 points to 1 on job titles, and from 7 to 5 on requests.
AFTER_TUNING = 1.1


def best_sharpness(
    scores: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """One over that temperature, and the mean log loss under it.

    `scores`, (rows, classes), are −∞ for a class that the fit lacked. No temperature can help the
    rows of such a class, so they do not count.
    """
    own = scores[np.arange(len(truth)), truth]
    seen = np.isfinite(own) & (weights > 0)
    if not seen.any():
        return 1.0, 0.0
    scores, own, shares = scores[seen], own[seen], weights[seen] / weights[seen].sum()

    def loss(log_sharpness: float) -> float:
        sharpness = math.exp(log_sharpness)
        return shares @ (logsumexp(sharpness * scores, axis=1) - sharpness * own)

    found = minimize_scalar(loss, bounds=(-5, 4), options={"xatol": 0.005})
    return math.exp(found.x), float(found.fun)
