"""What the two estimators share: checking input, the fit to all rows, prediction and state."""

import sys
import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_consistent_length
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from coverleaf.kernel import settings
from coverleaf.kernel.describe import describe
from coverleaf.kernel.expansion import Expansion
from coverleaf.kernel.labels import Labels, read_labels
from coverleaf.kernel.newton import minimise
from coverleaf.kernel.prior import build_prior
from coverleaf.kernel.product import Kernel
from coverleaf.taxonomy import Taxonomy

POSITIVE = Interval(Real, 0, None, closed="neither")
COUNT = Interval(Integral, 1, None, closed="left")
_FITTED = (
    "n_features_in_",
    "variance_",
    "variance_names_",
    "width_",
    "rank_",
    "temperature_",
    "objective_",
    "converged_",
    "n_products_",
)


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """The base of `KernelLogistic` and `KernelLogisticCV`."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "kernel": [StrOptions({"rbf", "linear"})],
        "variances": [StrOptions({"shared", "class", "level", "subtree"})],
        "structure": [StrOptions({"tree", "flat"})],
        "intercept_variance": [Interval(Real, 0, None, closed="left")],
        "tol": [POSITIVE],
        "max_iter": [COUNT],
        "memory_mb": [POSITIVE],
        "random_state": ["random_state"],
        "verbose": ["verbose"],
    }

    def decision_function(self, X: Any) -> Array:
        """The logits, (rows, classes); with two classes, the log odds of `classes_[1]`."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def predict(self, X: Any) -> Array:
        """The most probable class. `Taxonomy.decide` has the rules for other losses."""
        best = self._logits(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`."""
        return softmax(self._logits(X), axis=1)

    def predict_log_proba(self, X: Any) -> Array:
        """The logarithm of `predict_proba`, without its underflow."""
        return log_softmax(self._logits(X), axis=1)

    def describe(self) -> str:
        """The fitted model in a few lines of text."""
        check_is_fitted(self)
        return describe(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_expansion")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _logits(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self._expansion(X) / self.temperature_

    def _read(self, X: Any, y: Any, sample_weight: Any) -> tuple[Any, Labels, Array]:
        if self.__sklearn_is_fitted__():
            del self._expansion  # a fit that fails must not leave half of two models
        self._validate_params()
        if y is None:
            raise ValueError("This classifier requires y to be passed, but the target y is None.")
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C")
        if sparse.issparse(X):
            X = sparse.csr_array(X, copy=True)
            X.sum_duplicates()
        labels = read_labels(y, self.taxonomy)
        check_consistent_length(X, labels.shares)
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        if not weights.any():
            raise ValueError("Every sample weight is zero.")
        return X, labels, weights

    def _kernel(
        self, X: Any, labels: Labels, weights: Array, by_class: bool, max_variance: float = 0
    ) -> tuple[Kernel, Array, Array]:
        """The kernel, not yet built, with the variances and widths that the parameters give."""
        prior = build_prior(labels.taxonomy, labels.classes, self.structure, self.variances)
        variance = settings.positive("variance", self.variance, len(prior.names))
        largest = max(variance.max(), max_variance) * weights.max()
        dtype = settings.storage_type(X, self.kernel, largest, self.tol)
        width, landmarks = np.empty(0), None
        if self.kernel == "rbf":
            if by_class and not prior.is_flat:
                raise ValueError('A tree has one width. For one a class, set structure="flat".')
            given = settings.default_width(X, weights) if self.width is None else self.width
            width = settings.positive("width", given, len(labels.classes) if by_class else 1)
            entries = self.memory_mb * 2**20 / dtype.itemsize / len(width)
            landmarks = settings.choose_landmarks(weights, entries, self.random_state)
        if landmarks is not None:
            warnings.warn(
                f"The exact kernel of {len(weights)} rows exceeds memory_mb={self.memory_mb}, "
                f"so one of rank {len(landmarks)} stands in for it.",
                stacklevel=3,
            )
        return Kernel(X, prior, self.intercept_variance, dtype, landmarks), variance, width

    def _fit_all(self, kernel: Kernel, labels: Labels, weights: Array, start: Array) -> None:
        def report(step: int, objective: float, gap: float) -> None:
            self._say(
                f"Newton step {step}: objective {objective:.6g}, at most {gap:.2g} above "
                f"its minimum, {len(kernel.seconds)} products"
            )

        column = np.ascontiguousarray(weights[:, None])
        fit = minimise(
            kernel.multiply, labels.targets, column, start, self.tol, self.max_iter, report
        )
        self.classes_, self.taxonomy_ = labels.classes, labels.taxonomy
        self.variance_, self.variance_names_ = _plain(kernel.variance), kernel.prior.names
        self.width_ = _plain(kernel.width) if len(kernel.width) else None
        self.rank_ = None if kernel.landmarks is None else len(kernel.landmarks)
        self.objective_, self.converged_ = float(fit.objective[0]), fit.converged
        self.n_iter_, self.n_products_ = fit.steps, len(kernel.seconds)
        self.product_seconds_, self.temperature_ = sum(kernel.seconds), 1.0
        self._expansion = kernel.expansion(fit.alpha)
        if not fit.converged:
            warnings.warn(
                f"After {fit.steps} Newton steps the objective may be {fit.gap[0]:.2g} above its "
                "minimum. Raise max_iter or tol, lower the variance, or scale the features.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _say(self, line: str) -> None:
        if self.verbose:
            print(line, file=sys.stderr, flush=True)

    def _to_state(self) -> dict[str, Any]:
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None)
        return {
            "params": {key: getattr(self, key) for key in ("kernel", "structure", "variances")},
            "intercept_variance": float(self.intercept_variance),
            "classes": self.classes_.tolist(),
            "feature_names": None if names is None else names.tolist(),
            "taxonomy": None if self.taxonomy_ is None else self.taxonomy_._to_state(),
            "expansion": self._expansion.to_state(),
            "fitted": {name.rstrip("_"): getattr(self, name) for name in _FITTED},
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = cls(**state["params"], intercept_variance=state["intercept_variance"])
        tree = None if state["taxonomy"] is None else Taxonomy._from_state(state["taxonomy"])
        model.taxonomy = model.taxonomy_ = tree
        model.classes_ = np.array(state["classes"])
        if state["feature_names"] is not None:
            model.feature_names_in_ = np.array(state["feature_names"], dtype=object)
        model._expansion = Expansion.from_state(state["expansion"])
        for name in _FITTED:
            setattr(model, name, state["fitted"][name.rstrip("_")])
        return model


def _plain(values: Array) -> float | Array:
    return float(values[0]) if len(values) == 1 else values
