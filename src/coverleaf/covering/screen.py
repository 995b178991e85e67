"""Cheap ceilings on every centre's utility, for many greedy runs at once.

Slide the interval [a, a + margin] outwards from a centre. Its utility is piecewise linear in a,
with a slope proportional to the weight inside the interval, so the sweep is a list of events
(a row enters, a row leaves) that is the same for every run. The runs are the lanes of one float32
vector. The result only decides which centres `step.py` scores exactly, so it must never be too
low, and otherwise has no effect on the machine.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

#: Five folds times seven penalties fit in one vector, which fits in AVX2's registers.
LANES = 40
_ROUNDING = 2.0**-24
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


# Numba keeps a loop's arrays in memory; only a vector type keeps the running sums in registers.
class _Lanes(types.Type):
    """Numba's name for a vector of LANES float32."""


_lanes = _Lanes("coverleaf.Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


@intrinsic
def _load(_: Any, table: Any, row: Any) -> Any:
    """table[row], of a C-ordered float32 table with LANES columns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _lanes(table, types.intp), emit


@intrinsic
def _store(_: Any, table: Any, row: Any, vector: Any) -> Any:
    """table[row] = vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(table, types.intp, _lanes), emit


@intrinsic
def _add_scaled(_: Any, total: Any, vector: Any, factor: Any) -> Any:
    """total + vector * factor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[2], cgutils.int32_t(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))
        product = builder.fmul(args[1], spread, flags=["contract"])
        return builder.fadd(args[0], product, flags=["contract"])

    return _lanes(_lanes, _lanes, types.float32), emit


@intrinsic
def _maximum(_: Any, left: Any, right: Any) -> Any:
    """The larger, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _lanes(_lanes, _lanes), emit


@njit(cache=True, nogil=True)
def list_events(
    order: np.ndarray, distance: np.ndarray, outside: np.ndarray, margin: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per centre and event: the row, +1 or -1 as it enters or leaves, and the stride before it.

    Strides are in margins. With no margin, equal distances enter, take one stride, and leave.
    """
    n_centres, n = order.shape
    rows = np.empty((n_centres, 2 * n), np.uint32)
    signs = np.empty((n_centres, 2 * n), np.int8)
    strides = np.empty((n_centres, 2 * n), np.float32)
    for centre in range(n_centres):
        near = distance[centre]
        direction = -1.0 if outside[centre] else 1.0
        entered = left = 0
        before, was_entry = near[0] - margin, True
        for event in range(2 * n):
            entry = entered < n and near[entered] - margin <= near[left]
            place = entered if entry else left
            now = near[place] - margin * entry
            stride = (now - before) / margin if margin > 0 else 1.0 * (was_entry and not entry)
            rows[centre, event] = order[centre, place]
            signs[centre, event] = 2 * entry - 1
            strides[centre, event] = direction * stride
            entered, left = entered + entry, left + (not entry)
            before, was_entry = now, entry
    return rows, signs, strides


@njit(cache=True, nogil=True)
def ceilings(
    events: tuple[np.ndarray, np.ndarray, np.ndarray],
    outside: np.ndarray,
    weights: np.ndarray,
    runs: np.ndarray,
    ceiling: np.ndarray,
) -> None:
    """Set ceiling[run, centre] to at least the centre's best utility, if that is positive."""
    rows, signs, strides = events
    n = weights.shape[1]
    table = np.zeros((n, LANES), np.float32)
    start = np.zeros((2, LANES), np.float32)  # of an inside ball, and of an outside ball
    slack = np.zeros((2, LANES))
    unit = np.zeros(LANES)
    result = np.zeros((1, LANES), np.float32)
    for first in range(0, len(runs), LANES):
        block = runs[first : first + LANES]
        for lane, run in enumerate(block):
            # Weights are rounded up to whole units, so few that float32 adds them exactly.
            mass = 0.0
            for row in range(n):
                mass += abs(weights[run, row])
            unit[lane] = 2.0 ** np.ceil(np.log2(mass) - 23)
            gain = total = 0.0
            for row in range(n):
                units = np.ceil(weights[run, row] * (1 / unit[lane]))
                table[row, lane] = units
                gain, total = gain + max(units, 0.0), total + units
            start[1, lane] = total
            # Each event rounds the utility once. On the way to a positive value, an inside
            # ball's utility is never further from 0 than the negatives' whole weight.
            slack[0, lane] = (2 * n + 16) * _ROUNDING * gain
            slack[1, lane] = (2 * n + 16) * _ROUNDING * (2 * gain - total)
        for centre in range(len(rows)):
            side = int(outside[centre])
            slope = _load(start, 0)
            best = utility = _load(start, side)
            for event in range(2 * n):
                utility = _add_scaled(utility, slope, strides[centre, event])
                best = _maximum(best, utility)
                slope = _add_scaled(slope, _load(table, rows[centre, event]), signs[centre, event])
            _store(result, 0, best)
            for lane, run in enumerate(block):
                ceiling[run, centre] = (result[0, lane] + slack[side, lane]) * unit[lane]
