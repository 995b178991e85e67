"""hiclass as a classifier of leaf labels, so that it is tuned and scored like any other."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from coverleaf.errors import InputError
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.sweeps import sum_down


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
        check_is_fitted(self)
        log_step = np.zeros((X.shape[0], self.tree_.n_nodes))
        for _, local in self.model_.hierarchy_.nodes(data="classifier"):
            if local is not None and len(np.ravel(local.classes_)) > 1:
                children = [int(c.split(self.model_.separator_)[-1]) for c in local.classes_]
                with np.errstate(divide="ignore"):
                    log_step[:, children] = local.predict_log_proba(X)
        return np.exp(sum_down(self.tree_.parent, log_step)[:, self.tree_.leaves(self.classes_)])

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
