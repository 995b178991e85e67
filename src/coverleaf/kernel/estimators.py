"""The two estimators: one takes the kernel's parameters as given, and one learns them."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from time import perf_counter
from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray as Array
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, check_cv

from coverleaf.kernel.classifier import KernelClassifier
from coverleaf.kernel.covariance import Parameters, plain
from coverleaf.kernel.held_out import summarise
from coverleaf.kernel.labels import Labels
from coverleaf.kernel.learning import Learner
from coverleaf.kernel.problem import Folds, Problem
from coverleaf.kernel.progress import Progress
from coverleaf.kernel.search import LOOSE, Stop
from coverleaf.kernel.solvers.base import Batch, Criterion, Solver
from coverleaf.kernel.threads import computing
from coverleaf.parameters import COUNT, FLAG, NONE, POSITIVE, Constraint, one_of
from coverleaf.taxonomy import Taxonomy


class KernelLogistic(KernelClassifier):
    """Multi-class kernel logistic regression, flat or over a taxonomy.

    Parameters
    ----------
    kernel : "rbf", "linear", or a sum of `LinearKernel` and `RBFKernel` terms
        exp(−width · ‖x − x′‖² / 2), or x·x′. Both take dense or sparse rows.
    variance : float, one for each group of `variances`, or "auto"
        The prior variance v of a node's function. Larger values fit the rows more closely. "auto"
        suits text: 600 over the mean number of rows in a class, but from 10 to 100.
    width : float, one for each class, or None
        The RBF kernel's w. None is one over the sum of the features' variances.
    intercept_variance : float
        The prior variance σ² of each class's intercept.
    variances : "shared", "class", "level" or "subtree"
        Which nodes share an entry of `variance`.
    taxonomy : Taxonomy or None
        With one, `classes_` holds all its labels, those with no rows included.
    structure : "tree" or "flat"
        "flat" keeps the classes independent, and uses the taxonomy only to group variances.
    tol : float
        The fit ends when the objective is certainly within this share of its minimum.
    max_iter : int
        The most Newton steps, or tens of sweeps. Reaching it gives a `ConvergenceWarning`.
    memory_mb : float
        Room for the RBF kernels, and as much for the solver. Past it, cheaper forms are used.
    random_state : int, RandomState or None
        Draws the low-rank kernel's landmarks.
    verbose : bool
        Show progress on standard error: on a terminal, as one line with the time left.
    solver : "auto", "rows" or "newton"
        "auto" chooses from the problem. Both solvers reach the same minimum.
    centres : "rows", "means" or "means of distinct"
        What an RBF term sums over once it is fitted: the training rows, or means of three or more
        near ones. The last counts equal rows as one. Held-out predictions use the same form.

    Attributes
    ----------
    classes_, taxonomy_, variance_, variance_names_, width_ : the model, as fitted
    kernel_, term_shares_ : the kernel's terms, and each one's share of the prior variance
    rank_ : the low-rank kernel's rank, or None for an exact kernel
    solver_, objective_, converged_, n_iter_, n_products_, product_seconds_ : how the fit went
    endings_ : why it stopped, in sentences
    """

    def __init__(
        self,
        kernel: Any = "rbf",
        *,
        variance: Any = 10.0,
        width: Any = None,
        intercept_variance: float = 1.0,
        variances: str = "shared",
        taxonomy: Taxonomy | None = None,
        structure: str = "tree",
        tol: float = 1e-6,
        max_iter: int = 100,
        memory_mb: float = 1024,
        random_state: Any = 0,
        verbose: bool = False,
        solver: str = "auto",
        centres: str = "rows",
    ) -> None:
        self.kernel = kernel
        self.variance = variance
        self.width = width
        self.intercept_variance = intercept_variance
        self.variances = variances
        self.taxonomy = taxonomy
        self.structure = structure
        self.tol = tol
        self.max_iter = max_iter
        self.memory_mb = memory_mb
        self.random_state = random_state
        self.verbose = verbose
        self.solver = solver
        self.centres = centres

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to labels, or to soft targets: a y of (rows, classes) whose rows sum to 1."""
        problem, solver, parameters = self._problem(X, y, sample_weight, np.size(self.width) > 1)
        with computing():
            self._keep(problem, solver, *self._solve(problem, solver, parameters))
        return self


class KernelLogisticCV(KernelClassifier):
    """`KernelLogistic` with the variances, weights and widths that predict held-out rows best.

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
        Make the probabilities true of the held-out rows, at every level of the taxonomy.
    max_variance : float
        No variance grows beyond this. Fits get slower as variances grow.
    min_gain : float
        Learning ends when a step promises less than this many standard errors of the criterion.
    max_evaluations : int
        The most evaluations of the criterion. Reaching it gives a `ConvergenceWarning`.
    max_cv_rows : int or None
        Learn the kernel on a random sample of at most this many rows. The last fit uses all.
    held_out_rows : int or None
        Use only the first folds, until they have held out this many rows.

    Attributes
    ----------
    held_out_ : each held-out row's best class, its probability, and that of its own label
    cv_proba_ : (rows, classes), each row's probabilities when held out; NaN if it never was
    cv_log_loss_ : the mean held-out log loss
    path_ : for each evaluation, its `rows`, `variance`, `width` and `log_loss`. Those on a first
        sample of the rows are listed here, but not counted in `n_evaluations_`
    calibrator_, temperature_ : what `calibrate` learned; without it, the temperature is 1
    n_evaluations_, cv_fold_seconds_, final_fit_seconds_ : what learning and the last fit took
    """

    _constraints: ClassVar[dict[str, Constraint]] = {
        **KernelClassifier._constraints,
        "widths": one_of("shared", "class"),
        "calibrate": FLAG,
        "max_variance": POSITIVE,
        "min_gain": POSITIVE,
        "max_evaluations": COUNT,
        "max_cv_rows": COUNT | NONE,
        "held_out_rows": COUNT | NONE,
    }

    def __init__(
        self,
        kernel: Any = "rbf",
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
        held_out_rows: int | None = None,
        tol: float = 1e-6,
        max_iter: int = 100,
        memory_mb: float = 1024,
        random_state: Any = 0,
        verbose: bool = False,
        solver: str = "auto",
        centres: str = "rows",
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
        self.held_out_rows = held_out_rows
        self.tol = tol
        self.max_iter = max_iter
        self.memory_mb = memory_mb
        self.random_state = random_state
        self.verbose = verbose
        self.solver = solver
        self.centres = centres

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the kernel, then fit all rows. `groups` goes to the splitter."""
        return self._fit(X, y, sample_weight, groups)

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        final: tuple[Any, Any, Any] | None = None,
        any_of: bool = False,
    ) -> Self:
        """`final` is another X, y and sample_weight, for the last fit.

        With `any_of`, each class that has a share in a row's soft target is a right answer.
        """
        known = self.widths == "class", self.max_variance
        problem, solver, start = self._problem(X, y, sample_weight, *known)
        problem = replace(problem, folds=self._folds(X, problem.labels, groups))
        if self.held_out_rows:
            enough = problem.folds_holding(self.held_out_rows)
            problem = replace(problem, folds=problem.folds[:enough])
        with computing():
            judged = problem.sample(self.max_cv_rows or len(problem.rows), self.random_state)
            criterion, stop = self._learn(solver, judged, start)

            # The search corrects Ψ for its loose fits, but single predictions need better ones.
            tol = max(self.tol, min(self.min_gain, LOOSE) / 10)
            answers = criterion.answers(tol)
            if self.centres != "rows" and problem.kernel.has_width:
                answers = self._answers_over_means(X, solver, criterion, tol)
            held = summarise(answers, problem.labels, problem.weights, self.calibrate, any_of)
            learned, folds = judged.kernel.parameters, criterion.outcomes
            guess = criterion.start(len(problem.rows))
            del criterion, answers, judged  # the last fit needs their memory

            if final is not None:
                (problem, solver, _), guess = self._problem(*final, *known), None
            began = perf_counter()
            alpha, outcome = self._solve(problem, solver, learned, guess)
            self.final_fit_seconds_ = perf_counter() - began
            self._keep(problem, solver, alpha, outcome)

        self.held_out_, self._n_rows = held, len(problem.rows)
        self.calibrator_, self.cv_log_loss_ = held.calibrator, held.log_loss
        self._note_learning(stop, [solver.ending(fold) for fold in folds if not fold.converged])
        return self

    def _answers_over_means(
        self, X: Any, solver: Solver, criterion: Criterion, tol: float
    ) -> Iterator[Batch]:
        """`criterion.answers`, from each fold's model over the means of that fold's own rows."""
        X, problem = self._matrix(X, reset=False), criterion.problem
        guess, criterion.outcomes = criterion.start(X.shape[0]), []
        for weights, (_, held) in zip(problem.fold_weights()[0].T, problem.folds, strict=True):
            fold = replace(problem, weights=np.ascontiguousarray(weights))
            start = None if guess is None else guess[problem.rows] * (weights > 0)[:, None]
            alpha, outcome = solver.fit(fold, tol, lambda _: None, start)
            criterion.outcomes.append(outcome)
            if len(held):
                yield problem.rows[held], self._functions(fold, alpha)(X[problem.rows[held]])

    def _note_learning(self, stop: Stop, failures: list[str]) -> None:
        finished = stop is not Stop.LIMIT
        endings = [f"Learning ended after {self.n_evaluations_} evaluations, since {stop}"]
        self.endings_ = [*endings, *(f"A fold {failure}" for failure in failures), *self.endings_]
        if failures or not finished:
            self.converged_ = False
            limit = "max_iter" if finished else "max_evaluations"
            message = f"Learning the kernel was cut short by {limit}={getattr(self, limit)}."
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    @property
    def cv_proba_(self) -> Array:
        """`held_out_` as an array of all rows by all classes, which is built when asked for."""
        return self.held_out_.spread(self._n_rows)

    def _learn(self, solver: Solver, problem: Problem, start: Parameters) -> tuple[Criterion, Stop]:
        """The problem's criterion at the best parameters, and why the search ended."""
        count = len(start.variance) + start.width.size
        *pilots, last = (
            problem.sample(size, self.random_state)
            for size in solver.learning_sizes(problem, count)
        )
        sound = [p for p in pilots if all(p.weights[part].any() for f in p.folds for part in f)]
        self.path_: list[dict[str, Any]] = []
        for stage in *sound, last:
            title = f"Learning the kernel on {len(stage.rows)} rows"
            with Progress(title, self.verbose) as progress:
                progress.say(0, title)
                criterion = solver.criterion(stage)
                learner = Learner(criterion, self.max_variance, self.min_gain, progress)
                stop = learner.learn(start, self.max_evaluations)
            start = stage.kernel.parameters
            self.path_ += [
                {"rows": len(stage.rows), "variance": plain(at.variance), "log_loss": loss}
                | {"width": plain(at.width.ravel()) if at.width.size else None}
                for at, loss in learner.path
            ]
        self.n_evaluations_ = len(learner.seconds)
        self.cv_fold_seconds_ = float(np.mean(learner.seconds)) / criterion.folds
        if stage is not problem:
            problem.kernel.set(start)
            criterion = solver.criterion(problem)
        return criterion, stop

    def _folds(self, X: Any, labels: Labels, groups: Any) -> Folds:
        index = np.arange(labels.shares.shape[0])
        cv = 5 if self.cv is None else self.cv
        if isinstance(cv, Integral):
            if groups is not None:
                raise ValueError("groups needs a splitter that uses them, such as GroupKFold.")
            cv = KFold(min(int(cv), len(index)), shuffle=True, random_state=self.random_state)
        pairs = check_cv(cv).split(X if hasattr(X, "shape") else index, labels.likeliest, groups)
        try:
            folds = [(index[train], index[test]) for train, test in pairs]
        except IndexError as error:
            raise ValueError(f"cv must give row numbers of X: {error}") from error
        if not folds:
            raise ValueError("cv gave no folds. A generator can be used only once: pass a list.")
        return folds
