"""Score every condition of a pool in one pass over the rows. `pool` is `Pool.arrays`.

An axis's conditions are numbered cut × variants + variant, and innermost loops run over them.
Gains are on the scale of a log likelihood. Of gains within the tolerance, the first wins.
"""

import numpy as np

from coverleaf.compiling import njit

_TOLERANCE = 1e-7
Arrays = tuple[np.ndarray, ...]


@njit(cache=True, nogil=True)
def _passing(bins: np.ndarray, level: bool, variants: int) -> np.ndarray:
    """From sums (codes, lanes) over each code's rows, those (lanes, conditions) that pass."""
    cuts, lanes = len(bins) - 1, bins.shape[1]
    sums = np.empty((lanes, cuts * variants))
    for lane in range(lanes):
        known = 0.0
        for cut in range(cuts - 1, -1, -1):
            sums[lane, cut * variants] = bins[cut, lane] * (cut < cuts - 1) if level else known
            known += bins[cut, lane]
        for at in range(0, cuts * variants, variants):
            sums[lane, at + 1] = known - sums[lane, at]
            for variant in range(2, variants):
                sums[lane, at + variant] = sums[lane, at + variant - 2] + bins[cuts, lane]
    return sums


@njit(cache=True, nogil=True)
def is_offered(pool: Arrays, axis: int, at: int) -> bool:
    """An axis's last cut asks only "is missing" or "is not missing", and of one column."""
    _, counts, _, variants, _, tests_gaps = pool
    cut, variant = divmod(at, variants[axis])
    return cut < counts[axis] or (tests_gaps[axis] and 1 <= variant <= 2)


@njit(cache=True, nogil=True)
def best_term(
    pool: Arrays, rows: np.ndarray, lanes: np.ndarray, width: int, ridge: float, used: np.ndarray
) -> tuple[int, int, int]:
    """The condition, on no `used` cut, whose points would most raise the likelihood.

    Each class has `width` lanes: a row's gradient, its curvature, and then the parts of that
    curvature which the present lines explain. The gain is that of one Newton step.
    The axis is -1 if nothing gains.
    """
    codes, counts, levels, variants, handicap, _ = pool
    best, pick = -np.inf, (-1, 0, 0)
    for axis in range(len(codes)):
        bins = np.zeros((counts[axis] + 2, lanes.shape[1]))
        for place in range(len(rows)):
            code = codes[axis, rows[place]]
            for lane in range(lanes.shape[1]):
                bins[code, lane] += lanes[place, lane]
        sums = _passing(bins, levels[axis], variants[axis])
        # A condition's opposite gives the same table with other signs, so none is negated.
        for at in range(0, sums.shape[1], 2):
            gain = 0.0
            for first in range(0, len(sums), width):
                curvature = sums[first + 1, at] + ridge
                for lane in range(first + 2, first + width):
                    curvature -= sums[lane, at] ** 2
                gain += sums[first, at] ** 2 / (2 * curvature)
            if gain > _TOLERANCE and gain - handicap[axis] > best + _TOLERANCE:
                cut, variant = divmod(at, variants[axis])
                is_new = is_offered(pool, axis, at)
                for line in range(len(used)):
                    is_new &= used[line, 0] != axis or used[line, 1] != cut
                if is_new:
                    best, pick = gain - handicap[axis], (axis, cut, variant)
    return pick


@njit(cache=True, nogil=True, error_model="numpy")
def _add_purity(
    found: np.ndarray, base: np.ndarray, sign: float, moved: np.ndarray, scratch: np.ndarray
) -> None:
    """Add, for each condition, Σ mass² / Σ mass of the classes' masses base + sign × moved.

    Summed over the lines of a list, that is a constant less the Gini impurity.
    """
    for at in range(len(found)):
        scratch[0, at] = scratch[1, at] = 0.0
    for label in range(len(base)):
        mass = base[label]
        for at in range(len(found)):
            scratch[0, at] += mass + sign * moved[label, at]
            scratch[1, at] += (mass + sign * moved[label, at]) ** 2
    for at in range(len(found)):
        found[at] += scratch[1, at] / max(scratch[0, at], _TOLERANCE)


@njit(cache=True, nogil=True)
def _add(total: np.ndarray, part: np.ndarray) -> None:
    for row in range(total.shape[0]):
        for at in range(total.shape[1]):
            total[row, at] += part[row, at]


@njit(cache=True, nogil=True)
def best_moves(
    pool: Arrays,
    rows: np.ndarray,
    lane: np.ndarray,
    weight: np.ndarray,
    routes: np.ndarray,
    leaves: np.ndarray,
    onward: np.ndarray,
    before: np.ndarray,
    scale: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The best condition for a new line at each place of a list, and to add to each line.

    A route is the line that decides a row and the one that would if that failed. A row's lane is
    its route × classes + its class. `leaves` (lines + 1, classes) is the weight that each line
    decides, and `onward` (routes, classes) that of a route's second line with the route's own.
    `before` (2, lines + 1) is the present purity of the lines that each move touches.
    Returns gains (2, lines + 1), in purity times `scale`, and picks (2, lines + 1, 3).
    """
    codes, counts, levels, variants, handicap, _ = pool
    size, classes = leaves.shape
    gains, picks = np.full((2, size), -np.inf), np.zeros((2, size, 3), np.int64)
    nothing = np.zeros(classes)
    for axis in range(len(codes)):
        bins = np.zeros((counts[axis] + 2, onward.size))
        for place in range(len(rows)):
            bins[codes[axis, rows[place]], lane[place]] += weight[place]
        sums = _passing(bins, levels[axis], variants[axis]).reshape(len(routes), classes, -1)
        width = sums.shape[2]
        taken, found = np.zeros((size + 1, classes, width)), np.zeros((2, size, width))
        left, scratch = np.zeros(width), np.empty((2, width))
        for route in range(len(routes)):
            _add(taken[routes[route, 0]], sums[route])
            _add_purity(found[1, routes[route, 0]], onward[route], -1.0, sums[route], scratch)
        for line in range(size - 1, -1, -1):
            _add(taken[size], taken[line])  # what a new line here would take from those below
            _add_purity(left, leaves[line], -1.0, taken[line], scratch)
            _add_purity(found[0, line], nothing, 1.0, taken[size], scratch)
            _add_purity(found[1, line], nothing, 1.0, taken[line], scratch)
            for move in range(2 if line < size - 1 else 1):
                for at in range(width):
                    gain = scale * (
                        found[move, line, at] + left[at] * (1 - move) - before[move, line]
                    )
                    is_best = _TOLERANCE < gain > gains[move, line] + handicap[axis] + _TOLERANCE
                    if is_best and is_offered(pool, axis, at):
                        gains[move, line], pick = gain - handicap[axis], picks[move, line]
                        pick[0], pick[1], pick[2] = axis, at // variants[axis], at % variants[axis]
    return gains, picks
