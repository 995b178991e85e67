"""The peers that read tests of thresholds. Each fold chooses its tests from its own rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv

from coverleaf.bench.peers.rules.points import tables_of_points
from coverleaf.bench.peers.rules.thresholds import choose_thresholds
from coverleaf.pipeline.grids import Point, Refit, SearchedGrid


@dataclass(frozen=True)
class _Candidate:
    settings: dict[str, int]
    conditions: int
    chances: Callable[[np.ndarray], np.ndarray]  # of each class, from the tests' answers


class _OnThresholds(ClassifierMixin, BaseEstimator):
    """The candidate that errs least in the folds. Ties go to the earlier, smaller one."""

    def __init__(
        self, max_conditions: int = 10, cv: Any = 5, random_state: int = 0, thresholds: int = 64
    ) -> None:
        self.max_conditions = max_conditions
        self.cv = cv
        self.random_state = random_state
        self.thresholds = thresholds

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X = np.asarray(X, dtype=float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"This {type(self).__name__} tells two classes apart, and no more.")
        errors, held_out = [], 0
        for train, held in check_cv(self.cv, codes, classifier=True).split(X, codes):
            tests = choose_thresholds(X[train], codes[train], self.thresholds, self.random_state)
            candidates = list(self._candidates(tests.answers(X[train]), codes[train]))
            said = [model.chances(tests.answers(X[held])).argmax(axis=1) for model in candidates]
            errors.append((np.array(said) != codes[held]).sum(axis=1))
            held_out += len(held)
        wrong = np.sum(errors, axis=0)
        best, points = int(wrong.argmin()), [candidate.settings for candidate in candidates]
        self.searched_ = SearchedGrid.of_points(points, {"cv_error": 100 * wrong / held_out}, best)
        self.tests_ = choose_thresholds(X, codes, self.thresholds, self.random_state)
        self.model_ = next(islice(self._candidates(self.tests_.answers(X), codes), best, None))
        self.best_params_, self.n_conditions_ = self.model_.settings, self.model_.conditions
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.chances(self.tests_.answers(np.asarray(X, dtype=float)))

    def refit_grid(self, points: list[Point], X: Any, y: Any, X_new: Any) -> Iterator[Refit]:
        X, (classes, codes) = np.asarray(X, dtype=float), np.unique(y, return_inverse=True)
        tests = choose_thresholds(X, codes, self.thresholds, self.random_state)
        candidates = list(self._candidates(tests.answers(X), codes))
        new = tests.answers(np.asarray(X_new, dtype=float))
        for point in points:
            model = next(candidate for candidate in candidates if candidate.settings == point)
            yield Refit(classes[model.chances(new).argmax(axis=1)], {"size": model.conditions})

    def _sizes(self, *some: int) -> list[int]:
        return [size for size in some if size < self.max_conditions] + [self.max_conditions]

    def _candidates(self, answers: np.ndarray, y: np.ndarray) -> Iterator[_Candidate]:
        """One model for each setting, in the same order whatever the rows."""
        raise NotImplementedError


class OptimalTree(_OnThresholds):
    """The tree of a size with the fewest training errors (van der Linden et al., 2023), by STreeD.

    The search grows as the number of tests to the power of the depth. So trees of depth three
    read every test, and those of depth four the best 24.
    """

    def _candidates(self, answers: np.ndarray, y: np.ndarray) -> Iterator[_Candidate]:
        from pystreed import STreeDClassifier

        shapes = [(splits, 3) for splits in (0, 1, 2, 3, 5, 7) if splits <= self.max_conditions]
        shapes += [(min(splits, 15), 4) for splits in self._sizes(4, 7) if splits >= 4]
        for splits, depth in sorted(shapes):
            read = slice(24 if depth == 4 else None)
            tree = STreeDClassifier(
                max_depth=min(depth, splits), max_num_nodes=splits, random_seed=self.random_state
            ).fit(answers[:, read], y)
            chances = partial(_leaf_chances, tree, read)
            yield _Candidate({"splits": splits, "depth": depth}, tree.get_n_leaves() - 1, chances)


class FasterRisk(_OnThresholds):
    """A table of whole points (Liu et al., 2022), from fasterrisk."""

    def _candidates(self, answers: np.ndarray, y: np.ndarray) -> Iterator[_Candidate]:
        sizes = self._sizes(1, 2, 3, 5, 7)
        for size, table in zip(sizes, tables_of_points(answers, y, sizes), strict=True):
            yield _Candidate({"max_conditions": size}, table.conditions, table.chances)


class Ripper(_OnThresholds):
    """RIPPER (Cohen, 1995), from wittgenstein, describing either of two classes.

    Left to itself, wittgenstein can ask whether a number lies in one decile, but not whether it
    is above or below a threshold, as Cohen's RIPPER does.
    """

    def _candidates(self, answers: np.ndarray, y: np.ndarray) -> Iterator[_Candidate]:
        from wittgenstein import RIPPER

        for size in self._sizes(3):
            for positive in (0, 1):
                rules = RIPPER(max_total_conds=size, random_state=self.random_state)
                rules.fit(answers, (y == positive).astype(int), pos_class=1)
                chances = partial(_rule_chances, rules, positive)
                settings = {"max_conditions": size, "positive": positive}
                yield _Candidate(settings, rules.ruleset_.count_conds(), chances)


def _leaf_chances(tree: Any, read: slice, answers: np.ndarray) -> np.ndarray:
    return tree.predict_proba(answers[:, read])


def _rule_chances(rules: Any, positive: int, answers: np.ndarray) -> np.ndarray:
    return np.eye(2)[np.where(rules.predict(answers), positive, 1 - positive)]
