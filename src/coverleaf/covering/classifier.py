"""What a fitted machine of balls can do: predict, vote, explain itself and draw itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from coverleaf.covering.audit import Fitted
from coverleaf.covering.balls import Model, deciding_balls, list_balls
from coverleaf.covering.bounds import Evidence, gibbs_risk, risk
from coverleaf.covering.parameters import plain_params, restore_params
from coverleaf.covering.printing import write_guarantee, write_rules


class CoveringClassifier(ClassifierMixin, BaseEstimator):
    """The fitted side of the four estimators."""

    classes_: np.ndarray
    metric: str

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row. This is the classifier that `risk_bound` speaks of."""
        distances = self._distances(X)
        return self.classes_[self._model.staged_classes(distances)[-1]]

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores in [-2, 2]: (n,), positive for `classes_[1]`, or (n, classes) if more than two.

        Between -1 and 1 a score is twice the share of the vote, less 1. Beyond, the vote is
        unanimous, and the score grows with the relative distance from the nearest surface.
        """
        distances = self._distances(X)
        scores = self._model.scores(distances)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def deciding_ball(self, X: Any) -> np.ndarray:
        """For each row, the place in `balls_` of the ball that decided it; -1 for the last rule."""
        distances = self._distances(X)
        return deciding_balls(self._model, distances)

    def risk_bound(self, delta: float = 0.05, method: str | None = None) -> float:
        """A bound on the error rate of `predict` on new rows, true with probability 1 - delta.

        `method` is "compression", "paper", "holdout" or "prior"; by default `bound_method_`.
        Raises ValueError if that bound does not apply, or if the guarantee is void.
        """
        check_is_fitted(self)
        method = method or self.bound_method_
        return float(risk(method, self._evidence(method, delta), delta)[-1])

    def risk_bounds(self, delta: float = 0.05, *, nominal: bool = False) -> dict[str, float]:
        """Every bound that applies, each at `delta`: the least of k holds only at k·delta.

        Empty if the guarantee is void, unless `nominal` asks what the formulas give regardless.
        """
        check_is_fitted(self)
        _check_delta(delta)
        if self.void_ is not None and not nominal:
            return {}
        evidence = self._fitted.evidence
        return {method: float(risk(method, evidence[method], delta)[-1]) for method in evidence}

    def void_guarantee(self, reason: str) -> Self:
        """Record why no bound holds for this fit, such as scaling that was fitted on its rows."""
        check_is_fitted(self)
        self.void_: str | None = reason
        return self

    def rules(
        self,
        feature_names: Sequence[str] | None = None,
        class_names: Sequence[str] | Mapping[Any, str] | None = None,
        describe_row: Callable[[int], str] | None = None,
        delta: float = 0.05,
    ) -> str:
        """The machine as text, with its guarantee.

        `class_names` follows `classes_`, or maps labels to names. `describe_row` turns a training
        row's position into the text shown for a centre, in place of its coordinates.
        """
        check_is_fitted(self)
        lines = write_rules(self._fitted, *self._names(feature_names, class_names), describe_row)
        if self.void_ is None:
            lines.append(write_guarantee(self.bound_method_, self.risk_bound(delta), delta))
        else:
            lines.append(f"No guarantee: {self.void_.rstrip('.')}.")
        return "\n".join(lines)

    def plot_balls(
        self,
        X: Any,
        y: Any,
        *,
        ax: Any = None,
        feature_names: Sequence[str] | None = None,
        class_names: Sequence[str] | Mapping[Any, str] | None = None,
    ) -> Any:
        """Draw the balls and margins over rows that the metric sees in two dimensions."""
        from coverleaf.covering.plots import draw_balls

        X, names = self._rows(X), self._names(feature_names, class_names)
        members = np.asarray(y).ravel() == self.classes_[:, None]
        return draw_balls(self._model, X, members, *names, ax)

    def plot_sizes(
        self, X: Any = None, y: Any = None, *, ax: Any = None, delta: float = 0.05
    ) -> Any:
        """Draw training error and bounds against the number of balls; also the error on X, y."""
        from coverleaf.covering.plots import draw_sizes

        holding = self.risk_bounds(delta)
        errors = {"training error": self._fitted.errors}
        if X is not None:
            staged = self.classes_[self._model.staged_classes(self._distances(X))]
            errors["test error"] = (staged != np.asarray(y).ravel()).mean(axis=1)
        bounds = {name: risk(name, self._fitted.evidence[name], delta) for name in holding}
        return draw_sizes(errors, bounds, ax)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        precomputed = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        return tags

    def _adopt(self, fitted: Fitted) -> None:
        self._fitted, self._model = fitted, fitted.model
        self.balls_ = list_balls(fitted.model, fitted.tallies, self.classes_)
        self.bound_method_ = fitted.bound
        self.n_centres_ = fitted.centres[0]
        self.centres_sampled_ = fitted.centres[0] < fitted.centres[1]
        self.features_ = np.array(fitted.model.space.columns or range(self.n_features_in_))
        self.void_ = None

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "_model")
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        if self._model.space.metric == "precomputed":
            check_non_negative(X, "a precomputed metric")
        return X

    def _distances(self, X: Any) -> list[np.ndarray]:
        X = self._rows(X)
        model: Model = self._model
        return model.distances(X)

    def _evidence(self, method: str, delta: float) -> Evidence:
        check_is_fitted(self)
        _check_delta(delta)
        if self.void_ is not None:
            raise ValueError(f"This machine has no guarantee: {self.void_}")
        if method not in self._fitted.evidence:
            known = ", ".join(map(repr, self._fitted.evidence))
            raise ValueError(f"The {method!r} bound does not apply to this machine; use {known}.")
        return self._fitted.evidence[method]

    def _names(self, features: Any, classes: Any) -> tuple[list[str], list[str]]:
        if features is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            features = getattr(self, "feature_names_in_", numbered)
        if classes is None or isinstance(classes, Mapping):
            classes = [(classes or {}).get(label, label) for label in self.classes_.tolist()]
        if len(features) != self.n_features_in_ or len(classes) != len(self.classes_):
            raise ValueError(
                f"Expected {self.n_features_in_} feature names and {len(self.classes_)} class "
                f"names, not {len(features)} and {len(classes)}."
            )
        return list(map(str, features)), list(map(str, classes))

    def _to_state(self) -> dict[str, Any]:
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None)
        classes = self.classes_
        return {
            "params": plain_params(self.get_params(deep=False)),
            "classes": classes.tolist() if classes.dtype == object else classes,
            "n_features": self.n_features_in_,
            "feature_names": None if names is None else names.tolist(),
            "fitted": self._fitted.to_state(),
            "void": self.void_,
            "best_params": getattr(self, "best_params_", None),
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        self = cls(**restore_params(state["params"]))
        classes = state["classes"]
        self.classes_ = np.array(classes, dtype=object) if isinstance(classes, list) else classes
        self.n_features_in_ = state["n_features"]
        if state["feature_names"] is not None:
            self.feature_names_in_ = np.array(state["feature_names"], dtype=object)
        if state["best_params"] is not None:
            self.best_params_ = state["best_params"]
        self._adopt(Fitted.from_state(state["fitted"]))
        self.void_ = state["void"]
        return self


def _check_delta(delta: float) -> None:
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, not {delta!r}.")


class GibbsClassifier(CoveringClassifier):
    """What the PAC-Bayes estimators add."""

    def vote_share(self, X: Any) -> np.ndarray:
        """The chance that random radii say `classes_[1]`; (n, classes) if there are more than two.

        It is a share of votes, not a calibrated probability.
        """
        distances, shares = self._distances(X), []
        for machine, distance in zip(self._model.machines, distances, strict=True):
            vote = machine.votes(distance)[-1]
            shares.append(1 - vote if machine.disjunction else vote)
        return shares[0] if len(shares) == 1 else np.column_stack(shares)

    def predict_gibbs(self, X: Any, random_state: Any = None) -> np.ndarray:
        """Classify each row with radii drawn afresh from their intervals."""
        distances, random = self._distances(X), check_random_state(random_state)
        machines, relative = [], []
        for machine, distance in zip(self._model.machines, distances, strict=True):
            # Each row has radii of its own, so measure it in them, against hard balls of radius 1.
            radii = random.uniform(machine.inner[:, None], machine.outer[:, None], distance.shape)
            unit = np.ones(len(radii))
            machines.append(replace(machine, inner=unit, outer=unit))
            relative.append(np.divide(distance, radii, out=2.0 * (distance > 0), where=radii > 0))
        drawn = Model(self._model.space, tuple(machines))
        return self.classes_[drawn.staged_classes(relative)[-1]]

    def gibbs_risk_bound(self, delta: float = 0.05) -> float:
        """The paper's bound on the error rate of `predict_gibbs`, not that of `predict`."""
        return float(gibbs_risk(self._evidence("paper", delta), delta)[-1])
