"""What the machines of balls and of rules share: a guarantee, the user's names, a stored form."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from coverleaf.covering.bounds import Evidence, risk
from coverleaf.covering.parameters import plain_params, restore_params
from coverleaf.covering.sample import Sample


class BoundedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that bounds its own risk."""

    classes_: np.ndarray
    bound_method_: str
    _proofs: dict[str, Evidence]  # for each bound that applies
    _by_class: Evidence | None  # for the default bound, if it speaks of each class
    _weighted: bool  # whether any row may have weighed more than another
    _PROVISO = " and no earlier step, such as scaling, was fitted on them"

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
        evidence = self._proofs
        return {method: float(risk(method, evidence[method], delta)[-1]) for method in evidence}

    def class_bounds(self, delta: float = 0.05) -> dict[Any, float]:
        """For each class, a bound on the share of its new rows that `predict` misses.

        All hold at once with probability 1 - delta. Empty if the guarantee is void, or if the
        default bound is the paper's.
        """
        check_is_fitted(self)
        _check_delta(delta)
        if self.void_ is not None or self._by_class is None:
            return {}
        bounds = risk(self.bound_method_, self._by_class, delta)
        return dict(zip(self.classes_.tolist(), bounds.tolist(), strict=True))

    def void_guarantee(self, reason: str) -> Self:
        """Record why no bound holds for this fit, such as scaling that was fitted on its rows."""
        check_is_fitted(self)
        self.void_: str | None = reason
        return self

    def _evidence(self, method: str, delta: float) -> Evidence:
        check_is_fitted(self)
        _check_delta(delta)
        if self.void_ is not None:
            raise ValueError(f"This machine has no guarantee: {self.void_}")
        if method not in self._proofs:
            known = ", ".join(map(repr, self._proofs))
            raise ValueError(f"The {method!r} bound does not apply to this machine; use {known}.")
        return self._proofs[method]

    def _judge_rows(self, sample: Sample, groups: Any, copied: str | None) -> None:
        """Keep what the rows mean for the guarantee. `copied` is a reason to withhold it."""
        self.void_, self._weighted = copied, sample.stakes is not None
        if groups is not None and len(np.unique(groups)) < len(groups):
            self.void_guarantee("the rows come in groups, so they are not independent draws")

    def _guarantee(self, delta: float, classes: Sequence[str]) -> str:
        """The bounds in sentences."""
        if self.void_ is not None:
            return f"No guarantee: {self.void_.rstrip('.')}."
        method, bound = self.bound_method_, self.risk_bound(delta)
        if bound >= 1:
            return f"No guarantee: the {method} bound is 100% for this machine."
        confidence = f"{100 * (1 - delta):.14g}% confidence"
        lines = [
            f"With {confidence}, the error on new rows is at most {_up(bound)} ({method} bound),",
            f"if rows are independent draws from one source{self._PROVISO}.",
        ]
        if misses := self._misses(delta, classes):
            lines.append(f"Separately, with {confidence}, it {misses}.")
        if self._weighted:
            lines.append("The bounds ignore the weights: a weighted error rate may be higher.")
        return "\n".join(lines)

    def _misses(self, delta: float, classes: Sequence[str]) -> str:
        """What the bounds of the classes say, if anything."""
        bounds = list(self.class_bounds(delta).values())
        if self._by_class is None or min(bounds) >= 1:
            return ""
        if len(bounds) == 2:
            rare = int(self._by_class.rows[1, 0] <= self._by_class.rows[0, 0])
            return (
                f"misses at most {_up(bounds[rare])} of {classes[rare]}, "
                f"and flags at most {_up(bounds[1 - rare])} of the rest"
            )
        pairs = zip(bounds, classes, strict=True)
        shown = [f"{_up(bound)} of {name}" for bound, name in pairs if bound < 1]
        if len(shown) < len(bounds):
            shown.append("and may miss all of any other class")
        return f"misses at most {', '.join(shown)}"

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

    def _learned(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore(self, learned: dict[str, Any]) -> None:
        raise NotImplementedError

    def _to_state(self) -> dict[str, Any]:
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None)
        classes = self.classes_
        return {
            "params": plain_params(self.get_params(deep=False)),
            "classes": classes.tolist() if classes.dtype == object else classes,
            "n_features": self.n_features_in_,
            "feature_names": None if names is None else names.tolist(),
            "fitted": self._learned(),
            "void": self.void_,
            "weighted": self._weighted,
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
        self._restore(state["fitted"])
        self.void_, self._weighted = state["void"], state["weighted"]
        return self


def _up(bound: float) -> str:
    """Rounded up, so that the printed figure is true as well."""
    return f"{ceil(1000 * bound) / 10:.1f}%"


def _check_delta(delta: float) -> None:
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, not {delta!r}.")
