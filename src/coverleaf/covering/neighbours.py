"""Each candidate centre's rows, sorted once by distance for every fold, penalty and step."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from coverleaf.covering.sample import Sample
from coverleaf.covering.space import TOLERANCE, Space

#: With max_centres="auto", centres × rows stays within this.
#: A pair takes 24 bytes, and 24 more in each thread.
PAIR_BUDGET = 5_000_000
FEWEST_CENTRES = 20


@dataclass(frozen=True)
class Neighbours:
    """One conjunction's search space. Rows are numbered by their place in `Sample.search`."""

    positive: np.ndarray  # (rows,) the rows that the balls should leave alone
    centres: np.ndarray  # (centres,) ascending
    outside: np.ndarray  # (centres,) a positive centre cuts away what lies outside its ball
    order: np.ndarray  # (centres, rows) nearest first
    distance: np.ndarray  # (centres, rows) in that order, near ties made exact
    scale: float  # mean distance between a positive and a negative row
    candidates: int  # how many rows could have been centres


def sort_neighbours(
    sample: Sample,
    space: Space,
    positive: np.ndarray,
    *,
    both: bool,
    max_centres: int | str | None,
) -> Neighbours:
    """Choose the candidate centres and sort the rows around each."""
    rows = sample.search
    centres = np.flatnonzero(~positive | both)
    candidates = len(centres)
    if isinstance(max_centres, str):
        max_centres = max(PAIR_BUDGET // len(rows), FEWEST_CENTRES)
    if max_centres is not None and candidates > max_centres:
        random = np.random.default_rng(sample.seed)
        centres = np.sort(random.choice(centres, max_centres, replace=False))
    distance = space.distances(sample.X[rows[centres]], rows[centres], sample.X)
    distance = distance.take(rows, axis=1)
    outside = positive[centres]
    scale = _mean_across(distance, sample.weight[rows], centres, positive)
    order = np.argsort(distance, axis=1).astype(np.uint32)
    _sort_and_snap(distance, order, TOLERANCE * scale)
    return Neighbours(positive, centres, outside, order, distance, scale, candidates)


def _mean_across(
    distance: np.ndarray, weight: np.ndarray, centres: np.ndarray, positive: np.ndarray
) -> float:
    """Weighted mean distance from a centre to a row of the other class; 0 if there is none."""
    sides = np.stack([weight * positive, weight * ~positive])
    total, mass = _sums_across(distance, sides, weight[centres], positive[centres])
    return total / mass if mass else 0.0


@njit(cache=True, nogil=True)
def _sums_across(
    distance: np.ndarray, sides: np.ndarray, weight: np.ndarray, outside: np.ndarray
) -> tuple[float, float]:
    # Not a BLAS product, whose rounding would depend on the number of threads.
    total = mass = 0.0
    for centre in range(len(distance)):
        other = sides[int(outside[centre])]
        for row in range(len(other)):
            total += weight[centre] * other[row] * distance[centre, row]
            mass += weight[centre] * other[row]
    return total, mass


@njit(cache=True, nogil=True)
def _sort_and_snap(distance: np.ndarray, order: np.ndarray, tolerance: float) -> None:
    """Put the distances in `order`, in place, and give near ties one value."""
    for centre in range(len(distance)):
        unsorted = distance[centre].copy()
        last = -np.inf
        for place in range(len(unsorted)):
            value = unsorted[order[centre, place]]
            last = value if value - last > tolerance else last
            distance[centre, place] = last
