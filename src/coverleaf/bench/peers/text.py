"""The peers on text: scikit-learn's linear models and hiclass, tuned and calibrated fairly."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import linalg
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import check_is_fitted

from coverleaf.calibration import Calibrator, ancestors_of, best_temperature
from coverleaf.errors import InputError
from coverleaf.pipeline.grids import Point, Refit, SearchedGrid
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.sweeps import sum_down

# Each peer's first C, and the ratio between neighbours in its grid.
_GRIDS = {"linear-svc": (1.0, 3.0), "logistic": (30.0, 5.0), "hiclass": (30.0, 5.0)}
_MAX_GRID = 8
_MAX_SPAN_ROWS = 10_000


@dataclass(frozen=True)
class _Trial:
    """One value of C, judged on the held-out rows."""

    scores: np.ndarray
    accuracy: float
    log_loss: float


class TunedPeer(ClassifierMixin, BaseEstimator):
    """ "linear-svc", "logistic" or "hiclass", tuned for each score that it is compared on.

    `predict` uses the C of best held-out accuracy. `predict_proba` uses the C of least held-out
    log loss, under our calibrator, which is fitted on the same rows as for our models. The grid
    grows until neither choice lies at its edge. `cv` lists the folds. With none, C is fixed.
    """

    def __init__(
        self, peer: str, cv: Any = (), taxonomy: Taxonomy | None = None, random_state: int = 0
    ) -> None:
        self.peer = peer
        self.cv = cv
        self.taxonomy = taxonomy
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> TunedPeer:
        self.classes_, column = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        self.costs_, self.calibrator_ = (_GRIDS[self.peer][0],) * 2, Calibrator()
        if self.cv:
            self._search(X, column, weights)
        path = _Path(self, X, column, weights)
        self.scorers_ = {C: path.fit(C) for C in sorted(set(self.costs_))}
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.scorers_[self.costs_[0]](X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(self.calibrator_(self.scorers_[self.costs_[1]](X)), axis=1)

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        self.classes_, column = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        path = _Path(self, X, column, weights)
        for point in points:
            yield Refit(self.classes_[path.fit(point["C"])(X_new).argmax(axis=1)])

    def _search(self, X: Any, column: np.ndarray, weights: np.ndarray) -> None:
        paths = [(_Path(self, X[fit], column[fit], weights[fit]), X[held]) for fit, held in self.cv]
        rows = np.concatenate([held for _, held in self.cv])
        start, step = _GRIDS[self.peer]
        trials: dict[float, _Trial] = {}
        wanted = [start / step, start, start * step]
        while wanted and len(trials) < _MAX_GRID:
            for C in wanted:
                scores = np.vstack([path.fit(C)(held) for path, held in paths])
                trials[C] = _trial(scores, column[rows], weights[rows])
            self.costs_ = (
                max(trials, key=lambda C: (trials[C].accuracy, -trials[C].log_loss)),
                min(trials, key=lambda C: trials[C].log_loss),
            )
            beyond = {min(trials): min(trials) / step, max(trials): max(trials) * step}
            wanted = [new for edge, new in beyond.items() if edge in self.costs_]
        self.best_params_ = dict(zip(("C", "C_proba"), self.costs_, strict=True))
        self.grid_ = dict.fromkeys(self.best_params_, sorted(trials))
        costs, weight = sorted(trials), weights[rows].sum()
        measured = {
            "cv_error": [100 * (1 - trials[C].accuracy / weight) for C in costs],
            "cv_log_loss": [trials[C].log_loss for C in costs],
        }
        self.searched_ = SearchedGrid.whole({"C": costs}, measured, costs.index(self.costs_[0]))
        labels, chances = (trials[C] for C in self.costs_)
        best, above = labels.scores.argmax(axis=1), ancestors_of(self.taxonomy, self.classes_)
        self.calibrator_ = Calibrator.fit(chances.scores, column[rows], weights[rows], above)
        confidence = softmax(self.calibrator_(chances.scores), axis=1)[np.arange(len(rows)), best]
        self.held_out_ = SimpleNamespace(rows=rows, best=best, confidence=confidence)


class _Path:
    """A peer's fits to one set of rows, each starting from the last where its solver can."""

    def __init__(self, tuned: TunedPeer, X: Any, column: np.ndarray, weights: np.ndarray) -> None:
        self.tuned, self.X, self.column, self.weights = tuned, X, column, weights
        self.logistic = LogisticRegression(warm_start=True, max_iter=1000, fit_intercept=False)
        self.root = None
        if tuned.peer == "logistic" and len(column) < min(X.shape[1], _MAX_SPAN_ROWS):
            # The optimum lies in the span of the rows, where there are fewer weights to fit.
            gram = safe_sparse_dot(X, X.T, dense_output=True)
            self.root = linalg.cholesky(gram + 1e-6 * np.eye(len(gram)), lower=True)

    def fit(self, C: float) -> Any:
        """A function from rows to their scores, which are −∞ for a class that these rows lack."""
        tuned, X, root = self.tuned, self.X, self.root
        if tuned.peer == "hiclass":
            model = HiclassPeer(tuned.taxonomy, C).fit(X, tuned.classes_[self.column], self.weights)
        elif tuned.peer == "linear-svc":
            model = LinearSVC(C=C, dual=True, max_iter=5000, random_state=tuned.random_state)
            model.fit(X, self.column, self.weights)
        else:
            # Its gradient shrinks as C grows, so a fixed tolerance would stop ever earlier.
            self.logistic.set_params(C=C, tol=min(1e-4, 3e-3 / C))
            self.logistic.fit(
                X if root is None else root.astype(np.float32), self.column, self.weights
            )
            model = copy(self.logistic)
            if root is not None:
                model.coef_ = (X.T @ linalg.solve_triangular(root.T, model.coef_.T)).T
                model.n_features_in_ = X.shape[1]
        decide = model.predict_log_proba if tuned.peer == "hiclass" else model.decision_function

        def scores(rows: Any) -> np.ndarray:
            own = decide(rows)
            every = np.full((len(own), len(tuned.classes_)), -np.inf, dtype=np.float32)
            every[:, np.unique(self.column)] = own if own.ndim > 1 else np.outer(own, [0, 1])
            return every

        return scores


def _trial(scores: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> _Trial:
    _, loss = best_temperature(scores, truth, weights)
    return _Trial(scores, weights @ (scores.argmax(axis=1) == truth), loss)


class HiclassPeer(ClassifierMixin, BaseEstimator):
    """hiclass's logistic regression for each parent node.

    `predict` is hiclass's own walk from the root. `predict_proba` multiplies its local
    probabilities along each path. hiclass's own method only visits nodes that some row of the
    batch reaches, so a row's answer would depend on the rest of its batch, often with a zero for
    the true label; that would flatter every other method's log loss.
    """

    def __init__(
        self,
        taxonomy: Taxonomy | None = None,
        C: float = 1.0,
        solver: str = "newton-cg",
        max_iter: int = 1000,
    ) -> None:
        self.taxonomy = taxonomy
        self.C = C
        self.solver = solver
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> HiclassPeer:
        try:
            from hiclass import LocalClassifierPerParentNode
        except ImportError as error:
            raise InputError("hiclass is not installed: pip install 'coverleaf[peers]'") from error
        self.classes_, column = np.unique(y, return_inverse=True)
        tree = self.taxonomy or Taxonomy.flat(self.classes_)
        self.tree_ = tree.with_labels(self.classes_)
        local = LogisticRegression(C=self.C, solver=self.solver, max_iter=self.max_iter)
        self.model_ = LocalClassifierPerParentNode(local)
        self.model_.fit(X, self._levels()[column], sample_weight)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        label_of = dict(zip(self._levels()[:, -1], self.classes_, strict=True))
        return np.array([label_of[node] for node in self.model_.predict(X)[:, -1]])

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        log_step = np.zeros((X.shape[0], self.tree_.n_nodes))
        for _, local in self.model_.hierarchy_.nodes(data="classifier"):
            if local is not None and len(np.ravel(local.classes_)) > 1:
                children = [int(c.split(self.model_.separator_)[-1]) for c in local.classes_]
                with np.errstate(divide="ignore"):
                    log_step[:, children] = local.predict_log_proba(X)
        return sum_down(self.tree_.parent, log_step)[:, self.tree_.leaves(self.classes_)]

    def _levels(self) -> np.ndarray:
        """Each class's path as node numbers, its leaf repeated to one depth for all.

        Numbers keep hiclass from merging or splitting names, and equal depths from mishandling
        short paths. It needs two levels at least.
        """
        tree = self.tree_
        nodes, levels = tree.leaves(self.classes_), []
        for depth in range(max(2, tree.depth[nodes].max()), 0, -1):
            nodes = np.where(tree.depth[nodes] > depth, tree.parent[nodes], nodes)
            levels.append(nodes)
        return np.column_stack(levels[::-1]).astype(str)
