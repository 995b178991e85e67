"""The row solver's compiled loops, all in float32.

Row i's coefficients are α = ω(y − π), for a distribution π that is what is stored. Its own
logits have the prior covariance A = M_ii B + σ² I, with B that of the tree. A step gives the row
the best π with all other rows held still: the one that equals the softmax of its new logits.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import ndarray as Array

from coverleaf.kernel.vectors import as_bits

# These loops allocate nothing, and counting references to their arrays would take a third of the time.
bare = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", _nrt=False)

ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)
TINY = f32(1e-18)  # the least probability, which keeps denormals out
MAX_STEPS = 30  # Newton steps on one row
FORCING = f32(0.05)  # they end when what they leave undone is this share of what they gain
U, P, Q, LOG_Q, D, H, MEAN, KEEP, UP, CHANGE, MIXED, LEAVES = range(12)  # rows of `State.work`


class State(NamedTuple):
    """The kernel, and the sums over rows from which any row's logits can be read."""

    leaf_parent: Array
    inner_parent: Array
    leaf_variance: Array
    inner_variance: Array
    pointers: Array  # these three are the sparse features, as a CSR matrix
    words: Array
    values: Array
    alone: Array  # the part of M_ii that no other row shares
    diagonal: Array
    intercept: np.float32
    deepest: np.float32  # the largest variance on the diagonal of B
    sums: Array  # XᵀαB, and in the last row σ² Σα; padded to whole vectors
    work: Array
    inner: Array  # two numbers for each inner node


class Block(NamedTuple):
    """Some rows, with what the dense terms say of them. The matrices are empty if none does."""

    rows: Array
    given: Array  # their logits when the block began
    gram: Array  # the kernel among them
    changes: Array  # filled here: the change in each row's αB


@bare
def _exp(x: float) -> float:
    """exp(x), for x cut to ±40. Unlike a call to libm this vectorises."""
    x = min(max(x, f32(-40)), f32(40))
    power = np.floor(x * f32(1.442695041) + HALF)
    r = x - power * f32(0.693147181)
    tail = f32(1 / 6) + r * (f32(1 / 24) + r * (f32(0.008363) + r * f32(0.001394)))
    return (ONE + r * (ONE + r * (HALF + r * tail))) * as_bits(i32(i32(power + f32(127)) << 23))


@bare
def _log(x: float) -> float:
    bits = as_bits(max(x, TINY))
    power = i32(i32(bits - 0x3F3504F3) >> 23)  # that of √½, so that the rest is near 1
    rest = as_bits(i32(bits - i32(power << 23)))
    s = (rest - ONE) / (rest + ONE)
    z = s * s
    series = f32(2) + z * (f32(2 / 3) + z * (f32(0.4) + z * f32(0.2958)))
    return s * series + f32(power) * f32(0.693147181)


@bare
def _in_order(bits: int) -> int:
    """Between a float's bits and an integer that sorts as the float does, either way."""
    return i32(bits ^ 0x7FFFFFFF) if bits < 0 else i32(bits)


@bare
def _mix(s: State) -> None:
    """work[MIXED] = B · work[CHANGE]."""
    x, out, node = s.work[CHANGE], s.work[MIXED], s.inner[0]
    if len(node) == 1:
        for c in range(len(s.leaf_parent)):
            out[c] = s.leaf_variance[c] * x[c]
        return
    for k in range(len(node)):
        node[k] = 0
    for c in range(len(s.leaf_parent)):
        node[s.leaf_parent[c]] += x[c]
    for k in range(len(node) - 1, 0, -1):
        node[s.inner_parent[k]] += node[np.uint64(k)]
    node[0] = 0
    for k in range(1, len(node)):
        node[k] = node[k] * s.inner_variance[k] + node[s.inner_parent[k]]
    for c in range(len(s.leaf_parent)):
        out[c] = node[s.leaf_parent[c]] + s.leaf_variance[c] * x[c]


@bare
def _eliminate(s: State, own: float) -> None:
    """work[MEAN] = m = A e + λ, where e = h − D∘m sums to zero.

    This is Gaussian inference on the tree with a free root: one pass up, and one down.
    """
    d, h, mean, keep, up = s.work[D], s.work[H], s.work[MEAN], s.work[KEEP], s.work[UP]
    leaves, trust, value, classes = s.work[LEAVES], s.inner[0], s.inner[1], len(s.leaf_parent)
    total = pull = ZERO
    for c in range(classes):
        k = ONE / (ONE + (own * s.leaf_variance[c] + s.intercept) * d[c])
        keep[c], up[c], leaves[c] = k, d[c] * k, h[c] * k
        total, pull = total + d[c] * k, pull + h[c] * k
    if len(trust) == 1:
        for c in range(classes):
            mean[c] = (
                keep[c] * (pull / total) + (own * s.leaf_variance[c] + s.intercept) * leaves[c]
            )
        return
    for n in range(len(trust)):
        trust[n] = value[n] = 0
    for c in range(classes):
        parent = s.leaf_parent[c]
        trust[parent] += up[c]
        value[parent] += leaves[c]
    for back in range(len(trust) - 1, 0, -1):
        n = np.uint64(back)
        variance, parent = own * s.inner_variance[n], s.inner_parent[n]
        k = ONE / (ONE + variance * trust[n])
        trust[parent] += trust[n] * k
        value[parent] += value[n] * k
        trust[n], value[n] = k, value[n] * k * variance
    value[0] /= trust[0]
    for n in range(1, len(trust)):
        value[n] += trust[n] * value[s.inner_parent[n]]
    for c in range(classes):
        own_part = (own * s.leaf_variance[c] + s.intercept) * leaves[c]
        mean[c] = keep[c] * value[s.leaf_parent[c]] + own_part


@bare
def _add(out: Array, scale: float, x: Array) -> None:
    for c in range(len(x)):
        out[c] += scale * x[c]


@bare
def _read(s: State, block: Block, k: int, written: int) -> None:
    """work[U] = the logits of the block's row k, whose α is in work[CHANGE]."""
    u, i, shift = s.work[U], block.rows[k], s.sums[len(s.sums) - 1]
    for c in range(len(u)):
        u[c] = shift[c]
    for at in range(s.pointers[i], s.pointers[i + 1]):
        _add(u, s.values[at], s.sums[s.words[at]])
    if s.alone[i] > 0:
        _mix(s)
        _add(u, s.alone[i], s.work[MIXED])
    if len(block.given):
        _add(u, ONE, block.given[k])
        for j in range(written):
            _add(u, block.gram[k, j], block.changes[j])


@bare
def _write(s: State, block: Block, k: int) -> None:
    """Add work[CHANGE] to the α of the block's row k, as far as the sums know it."""
    _mix(s)
    i, mixed = block.rows[k], s.work[MIXED]
    for at in range(s.pointers[i], s.pointers[i + 1]):
        _add(s.sums[s.words[at]], s.values[at], mixed)
    _add(s.sums[len(s.sums) - 1], s.intercept, s.work[CHANGE])
    if len(block.changes):
        for c in range(len(s.leaf_parent)):
            block.changes[k, c] = mixed[c]


@bare
def transfer(s: State, block: Block, alpha: Array, logits: Array) -> None:
    """Write the rows' `alpha` to the sums or, if `logits` has room, read their logits."""
    for k in range(len(block.rows)):
        for c in range(alpha.shape[1]):
            s.work[CHANGE, c] = alpha[k, c]
        if len(logits):
            _read(s, block, k, np.int64(0))
            for c in range(alpha.shape[1]):
                logits[k, c] = s.work[U, c]
        else:
            _write(s, block, k)


@bare
def _measure(s: State, old: Array, lump: float) -> float:
    """Turn work[U] into log p, with p in work[P]. Gives KL(old ‖ p).

    Entries of `old` under `lump` count as one class.
    """
    u, p, lead, classes = s.work[U], s.work[P], s.work[LOG_Q], len(old)
    # Compared as integers, since a maximum of floats does not vectorise.
    bits = i32(-(2**31))
    for c in range(classes):
        bits = max(bits, _in_order(as_bits(u[c])))
    top, total = as_bits(_in_order(bits)), ZERO
    for c in range(classes):
        p[c] = _exp(u[c] - top)
        total += p[c]
    norm, gap, old_rest, rest = top + _log(total), ZERO, ZERO, ZERO
    for c in range(classes):
        u[c] -= norm
        p[c] /= total
        lead[c] = x = u[c] - _log(old[c])
        # The series has no cancellation, which would hide a small gap.
        near = old[c] * x * x * (HALF + x * f32(1 / 6))
        term = near if abs(x) < f32(0.05) else p[c] - old[c] - old[c] * x
        gap += ZERO if old[c] < lump else term
        old_rest += old[c] if old[c] < lump else ZERO
        rest += p[c] if old[c] < lump else ZERO
    return gap + abs(rest - old_rest - old_rest * (_log(rest) - _log(old_rest)))


@bare
def _best_row(s: State, old: Array, weight: float, own: float) -> None:
    """work[Q] = the row's best π, by Newton steps that are damped class by class."""
    u, p, q, log_q = s.work[U], s.work[P], s.work[Q], s.work[LOG_Q]
    d, h, mean, classes = s.work[D], s.work[H], s.work[MEAN], len(old)
    for c in range(classes):  # as if each class were alone, from the larger of p and old
        a, x = weight * (own * s.leaf_variance[c] + s.intercept), log_q[c]
        high = max(p[c], old[c])
        k = ONE / (ONE + a * high)
        q[c] = high * (k * (ONE + a * old[c]) if x > 0 else _exp(x * k))
    total = ONE
    for _ in range(MAX_STEPS):
        for c in range(classes):
            log_q[c] = lead = u[c] - _log(q[c])
            d[c] = weight * q[c]
            h[c] = weight * (q[c] - old[c] + q[c] * lead)
        _eliminate(s, own)
        left = excess = gain = total = ZERO
        for c in range(classes):
            x = log_q[c] - mean[c]
            # Growth is linear and decay exponential, so that neither overshoots.
            new = max(q[c] * (ONE + x if x > 0 else _exp(x)), TINY)
            size, moved = min(x * x, ONE), new - old[c]
            left += max(q[c], new) * size * size
            excess += new - q[c] * (ONE + x) if x < f32(-0.01) else ZERO
            gain += moved * moved * (weight * own * s.leaf_variance[c] + ONE / (new + old[c]))
            q[c] = new
            total += new
        if left + weight * (own * s.deepest + s.intercept) * excess * excess <= FORCING * gain:
            break
    for c in range(classes):
        q[c] /= total


@bare
def _round(q: Array, classes: int, slots: int, offset: float) -> None:
    """Leave at most `slots` entries of q, with each entry's expected value unchanged.

    Small entries become 0 or one quantum. They are drawn at even steps along the classes, which
    keeps their sum, and nearly that of every run of neighbours.
    """
    quantum = ONE / f32(slots - 1)
    for _ in range(4):
        rest = large = ZERO
        for c in range(classes):
            rest += q[c] if q[c] < quantum else ZERO
            large += ZERO if q[c] < quantum else ONE
        limit, quantum = quantum, max(rest / max(f32(slots - 1) - large, ONE), f32(1e-12))
    due = offset * quantum
    for c in range(classes):
        if q[c] < limit:
            due -= q[c]
            q[c] = 0
            while due < 0:
                q[c] += quantum
                due += quantum


@bare
def fit_rows(
    s: State,
    block: Block,
    targets: tuple[Array, Array, Array],
    weights: Array,
    proba: Array,
    places: Array,
    slots: int,
    least: float,
) -> tuple[float, float, float]:
    """Step on each row whose gap exceeds `least`. Row k's π is proba[places[k]].

    Gives the rows' loss, their ½ α·u and their duality gap, each as it was before the step.
    With `slots`, π is rounded to that many entries.
    """
    pointers, labels, shares = targets
    u, q, change, classes = s.work[U], s.work[Q], s.work[CHANGE], proba.shape[1]
    loss = penalty = gaps = 0.0
    for k in range(len(block.rows)):
        i, old = block.rows[k], proba[places[k]]
        weight, lump = f32(weights[i]), ZERO
        for c in range(classes):
            change[c] = -weight * old[c]
        for at in range(pointers[i], pointers[i + 1]):
            change[labels[at]] += weight * f32(shares[at])
        _read(s, block, k, k if least < np.inf else 0)
        if slots:
            bits = as_bits(ONE / f32(2 * slots))
            for c in range(classes):
                bits = min(bits, as_bits(old[c] if old[c] > 0 else ONE))
            lump = f32(2.5) * as_bits(i32(bits))
        product = ZERO
        for c in range(classes):
            product += change[c] * u[c]
        gap = _measure(s, old, lump)
        for at in range(pointers[i], pointers[i + 1]):
            loss -= weight * shares[at] * u[labels[at]]
        penalty, gaps = penalty + product / 2, gaps + weight * gap
        if weight * gap <= least:
            continue
        _best_row(s, old, weight, s.diagonal[i])
        if slots:
            _round(q, classes, slots, f32((i + 0.5) * 0.6180339887498949 % 1))
        for c in range(classes):
            change[c] = weight * (old[c] - q[c])
            old[c] = q[c]
        _write(s, block, k)
    return loss, penalty, gaps


@bare
def adjoint_rows(
    s: State, block: Block, weights: Array, proba: Array, f: Array, g: Array
) -> tuple[float, float]:
    """Block Gauss–Seidel on (I + WK) f = g. Gives the squared sizes of the steps and of f − g."""
    u, d, h, mean, change = s.work[U], s.work[D], s.work[H], s.work[MEAN], s.work[CHANGE]
    moved = size = 0.0
    for k in range(len(block.rows)):
        i = block.rows[k]
        weight, own, step, energy = f32(weights[i]), f[i], ZERO, ZERO
        for c in range(len(own)):
            change[c] = own[c]
        _read(s, block, k, k)
        for c in range(len(own)):
            change[c] = own[c] - g[i, c]
            d[c] = weight * max(proba[i, c], TINY)
            h[c] = -change[c] - d[c] * u[c]
            energy -= change[c] * u[c]
        _eliminate(s, s.diagonal[i])
        for c in range(len(own)):
            change[c] = h[c] - d[c] * mean[c]
            own[c] += change[c]
            step += change[c] * mean[c]
        _write(s, block, k)
        moved, size = moved + step, size + energy
    return moved, size


@bare
def pack(proba: Array, rows: Array, values: Array, kept: Array) -> None:
    """Store the non-zeros of rounded rows, and their classes."""
    for k in range(len(rows)):
        i, count = rows[k], 0
        for c in range(proba.shape[1]):
            if proba[k, c] > 0 and count < kept.shape[1]:
                values[i, count], kept[i, count] = proba[k, c], c
                count += 1
        for slot in range(count, kept.shape[1]):
            values[i, slot] = 0


@bare
def unpack(proba: Array, rows: Array, values: Array, kept: Array) -> None:
    for k in range(len(rows)):
        for slot in range(kept.shape[1]):
            proba[k, kept[rows[k], slot]] += values[rows[k], slot]
