"""The row solver's compiled loops, all in float32.

Row i's coefficients are α = ω(y − π), for a distribution π. Its own logits have the prior
covariance A = M_ii B + σ² I, with B that of the tree. A step seeks the best π with all other rows
held still, which equals the softmax of its new logits. `_safe_share` then cuts the step to a length
that is certain to raise the dual, so the search for it may be inexact.

What is stored is α, and what is computed is its change. A row that stands for thousands of equal
ones has a tiny α, which π's seven digits could not express.

They share one file because Numba's cache does not notice an edit to a function in another.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import ndarray as Array

from coverleaf.compiling import njit
from coverleaf.kernel.labels import Targets
from coverleaf.kernel.vectors import as_bits, widest

# These loops allocate nothing, and counting references to arrays would take a third of their time.
bare = njit(cache=True, nogil=True, fastmath=True, error_model="numpy", _nrt=False)

ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)
TINY = f32(1e-18)  # the least probability, which keeps denormals out
MAX_STEPS = 30  # Newton steps on one row
FORCING = f32(0.1)  # they end when what they leave undone is this share of what they gain
SLIGHT = f32(0.2)  # a class or subtree matters if its probability times its variance exceeds this
WORK = U, P, Q, LEAD, D, H, MEAN, KEEP, UP, OWN, CHANGE, MIXED, OLD, HIGH, STEP = range(15)
NODE_WORK = TRUST, VALUE, MASS, OLD_MASS, OPEN, FACTOR = range(6)


class RowTree(NamedTuple):
    """Parents come before their children. Leaves of no variance pad it to whole vectors."""

    leaf_parent: Array
    inner_parent: Array
    leaf_variance: Array
    inner_variance: Array
    work: Array  # rows of scratch over the leaves
    nodes: Array  # and over the inner nodes


class State(NamedTuple):
    """The kernel, and the sums over rows from which any row's logits can be read."""

    tree: RowTree
    reach: Array  # of an inner node: the most variance on a path from it to a leaf
    few: RowTree  # room for the part of the tree that matters to one row
    origin: Array  # which leaves and inner nodes that part has, and each inner node's place in it
    pointers: Array  # these three are the sparse features, as a CSR matrix
    words: Array
    values: Array
    alone: Array  # the part of M_ii that is in no sum
    diagonal: Array
    intercept: np.float32
    sums: Array  # XᵀαB, and in the last row σ² Σα


class Block(NamedTuple):
    """Some rows, with what the dense terms say of them. The matrices are empty if none does."""

    rows: Array
    given: Array  # their logits when the block began
    gram: Array  # the kernel among them, if they are to change
    changes: Array  # filled here: the change in each row's αB
    places: Array  # 0, 1, 2, …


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
def _to_parents(parent: Array, x: Array, node: Array) -> None:
    """node = x summed by parent, from eight places in turn, so that no sum waits for the last."""
    widest()
    if len(node) == 1:
        total = ZERO
        for c in range(len(parent)):
            total += x[c]
        node[0] = total
        return
    for n in range(len(node)):
        node[n] = 0
    step = np.uint64(len(parent) // 8)
    for a in range(step):
        b, c = a + step, a + step + step
        d, e = b + step + step, c + step + step
        f, g, h = e + step, e + step + step, e + step + step + step
        to = parent[a], parent[b], parent[c], parent[d], parent[e], parent[f], parent[g], parent[h]
        values = x[a], x[b], x[c], x[d], x[e], x[f], x[g], x[h]
        for j in range(8):
            node[to[j]] += values[j]


@bare
def _from_parents(parent: Array, node: Array, x: Array) -> None:
    if len(node) == 1:
        value = node[0]
        for c in range(len(parent)):
            x[c] = value
    else:
        for c in range(len(parent)):
            x[c] = node[parent[c]]


@bare
def _mix(t: RowTree) -> None:
    """work[MIXED] = B · work[CHANGE]."""
    widest()
    x, out, node = t.work[CHANGE], t.work[MIXED], t.nodes[VALUE]
    _to_parents(t.leaf_parent, x, node)
    for n in range(len(node) - 1, 0, -1):
        node[t.inner_parent[np.uint64(n)]] += node[np.uint64(n)]
    node[0] = 0
    for n in range(np.uint64(1), np.uint64(len(node))):
        node[n] = node[n] * t.inner_variance[n] + node[t.inner_parent[n]]
    _from_parents(t.leaf_parent, node, out)
    for c in range(len(x)):
        out[c] += t.leaf_variance[c] * x[c]


@bare
def _eliminate(t: RowTree, own: float, intercept: float) -> float:
    """work[MEAN] = m = A e + λ, where e = h − D∘m sums to zero. Gives λ.

    This is Gaussian inference on the tree with a free root: one pass up, and one down.
    """
    widest()
    d, h, mean, keep, up, mine = (
        t.work[D],
        t.work[H],
        t.work[MEAN],
        t.work[KEEP],
        t.work[UP],
        t.work[OWN],
    )
    inner, leaves = len(t.inner_parent), len(t.leaf_parent)
    trust, value = t.nodes[TRUST, :inner], t.nodes[VALUE, :inner]
    for c in range(leaves):
        k = ONE / (ONE + (own * t.leaf_variance[c] + intercept) * d[c])
        keep[c], up[c], mine[c] = k, d[c] * k, h[c] * k
    _to_parents(t.leaf_parent, up, trust)
    _to_parents(t.leaf_parent, mine, value)
    for back in range(inner - 1, 0, -1):
        n = np.uint64(back)
        variance, parent, below, pull = (
            own * t.inner_variance[n],
            t.inner_parent[n],
            trust[n],
            value[n],
        )
        k = ONE / (ONE + variance * below)
        trust[parent] += below * k
        value[parent] += pull * k
        trust[n], value[n] = k, pull * k * variance
    value[0] /= trust[0]
    for n in range(np.uint64(1), np.uint64(inner)):
        value[n] += trust[n] * value[t.inner_parent[n]]
    _from_parents(t.leaf_parent, value, mean)
    for c in range(leaves):
        mean[c] = keep[c] * mean[c] + (own * t.leaf_variance[c] + intercept) * mine[c]
    return value[0]


@bare
def _add(out: Array, scale: float, x: Array) -> None:
    widest()
    for c in range(len(x)):
        out[c] += scale * x[c]


@bare
def _add_rows(out: Array, scales: Array, rows: Array, matrix: Array) -> None:
    """out += scales · matrix[rows], four at a time, which memory serves faster."""
    widest()
    out = out[: matrix.shape[1]]
    fours = len(rows) - len(rows) % 4
    for k in range(0, fours, 4):
        w, x, y, z = matrix[rows[k]], matrix[rows[k + 1]], matrix[rows[k + 2]], matrix[rows[k + 3]]
        a, b, d, e = scales[k], scales[k + 1], scales[k + 2], scales[k + 3]
        for c in range(len(out)):
            out[c] += a * w[c] + b * x[c] + d * y[c] + e * z[c]
    for k in range(fours, len(rows)):
        _add(out, scales[k], matrix[rows[k]])


@bare
def _read(s: State, block: Block, k: int) -> None:
    """work[U] = the logits of the block's row k, whose α is in work[CHANGE]."""
    widest()
    u, i, shift = s.tree.work[U], block.rows[k], s.sums[len(s.sums) - 1]
    for c in range(len(u)):
        u[c] = shift[c]
    start, stop = s.pointers[i], s.pointers[i + 1]
    _add_rows(u, s.values[start:stop], s.words[start:stop], s.sums)
    if s.alone[i] > 0:
        _mix(s.tree)
        _add(u, s.alone[i], s.tree.work[MIXED])
    if len(block.given):
        _add(u, ONE, block.given[k])
    if len(block.gram):
        _add_rows(u, block.gram[k], block.places[:k], block.changes)


@bare
def _write(s: State, block: Block, k: int) -> None:
    """Add work[CHANGE], which B takes to work[MIXED], to the α of the block's row k."""
    i, mixed = block.rows[k], s.tree.work[MIXED]
    for at in range(s.pointers[i], s.pointers[i + 1]):
        _add(s.sums[s.words[at]], s.values[at], mixed)
    _add(s.sums[len(s.sums) - 1], s.intercept, s.tree.work[CHANGE])
    if len(block.changes):
        _add(block.changes[k], ONE, mixed[: block.changes.shape[1]])


@bare
def transfer(s: State, block: Block, alpha: Array, logits: Array) -> None:
    """Write the rows' `alpha` to the sums or, if `logits` has room, read their logits."""
    u, change = s.tree.work[U], s.tree.work[CHANGE]
    for k in range(len(block.rows)):
        for c in range(alpha.shape[1]):
            change[c] = alpha[k, c]
        if len(logits):
            _read(s, block, k)
            for c in range(alpha.shape[1]):
                logits[k, c] = u[c]
        else:
            _mix(s.tree)
            _write(s, block, k)


@bare
def _load(t: RowTree, targets: Targets, i: int, weight: float, alpha: Array) -> None:
    """work[CHANGE] = row i's α, and work[OLD] = its π."""
    widest()
    pointers, labels, shares = targets
    old, change, scale = t.work[OLD], t.work[CHANGE], ONE / weight
    for c in range(len(alpha)):
        change[c], old[c] = alpha[c], max(-alpha[c] * scale, ZERO)
    for at in range(pointers[i], pointers[i + 1]):
        old[labels[at]] = max(f32(shares[at] - alpha[labels[at]] / np.float64(weight)), ZERO)


@bare
def _measure(t: RowTree, classes: int) -> float:
    """Turn work[U] into log p, with p in work[P]. Gives KL(π ‖ p), for the π in work[OLD]."""
    widest()
    u, p, old = t.work[U], t.work[P], t.work[OLD]
    for c in range(classes, len(u)):
        u[c] = -1e6
    # Compared as integers, since a maximum of floats does not vectorise.
    bits = i32(-(2**31))
    for c in range(len(u)):
        bits = max(bits, _in_order(as_bits(u[c])))
    top, total = as_bits(_in_order(bits)), ZERO
    for c in range(len(u)):
        # A floor here would let hopeless classes, or the padding, grow once the others fall.
        p[c] = _exp(u[c] - top) if u[c] - top > f32(-40) else ZERO
        total += p[c]
    norm, gap = top + _log(total), ZERO
    for c in range(len(u)):
        log_p, share, was = u[c] - norm, p[c] / total, old[c]
        u[c], p[c], x = log_p, share, log_p - _log(was)
        # The series has no cancellation, which would hide a small gap.
        near = was * x * x * (HALF + x * f32(1 / 6))
        gap += near if abs(x) < f32(0.05) else share - was - was * x
    return gap


@bare
def _expm1(x: float) -> float:
    return x * (ONE + HALF * x) if x > f32(-0.01) else _exp(x) - ONE


@bare
def _newton(t: RowTree, deepest: float) -> None:
    """work[Q] = the best π under a tree whose covariance is ωA, and work[STEP] = the way there.

    The steps are damped class by class.
    """
    u, p, q, old, lead = t.work[U], t.work[P], t.work[Q], t.work[OLD], t.work[LEAD]
    d, h, mean, step, classes = t.work[D], t.work[H], t.work[MEAN], t.work[STEP], len(t.leaf_parent)
    for c in range(classes):  # as if each class were alone, from the larger of p and old
        x, k = u[c] - _log(old[c]), ONE / (ONE + t.leaf_variance[c] * max(p[c], old[c]))
        step[c] = k * (p[c] - old[c]) if p[c] > old[c] else old[c] * _expm1(min(x, ZERO) * k)
        q[c] = max(old[c] + step[c] if p[c] > old[c] else old[c] * _exp(x * k), TINY)
    total = ZERO
    for _ in range(MAX_STEPS):
        for c in range(classes):
            x = u[c] - _log(q[c])
            lead[c], d[c], h[c] = x, q[c], step[c] + q[c] * x
        _eliminate(t, ONE, ZERO)
        left = excess = gain = total = ZERO
        for c in range(classes):
            # Growth is linear and decay exponential, so that neither overshoots.
            x = lead[c] - mean[c]
            is_linear, wanted = x > f32(-0.01), min(q[c] * _exp(x), ONE)
            more = q[c] * x if is_linear else wanted - q[c]
            # A class that an earlier step crushed is far from done, however small it still is.
            left += max(q[c], wanted) * min(x * x, ONE) ** 2
            excess += more - q[c] * x
            q[c] = max(q[c] + more if is_linear else wanted, TINY)
            step[c] += more
            moved = abs(step[c]) + f32(1e-12)
            gain += moved * moved * (t.leaf_variance[c] + ONE / (q[c] + old[c]))
            total += step[c]
        # A wrong move claims a large gain too, so none counts for more than 1.
        if left + deepest * excess * excess <= FORCING * min(gain, ONE):
            break
    for c in range(classes):
        q[c] /= ONE + total
        step[c] -= q[c] * total


@bare
def _narrow(s: State, own: float, intercept: float) -> tuple[RowTree, int]:
    """The part of the tree in which the row moves its own logits, and its number of real leaves.

    Under each of its inner nodes, one more leaf stands for all that was left out there.
    """
    widest()
    t, few = s.tree, s.few
    p, old, high, rest, old_rest = t.work[P], t.work[OLD], t.work[HIGH], t.work[UP], t.work[OWN]
    mass, old_mass, is_open = t.nodes[MASS], t.nodes[OLD_MASS], t.nodes[OPEN]
    leaves, opened, place, marks = s.origin[0], s.origin[1], s.origin[2], t.work[KEEP]
    for c in range(len(p)):
        matters = (own * t.leaf_variance[c] + intercept) * high[c] > SLIGHT
        rest[c], old_rest[c] = ZERO if matters else p[c], ZERO if matters else old[c]
        marks[c] = ONE if matters else ZERO
    _to_parents(t.leaf_parent, rest, mass)
    _to_parents(t.leaf_parent, old_rest, old_mass)
    real = inner = np.uint64(0)
    for c in range(len(p)):
        if as_bits(marks[c]):
            leaves[real], is_open[t.leaf_parent[c]] = c, 1
            real += np.uint64(1)
    for back in range(len(mass) - 1, -1, -1):
        n = np.uint64(back)
        parent = t.inner_parent[n]
        if is_open[n] or (own * s.reach[n] + intercept) * max(mass[n], old_mass[n]) > SLIGHT:
            opened[inner], is_open[n], is_open[parent] = n, 1, 1
            inner += np.uint64(1)
        else:
            mass[parent] += mass[n]
            old_mass[parent] += old_mass[n]

    count, nodes = np.int64(real), np.int64(inner)
    size = (count + nodes + 7) // 8 * 8
    for k in range(nodes):
        n, j = opened[nodes - 1 - k], count + k
        place[n] = k
        few.inner_parent[k], few.inner_variance[k] = (
            place[t.inner_parent[n]],
            own * t.inner_variance[n],
        )
        few.leaf_parent[j], few.leaf_variance[j] = k, 0
        few.work[P, j], few.work[OLD, j] = mass[n], old_mass[n]
        # A leaf that stands for nothing must take no probability, however far the others fall.
        few.work[U, j] = _log(mass[n]) if mass[n] > 0 else f32(-1e6)
    for j in range(count):
        c = leaves[j]
        few.leaf_parent[j] = place[t.leaf_parent[c]]
        few.leaf_variance[j] = own * t.leaf_variance[c] + intercept
        few.work[P, j], few.work[OLD, j], few.work[U, j] = p[c], old[c], t.work[U, c]
    for j in range(count + nodes, size):
        few.leaf_parent[j], few.leaf_variance[j] = 0, 0
        few.work[P, j], few.work[OLD, j], few.work[U, j] = 0, 0, -1e6
    parents = few.leaf_parent[:size], few.inner_parent[:nodes]
    return RowTree(*parents, few.leaf_variance, few.inner_variance, few.work, few.nodes), count


@bare
def _best_row(s: State, own: float, intercept: float) -> None:
    """work[Q] = the row's best π and work[STEP] the way there, where ωA = own · B + intercept · I.

    Newton's method runs on the few classes that matter. The others follow p, times a factor for
    the subtree that they lie in. If some of them then matter too, it runs again.
    """
    widest()
    t, slight = s.tree, f32(3) * SLIGHT
    p, q, high, old, step = t.work[P], t.work[Q], t.work[HIGH], t.work[OLD], t.work[STEP]
    mass, is_open, factor = t.nodes[MASS], t.nodes[OPEN], t.nodes[FACTOR]
    for c in range(len(p)):
        high[c] = max(p[c], old[c])
    for n in range(len(is_open)):
        is_open[n] = n == 0
    missed = 1
    while missed:
        few, count = _narrow(s, own, intercept)
        _newton(few, own * s.reach[0] + intercept)
        missed = 0
        for n in range(len(factor)):
            if is_open[n]:
                factor[n] = few.work[Q, count + s.origin[2, n]] / max(mass[n], f32(1e-30))
            else:
                factor[n] = factor[t.inner_parent[n]]
                if (own * s.reach[n] + intercept) * factor[n] * mass[n] > slight:
                    is_open[n], missed = 1, 1
        _from_parents(t.leaf_parent, factor, q)
        rest, grown = t.work[UP], ZERO
        for c in range(len(p)):
            new = q[c] * rest[c]
            q[c], step[c], high[c] = new, new - old[c], max(high[c], new)
            grown += ONE if (own * t.leaf_variance[c] + intercept) * new > slight else ZERO
        missed += grown > 0
        for j in range(count):
            q[s.origin[0, j]], step[s.origin[0, j]] = few.work[Q, j], few.work[STEP, j]


@bare
def _safe_share(t: RowTree, classes: int, weight: float, own: float, intercept: float) -> float:
    """The share of work[STEP] to take, or 0 if none is certain to raise the dual.

    A share s of the step d from π to q raises it by ω (KL(π ‖ p) − KL(π + sd ‖ p) − s² b / 2),
    where b = ω d·Ad. KL is convex, so that is at least ω (s a − s² b / 2) for any
    a ≤ KL(π ‖ p) − KL(q ‖ p). That is positive up to s = 2a / b, and greatest at half of it.

    Leaves the whole step's change of α in work[CHANGE], and B times it in work[MIXED].
    """
    widest()
    u, q, old, step = t.work[U], t.work[Q], t.work[OLD], t.work[STEP]
    change, mixed, a, b = t.work[CHANGE], t.work[MIXED], ZERO, ZERO
    for c in range(classes):
        change[c] = -weight * step[c]
        a += step[c] * (u[c] - _log(q[c]) + HALF * step[c] / max(q[c], old[c], TINY))
    _mix(t)
    for c in range(classes):
        b -= step[c] * (own * mixed[c] + intercept * change[c])
    return (ONE if a >= b else a / b) if a > 0 else ZERO


@bare
def fit_rows(
    s: State,
    block: Block,
    targets: Targets,
    weights: Array,
    alpha: Array,
    step: bool,
    gaps: Array,
) -> tuple[float, float]:
    """Measure each row, and with `step` give it a better α.

    Gives the rows' loss and their ½ α·u, and fills in their duality gaps, all as they were before
    the step.
    """
    widest()
    pointers, labels, shares = targets
    t, classes = s.tree, alpha.shape[1]
    u, p, change, mixed = t.work[U], t.work[P], t.work[CHANGE], t.work[MIXED]
    loss = penalty = 0.0
    for k in range(len(block.rows)):
        i, product = block.rows[k], ZERO
        weight, own, mine = f32(weights[i]), s.diagonal[i], alpha[i]
        _load(t, targets, i, weight, mine)
        _read(s, block, k)
        for c in range(classes):
            product += mine[c] * u[c]
        gaps[i] = weight * _measure(t, classes)
        for at in range(pointers[i], pointers[i + 1]):
            loss -= weight * shares[at] * u[labels[at]]
        penalty += product / 2
        if not (step and gaps[i] > 0):
            continue
        _best_row(s, weight * own, weight * s.intercept)
        share = _safe_share(t, classes, weight, own, s.intercept)
        if share == 0:  # the way to p always leads uphill
            for c in range(classes):
                t.work[Q, c], t.work[STEP, c] = p[c], p[c] - t.work[OLD, c]
            share = _safe_share(t, classes, weight, own, s.intercept)
        for c in range(classes):
            change[c], mixed[c] = share * change[c], share * mixed[c]
            mine[c] += change[c]
        _write(s, block, k)
    return loss, penalty


@bare
def adjoint_rows(
    s: State, block: Block, targets: Targets, weights: Array, alpha: Array, f: Array
) -> tuple[float, float]:
    """Block Gauss–Seidel on f + WK(f + g) = 0, for sums that hold f + g.

    Gives the squared sizes of the steps and of f.
    """
    widest()
    work = s.tree.work
    u, d, h, mean, change, mixed = work[U], work[D], work[H], work[MEAN], work[CHANGE], work[MIXED]
    moved = size = 0.0
    for k in range(len(block.rows)):
        i = block.rows[k]
        weight, own, mine, step, energy = f32(weights[i]), s.diagonal[i], f[i], ZERO, ZERO
        _load(s.tree, targets, i, weight, alpha[i])
        for c in range(len(mine)):
            change[c] = mine[c]
        _read(s, block, k)
        for c in range(len(mine)):
            d[c] = weight * max(work[OLD, c], TINY)
            h[c] = -mine[c] - d[c] * u[c]
            energy -= mine[c] * u[c]
        shift = _eliminate(s.tree, own, s.intercept)
        for c in range(len(mine)):
            change[c] = e = h[c] - d[c] * mean[c]
            mine[c] += e
            step += e * mean[c]
        if own * s.reach[0] > s.intercept:  # else too few digits of the mean are B's
            for c in range(len(mine)):
                mixed[c] = (mean[c] - shift - s.intercept * change[c]) / own
        else:
            _mix(s.tree)
        _write(s, block, k)
        moved, size = moved + step, size + energy
    return moved, size


@bare
def undone(
    t: RowTree, rows: Array, targets: Targets, weights: Array, alpha: Array, f: Array, u: Array
) -> float:
    """f·(u − log π) over these rows."""
    widest()
    total, old = 0.0, t.work[OLD]
    for i in rows:
        _load(t, targets, i, f32(weights[i]), alpha[i])
        row = ZERO
        for c in range(f.shape[1]):
            row += f[i, c] * (u[i, c] - _log(old[c]))
        total += row
    return total


@bare
def restrain(targets: Targets, weights: Array, alpha: Array, most: Array) -> None:
    """Change any α in place so that each row's π = y − α/ω is a distribution. `most` is scratch."""
    widest()
    pointers, labels, shares = targets
    for i in range(len(alpha)):
        mine, above, below = alpha[i], ZERO, ZERO
        for c in range(len(mine)):
            most[c] = 0
        for at in range(pointers[i], pointers[i + 1]):
            most[labels[at]] = weights[i] * shares[at]
        for c in range(len(mine)):
            mine[c] = min(mine[c], most[c])
            above += max(mine[c], ZERO)
            below -= min(mine[c], ZERO)
        both = min(above, below)
        up, down = both / max(above, TINY), both / max(below, TINY)
        for c in range(len(mine)):
            mine[c] *= up if mine[c] > 0 else down
