"""The RBF kernel M = exp(−width · ‖x − x′‖² / 2): stored by half, whole, or at low rank."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import linalg, sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from coverleaf.kernel.operators.base import Matrix, Storage
from coverleaf.kernel.operators.linear import DenseLinear
from coverleaf.kernel.threads import LANES, compiled, each

STRIP = 128  # rows that are stored together, and are still in the cache for their second use
JITTER = 1e-4  # on the landmarks' diagonal: it bounds how far float32's rounding is magnified
NARROW = 12  # up to this many columns, BLAS spends longer packing M than multiplying by it
FLOOR = -30.0  # of the exponent: smaller entries would breed denormals, which are slow


def rbf_block(X: Any, Z: Any, width: float, dtype: Any) -> Array:
    """M between the rows of X and of Z. Distances are worked out in float64."""
    cross = np.ascontiguousarray(safe_sparse_dot(X, Z.T, dense_output=True))
    out = np.empty(cross.shape, dtype)
    _exponents(cross, row_norms(X, squared=True), row_norms(Z, squared=True), width, out)
    return np.exp(out, out=out)


def width_slope(block: Array) -> Array:
    """∂M/∂log(width), which is M log M."""
    out = np.log(block)
    out *= block
    return out


def rbf_matrix(X: Any, width: Array, storage: Storage) -> Matrix:
    """M in the form that `storage` asks for, with one width or one for each class."""
    origin = np.empty(0)
    if not sparse.issparse(X):  # distances lose digits far from the origin
        origin = X.mean(axis=0)
        X = X - origin
    kind = LowRankRBF if storage.landmarks is not None else WholeRBF if storage.whole else HalfRBF
    matrices = [kind(X, origin, w, storage) for w in width]
    return matrices[0] if len(width) == 1 else ByClass(matrices)


class ByClass(Matrix):
    """A matrix of its own for each class."""

    def __init__(self, matrices: Sequence[Matrix]) -> None:
        self.matrices, self.diagonal = matrices, matrices[0].diagonal

    def multiply(self, a: Array, out: Array) -> None:
        self._apply("multiply", a, out)

    def slope(self, a: Array, out: Array) -> None:
        self._apply("slope", a, out)

    def expansion(self, a: Any) -> dict[str, Any]:
        parts = [matrix.expansion(a[:, [c]]) for c, matrix in enumerate(self.matrices)]
        own = {"coef": np.hstack([part["coef"] for part in parts])} if "coef" in parts[0] else {}
        return parts[0] | own

    def _apply(self, method: str, a: Array, out: Array) -> None:
        def one_class(c: int) -> None:
            column = np.ascontiguousarray(a[:, :, c : c + 1])
            result = np.empty_like(column)
            getattr(self.matrices[c], method)(column, result)
            out[:, :, c : c + 1] = result

        each(one_class, range(a.shape[2]))


class LowRankRBF(DenseLinear):
    """M ≈ B A⁻¹ Bᵀ, the linear kernel of the features B·root, where root·rootᵀ = A⁻¹.

    B is the kernel between all rows and the landmarks, and A that among the landmarks. The
    landmarks stay the same at every width, so the approximation has an exact derivative.
    """

    def __init__(self, X: Any, origin: Array, width: float, storage: Storage) -> None:
        self.rows, self.origin, self.width = X, origin, width
        self.centres = X[storage.landmarks]
        among = rbf_block(self.centres, self.centres, width, np.float64)
        among[np.diag_indices_from(among)] += JITTER
        root, _ = linalg.lapack.dtrtri(linalg.cholesky(among.T, overwrite_a=True), overwrite_c=1)
        self.root = root.astype(storage.dtype)
        features = np.empty((X.shape[0], len(root)), storage.dtype)
        self._each_strip(lambda at, block: np.matmul(block, self.root, out=features[at]))
        super().__init__(features, storage.dtype)

    def slope(self, a: Array, out: Array) -> None:
        a, out = a.reshape(len(a), -1), out.reshape(len(a), -1)
        coef = self.root @ (self.features.T @ a)
        among = width_slope(rbf_block(self.centres, self.centres, self.width, a.dtype))

        def strip(at: slice, block: Array) -> Array:
            block = width_slope(block)
            out[at] = block @ coef
            return block.T @ a[at]

        out += self.features @ (self.root.T @ (self._each_strip(strip, sum) - among @ coef))

    def expansion(self, a: Any) -> dict[str, Any]:
        coef = self.root.astype(np.float64) @ (a.T @ self.features).T
        return {"centres": self.centres, "origin": self.origin, "coef": coef}

    def _each_strip(self, task: Callable[[slice, Array], Any], gather: Any = list) -> Any:
        """Give `task` each strip of B in turn."""
        strips = [slice(k, k + 4 * STRIP) for k in range(0, self.rows.shape[0], 4 * STRIP)]

        def one(at: slice) -> Any:
            return task(at, rbf_block(self.rows[at], self.centres, self.width, self.root.dtype))

        return gather(each(lambda k: gather(map(one, strips[k::LANES])), range(LANES)))


class WholeRBF(Matrix):
    """All of M, for the row solver."""

    def __init__(self, X: Any, origin: Array, width: float, storage: Storage) -> None:
        self.X, self.origin, self.depth = X, origin, X.shape[0]
        self.diagonal = np.ones(self.depth)
        self.entries = M = np.empty((self.depth, self.depth), storage.dtype)

        def fill(start: int) -> None:
            stop = start + 2 * STRIP
            M[start:stop, :stop] = block = rbf_block(X[start:stop], X[:stop], width, M.dtype)
            M[:start, start:stop] = block[:, :start].T

        each(fill, range(0, self.depth, 2 * STRIP))

    def multiply(self, a: Array, out: Array) -> None:
        self._apply(a, out, lambda strip: strip)

    def slope(self, a: Array, out: Array) -> None:
        self._apply(a, out, width_slope)

    def read(self, rows: Array, sums: Array) -> Array:
        return self.entries[rows] @ sums

    def among(self, rows: Array) -> Array:
        return self.entries[np.ix_(rows, rows)]

    def write(self, rows: Array, sums: Array, change: Array) -> None:
        sums[rows] += change

    def expansion(self, a: Any) -> dict[str, Any]:
        return {"centres": self.X.copy(), "origin": self.origin}

    def _apply(self, a: Array, out: Array, entries: Callable[[Array], Array]) -> None:
        a, out = a.reshape(len(a), -1), out.reshape(len(a), -1)
        strips = [slice(k, k + 4 * STRIP) for k in range(0, len(a), 4 * STRIP)]
        each(lambda at: np.matmul(entries(self.entries[at]), a, out=out[at]), strips)


class HalfRBF(Matrix):
    """Strip k holds its rows of M, as far as the end of the diagonal block."""

    def __init__(self, X: Any, origin: Array, width: float, storage: Storage) -> None:
        self.X, self.origin, self.diagonal = X, origin, np.ones(X.shape[0])
        self.strips = each(
            lambda k: rbf_block(X[k : k + STRIP], X[: k + STRIP], width, storage.dtype),
            range(0, X.shape[0], STRIP),
        )

    def multiply(self, a: Array, out: Array) -> None:
        self._by_zero_sum(a, out, lambda strip: strip)

    def slope(self, a: Array, out: Array) -> None:
        self._by_zero_sum(a, out, width_slope)

    def expansion(self, a: Any) -> dict[str, Any]:
        return {"centres": self.X.copy(), "origin": self.origin}

    def _by_zero_sum(self, a: Array, out: Array, entries: Callable[[Array], Array]) -> None:
        """The last of several classes follows from the others, which halves the work for two."""
        rows, folds, classes = a.shape
        free = max(1, classes - 1)
        result = self._apply(a[:, :, :free].reshape(rows, -1), entries)
        out[:, :, :free] = result.reshape(rows, folds, free)
        if classes > 1:
            out[:, :, -1] = -np.einsum("ibc->ib", out[:, :, :-1])

    def _apply(self, a: Array, entries: Callable[[Array], Array]) -> Array:
        narrow = a.shape[1] <= NARROW
        a = np.ascontiguousarray(a.T if narrow else a)
        add = _add_narrow if narrow else _add_wide

        def lane(strips: list[Array]) -> Array:
            out = np.zeros_like(a)
            for strip in strips:
                add(entries(strip), a, out)
            return out

        lanes = LANES if len(self.strips) > LANES else 1
        total, *others = each(lane, (self.strips[::-1][k::lanes] for k in range(lanes)))
        for other in others:
            total += other
        return total.T if narrow else total


def _add_wide(strip: Array, a: Array, out: Array) -> None:
    stop = strip.shape[1]
    start = stop - len(strip)
    out[start:stop] += strip @ a[:stop]
    out[:start] += strip[:, :start].T @ a[start:stop]


@compiled
def _add_narrow(strip: Array, a: Array, out: Array) -> None:
    """`_add_wide` for transposed a and out. Four rows at a time serve both halves in one read."""
    height, stop = strip.shape
    start = stop - height
    fours = height - height % 4
    zero = a.dtype.type(0)
    for r in range(0, fours, 4):
        i = start + r
        for c in range(len(a)):
            a0, a1, a2, a3 = a[c, i], a[c, i + 1], a[c, i + 2], a[c, i + 3]
            s0 = s1 = s2 = s3 = zero
            for j in range(start):
                m0, m1, m2, m3 = strip[r, j], strip[r + 1, j], strip[r + 2, j], strip[r + 3, j]
                x = a[c, j]
                s0, s1, s2, s3 = s0 + m0 * x, s1 + m1 * x, s2 + m2 * x, s3 + m3 * x
                out[c, j] += m0 * a0 + m1 * a1 + m2 * a2 + m3 * a3
            out[c, i] += s0
            out[c, i + 1] += s1
            out[c, i + 2] += s2
            out[c, i + 3] += s3
    for r in range(height):
        for c in range(len(a)):
            total = zero
            for j in range(np.uint64(start if r < fours else 0), np.uint64(stop)):
                total += strip[r, j] * a[c, j]
            out[c, start + r] += total
            for j in range(0 if r < fours else start):
                out[c, j] += strip[r, j] * a[c, start + r]


@compiled
def _exponents(cross: Array, left: Array, right: Array, width: float, out: Array) -> None:
    for i in range(len(left)):
        for j in range(len(right)):
            exponent = width * (cross[i, j] - (left[i] + right[j]) / 2)
            exponent = exponent if exponent > FLOOR else FLOOR
            out[i, j] = exponent if exponent < 0 else 0
