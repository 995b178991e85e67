"""The RBF kernel of a table too long to store it: M ≈ B A⁻¹ Bᵀ, through some of the rows.

B is the kernel between all rows and the landmarks, and A that among the landmarks. The landmarks
stay the same at every width, so the approximation has an exact derivative.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy.linalg import cho_factor, cho_solve

from coverleaf.kernel.rbf import rbf_block, width_slope
from coverleaf.kernel.threads import each

STRIP = 1024
JITTER = 1e-4  # on A's diagonal: it bounds how far A⁻¹ can magnify float32's rounding


class LowRankRBF:
    """The methods of `ExactRBF`, in memory that is linear in the number of rows."""

    def __init__(self, X: Any, landmarks: Array, width: float, dtype: np.dtype) -> None:
        self.centres, self.width, self.dtype = X[landmarks], width, dtype
        self.strips = each(
            lambda k: rbf_block(X[k : k + STRIP], self.centres, width, dtype),
            range(0, X.shape[0], STRIP),
        )
        among = rbf_block(self.centres, self.centres, width, np.float64)
        among[np.diag_indices_from(among)] += JITTER
        self.factor = cho_factor(among.T, overwrite_a=True)

    def multiply(self, a: Array) -> Array:
        return self._spread(self.expansion(a)[1])

    def slope(self, a: Array) -> Array:
        _, coef = self.expansion(a)
        among = width_slope(rbf_block(self.centres, self.centres, self.width, np.float64))
        moved = cho_solve(self.factor, self._gather(a, width_slope) - among @ coef)
        return self._spread(coef, width_slope) + self._spread(moved)

    def expansion(self, a: Array) -> tuple[Any, Array]:
        return self.centres, cho_solve(self.factor, self._gather(a), check_finite=False)

    def _gather(self, a: Array, entries: Callable[[Array], Array] = np.asarray) -> Array:
        def lane(first: int) -> Array:
            total = np.zeros((self.centres.shape[0], a.shape[1]))
            for k in range(first, len(self.strips), 4):
                total += entries(self.strips[k]).T @ a[k * STRIP : (k + 1) * STRIP]
            return total

        return np.sum(each(lane, range(4)), axis=0)

    def _spread(self, coef: Array, entries: Callable[[Array], Array] = np.asarray) -> Array:
        coef = coef.astype(self.dtype)
        return np.vstack(each(lambda strip: entries(strip) @ coef, self.strips))
