"""The linear kernel's product X(Xᵀa), which never forms a matrix of rows by rows."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.threads import SMALL, available, compiled, each
from coverleaf.kernel.vectors import aligned, prefetch, row_adder

BLOCK = 64  # columns at a time, so that the sums of the common words stay in the cache
AHEAD = 4  # rows
CACHED = 8000  # words; with more, their sums outgrow the cache and are asked for ahead of use
WORDS_AHEAD = np.uint64(12)
_add = row_adder(BLOCK)

Rows = tuple[Array, Array, Array, Array]  # a CSR matrix's three arrays, and a diagonal to add


class DenseLinear:
    """X Xᵀ for a dense X."""

    def __init__(self, X: Array, dtype: np.dtype) -> None:
        self.X = np.ascontiguousarray(X, dtype)

    def multiply(self, a: Array, out: Array) -> None:
        columns, result = a.reshape(len(a), -1), out.reshape(len(a), -1)
        parts = [slice(k, k + 4 * BLOCK) for k in range(0, columns.shape[1], 4 * BLOCK)]
        each(lambda k: np.matmul(self.X, self.X.T @ columns[:, k], out=result[:, k]), parts)


class SparseLinear:
    """X Xᵀ for a sparse X. A word that only one row has adds to the diagonal and nothing else."""

    def __init__(self, X: Any, dtype: np.dtype) -> None:
        X = sparse.csr_array(X)
        words, index, counts = np.unique(X.indices, return_inverse=True, return_counts=True)
        X = sparse.csr_array((X.data, index, X.indptr), shape=(X.shape[0], len(words)))
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]
        shared, alone = X[:, common].sorted_indices(), X[:, np.flatnonzero(counts == 1)]
        self.words = len(common)
        self.rows: Rows = (
            shared.indptr.astype(np.uint64),
            shared.indices.astype(np.uint32),
            shared.data.astype(dtype),
            alone.power(2).sum(axis=1).astype(dtype),
        )

    def multiply(self, a: Array, out: Array) -> None:
        columns, result = a.reshape(len(a), -1), out.reshape(len(a), -1)
        starts = np.arange(0, columns.shape[1], BLOCK)
        parts = np.array_split(starts, min(available(), len(starts)) if a.size >= SMALL else 1)
        far = self.words > CACHED

        def run(part: Array) -> None:
            sums = aligned(self.words, BLOCK, a.dtype)
            _multiply_blocks(
                self.rows, sums, aligned(1, BLOCK, a.dtype), far, columns, part, result
            )

        each(run, parts)


@compiled
def _multiply_blocks(
    rows: Rows, sums: Array, row: Array, far: bool, a: Array, starts: Array, out: Array
) -> None:
    pointers, indices, values, diagonal = rows
    end = np.uint64(len(indices))
    row.fill(0)
    for start in starts:
        first, width = np.uint64(start), np.uint64(min(BLOCK, a.shape[1] - start))
        sums.fill(0)
        for i in range(len(a)):
            prefetch(a, i + AHEAD, start, BLOCK)
            for c in range(width):
                row[0, c] = a[i, first + c]
            for k in range(pointers[i], pointers[i + 1]):
                if far and k + WORDS_AHEAD < end:
                    prefetch(sums, np.int64(indices[k + WORDS_AHEAD]), 0, BLOCK - 1)
                _add(sums, indices[k], values[k], row, 0)
        for i in range(len(a)):
            prefetch(a, i + AHEAD, start, BLOCK)
            prefetch(out, i + AHEAD, start, BLOCK)
            own = diagonal[i]
            for c in range(width):
                row[0, c] = own * a[i, first + c]
            for k in range(pointers[i], pointers[i + 1]):
                if far and k + WORDS_AHEAD < end:
                    prefetch(sums, np.int64(indices[k + WORDS_AHEAD]), 0, BLOCK - 1)
                _add(row, 0, values[k], sums, indices[k])
            for c in range(width):
                out[i, first + c] = row[0, c]
