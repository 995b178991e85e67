"""The solver's passes over (rows, folds, classes) arrays, fused so that each is read once.

Every pass works on the rows from `start` to `stop`. Sums go out row by row in float64, for the
caller to add up. W is the likelihood's Hessian, weight · (diag π − π πᵀ) for each row.
"""

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.threads import compiled


@compiled
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0 as a series for x / 256, squared eight times.

    Unlike a call to libm this vectorises, and its floor keeps denormals out of float32 arrays.
    """
    x = (x if x > -40.0 else -40.0) / 256
    tail = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))
    for _ in range(8):
        y *= y
    return y


@compiled
def likelihood(
    start: int,
    stop: int,
    u: Array,
    du: Array,
    length: Array,
    targets: tuple[Array, Array, Array],
    proba: Array,
    out: Array,
) -> None:
    """At u + length · du: the softmax, and each row's loss with two derivatives in `length`."""
    pointers, labels, shares = targets
    classes = u.shape[2]
    z = np.empty(classes)
    for i in range(start, stop):
        for b in range(u.shape[1]):
            t = length[b]
            for c in range(classes):
                z[c] = u[i, b, c] + t * du[i, b, c]
            top = z[0]
            for c in range(classes):
                top = z[c] if z[c] > top else top
            loss, slope = top, 0.0
            for k in range(pointers[i], pointers[i + 1]):
                loss -= shares[k] * z[labels[k]]
                slope -= shares[k] * du[i, b, labels[k]]
            total = first = second = 0.0
            for c in range(classes):
                e, d = _exp(z[c] - top), np.float64(du[i, b, c])
                z[c] = e
                total += e
                first += e * d
                second += e * d * d
            scale = 1 / total
            for c in range(classes):
                proba[i, b, c] = z[c] * scale
            out[0, i, b] = loss + np.log(total)
            out[1, i, b] = slope + first * scale
            out[2, i, b] = second * scale - (first * scale) ** 2


@compiled
def misfit(
    start: int,
    stop: int,
    proba: Array,
    weights: Array,
    targets: tuple[Array, Array, Array],
    out: Array,
) -> None:
    """out = weight · (y − π)."""
    pointers, labels, shares = targets
    for i in range(start, stop):
        for b in range(proba.shape[1]):
            weight = proba.dtype.type(weights[i, b])
            for c in range(proba.shape[2]):
                out[i, b, c] = -weight * proba[i, b, c]
            for k in range(pointers[i], pointers[i + 1]):
                out[i, b, labels[k]] = weight * (shares[k] - proba[i, b, labels[k]])


@compiled
def inner(start: int, stop: int, x: Array, y: Array, out: Array) -> None:
    """out = x·y, for each row and fold."""
    for i in range(start, stop):
        for b in range(x.shape[1]):
            total = x.dtype.type(0)
            for c in range(x.shape[2]):
                total += x[i, b, c] * y[i, b, c]
            out[i, b] = total


@compiled
def add_scaled(start: int, stop: int, x: Array, length: Array, y: Array) -> None:
    """x += length · y, with a length for each fold."""
    for i in range(start, stop):
        for b in range(x.shape[1]):
            t = x.dtype.type(length[b])
            for c in range(x.shape[2]):
                x[i, b, c] += t * y[i, b, c]


@compiled
def turn(
    start: int,
    stop: int,
    p: Array,
    Kp: Array,
    res: Array,
    Kres: Array,
    keep: Array,
    proba: Array,
    weights: Array,
    means: Array,
    out: Array,
) -> None:
    """The next conjugate direction p = res + keep · p, with π·Kp and out = Kp·(p + W Kp)."""
    classes = p.shape[2]
    for i in range(start, stop):
        for b in range(p.shape[1]):
            beta = p.dtype.type(keep[b])
            mean = prior = spread = p.dtype.type(0)
            for c in range(classes):
                p[i, b, c] = res[i, b, c] + beta * p[i, b, c]
            for c in range(classes):
                moved = Kres[i, b, c] + beta * Kp[i, b, c]
                Kp[i, b, c] = moved
                mean += proba[i, b, c] * moved
                prior += p[i, b, c] * moved
            for c in range(classes):
                spread += proba[i, b, c] * (Kp[i, b, c] - mean) * (Kp[i, b, c] - mean)
            means[i, b] = mean
            out[i, b] = prior + weights[i, b] * spread


@compiled
def advance(
    start: int,
    stop: int,
    s: Array,
    Ks: Array,
    res: Array,
    p: Array,
    Kp: Array,
    length: Array,
    proba: Array,
    weights: Array,
    means: Array,
) -> None:
    """s += length · p, and with it Ks and the residual of (I + WK) s."""
    classes = p.shape[2]
    for i in range(start, stop):
        for b in range(p.shape[1]):
            t, weight, mean = p.dtype.type(length[b]), p.dtype.type(weights[i, b]), means[i, b]
            for c in range(classes):
                s[i, b, c] += t * p[i, b, c]
            for c in range(classes):
                Ks[i, b, c] += t * Kp[i, b, c]
            for c in range(classes):
                res[i, b, c] -= t * (p[i, b, c] + weight * proba[i, b, c] * (Kp[i, b, c] - mean))


@compiled
def curve(start: int, stop: int, e: Array, x: Array, out: Array) -> None:
    """out = e ∘ (x − the mean of x under e)."""
    for i in range(start, stop):
        for b in range(e.shape[1]):
            total = mean = 0.0
            for c in range(e.shape[2]):
                total += e[i, b, c]
                mean += np.float64(e[i, b, c]) * x[i, b, c]
            mean = mean / total if total > 0 else 0.0
            for c in range(e.shape[2]):
                out[i, b, c] = e[i, b, c] * (x[i, b, c] - mean)


@compiled
def tilt(start: int, stop: int, e: Array, res: Array, g: Array, out: Array) -> None:
    """Find a g for which Wg is near `res` and π(1 + g) is a distribution, where e = ωπ.

    `res` loses Wg, and out = ω KL(π(1 + g) ‖ π).
    """
    classes = e.shape[2]
    for i in range(start, stop):
        for b in range(e.shape[1]):
            total = mean = gap = 0.0
            for c in range(classes):
                g[i, b, c] = min(max(res[i, b, c] / max(e[i, b, c], 1e-30), -1.0), 3.0)
                total += e[i, b, c]
                mean += np.float64(e[i, b, c]) * g[i, b, c]
            mean = mean / total if total > 0 else 0.0
            for c in range(classes):
                x = (g[i, b, c] - mean) / (1 + max(mean, 0.0))
                g[i, b, c] = x
                res[i, b, c] -= e[i, b, c] * x
                gap += e[i, b, c] * x * x * (0.5 if x > 0 else 0.5 - x / 2)
            out[i, b] = gap
