"""FasterRisk's three stages: a beam search, a pool of swaps, and rounding to whole points.

They are called one by one, since the package's own driver fails from NumPy 2.3 on. That also lets
the search for each size go on from the size before.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

# The package keeps 10 parents with 10 children each, and tries 50 swaps for each condition.
_PARENTS, _CHILDREN, _SWAPS = 2, 4, 3


@dataclass(frozen=True)
class Points:
    """The log odds of class 1 are (start + the points of the tests passed) / scale."""

    scale: float
    start: float
    points: np.ndarray

    @property
    def conditions(self) -> int:
        return int(np.count_nonzero(self.points))

    def chances(self, answers: np.ndarray) -> np.ndarray:
        odds = (self.start + answers @ self.points) / self.scale
        return expit(np.column_stack([-odds, odds]))


def tables_of_points(answers: np.ndarray, y: np.ndarray, sizes: Sequence[int]) -> Iterator[Points]:
    """For each of the rising `sizes`, the table of least logistic loss that the search finds."""
    from fasterrisk.rounding import starRaySearchModel
    from fasterrisk.sparseBeamSearch import sparseLogRegModel
    from fasterrisk.sparseDiversePool import sparseDiversePoolLogRegModel

    X, signs = answers.astype(float), 2.0 * y - 1
    beam, swaps = sparseLogRegModel(X, signs), sparseDiversePoolLogRegModel(X, signs)
    rounding = starRaySearchModel(X, signs)

    def rounded(weights: np.ndarray) -> Points:
        if np.abs(weights).max() <= 1e-8:  # nothing to scale, which the package refuses
            return Points(1.0, 0.0, np.zeros(X.shape[1]))
        scale, whole = rounding.line_search_scale_and_round(weights)
        return Points(scale, whole[0], whole[1:])

    def loss(table: Points) -> float:
        return -np.log(table.chances(X)[np.arange(len(y)), y]).sum()

    for size in sizes:
        beam.get_sparse_sol_via_OMP(size, _PARENTS, _CHILDREN)
        swaps.warm_start_from_beta0_betas_ExpyXB(*beam.get_beta0_betas_ExpyXB())
        pool = swaps.get_sparseDiversePool(select_top_m=_SWAPS, maxAttempts=_SWAPS)
        yield min(map(rounded, np.column_stack(pool)), key=loss)
