"""The linear kernel's product X(Xᵀa), which never forms a matrix of rows by rows."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils.extmath import row_norms

from coverleaf.kernel.operators.base import Matrix
from coverleaf.kernel.threads import LANES, SMALL, available, compiled, each
from coverleaf.kernel.vectors import aligned, prefetch, row_adder

TILE = 64  # columns at a time, so that the sums of the common words stay in the cache
STRIP = 1024  # dense rows at a time
AHEAD = 4  # rows that are asked for early. With no such hints, a product took 60% longer
CACHED = 8000  # words; with more, their sums outgrow the cache and are asked for ahead of use
WORDS_AHEAD = np.uint64(12)
_add = row_adder(TILE)

Rows = tuple[Array, Array, Array, Array]  # a CSR matrix's three arrays, and a diagonal to add


def by_column(X: Any, a: Array) -> Array:
    """Xᵀa in a's type, but summed in float64, since its terms cancel."""
    out = np.empty((X.shape[1], a.shape[1]), a.dtype)

    def fill(start: int) -> None:
        out[:, start : start + TILE] = X.T @ a[:, start : start + TILE].astype(np.float64)

    each(fill, range(0, a.shape[1], TILE))
    return out


class DenseLinear(Matrix):
    """X Xᵀ for a dense X."""

    def __init__(self, X: Array, dtype: np.dtype) -> None:
        self.X, self.features = X, np.ascontiguousarray(X, dtype)
        self.diagonal, self.depth = row_norms(self.features, squared=True), X.shape[1]

    def multiply(self, a: Array, out: Array) -> None:
        columns, result, Z = a.reshape(len(a), -1), out.reshape(len(a), -1), self.features
        strips = [slice(k, k + STRIP) for k in range(0, len(a), STRIP)]
        lanes = each(
            lambda k: sum(Z[strip].T @ columns[strip] for strip in strips[k::LANES]),
            range(min(LANES, len(strips))),
        )
        sums = sum(lanes)
        each(lambda strip: np.matmul(Z[strip], sums, out=result[strip]), strips)

    def read(self, rows: Array, sums: Array) -> Array:
        return self.features[rows] @ sums

    def among(self, rows: Array) -> Array:
        block = self.features[rows]
        return block @ block.T

    def write(self, rows: Array, sums: Array, change: Array) -> None:
        sums += self.features[rows].T @ change

    def expansion(self, a: Any) -> dict[str, Any]:
        return {"coef": by_column(self.X, a)}


class SparseLinear(Matrix):
    """X Xᵀ for a sparse X. A word that only one row has adds to the diagonal and nothing else."""

    def __init__(self, X: Any, dtype: np.dtype) -> None:
        self.X = X = sparse.csr_array(X)
        words, index, counts = np.unique(X.indices, return_inverse=True, return_counts=True)
        X = sparse.csr_array((X.data, index, X.indptr), shape=(X.shape[0], len(words)))
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]
        self.words = shared = X[:, common].sorted_indices().astype(dtype)
        self.alone = X[:, np.flatnonzero(counts == 1)].power(2).sum(axis=1).astype(dtype)
        self.diagonal = row_norms(X, squared=True)
        pointers, indices = shared.indptr.astype(np.uint64), shared.indices.astype(np.uint32)
        self.rows = pointers, indices, shared.data, self.alone

    def expansion(self, a: Any) -> dict[str, Any]:
        return {"centres": self.X.copy()}

    def multiply(self, a: Array, out: Array) -> None:
        columns, result = a.reshape(len(a), -1), out.reshape(len(a), -1)
        starts = np.arange(0, columns.shape[1], TILE)
        parts = np.array_split(starts, min(available(), len(starts)) if a.size >= SMALL else 1)
        far = self.words.shape[1] > CACHED

        def run(part: Array) -> None:
            sums = aligned(self.words.shape[1], TILE, a.dtype)
            _multiply_blocks(self.rows, sums, aligned(1, TILE, a.dtype), far, columns, part, result)

        each(run, parts)


@compiled
def _multiply_blocks(
    rows: Rows, sums: Array, row: Array, far: bool, a: Array, starts: Array, out: Array
) -> None:
    pointers, indices, values, diagonal = rows
    end = np.uint64(len(indices))
    row.fill(0)
    for start in starts:
        first, width = np.uint64(start), np.uint64(min(TILE, a.shape[1] - start))
        sums.fill(0)
        for i in range(len(a)):
            prefetch(a, i + AHEAD, start, TILE)
            for c in range(width):
                row[0, c] = a[i, first + c]
            for k in range(pointers[i], pointers[i + 1]):
                if far and k + WORDS_AHEAD < end:
                    prefetch(sums, np.int64(indices[k + WORDS_AHEAD]), 0, TILE - 1)
                _add(sums, indices[k], values[k], row, 0)
        for i in range(len(a)):
            prefetch(a, i + AHEAD, start, TILE)
            prefetch(out, i + AHEAD, start, TILE)
            own = diagonal[i]
            for c in range(width):
                row[0, c] = own * a[i, first + c]
            for k in range(pointers[i], pointers[i + 1]):
                if far and k + WORDS_AHEAD < end:
                    prefetch(sums, np.int64(indices[k + WORDS_AHEAD]), 0, TILE - 1)
                _add(row, 0, values[k], sums, indices[k])
            for c in range(width):
                out[i, first + c] = row[0, c]
