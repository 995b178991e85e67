"""The greedy choice of balls, for every fold and penalty of one margin at once.

A negative row has a positive weight (covering it is a gain) and a positive row a negative one.
F(r) is the weight within r of a centre. An interval's utility is the mean of F over it, or, for
a ball that cuts away its outside, the total weight less that mean.
"""

from dataclasses import dataclass

import numpy as np

from coverleaf.compiling import njit
from coverleaf.covering.balls import TOLERANCE
from coverleaf.covering.ceilings import ceilings, list_events

# How a ball's interval follows from the two rows that border it.
SOFT, MIDDLE, AT_ROW = range(3)
#: Utilities within this share of the negatives' weight are tied. It is coarser than the tolerance
#: on distances, because a soft utility divides distances by the margin.
UTILITY_TOLERANCE = 1e-7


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


@njit(cache=True, nogil=True, fastmath={"reassoc", "nsz"})
def _sums(weight: np.ndarray) -> tuple[float, float]:
    """The weight of the negative rows, and that of all rows."""
    gain = total = 0.0
    for row in range(len(weight)):
        gain, total = gain + (weight[row] + abs(weight[row])) / 2, total + weight[row]
    return gain, total


@njit(cache=True, nogil=True)
def _best_gap(
    order: np.ndarray,
    distance: np.ndarray,
    weight: np.ndarray,
    outside: bool,
    totals: tuple[float, float, float],
    floor: float,
) -> tuple[float, float, int, int]:
    """Utility, width and the places of both ends of the best gap; equal ends mean [t, 2t]."""
    gain, total, tolerance = totals
    best, width, low, high = -np.inf, 0.0, 0, 0
    held = gained = 0.0
    last, n = 0, len(order)
    for place in range(n + 1):
        here = weight[order[place]] if place < n else 0.0
        if place < n and here == 0.0:
            continue
        gap = distance[place] - distance[last] if place < n else distance[last]
        utility = total - held if outside else held
        wins_tie = utility >= best - tolerance and gap > width * (1 + TOLERANCE)
        # The last gap is empty only if every row left is a copy of the centre.
        if (gap > 0 or place == n) and (utility > best + tolerance or wins_tie):
            best, width, low, high = utility, gap, last, place if place < n else last
        held, gained, last = held + here, gained + max(here, 0.0), place
        if gain - gained + (0.0 if outside else held) < max(floor, best - tolerance):
            break
    return best, width, low, high


@njit(cache=True, nogil=True)
def _best_window(
    order: np.ndarray,
    distance: np.ndarray,
    weight: np.ndarray,
    outside: bool,
    totals: tuple[float, float, float],
    floor: float,
    margin: float,
) -> tuple[float, float, int, int]:
    """The same for intervals [a, a + margin], with a at a row of non-zero weight or at 0."""
    gain, total, tolerance = totals
    best, low = -np.inf, 0
    held = moment = gained = 0.0  # sums of w and of w·d up to a
    reached = reached_moment = 0.0  # and up to a + margin
    ahead, n = 0, len(order)
    for place in range(n):
        here, a = weight[order[place]], distance[place]
        if here == 0.0 and place > 0:
            continue
        held, moment, gained = held + here, moment + here * a, gained + max(here, 0.0)
        while ahead < n and distance[ahead] <= a + margin:
            reached += weight[order[ahead]]
            reached_moment += weight[order[ahead]] * distance[ahead]
            ahead += 1
        mean = held + ((a + margin) * (reached - held) - (reached_moment - moment)) / margin
        utility = total - mean if outside else mean
        if utility > best + tolerance:
            best, low = utility, place
        if gain - gained + (0.0 if outside else held) < max(floor, best):
            break
    return best, margin, low, low


@njit(cache=True, nogil=True)
def _best_centre(
    order: np.ndarray,
    distance: np.ndarray,
    outside: np.ndarray,
    weight: np.ndarray,
    ceiling: np.ndarray,
    totals: tuple[float, float, float],
    margin: float,
) -> tuple[int, int, int]:
    """The centre (-1 if none has positive utility) and the places that end its interval."""
    tolerance = totals[2]
    chosen, best, width, low, high = -1, 0.0, np.inf, 0, 0
    floor = tolerance

    def score(centre: int, floor: float) -> tuple[float, float, int, int]:
        around = order[centre], distance[centre], weight, outside[centre], totals, floor
        return _best_window(*around, margin) if margin > 0 else _best_gap(*around)

    # The most promising centre is scored first, to raise the floor that the others must reach.
    favourite = int(np.argmax(ceiling))
    ahead = score(favourite, floor)
    floor = max(floor, ahead[0] - tolerance) if ceiling[favourite] >= floor else np.inf
    for centre in range(len(ceiling)):
        if ceiling[centre] < floor:
            continue
        found = ahead if centre == favourite else score(centre, floor)
        if found[0] < floor:
            continue
        floor = max(floor, found[0] - tolerance)
        if found[0] > best + tolerance or found[1] > width * (1 + TOLERANCE):
            chosen = centre
            best, width, low, high = found
    return chosen, low, high


@njit(cache=True, nogil=True)
def add_balls(
    table: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    shape: tuple[float, bool, int],
    runs: np.ndarray,
    ceiling: np.ndarray,
    tolerances: np.ndarray,
    free: np.ndarray,
    weights: np.ndarray,
    votes: np.ndarray,
    balls: np.ndarray,
) -> np.ndarray:
    """Add a ball to each of `runs`, updating the last four arrays. Returns the runs that go on.

    balls[run] becomes the centre and its two border rows, and stays -1 if no ball is of use.
    """
    order, distance, centres, outside = table
    margin, refine, form = shape
    going = np.zeros(len(runs), np.bool_)
    for turn, run in enumerate(runs):
        weight = weights[run]
        totals = (*_sums(weight), tolerances[run])
        for centre in range(len(centres)):
            if not free[run, centres[centre]]:
                ceiling[run, centre] = -np.inf
        centre, low, high = _best_centre(
            order, distance, outside, weight, ceiling[run], totals, margin
        )
        if centre < 0:
            continue
        rows, near, inverted = order[centre], distance[centre], outside[centre]
        if refine and margin > 0:
            utility, _, low, high = _best_gap(rows, near, weight, inverted, totals, 0.0)
            if utility <= 0:
                continue
        a, b = near[low], near[high] if high > low else 2 * near[low]
        if margin > 0 and not refine:
            b = a + margin
        if form != SOFT:
            a = b = (a if form == AT_ROW else (a + b) / 2) * (1 + TOLERANCE)
        balls[run, 0], balls[run, 1], balls[run, 2] = centre, rows[low], rows[high]
        for place, row in enumerate(rows):
            t = near[place]
            if t > b and not inverted:
                break
            held = 1.0 if t <= a else 0.0 if t >= b else (b - t) / (b - a)
            kept = held if inverted else 1.0 - held
            weight[row] *= kept
            votes[run, row] *= kept
            # A copy of a centre is used up with it, so that a weight of 2 equals a repeated row.
            if t == 0.0:
                free[run, row] = False
        free[run, centres[centre]] = False
        going[turn] = _sums(weight)[0] > tolerances[run]
    return runs[going]


@njit(cache=True, nogil=True, fastmath={"reassoc", "nsz"})
def weighted_errors(votes: np.ndarray, positive: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """The cost of the rows that each run's conjunction gets wrong."""
    errors = np.zeros(len(votes))
    for run in range(len(votes)):
        total = 0.0
        for row in range(len(positive)):
            total += cost[run, row] * ((votes[run, row] > 0.5 + TOLERANCE) != positive[row])
        errors[run] = total
    return errors


@dataclass(frozen=True)
class Paths:
    """The balls that each run chose, in order. A run's first k balls are its machine of size k."""

    balls: np.ndarray  # (folds, penalties, steps, 3): centre and two border rows; -1 once stopped
    outside: np.ndarray  # (folds, penalties, steps)
    errors: np.ndarray  # (folds, penalties, steps + 1): cost of the test rows it gets wrong
    width: float | None  # of every interval, or None where each is a gap between its borders


def grow(
    table: Neighbours,
    train: np.ndarray,
    test: np.ndarray,
    penalties: np.ndarray,
    *,
    margin: float,
    refine: bool,
    form: int,
    max_balls: int,
) -> Paths:
    """Grow conjunctions. `train` and `test` (folds, rows) hold each row's cost there, or 0."""
    grid = len(train), len(penalties)
    signed = np.where(table.positive, -penalties[:, None], 1.0)
    weights = (train[:, None, :] * signed).reshape(-1, train.shape[1])
    test = np.repeat(test, len(penalties), axis=0)
    free = weights != 0
    votes = np.ones_like(weights)
    tolerances = UTILITY_TOLERANCE * np.maximum(weights, 0).sum(axis=1)
    runs = np.flatnonzero(tolerances > 0)

    width = margin * table.scale
    steps = min(max_balls, len(table.centres))
    balls: np.ndarray = np.full((steps, len(weights), 3), -1)
    errors = [weighted_errors(votes, table.positive, test)]
    events = list_events(table.order, table.distance, table.outside, width)
    ceiling = np.empty((len(weights), len(table.centres)))
    arrays = table.order, table.distance, table.centres, table.outside
    shape = width, refine, form
    for step in range(steps):
        if not len(runs):
            break
        ceilings(events, table.outside, weights, runs, ceiling)
        runs = add_balls(
            arrays, shape, runs, ceiling, tolerances, free, weights, votes, balls[step]
        )
        errors.append(weighted_errors(votes, table.positive, test))

    errors += errors[-1:] * (max_balls + 1 - len(errors))
    balls = balls.transpose(1, 0, 2).reshape(*grid, steps, 3)
    chosen = balls[..., 0]
    outside = table.outside[chosen]
    balls[..., 0] = np.where(chosen >= 0, table.centres[chosen], -1)
    fixed = width if width > 0 and not refine else None
    return Paths(balls, outside, np.transpose(errors).reshape(*grid, -1), fixed)
