"""The exact RBF kernel M = exp(−width · ‖x − x′‖² / 2), stored as its lower half."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from coverleaf.kernel.threads import compiled, each

STRIP = 128  # rows that are stored together, and are still in the cache for their second use
LANES = 4  # strips are summed in this many fixed groups, whatever the number of threads
NARROW = 12  # up to this many columns, BLAS spends longer packing M than multiplying by it
FLOOR = -30.0  # of the exponent: smaller entries would breed denormals, which are slow


def rbf_block(X: Any, Z: Any, width: float, dtype: Any) -> Array:
    """M between the rows of X and of Z. Distances are worked out in float64."""
    cross = np.ascontiguousarray(safe_sparse_dot(X, Z.T, dense_output=True))
    out = np.empty(cross.shape, dtype)
    _exponents(cross, row_norms(X, squared=True), row_norms(Z, squared=True), width, out)
    return np.exp(out, out=out)


def width_slope(block: Array) -> Array:
    """∂M/∂log(width), which is M log M."""
    out = np.log(block)
    out *= block
    return out


class ExactRBF:
    """Strip k holds its rows of M, as far as the end of the diagonal block."""

    def __init__(self, X: Any, width: float, dtype: np.dtype) -> None:
        self.X = X
        self.strips = each(
            lambda k: rbf_block(X[k : k + STRIP], X[: k + STRIP], width, dtype),
            range(0, X.shape[0], STRIP),
        )

    def multiply(self, a: Array) -> Array:
        """Ma, for a of shape (rows, columns)."""
        return self._apply(a, lambda strip: strip)

    def slope(self, a: Array) -> Array:
        """∂(Ma)/∂log(width)."""
        return self._apply(a, width_slope)

    def expansion(self, a: Array) -> tuple[Any, Array]:
        """Centres and coefficients of the function whose values at the rows are Ma."""
        return self.X, a

    def _apply(self, a: Array, entries: Callable[[Array], Array]) -> Array:
        narrow = a.shape[1] <= NARROW
        a = np.ascontiguousarray(a.T if narrow else a)
        add = _add_narrow if narrow else _add_wide

        def lane(strips: list[Array]) -> Array:
            out = np.zeros_like(a)
            for strip in strips:
                add(entries(strip), a, out)
            return out

        lanes = LANES if len(self.strips) > LANES else 1
        total, *others = each(lane, (self.strips[::-1][k::lanes] for k in range(lanes)))
        for other in others:
            total += other
        return total.T if narrow else total


def _add_wide(strip: Array, a: Array, out: Array) -> None:
    stop = strip.shape[1]
    start = stop - len(strip)
    out[start:stop] += strip @ a[:stop]
    out[:start] += strip[:, :start].T @ a[start:stop]


@compiled
def _add_narrow(strip: Array, a: Array, out: Array) -> None:
    """`_add_wide` for transposed a and out. Four rows at a time serve both halves in one read."""
    height, stop = strip.shape
    start = stop - height
    fours = height - height % 4
    zero = a.dtype.type(0)
    for r in range(0, fours, 4):
        i = start + r
        for c in range(len(a)):
            a0, a1, a2, a3 = a[c, i], a[c, i + 1], a[c, i + 2], a[c, i + 3]
            s0 = s1 = s2 = s3 = zero
            for j in range(start):
                m0, m1, m2, m3 = strip[r, j], strip[r + 1, j], strip[r + 2, j], strip[r + 3, j]
                x = a[c, j]
                s0, s1, s2, s3 = s0 + m0 * x, s1 + m1 * x, s2 + m2 * x, s3 + m3 * x
                out[c, j] += m0 * a0 + m1 * a1 + m2 * a2 + m3 * a3
            out[c, i] += s0
            out[c, i + 1] += s1
            out[c, i + 2] += s2
            out[c, i + 3] += s3
    for r in range(height):
        for c in range(len(a)):
            total = zero
            for j in range(np.uint64(start if r < fours else 0), np.uint64(stop)):
                total += strip[r, j] * a[c, j]
            out[c, start + r] += total
            for j in range(0 if r < fours else start):
                out[c, j] += strip[r, j] * a[c, start + r]


@compiled
def _exponents(cross: Array, left: Array, right: Array, width: float, out: Array) -> None:
    for i in range(len(left)):
        for j in range(len(right)):
            exponent = width * (cross[i, j] - (left[i] + right[j]) / 2)
            exponent = exponent if exponent > FLOOR else FLOOR
            out[i, j] = exponent if exponent < 0 else 0
