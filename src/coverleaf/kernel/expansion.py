"""The fitted functions: all that prediction needs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from coverleaf.kernel.rbf import rbf_block
from coverleaf.kernel.threads import each, serial_blas

BLOCK = 1 << 21  # entries in a scratch array


@dataclass(frozen=True)
class Expansion:
    """u(x) = Σ_i kernel(x − origin, centre_i) · coef_i + intercept."""

    centres: Any  # None for a dense linear fit, whose `coef` has a row for each feature
    coef: Array
    intercept: Array
    width: Array  # empty for the linear kernel
    origin: Array  # empty where the rows were not centred

    def __call__(self, X: Any) -> Array:
        """u at the rows of X, as (rows, classes) in float64."""
        if self.centres is None:
            return X @ self.coef + self.intercept
        with serial_blas():
            u = self._rbf(X) if len(self.width) else self._linear(sparse.csr_array(X))
        return u + self.intercept

    def _linear(self, X: Any) -> Array:
        # Weights are made for the words of X alone, and for a few classes at a time.
        words = np.unique(X.indices)
        X, by_word = X[:, words], self.centres[:, words].T.tocsr()
        step = max(1, BLOCK // max(1, len(words)))
        starts = range(0, self.coef.shape[1], step)
        return np.hstack(each(lambda c: X @ (by_word @ self.coef[:, c : c + step]), starts))

    def _rbf(self, X: Any) -> Array:
        step = max(1, BLOCK // self.centres.shape[0])
        columns = np.split(self.coef.astype(np.float64), len(self.width), axis=1)

        def block(start: int) -> Array:
            rows = X[start : start + step]
            if len(self.origin):
                rows = (rows.toarray() if sparse.issparse(rows) else rows) - self.origin
            pairs = zip(self.width, columns, strict=True)
            return np.hstack([rbf_block(rows, self.centres, w, np.float64) @ a for w, a in pairs])

        return np.vstack(each(block, range(0, X.shape[0], step)))

    def to_state(self) -> dict[str, Any]:
        centres = self.centres
        if sparse.issparse(centres):
            arrays = {name: getattr(centres, name) for name in ("data", "indices", "indptr")}
            centres = {**arrays, "shape": [int(size) for size in centres.shape]}
        return {**vars(self), "centres": centres}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        centres = state["centres"]
        if isinstance(centres, dict):
            arrays = centres["data"], centres["indices"], centres["indptr"]
            centres = sparse.csr_array(arrays, shape=tuple(centres["shape"]))
            centres.check_format()  # SciPy's loops trust the indices, and a file may be damaged
        return cls(centres, state["coef"], state["intercept"], state["width"], state["origin"])
