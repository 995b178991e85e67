"""Score every condition of a pool in one pass over the rows. `pool` is `Pool.arrays`.

Gains are on the scale of a log likelihood. Of gains within the tolerance, the first wins.
"""

import numpy as np
from numba import njit

_TOLERANCE = 1e-7
Arrays = tuple[np.ndarray, ...]


@njit(cache=True, nogil=True)
def _passing(bins: np.ndarray, level: bool, gaps: bool) -> np.ndarray:
    """From sums (codes, lanes) over each code's rows, those (cuts, variants, lanes) that pass."""
    cuts, lanes = len(bins) - 1, bins.shape[1]
    sums, above = np.zeros((cuts, 4 if gaps else 2, lanes)), np.zeros(lanes)
    for cut in range(cuts - 1, -1, -1):
        for lane in range(lanes):
            sums[cut, 0, lane] = bins[cut, lane] * (cut < cuts - 1) if level else above[lane]
            above[lane] += bins[cut, lane]
    for cut in range(cuts):
        for lane in range(lanes):
            sums[cut, 1, lane] = above[lane] - sums[cut, 0, lane]
            for variant in range(2, sums.shape[1]):
                sums[cut, variant, lane] = sums[cut, variant - 2, lane] + bins[cuts, lane]
    return sums


@njit(cache=True, nogil=True)
def best_term(
    pool: Arrays, rows: np.ndarray, lanes: np.ndarray, width: int, ridge: float, used: np.ndarray, alone: bool
) -> tuple[int, int, int]:
    """The condition whose points would most raise the likelihood, by one Newton step.

    Each class has `width` lanes: a row's gradient, its curvature, and then the parts of that
    curvature which the present lines explain. The axis is -1 if nothing gains.
    """
    codes, counts, levels, gaps, handicap = pool
    best, pick = -np.inf, (-1, 0, 0)
    for axis in range(len(codes)):
        bins = np.zeros((counts[axis] + 2, lanes.shape[1]))
        for place in range(len(rows)):
            code = codes[axis, rows[place]]
            for lane in range(lanes.shape[1]):
                bins[code, lane] += lanes[place, lane]
        sums = _passing(bins, levels[axis], gaps[axis])
        for taken in used:
            if taken[0] == axis:
                sums[taken[1]] = 0.0
        for cut in range(len(sums)):
            for variant in range(0, sums.shape[1], 1 + alone):
                gain = 0.0
                for first in range(0, lanes.shape[1], width):
                    curvature = sums[cut, variant, first + 1] + ridge
                    for lane in range(first + 2, first + width):
                        curvature -= sums[cut, variant, lane] ** 2
                    gain += sums[cut, variant, first] ** 2 / (2 * curvature)
                if gain > _TOLERANCE and gain - handicap[axis] > best + _TOLERANCE:
                    best, pick = gain - handicap[axis], (axis, cut, variant)
    return pick


@njit(cache=True, nogil=True, inline="always")
def _purity(base: np.ndarray, moved: np.ndarray, at: int, sign: float) -> float:
    """Minus the Gini impurity of the rows base[at] + sign * moved[at], plus a constant a row."""
    total = squares = 0.0
    for label in range(base.shape[1]):
        mass = base[at, label] + sign * moved[at, label]
        total, squares = total + mass, squares + mass * mass
    return squares / total if total > _TOLERANCE else 0.0


@njit(cache=True, nogil=True)
def best_moves(
    pool: Arrays,
    rows: np.ndarray,
    lane: np.ndarray,
    weight: np.ndarray,
    routes: np.ndarray,
    leaves: np.ndarray,
    scale: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The best condition for a new line at each place of a list, and to add to each line.

    A route is the line that decides a row and the one that would if that failed. A row's lane is
    its route × classes + its class. `leaves` (lines + 1, classes) is the weight that each decides.
    Returns gains (2, lines + 1), in purity times `scale`, and picks (2, lines + 1, 3).
    """
    codes, counts, levels, gaps, handicap = pool
    size, classes = leaves.shape
    gains, picks = np.full((2, size), -np.inf), np.zeros((2, size, 3), np.int64)
    taken, new = np.zeros((size, classes)), np.zeros((1, classes))
    falling = np.zeros((len(routes), classes))
    totals, before = np.zeros(len(routes) * classes), np.zeros(size)
    for place in range(len(rows)):
        totals[lane[place]] += weight[place]
    for line in range(size):
        before[line] = _purity(leaves, leaves, line, 0.0)
    onward, found = np.zeros((len(routes), classes)), np.zeros((2, size))
    for route in range(len(routes)):
        for label in range(classes):
            onward[route, label] = leaves[routes[route, 1], label]
    for axis in range(len(codes)):
        bins = np.zeros((counts[axis] + 2, len(totals)))
        for place in range(len(rows)):
            bins[codes[axis, rows[place]], lane[place]] += weight[place]
        sums = _passing(bins, levels[axis], gaps[axis])
        for cut in range(len(sums)):
            for variant in range(sums.shape[1]):
                taken[:], new[:], found[:] = 0.0, 0.0, 0.0
                for route in range(len(routes)):
                    line, following = routes[route, 0], routes[route, 1]
                    for label in range(classes):
                        passes = sums[cut, variant, route * classes + label]
                        taken[line, label] += passes
                        falling[route, label] = totals[route * classes + label] - passes
                    found[1, line] += _purity(onward, falling, route, 1.0) - before[following]
                change = 0.0
                for line in range(size - 1, -1, -1):
                    for label in range(classes):
                        new[0, label] += taken[line, label]
                    change += _purity(leaves, taken, line, -1.0) - before[line]
                    found[0, line] = change + _purity(new, new, 0, 0.0)
                    found[1, line] += _purity(taken, taken, line, 0.0) - before[line]
                    for move in range(2 if line < size - 1 else 1):
                        gain = scale * found[move, line]
                        if _TOLERANCE < gain > gains[move, line] + handicap[axis] + _TOLERANCE:
                            gains[move, line], pick = gain - handicap[axis], picks[move, line]
                            pick[0], pick[1], pick[2] = axis, cut, variant
    return gains, picks
