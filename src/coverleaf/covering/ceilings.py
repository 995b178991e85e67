"""Cheap ceilings on every centre's utility, for many greedy runs at once.

Slide the interval [a, a + margin] outwards from a centre. Its utility is piecewise linear in a,
with a slope proportional to the weight inside the interval, so the sweep is a list of events
(a row enters, a row leaves) that is the same for every run. The runs are the lanes of one float32
vector. The result only decides which centres `greedy.py` scores exactly, so it must never be too
low, and otherwise has no effect on the machine.
"""

from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from coverleaf.compiling import njit

#: Five folds times seven penalties fit in one vector, which fits in AVX2's registers.
LANES = 40
_STRETCH = 64  # events summed apart, between checks that some run can still gain
_ROUNDING = 2.0**-24
# LLVM splits a vector of 40 into scalars, so it is held as five registers of eight.
_REGISTER = ir.VectorType(ir.FloatType(), 8)
_VECTOR = ir.ArrayType(_REGISTER, LANES // 8)


# Numba keeps a loop's arrays in memory; only a vector type keeps the running sums in registers.
class _Lanes(types.Type):
    """Numba's name for a vector of LANES float32."""


_lanes = _Lanes("coverleaf.Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _by_register(builder: Any, operation: Any, *vectors: Any) -> Any:
    registers = zip(*(cgutils.unpack_tuple(builder, each) for each in vectors), strict=True)
    return cgutils.pack_array(builder, [operation(*operands) for operands in registers])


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
        first = builder.insert_element(_REGISTER(None), args[2], cgutils.int32_t(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, 8)(None))

        def fused(total: Any, vector: Any) -> Any:
            product = builder.fmul(vector, spread, flags=["contract"])
            return builder.fadd(total, product, flags=["contract"])

        return _by_register(builder, fused, args[0], args[1])

    return _lanes(_lanes, _lanes, types.float32), emit


@intrinsic
def _maximum(_: Any, left: Any, right: Any) -> Any:
    """The larger, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def larger(*pair: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", *pair), *pair)

        return _by_register(builder, larger, *args)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def _all_below(_: Any, left: Any, right: Any) -> Any:
    """Whether left < right in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(*(cgutils.unpack_tuple(builder, each) for each in args), strict=True)
        below = reduce(builder.and_, (builder.fcmp_ordered("<", *pair) for pair in pairs))
        return builder.icmp_signed("==", builder.bitcast(below, cgutils.int8_t), cgutils.int8_t(-1))

    return types.boolean(_lanes, _lanes), emit


@njit(cache=True, nogil=True)
def list_events(
    order: np.ndarray, distance: np.ndarray, outside: np.ndarray, margin: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per centre and event: the row, +1 or -1 as it enters or leaves, and the stride before it.

    Strides are in margins. With no margin, equal distances enter, take one stride, and leave.
    """
    n_centres, n = order.shape
    rows = np.empty((n_centres, 2 * n), np.uint32)
    signs = np.empty((n_centres, 2 * n), np.float32)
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


@njit(cache=True, nogil=True, fastmath={"reassoc", "nsz"})
def _round_up(weight: np.ndarray, units: np.ndarray) -> tuple[float, float, float]:
    """Round up to whole units, few enough for float32 to add exactly: unit, gain and total."""
    mass = net = gain = total = 0.0
    for row in range(len(weight)):
        mass, net = mass + abs(weight[row]), net + weight[row]
    heavier_class = (mass + abs(net)) / 2
    unit = 2.0 ** np.ceil(np.log2(heavier_class / (2**24 - len(weight))))
    for row in range(len(weight)):
        whole = np.ceil(weight[row] * (1 / unit))
        units[row] = whole
        gain, total = gain + (whole + abs(whole)) / 2, total + whole
    return unit, gain, total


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
    for first in range(0, len(runs), LANES):
        block = runs[first : first + LANES]
        units, unit = np.zeros((LANES, n), np.float32), np.zeros(LANES)
        # Row 0 of these is for balls that cut away their inside, and row 1 their outside.
        start, slack = np.zeros((2, LANES), np.float32), np.zeros((2, LANES))
        hopeless = np.full((2, LANES), np.inf, np.float32)
        for lane, run in enumerate(block):
            unit[lane], gain, total = _round_up(weights[run], units[lane])
            start[1, lane] = total
            # On the way to a positive value, an inside ball's utility rises by at most `gain`
            # and falls by less; an outside ball's moves by at most the sum of all |weights|.
            # Each stretch rounds the utility once, and each event the stretch's own movement.
            rounding = (2 * n / _STRETCH + 2 * _STRETCH + 16) * _ROUNDING
            slack[0, lane], slack[1, lane] = rounding * gain, rounding * (2 * gain - total)
            hopeless[0, lane], hopeless[1, lane] = -gain - slack[0, lane], -np.inf
        table = np.ascontiguousarray(units.T)
        found = np.empty((len(rows), LANES), np.float32)
        for centre in range(len(rows)):
            side = int(outside[centre])
            slope = zero = _load(start, 0)
            best = utility = _load(start, side)
            for begin in range(0, 2 * n, _STRETCH):
                rise = peak = zero
                for event in range(np.uint64(begin), np.uint64(min(begin + _STRETCH, 2 * n))):
                    rise = _add_scaled(rise, slope, strides[centre, event])
                    peak = _maximum(peak, rise)
                    weight = _load(table, rows[centre, event])
                    slope = _add_scaled(slope, weight, signs[centre, event])
                best = _maximum(best, _add_scaled(utility, peak, np.float32(1)))
                utility = _add_scaled(utility, rise, np.float32(1))
                if _all_below(utility, _load(hopeless, side)):
                    break
            _store(found, centre, best)
        for lane, run in enumerate(block):
            for centre in range(len(rows)):
                error = slack[int(outside[centre]), lane]
                ceiling[run, centre] = (found[centre, lane] + error) * unit[lane]
