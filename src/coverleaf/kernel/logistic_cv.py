"""Kernel logistic regression that learns its kernel by cross-validation."""

import warnings
from numbers import Integral
from time import perf_counter
from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray as Array
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, check_cv
from sklearn.utils._param_validation import StrOptions

from coverleaf.kernel.base import COUNT, POSITIVE, KernelClassifier
from coverleaf.kernel.criterion import Folds, HeldOut
from coverleaf.kernel.held_out import best_temperature, held_out_proba
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.learning import Learner
from coverleaf.kernel.problem import Problem
from coverleaf.kernel.search import LOOSE
from coverleaf.kernel.threads import serial_blas
from coverleaf.taxonomy import Taxonomy


class KernelLogisticCV(KernelClassifier):
    """`KernelLogistic` with the variances and widths that predict held-out rows best.

    It follows the gradient of the cross-validated likelihood, so that a dozen parameters cost
    little more than one. `variance` and `width` are where it starts. Its other parameters are
    those of `KernelLogistic`, and these:

    Parameters
    ----------
    variances : "shared", "class", "level" or "subtree"
        One variance, or one for each node, each depth or each subtree under the root.
    widths : "shared" or "class"
        One RBF width, or one for each class of a flat model.
    cv : int, splitter or list of (train, test) pairs
        An int draws that many folds with `random_state`, without regard to the classes.
    calibrate : bool
        Divide the logits by a temperature that is learned from the held-out predictions.
    max_variance : float
        No variance grows beyond this. Fits get slower as variances grow.
    min_gain : float
        Learning ends when a step promises less than this many standard errors of the criterion.
    max_evaluations : int
        The most evaluations of the criterion. Reaching it gives a `ConvergenceWarning`.
    max_cv_rows : int or None
        Learn the kernel on a random sample of at most this many rows. The last fit uses all.

    Attributes
    ----------
    cv_proba_ : (rows, classes), each row's probabilities when held out; NaN if it never was
    cv_log_loss_ : the mean held-out log loss
    temperature_ : 1 unless `calibrate`
    n_evaluations_, cv_fold_seconds_, final_fit_seconds_ : what learning and the last fit took
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **KernelClassifier._parameter_constraints,
        "widths": [StrOptions({"shared", "class"})],
        "cv": ["cv_object"],
        "calibrate": ["boolean"],
        "max_variance": [POSITIVE],
        "min_gain": [POSITIVE],
        "max_evaluations": [COUNT],
        "max_cv_rows": [COUNT, None],
    }

    def __init__(
        self,
        kernel: str = "rbf",
        *,
        variances: str = "shared",
        widths: str = "shared",
        cv: Any = 5,
        taxonomy: Taxonomy | None = None,
        structure: str = "tree",
        variance: Any = 10.0,
        width: Any = None,
        intercept_variance: float = 1.0,
        calibrate: bool = False,
        max_variance: float = 1e4,
        min_gain: float = 0.08,
        max_evaluations: int = 40,
        max_cv_rows: int | None = None,
        tol: float = 1e-6,
        max_iter: int = 100,
        memory_mb: float = 1024,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.kernel = kernel
        self.variances = variances
        self.widths = widths
        self.cv = cv
        self.taxonomy = taxonomy
        self.structure = structure
        self.variance = variance
        self.width = width
        self.intercept_variance = intercept_variance
        self.calibrate = calibrate
        self.max_variance = max_variance
        self.min_gain = min_gain
        self.max_evaluations = max_evaluations
        self.max_cv_rows = max_cv_rows
        self.tol = tol
        self.max_iter = max_iter
        self.memory_mb = memory_mb
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the kernel, then fit all rows. `groups` goes to the splitter."""
        X, labels, weights = self._read(X, y, sample_weight)
        folds = self._folds(X, labels, groups)
        with serial_blas():
            by_class = self.widths == "class"
            kernel, variance, width = self._kernel(X, labels, weights, by_class, self.max_variance)
            problem = Problem(kernel, labels, weights, folds, np.arange(len(weights)))
            if self.max_cv_rows is not None and self.max_cv_rows < len(weights):
                problem = problem.sample(self.max_cv_rows, self.random_state)
            held, finished = self._learn(problem, variance, width)
            began = perf_counter()
            kernel.set(problem.kernel.variance, problem.kernel.width)
            start = np.zeros((len(weights), 1, len(labels.classes)), kernel.dtype)
            start[problem.rows] = held.alpha
            self._fit_all(kernel, labels, weights, start)
            self.final_fit_seconds_ = perf_counter() - began

        rows = problem.rows[held.rows]
        shares = labels.shares[rows]
        if self.calibrate:
            self.temperature_ = best_temperature(held.logits, shares, held.weights)
        self.cv_proba_, self.cv_log_loss_ = held_out_proba(
            held.logits / self.temperature_, shares, held.weights, rows, len(weights)
        )
        if not (finished and held.converged):
            self.converged_ = False
            limit = "max_iter" if finished else "max_evaluations"
            message = f"Learning the kernel was cut short by {limit}={getattr(self, limit)}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def _learn(self, problem: Problem, variance: Array, width: Array) -> tuple[HeldOut, bool]:
        """Set the problem's kernel to the best parameters found, and predict with its folds."""
        count = len(variance) + len(width)
        pilot = problem.pilot(count, self.random_state) if len(width) else None
        for stage in (problem,) if pilot is None else (pilot, problem):
            self._say(f"Learning the kernel on {len(stage.rows)} rows")
            criterion = stage.criterion(self.max_iter)
            learner = Learner(criterion, self.max_variance, self.min_gain, self._say)
            finished = learner.learn(variance, width, self.max_evaluations)
            variance, width = stage.kernel.variance, stage.kernel.width
        self.n_evaluations_ = len(learner.seconds)
        self.cv_fold_seconds_ = float(np.mean(learner.seconds)) / len(problem.folds)
        # The search corrects Ψ for its loose fits, but single predictions need better ones.
        return criterion.predictions(min(self.min_gain, LOOSE) / 10), finished

    def _folds(self, X: Any, labels: Labels, groups: Any) -> Folds:
        cv = 5 if self.cv is None else self.cv
        if isinstance(cv, Integral):
            if groups is not None:
                raise ValueError("groups needs a splitter that uses them, such as GroupKFold.")
            cv = KFold(min(int(cv), X.shape[0]), shuffle=True, random_state=self.random_state)
        index = np.arange(X.shape[0])
        pairs = check_cv(cv).split(X, labels.shares.argmax(axis=1), groups)
        try:
            folds = [(index[train], index[test]) for train, test in pairs]
        except IndexError as error:
            raise ValueError(f"cv must give row numbers of X: {error}") from error
        if not folds:
            raise ValueError("cv gave no folds. A generator can be used only once: pass a list.")
        return folds
