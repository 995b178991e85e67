"""What a fitted machine of balls can do: predict, vote, explain itself and draw itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from coverleaf.covering.audit import Fitted
from coverleaf.covering.balls import Machines, deciding_balls, list_balls
from coverleaf.covering.bounded import BoundedClassifier
from coverleaf.covering.bounds import gibbs_risk, risk
from coverleaf.covering.printing import write_reasons, write_rules


class CoveringClassifier(BoundedClassifier):
    """The fitted side of the four estimators."""

    metric: str
    _ties_to_more_balls = False  # in cross-validation; the benchmark tries the other rule too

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
        features, classes = self._names(feature_names, class_names)
        lines = write_rules(self._fitted, features, classes, describe_row)
        return "\n".join([*lines, self._guarantee(delta, classes)])

    def explain(
        self,
        X: Any,
        feature_names: Sequence[str] | None = None,
        class_names: Sequence[str] | Mapping[Any, str] | None = None,
        describe_row: Callable[[int], str] | None = None,
    ) -> list[str]:
        """For each row, the ball of `rules` that decided it. The names are as in `rules`."""
        deciding, names = self.deciding_ball(X), self._names(feature_names, class_names)
        reasons = write_reasons(self._model, *names, describe_row)
        return [reasons[ball] for ball in deciding]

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
        self.bound_method_, self._proofs = fitted.bound, fitted.evidence
        self._by_class = fitted.by_class
        self.n_centres_ = fitted.centres[0]
        self.centres_sampled_ = fitted.centres[0] < fitted.centres[1]
        self.features_ = np.array(fitted.model.space.columns or range(self.n_features_in_))

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "_model")
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        if self._model.space.metric == "precomputed":
            check_non_negative(X, "a precomputed metric")
        return X

    def _distances(self, X: Any) -> list[np.ndarray]:
        X = self._rows(X)
        model: Machines = self._model
        return model.distances(X)

    def _learned(self) -> dict[str, Any]:
        return self._fitted.to_state()

    def _restore(self, learned: dict[str, Any]) -> None:
        self._adopt(Fitted.from_state(learned))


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
        drawn = Machines(self._model.space, tuple(machines))
        return self.classes_[drawn.staged_classes(relative)[-1]]

    def gibbs_risk_bound(self, delta: float = 0.05) -> float:
        """The paper's bound on the error rate of `predict_gibbs`, not that of `predict`."""
        return float(gibbs_risk(self._evidence("paper", delta), delta)[-1])
