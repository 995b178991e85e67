"""Kernel logistic regression with given kernel parameters."""

from typing import Any, Self

import numpy as np

from coverleaf.kernel.base import KernelClassifier
from coverleaf.kernel.progress import Progress
from coverleaf.kernel.threads import computing
from coverleaf.taxonomy import Taxonomy


class KernelLogistic(KernelClassifier):
    """Multi-class kernel logistic regression, flat or over a taxonomy.

    Parameters
    ----------
    kernel : "rbf", "linear", or a sum of `LinearKernel` and `RBFKernel` terms
        exp(−width · ‖x − x′‖² / 2), or x·x′. Both take dense or sparse rows.
    variance : float, or one for each group of `variances`
        The prior variance v of a node's function. Larger values fit the rows more closely.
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

    Attributes
    ----------
    classes_, taxonomy_, variance_, variance_names_, width_ : the model, as fitted
    kernel_, term_shares_ : the kernel's terms, and each one's share of the prior variance
    classes_kept_ : how many coefficients a row keeps, or None if all
    rank_ : the low-rank kernel's rank, or None for an exact kernel
    solver_, objective_, converged_, n_iter_, n_products_, product_seconds_ : how the fit went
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to labels, or to soft targets: a y of (rows, classes) whose rows sum to 1."""
        problem, parameters = self._problem(X, y, sample_weight, np.size(self.width) > 1)
        with computing(), Progress("Fitting", self.verbose) as progress:
            problem.kernel.set(parameters)
            self._keep(problem, *problem.fit(self.tol, self.max_iter, progress.step))
        return self
