"""What the two estimators share: checking input, the fit to all rows, prediction and state."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from coverleaf.calibration import Calibrator
from coverleaf.frames import as_pandas
from coverleaf.kernel import inputs, kernels
from coverleaf.kernel.covariance import Covariance, Parameters, TermRows, plain
from coverleaf.kernel.describe import describe
from coverleaf.kernel.fitted import Expansion, ScoreParts
from coverleaf.kernel.labels import read_labels
from coverleaf.kernel.means import over_means
from coverleaf.kernel.prior import build_prior
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.progress import Progress
from coverleaf.kernel.solvers.base import Outcome, Solver
from coverleaf.kernel.threads import computing
from coverleaf.parameters import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    Constraint,
    check_parameters,
    instance_of,
    one_of,
)
from coverleaf.taxonomy import Taxonomy

BATCH = 1 << 23, 20_000  # the most logits, and the most rows, that are predicted at a time
# Of a stored weight, in logits. Steps of 1/8 moved the log loss of four corpora by 0.001 at most.
STEP = 1 / 32
_FITTED = (
    "n_features_in_",
    "variance_",
    "variance_names_",
    "width_",
    "rank_",
    "objective_",
    "converged_",
    "n_products_",
    "term_shares_",
    "endings_",
)


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """The base of `KernelLogistic` and `KernelLogisticCV`."""

    _constraints: ClassVar[dict[str, Constraint]] = {
        "kernel": one_of("rbf", "linear")
        | instance_of(kernels.Kernel, "a sum of LinearKernel and RBFKernel terms"),
        "variances": one_of("shared", "class", "level", "subtree"),
        "structure": one_of("tree", "flat"),
        "solver": one_of("auto", "rows", "newton"),
        "centres": one_of("rows", "means", "means of distinct"),
        "intercept_variance": NOT_NEGATIVE,
        "tol": POSITIVE,
        "max_iter": COUNT,
        "memory_mb": POSITIVE,
    }

    def decision_function(self, X: Any) -> Array:
        """The logits, (rows, classes); with two classes, the log odds of `classes_[1]`."""
        return self._from_logits(X, lambda u: u[:, 1] - u[:, 0] if u.shape[1] == 2 else u)

    def predict(self, X: Any) -> Array:
        """The most probable class. `Taxonomy.decide` has the rules for other losses."""
        return self._from_logits(X, lambda u: self.classes_[u.argmax(axis=1)])

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`."""
        return self._from_logits(X, lambda u: softmax(u, axis=1))

    def predict_log_proba(self, X: Any) -> Array:
        """The logarithm of `predict_proba`, without its underflow."""
        return self._from_logits(X, lambda u: log_softmax(u, axis=1))

    def score_parts(self, X: Any, chosen: Any, rival: Any) -> ScoreParts:
        """Each row's log odds of its `chosen` label against its `rival`, in parts that add up."""
        X = self._new_rows(X)
        place = {label: c for c, label in enumerate(self.classes_.tolist())}
        try:
            pair = [
                np.array([place[label] for label in np.broadcast_to(labels, X.shape[0]).tolist()])
                for labels in (chosen, rival)
            ]
        except (KeyError, ValueError) as why:
            raise ValueError(f"chosen and rival need one of classes_ for each row: {why}") from why
        with computing():
            u, rows = self._expansion(X), np.arange(X.shape[0])
            sharpness = self.calibrator_.sharpness(u)
            parts = self._expansion.contrast(X, pair[0], pair[1], sharpness)
        shifts = self.calibrator_(u) - sharpness[:, None] * u  # between branches of the tree
        lead = shifts[rows, pair[0]] - shifts[rows, pair[1]]
        return replace(parts, intercept=parts.intercept + lead)

    def similar_rows(self, X: Any, k: int = 3) -> tuple[Array, Array]:
        """The numbers of each row's k most similar training rows, and their correlations with it.

        Only terms that hold the training rows count: not those of low rank, or dense and linear.
        """
        X = self._new_rows(X)
        with computing():
            return self._expansion.nearest(X, k)

    def describe(self) -> str:
        """The fitted model in a few lines of text."""
        check_is_fitted(self)
        return describe(self)

    @property
    def temperature_(self) -> float:
        return self.calibrator_.temperature

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_expansion")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        X = self._matrix(X, reset=False)
        inputs.check_range(X, self._column_names(), fitting=False)
        return X

    def _matrix(self, X: Any, reset: bool) -> Any:
        floats = [np.float64, np.float32]
        return validate_data(self, as_pandas(X), accept_sparse="csr", dtype=floats, reset=reset)

    def _column_names(self) -> Any:
        return getattr(self, "feature_names_in_", range(self.n_features_in_))

    def _from_logits(self, X: Any, answer: Callable[[Array], Array]) -> Array:
        X = self._new_rows(X)
        rows, step = X.shape[0], min(max(1, BATCH[0] // len(self.classes_)), BATCH[1])
        with computing(), Progress("Predicting", self.verbose) as progress:
            for start in range(0, rows, step):
                some = answer(self.calibrator_(self._expansion(X[start : start + step])))
                if not start:
                    out = np.empty((rows, *some.shape[1:]), some.dtype)
                out[start : start + step] = some
                progress.say((start + step) / rows)
        return out

    def _problem(
        self, X: Any, y: Any, sample_weight: Any, by_class: bool, max_variance: float = 0
    ) -> tuple[Problem, Solver, Parameters]:
        """The checked input, with a kernel that is not yet built, and the parameters as given."""
        from coverleaf.kernel.solvers.choose import check_memory, choose  # they bring in Numba

        if self.__sklearn_is_fitted__():
            del self._expansion  # a fit that fails must not leave half of two models
        check_parameters(self, self._constraints)
        check_random_state(self.random_state)
        if y is None:
            raise ValueError("This classifier requires y to be passed, but the target y is None.")
        X = self._matrix(X, reset=True)
        labels = read_labels(as_pandas(y), self.taxonomy)
        check_consistent_length(X, labels.shares)
        weights = inputs.read_weights(sample_weight, X.shape[0])
        inputs.check_range(X, self._column_names(), fitting=True)

        prior = build_prior(labels.taxonomy, labels.classes, self.structure, self.variances)
        views = [self._view(term, X) for term in kernels.named_terms(self.kernel)]
        wide = [view for view in views if view.term.has_width]
        if self.centres != "rows" and any(sparse.issparse(view.X) for view in wide):
            raise ValueError("A mean of sparse rows gives those away, so centres must be 'rows'.")
        by_class = bool(wide) and (by_class or any(np.size(v.term.width) > 1 for v in wide))
        if by_class and not prior.is_flat:
            raise ValueError('A tree has one width. For one a class, set structure="flat".')
        count = prior.classes if by_class else 1
        widths = [view.term.start_width(view.X, weights, self.width, count) for view in wide]
        start = Parameters(
            inputs.positive("variance", self._variance(weights, prior.classes), len(prior.names)),
            np.array([view.term.weight for view in views], float),
            np.reshape(widths, (len(wide), count)),
        )
        size = weights.max() * sum(view.term.weight * view.diagonal.max() for view in views)
        inputs.check_entries(X, self._column_names(), size * start.variance.max())

        size *= max(start.variance.max(), max_variance)
        solver, storage = choose(self, views, start, weights, prior.classes, size)
        if storage.landmarks is not None:
            warnings.warn(
                f"The exact kernel of {len(weights)} rows exceeds memory_mb={self.memory_mb}, "
                f"so one of rank {len(storage.landmarks)} stands in for it.",
                stacklevel=3,
            )
        kernel = Covariance(views, prior, self.intercept_variance, storage)
        problem = Problem(kernel, labels, weights, np.arange(len(weights)))
        check_memory(solver, problem, start.width.size)
        return problem, solver, start

    def _variance(self, weights: Array, classes: int) -> Any:
        """On text, the fewer rows a class has, the larger the variance that is learned."""
        if isinstance(self.variance, str) and self.variance == "auto":
            return np.clip(600 * classes / weights.sum(), 10, 100)
        return self.variance

    def _view(self, term: Any, X: Any) -> TermRows:
        columns = term.index(X.shape[1], getattr(self, "feature_names_in_", None))
        X = X if columns is None else X[:, columns]
        if sparse.issparse(X):
            X = sparse.csr_array(X, dtype=np.float64, copy=columns is None)
            X.sum_duplicates()
        X, reading = term.prepare(X if sparse.issparse(X) else np.ascontiguousarray(X, np.float64))
        if term.has_width:
            names = self._column_names()
            inputs.check_spread(X, names if columns is None else np.asarray(names)[columns])
        return TermRows(term, columns, X, term.diagonal(X), reading)

    def _solve(
        self, problem: Problem, solver: Solver, parameters: Parameters, start: Array | None = None
    ) -> tuple[Array, Outcome]:
        """The fit to all rows."""
        problem.kernel.set(parameters)
        with Progress("Fitting", self.verbose) as progress:
            return solver.fit(problem, self.tol, partial(progress.step, solver.step), start)

    def _keep(self, problem: Problem, solver: Solver, alpha: Array, fit: Outcome) -> None:
        """Make the fit to all rows this estimator's model."""
        kernel, storage, labels = problem.kernel, problem.kernel.storage, problem.labels
        self.classes_, self.taxonomy_ = labels.classes, labels.taxonomy
        self.variance_, self.variance_names_ = plain(kernel.variance), kernel.prior.names
        widths = kernel.parameters.width.ravel()
        self.width_, self.kernel_ = plain(widths) if len(widths) else None, kernel.kernel()
        names = [term.name for term in self.kernel_.terms]
        self.term_shares_ = dict(zip(names, kernel.shares.tolist(), strict=True))
        self.rank_ = None if storage.landmarks is None else len(storage.landmarks)
        self.solver_ = solver.name
        self.objective_, self.converged_ = fit.objective, fit.converged
        self.n_iter_, self.n_products_ = fit.steps, len(kernel.seconds)
        self.product_seconds_, self.calibrator_ = sum(kernel.seconds), Calibrator()
        self._expansion = self._functions(problem, alpha)
        self.endings_ = [f"The fit to all rows {solver.ending(fit)}"]
        if not fit.converged:
            advice = "Raise max_iter or tol, lower the variance, or scale the features."
            warnings.warn(f"{self.endings_[0]}. {advice}", ConvergenceWarning, stacklevel=3)

    def _functions(self, problem: Problem, alpha: Array) -> Expansion:
        """What a fit to this problem predicts with."""
        expansion = problem.kernel.expansion(alpha)
        if self.centres == "rows" or not problem.kernel.has_width:
            return expansion
        rows = [view.X[problem.weights > 0] for view in problem.kernel.views]
        return over_means(expansion, rows, distinct=self.centres == "means of distinct")

    def _forget_rows(self, pools: Array) -> None:
        """Keep weights alone. Columns of X with one key in `pools` share theirs, unless it is 0."""
        with computing():
            self._expansion = self._expansion.without_rows(pools, STEP * self.temperature_)

    def _keep_rows(self, X: Any) -> None:
        """Make `similar_rows` work whatever the kernel. X has the training rows."""
        self._expansion = self._expansion.with_rows(X)

    def _to_state(self) -> dict[str, Any]:
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None)
        return {
            "params": {"structure": self.structure, "variances": self.variances}
            | {"kernel": kernels.kernel_to_state(self.kernel)},
            "learned_kernel": kernels.kernel_to_state(self.kernel_),
            "intercept_variance": float(self.intercept_variance),
            "classes": self.classes_.tolist(),
            "feature_names": None if names is None else names.tolist(),
            "taxonomy": None if self.taxonomy_ is None else self.taxonomy_._to_state(),
            "expansion": self._expansion.to_state(),
            "calibrator": asdict(self.calibrator_),
            "fitted": {name.rstrip("_"): getattr(self, name) for name in _FITTED},
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        model = cls(**state["params"], intercept_variance=state["intercept_variance"])
        model.kernel = kernels.kernel_from_state(model.kernel)
        tree = None if state["taxonomy"] is None else Taxonomy._from_state(state["taxonomy"])
        model.taxonomy = model.taxonomy_ = tree
        model.classes_ = np.array(state["classes"])
        if state["feature_names"] is not None:
            model.feature_names_in_ = np.array(state["feature_names"], dtype=object)
        model._expansion = Expansion.from_state(state["expansion"])
        model.kernel_ = kernels.kernel_from_state(state["learned_kernel"])
        model.calibrator_ = Calibrator(**state["calibrator"])
        for name in _FITTED:
            setattr(model, name, state["fitted"][name.rstrip("_")])
        return model
