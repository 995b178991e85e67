"""The row solver: coordinate ascent on the dual of Φ, one row at a time.

Where the kernel is near its diagonal, as for text, a few sweeps over the rows do what takes
Newton's method a hundred products. A sweep costs about as much as one product.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.labels import Labels
from coverleaf.kernel.operators.covariance import Covariance
from coverleaf.kernel.solvers import row_loops as loops
from coverleaf.kernel.solvers.base import Outcome, Report, allowed_gap
from coverleaf.kernel.solvers.row_loops import Block, RowTree, State
from coverleaf.kernel.threads import stop_if_abandoned
from coverleaf.kernel.vectors import aligned

SWEEPS_A_STEP = 10  # how many sweeps count as one of `max_iter`
DENSE_BLOCK = 128  # rows for which BLAS reads and writes the dense terms at once
BLOCK = 1 << 18  # rows times classes in a block, if no term is dense
ROUNDED_TOL = 1e-3  # rounded coefficients come no nearer to the minimum
SKIP = 0.1  # a row is left alone while its gap is under this share of the mean
STALL = 15  # sweeps in which a rounded fit's gap must fall by a tenth, or it gives up
AGAIN = 3  # further visits, after a sweep, to the rows whose gap was above the mean


class Logits:
    """u = Kα for an α that changes row by row, held as sums over the rows.

    Unless it is to be `lean`, the words that a row has alone get a sum too, which saves time.
    """

    def __init__(self, kernel: Covariance, lean: bool = False) -> None:
        self.classes, terms = kernel.prior.classes, kernel.terms
        scaled = [m.words * np.float32(np.sqrt(w)) for w, m in terms if m.words is not None]
        diagonal = np.asarray(sum(w * m.diagonal for w, m in terms), np.float32)
        alone = (np.zeros_like(diagonal) + sum(w * m.alone for w, m in terms)).astype(np.float32)
        own = sparse.diags_array(np.sqrt(alone), format="csr")[:, [] if lean else alone > 0]
        words = sparse.hstack([*scaled, own], format="csr")
        tree, reach = _padded(*kernel.prior.short_tree(kernel.variance))
        room = len(tree.leaf_parent) + len(reach)
        self.state = State(
            tree,
            reach,
            _padded(*(np.zeros(room, part.dtype) for part in tree[:4]))[0],
            np.zeros((3, room), np.uint32),
            words.indptr.astype(np.uint64),
            words.indices.astype(np.uint32),
            words.data.astype(np.float32),
            alone * lean,
            diagonal,
            np.float32(kernel.intercept),
            aligned(words.shape[1] + 1, len(tree.leaf_parent), np.dtype(np.float32)),
        )
        self.dense = [
            (w, m, np.zeros((m.depth, self.classes), np.float32)) for w, m in terms if m.depth
        ]
        self.step = DENSE_BLOCK if self.dense else max(1, BLOCK // self.classes)
        self.none = np.empty((0, self.classes), np.float32)

    def blocks(self, rows: Array, read: bool = True, write: bool = True) -> Iterator[Block]:
        """The rows, some at a time. The caller's changes to one block are seen by the next."""
        for start in range(0, len(rows), self.step):
            stop_if_abandoned()
            some, given, gram = rows[start : start + self.step], self.none, self.none
            if self.dense and read:
                parts = [(w, *matrix.read(some, sums)) for w, matrix, sums in self.dense]
                given = np.asarray(sum(w * logits for w, logits, _ in parts))
                gram = np.ascontiguousarray(sum(w * among for w, _, among in parts))
            changes = np.zeros((len(some) if self.dense else 0, self.classes), np.float32)
            yield Block(some, given, gram, changes)
            for _, matrix, sums in self.dense if write else ():
                matrix.write(some, sums, changes)

    def add(self, rows: Array, alpha: Callable[[Array], Array]) -> None:
        """Add `alpha(some rows)` to those rows' α."""
        for block in self.blocks(rows, read=False):
            loops.transfer(self.state, block, alpha(block.rows), self.none)

    def read(self, rows: Array, alpha: Callable[[Array], Array]) -> Array:
        """u at these rows. `alpha` gives their own α, which is not all in the sums."""
        u, start = np.empty((len(rows), self.classes), np.float32), 0
        for block in self.blocks(rows, write=False):
            loops.transfer(self.state, block, alpha(block.rows), u[start : start + self.step])
            start += self.step
        return u


def _padded(
    leaf_parent: Array, inner_parent: Array, leaf: Array, inner: Array
) -> tuple[RowTree, Array]:
    """The tree with these parents and variances, and the `reach` of its inner nodes."""
    reach, pad = np.zeros_like(inner), (0, -len(leaf) % 16)
    np.maximum.at(reach, leaf_parent, leaf + inner[leaf_parent])
    for _ in range(len(inner)):
        before = reach.copy()
        np.maximum.at(reach, inner_parent, before + inner[inner_parent])
        if np.array_equal(before, reach):
            break
    work = aligned(len(loops.WORK), len(leaf) + pad[1], leaf.dtype)
    nodes = np.zeros((len(loops.NODE_WORK), len(inner)), leaf.dtype)
    return RowTree(
        np.pad(leaf_parent, pad), inner_parent, np.pad(leaf, pad), inner, work, nodes
    ), reach


def _merged(kinds: Array, labels: Labels, weights: Array) -> tuple[Array, Labels, Array]:
    """Each row's leader, and labels and weights in which a leader stands for all rows equal to it.

    Equal rows have one π at the minimum, but steps on each in turn take as many sweeps to find it
    as the variance is large.
    """
    every, used = np.arange(len(weights)), np.flatnonzero(weights)
    _, first, kind = np.unique(kinds[used], return_index=True, return_inverse=True)
    leader = every.copy()
    leader[used] = used[first][kind]
    if len(first) == len(used):
        return leader, labels, weights
    total = np.bincount(leader, weights, len(weights))
    means = sparse.csr_array(
        (weights[used] / total[leader[used]], (leader[used], used)), (len(every),) * 2
    )
    shares = (means + sparse.diags_array(1.0 * (total == 0))) @ labels.shares
    return leader, replace(labels, shares=sparse.csr_array(shares)), total.astype(weights.dtype)


class RowFit:
    """One fit, as each row's π, where α = ω(y − π). It starts from α = 0, or from the π in `start`.

    With `slots`, a row keeps only that many classes, and its small entries are rounded at random
    without bias. Cutting them off would not do, since they add up.
    """

    def __init__(
        self,
        kernel: Covariance,
        labels: Labels,
        weights: Array,
        slots: int = 0,
        start: Array | None = None,
    ) -> None:
        self.own_shares, self.own_weights = labels.shares.astype(np.float32), weights
        kinds = np.arange(len(weights)) if slots else kernel.kinds  # rounding harms a heavy row
        self.leader, labels, weights = _merged(kinds, labels, weights)
        self.kernel, self.weights, self.slots = kernel, weights, slots
        self.targets, self.shares = labels.targets, labels.shares.astype(np.float32)
        self.rows = np.flatnonzero(weights)
        self.random = np.random.default_rng(0)
        if slots:
            self.proba = np.zeros((len(weights), slots), np.float32)
            self.kept = np.zeros((len(weights), slots), np.int32)
        else:
            self.proba = self.shares.toarray() if start is None else start.copy()
        self.gaps, self.is_zero = np.zeros(len(weights)), bool(slots) or start is None

    def alpha(self, rows: Any) -> Array:
        weights, own = self.weights[rows].astype(np.float32), self.shares[rows].tocoo()
        alpha = self._proba(rows) * -weights[:, None]
        alpha[own.row, own.col] += own.data * weights[own.row]
        return alpha

    def shrink(self, factor: float) -> None:
        """Multiply a dense α by a factor under 1."""
        own = self.shares.tocoo()
        self.proba *= np.float32(factor)
        self.proba[own.row, own.col] += own.data * np.float32(1 - factor)

    def solve(
        self, tol: float, max_steps: int, report: Report | None = None
    ) -> tuple[Outcome, Logits]:
        """Sweep until the duality gap, Σ ω KL(π ‖ softmax(u)), is within `tol` of Φ.

        A sweep meets each row's gap at another time, so its sum only says when to measure the
        real one. A fit that reports to nobody is a fold's, for which that sum is enough.
        """
        logits = Logits(self.kernel, lean=bool(self.slots))
        if not self.is_zero:
            logits.add(self.rows, self.alpha)
        tol, least, last = max(tol, ROUNDED_TOL if self.slots else 0), 0.0, 0.0
        mark = np.inf, 0  # the last gap that was a tenth under the one before, and its sweep
        for sweep in range(1, SWEEPS_A_STEP * max_steps + 1):
            fit = self._sweep(logits, least, tol, sweep)
            if report:
                report(fit)
            if not self.is_zero:  # near-duplicates hold most of the gap, and need the most steps
                mean = fit.gap / max(1, len(self.rows))
                hard, least = self.rows[self.gaps[self.rows] > mean], SKIP * mean
                for _ in range(AGAIN):
                    self._visit(logits, self.random.permutation(hard), least)
            # The gap by now, if it goes on falling at nearly the same rate.
            ahead = fit.gap * (min(1, fit.gap / last) ** 0.75 if last else 1)
            last, self.is_zero = 0.0 if self.is_zero else fit.gap, False
            if ahead <= fit.allowed:
                fit = self._sweep(logits, np.inf, tol, sweep) if report else fit
                if not report or fit.converged:
                    return fit._replace(converged=True), logits
            mark = (fit.gap, sweep) if fit.gap < 0.9 * mark[0] else mark
            if self.slots and sweep >= mark[1] + STALL:
                break
        return self._sweep(logits, np.inf, tol, sweep), logits

    def coefficients(self) -> Any:
        """α, of (rows, classes): dense, or CSR if it is rounded. This ends the fit."""
        weights, shares = self.own_weights.astype(np.float32)[:, None], self.own_shares
        if self.slots:
            starts = np.arange(len(weights) + 1) * self.slots
            proba = self.proba.ravel(), self.kept.ravel(), starts
            alpha = shares - sparse.csr_array(proba, shares.shape)
            return sparse.csr_array(alpha.multiply(weights))
        alpha, own = self.proba, shares.tocoo()
        led = np.flatnonzero(self.leader != np.arange(len(weights)))
        alpha[led] = alpha[self.leader[led]]
        alpha[own.row, own.col] -= own.data
        return np.multiply(alpha, -weights, out=alpha)

    def _sweep(self, logits: Logits, least: float, tol: float, count: int) -> Outcome:
        began = perf_counter()
        loss, penalty = self._visit(logits, self.random.permutation(self.rows), least)
        self.kernel.seconds.append(perf_counter() - began)
        gap = float(self.gaps.sum())
        if not np.isfinite(loss + penalty + gap):
            raise ValueError("The fit overflowed: scale the features, or lower the variance.")
        allowed = float(allowed_gap(tol, loss + penalty, penalty))
        return Outcome(loss + penalty, gap, allowed, count, gap <= allowed)

    def _visit(self, logits: Logits, rows: Array, least: float) -> list[float]:
        """Step on those of the rows whose gap exceeds `least`. Gives their loss and ½ α·u."""
        totals, write = np.zeros(2), least < np.inf
        for block in logits.blocks(rows, write=write):
            proba, places = self.proba, block.rows
            if self.slots:
                proba, places = self._proba(block.rows), np.arange(len(block.rows))
            known = self.targets, self.weights, proba, places, self.slots, least, self.gaps
            totals += loops.fit_rows(logits.state, block, *known)
            if self.slots and write:
                loops.pack(proba, block.rows, self.proba, self.kept)
        return totals.tolist()

    def _proba(self, rows: Array) -> Array:
        if not self.slots:
            return self.proba[rows]
        if self.is_zero:
            return self.shares[rows].toarray()
        proba = np.zeros((len(rows), self.shares.shape[1]), np.float32)
        loops.unpack(proba, rows, self.proba, self.kept)
        return proba
