"""Kernel ridge regression on one-hot labels, with a kernel like ours on words and meaning."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot

from coverleaf.bench.peers.one_fold import OneFoldPeer, climb
from coverleaf.errors import InputError
from coverleaf.features.views import MEANING, WORDS
from coverleaf.pipeline.grids import Point, Refit
from coverleaf.taxonomy import Taxonomy

MAX_ROWS = 20_000  # it holds four matrices of rows by rows, which then take 6 GB


class KernelRidgePeer(OneFoldPeer):
    """A linear term on the words, an RBF term on the meaning, and a linear one on other columns.

    `blocks` has each view's columns by name; without it, all are words. The penalty, the weights
    of meaning and columns beside the words, and the RBF's `gamma` are searched.
    """

    _GRID: ClassVar[dict[str, list]] = {
        "meaning": [0.1, 0.3, 1, 3, 10, 30],
        "penalty": [0.01, 0.03, 0.1, 0.3, 1, 3, 10],
        "gamma": [0.25, 0.5, 1, 2, 4],
        "columns": [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3],
    }

    def __init__(
        self, blocks: dict[str, slice] | None = None, cv: Any = (), taxonomy: Taxonomy | None = None
    ) -> None:
        self.blocks = blocks
        self.cv = cv
        self.taxonomy = taxonomy

    def _learn(self, X: Any, labels: np.ndarray, weights: np.ndarray, fold: Any) -> Any:
        if len(labels) > MAX_ROWS:
            raise InputError(f"kernel ridge regression takes at most {MAX_ROWS:,} rows")
        self.rows_ = self._parts(X)
        products, found = self._products(self.rows_), {}
        start = {"penalty": 0.3}
        start |= {"meaning": 3, "gamma": 1} if MEANING in products else {}
        start |= {"columns": 0.1} if "columns" in products else {}
        self.best_params_, self.grid_ = start, {k: v for k, v in self._GRID.items() if k in start}

        def accuracy(**settings: float) -> float:
            fit, held = fold
            kernel = _kernel(products, settings)
            duals = self._solve(kernel[np.ix_(fit, fit)], labels[fit], weights[fit], settings)
            scores = found[tuple(settings.values())] = kernel[np.ix_(held, fit)] @ duals
            scores[:, np.setdiff1d(labels, labels[fit])] = -np.inf
            return weights[held] @ (scores.argmax(axis=1) == labels[held]) / weights[held].sum()

        if fold is not None:
            self.best_params_, self.searched_ = climb(self.grid_, start, accuracy)
        best = self.best_params_
        self.duals_ = self._solve(_kernel(products, best), labels, weights, best)
        return found.get(tuple(best.values()))

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        self.rows_ = self._parts(X)
        products, new = self._products(self.rows_), self._products(self._parts(X_new))
        for point in points:
            duals = self._solve(_kernel(products, point), labels, weights, point)
            yield Refit(self.classes_[(_kernel(new, point) @ duals).argmax(axis=1)])

    def _scores(self, X: Any) -> np.ndarray:
        return _kernel(self._products(self._parts(X)), self.best_params_) @ self.duals_

    def _solve(
        self, kernel: np.ndarray, labels: np.ndarray, weights: np.ndarray, settings: dict
    ) -> np.ndarray:
        """(K + penalty / weights)⁻¹ Y, which overwrites K."""
        kernel[np.diag_indices_from(kernel)] += settings["penalty"] / np.maximum(weights, 1e-9)
        targets = (labels[:, None] == np.arange(len(self.classes_))).astype(np.float32)
        factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        return linalg.cho_solve(factor, targets, check_finite=False)

    def _parts(self, X: Any) -> dict[str, Any]:
        X = sparse.csr_matrix(X, dtype=np.float32)
        blocks = {name: X[:, own] for name, own in (self.blocks or {WORDS: slice(None)}).items()}
        parts = {name: blocks.pop(name) for name in (WORDS, MEANING) if name in blocks}
        if MEANING in parts:
            parts[MEANING] = parts[MEANING].toarray()
        if blocks:
            parts["columns"] = sparse.hstack(list(blocks.values()), format="csr")
        return parts

    def _products(self, parts: dict[str, Any]) -> dict[str, np.ndarray]:
        return {
            name: safe_sparse_dot(own, self.rows_[name].T, dense_output=True)
            for name, own in parts.items()
        }


def _kernel(products: dict[str, np.ndarray], settings: dict[str, float]) -> np.ndarray:
    kernel = np.zeros_like(next(iter(products.values())))
    for name, product in products.items():
        # Between rows of unit length the squared distance is 2 − 2 times their product.
        term = np.exp(2 * settings["gamma"] * (product - 1)) if name == MEANING else product
        kernel += settings.get(name, 1) * term
    return kernel
