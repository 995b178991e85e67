"""What the pipeline asks of a learner, and the answers for any scikit-learn classifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from coverleaf.pipeline.grids import Point, Refit, SearchedGrid
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split

Predictions = dict[str, np.ndarray]


class Family:
    """A fitted classifier of which only scikit-learn's conventions are known.

    `costs` says what it costs to miss a row of each class, where that is not the same for all.
    """

    #: Attributes that are reported as metrics, by their median, if the estimator has them.
    metrics: ClassVar[dict[str, str]] = {
        "converged_": "converged",
        "n_evaluations_": "evaluations",
        "n_products_": "products",
        "temperature_": "temperature",
        "variance_": "variance",
        "width_": "width",
        "n_conditions_": "conditions",
    }

    def __init__(self, estimator: Any, costs: Mapping[str, float] | None = None) -> None:
        self.estimator = estimator
        self.costs = costs

    @classmethod
    def build(cls, make: Any, given: dict[str, Any], split: Split) -> Any:
        """The unfitted estimator for this split."""
        return make(**given)

    @property
    def classes(self) -> np.ndarray:
        return np.asarray(self.estimator.classes_).astype(str)

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def predict(self, X: Any) -> Predictions:
        """`predicted` labels, a `confidence` that ranks the rows, and `scores` by `classes`.

        Scores are probabilities where the estimator has them, and else its decision values. Then
        the confidence is the lead of the best class over the second.
        """
        estimator = self.estimator
        predicted = np.asarray(estimator.predict(X)).astype(str)
        scores = is_chosen = predicted[:, None] == self.classes
        if self.has_probabilities:
            scores = estimator.predict_proba(X)
            confidence = (scores * is_chosen).sum(axis=1)
        else:
            if hasattr(estimator, "decision_function"):
                scores = estimator.decision_function(X)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            confidence = np.ptp(np.sort(scores.astype(float), axis=1)[:, -2:], axis=1)
        if hasattr(estimator, "confidence"):
            confidence = estimator.confidence(X)
        return self._predictions(predicted, scores, confidence)

    def held_out(self, split: Split) -> Predictions:
        """Training rows, each under a fit that did not see it: `cv_rows` are their places.

        Rows that no fold holds out are left out, such as a code book's titles.
        """
        truth = split.y_train.astype(str)
        rows, predicted, confidence = np.zeros(0, int), truth[:0], np.zeros(0)
        if split.folds:
            rows, predicted, confidence = self._held_out(split)
        return {
            "cv_rows": rows,
            "cv_predicted": predicted,
            "cv_confidence": confidence,
            "cv_correct": predicted == truth[rows],
        }

    def facts(self, chosen: dict[str, float]) -> dict[str, float]:
        """The metrics of a job's record. `chosen` has the numbers that a search settled on."""
        measured = dict(chosen)
        for attribute, metric in self.metrics.items():
            value = getattr(self.estimator, attribute, None)
            if value is not None and np.size(value):
                measured[metric] = float(np.median(np.asarray(value, dtype=float)))
        if hasattr(self.estimator, "n_support_"):
            measured["support_vectors"] = self.estimator.n_support_.sum()
        return measured

    def searched(self) -> SearchedGrid | None:
        """The grid that the estimator itself chose from. A peer keeps it as `searched_`."""
        return getattr(self.estimator, "searched_", None)

    def refit_grid(self, points: list[Point], split: Split) -> Iterator[Refit]:
        """Fit each of that grid's points, and predict the test rows. It needs no fitted state."""
        rows = split.X_train, split.y_train, split.X_test
        return self.estimator.refit_grid(points, *rows, **split.fit_params())

    def settle(self, method: MethodSpec, split: Split) -> None:
        """Void any risk bound, with the reason, unless its proof covers this fit."""

    def training_facts(self, X: Any, y: np.ndarray) -> dict[str, float]:
        """Further metrics, which need the rows that the estimator was fitted on."""
        return {}

    def parameters(self) -> dict[str, Any]:
        """What was learned that a record lists beside a search's choices."""
        return {}

    def findings(self, is_raw: bool) -> dict[str, str | None]:
        """A record's words: why the bound is `void`, and the `rule` if it is on a raw table."""
        words = {"void": getattr(self.estimator, "void_", None)}
        # A rule on features is in scaled units, and would say nothing there.
        has_rule = is_raw and hasattr(self.estimator, "rules")
        return words | {"rule": self.estimator.rules()} if has_rule else words

    def _predictions(self, predicted: np.ndarray, scores: Any, confidence: Any) -> Predictions:
        return {
            "predicted": predicted,
            "classes": self.classes,
            "scores": np.asarray(scores, dtype=np.float32),
            "confidence": confidence,
            "is_probability": np.array(self.has_probabilities),
        }

    def _held_out(self, split: Split) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The held-out rows, their predicted labels and their confidence."""
        if (held := getattr(self.estimator, "held_out_", None)) is not None:
            return held.rows, self.classes[held.best], held.confidence
        # An estimator that kept none of its own is fitted again on each fold.
        X, y = getattr(split.X_train, "iloc", split.X_train), split.y_train
        confidence, predicted = np.zeros(len(y)), np.full(len(y), "", dtype=object)
        for train, held in split.folds:
            if len(set(y[train])) < 2:
                continue  # the fold took the other class's only row, so its rows count as mistakes
            twin = clone(self.estimator)
            if isinstance(getattr(twin, "cv", None), list):
                twin.set_params(cv=split.inner_folds(train))
            twin.fit(X[train], y[train], **split.fit_params(train))
            said = type(self)(twin, self.costs).predict(X[held])
            confidence[held], predicted[held] = said["confidence"], said["predicted"]
        rows = np.sort(np.concatenate([held for _, held in split.folds]))
        return rows, predicted[rows].astype(str), confidence[rows]


class Savable(Family, ABC):
    """One of our own learners, which `coverleaf fit` can save, and which can explain itself."""

    needs_table: ClassVar[bool]
    quotes_rows: ClassVar[bool]  # whether an explanation can name the nearest training rows

    @classmethod
    @abstractmethod
    def with_costs(cls, method: MethodSpec, costs: Mapping[str, float] | str) -> MethodSpec:
        """The method as it is to be fitted with a cost for missing each class, or "balanced"."""

    @property
    def converged(self) -> bool:
        return True

    def label_confidence(self) -> np.ndarray | None:
        """The probability of each held-out row's own label, if the fit kept it."""
        return None

    def doubt_copies(self, keys: np.ndarray) -> None:
        """Withdraw any guarantee that training rows with these keys cannot have given."""

    @abstractmethod
    def explain(
        self, features: Any, inputs: Any, X: Any, said: Predictions, examples: list[str] | None
    ) -> dict[str, Any]:
        """The columns of `predict --explain`, `why` first. `features` made X of the `inputs`."""

    @abstractmethod
    def describe(self, features: Any) -> str:
        """The fitted estimator, as `coverleaf show` prints it."""


def ranked(said: Predictions, count: int) -> np.ndarray:
    """The columns of each row's best classes, with the prediction first."""
    scores = np.where(said["predicted"][:, None] == said["classes"], np.inf, said["scores"])
    best = []
    for _ in range(min(count, scores.shape[1])):
        best.append(scores.argmax(axis=1))
        scores[np.arange(len(scores)), best[-1]] = -np.inf
    return np.column_stack(best)
