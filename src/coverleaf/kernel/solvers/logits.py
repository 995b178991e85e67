"""The logits u = Kα for an α that changes row by row, held as sums over the rows."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.covariance import Covariance
from coverleaf.kernel.solvers import row_loops as loops
from coverleaf.kernel.solvers.row_loops import Block, RowTree, State
from coverleaf.kernel.threads import stop_if_abandoned
from coverleaf.kernel.vectors import aligned

DENSE_BLOCK = 128  # rows for which BLAS reads and writes the dense terms at once


class Logits:
    """It starts from α = 0."""

    def __init__(self, kernel: Covariance) -> None:
        self.classes, terms = kernel.prior.classes, kernel.terms
        scaled = [m.words * np.float32(np.sqrt(w)) for w, m in terms if m.words is not None]
        diagonal = np.asarray(sum(w * m.diagonal for w, m in terms), np.float32)
        alone = (np.zeros_like(diagonal) + sum(w * m.alone for w, m in terms)).astype(np.float32)
        self.words = words = sparse.hstack(
            [sparse.csr_array((len(alone), 0)), *scaled], format="csr"
        )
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
            alone,
            diagonal,
            np.float32(kernel.intercept),
            aligned(words.shape[1] + 1, len(tree.leaf_parent), np.dtype(np.float32)),
        )
        self.dense = [
            (w, m, np.zeros((m.depth, self.classes), np.float32)) for w, m in terms if m.depth
        ]
        self.step = DENSE_BLOCK if self.dense else 16 * DENSE_BLOCK
        self.places = np.arange(self.step, dtype=np.uint32)
        self.none = np.empty((0, self.classes), np.float32)

    def blocks(self, rows: Array, read: bool = True, write: bool = True) -> Iterator[Block]:
        """The rows, some at a time. The caller's changes to one block are seen by the next."""
        for start in range(0, len(rows), self.step):
            stop_if_abandoned()
            some, given, gram = rows[start : start + self.step], self.none, self.none
            if self.dense and read:
                given = np.asarray(sum(w * m.read(some, sums) for w, m, sums in self.dense))
            if self.dense and read and write:
                gram = np.ascontiguousarray(sum(w * m.among(some) for w, m, _ in self.dense))
            changes = np.zeros((len(some) if self.dense else 0, self.classes), np.float32)
            yield Block(some, given, gram, changes, self.places)
            for _, matrix, sums in self.dense if write else ():
                matrix.write(some, sums, changes)

    def among(self, rows: Array) -> Array:
        """The base kernel among a few rows."""
        words = self.words[rows].astype(np.float64)
        dense = sum(w * matrix.among(rows).astype(np.float64) for w, matrix, _ in self.dense)
        return (words @ words.T).toarray() + np.diag(self.state.alone[rows]) + dense

    def clear(self) -> None:
        for sums in self.state.sums, *(sums for _, _, sums in self.dense):
            sums.fill(0)

    def add(self, rows: Array, alpha: Array) -> None:
        """Add these rows of `alpha` to α."""
        for block in self.blocks(rows, read=False):
            loops.transfer(self.state, block, alpha[block.rows], self.none)

    def read(self, rows: Array, alpha: Array) -> Array:
        """u at these rows. It needs their own α, which is not all in the sums."""
        u, start = np.empty((len(rows), self.classes), np.float32), 0
        for block in self.blocks(rows, write=False):
            loops.transfer(self.state, block, alpha[block.rows], u[start : start + self.step])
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
