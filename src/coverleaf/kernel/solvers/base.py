"""What a solver is: it fits a problem, estimates its memory, and gives a criterion to learn by.

Both solvers minimise Φ(α) = Σ weight · (logsumexp(u) − y·u) + ½ α·u, where u = Kα.

The criterion Ψ is the negative log likelihood of held-out rows. With g = π − y on a fold's
held-out rows, and f the solution of (I + WK) f = g, its derivative is Σ_folds f·(dK α). That
costs the same for any number of parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.problem import Problem

Batch = tuple[Array, Array]  # held-out rows, by their place in the user's X, and their logits


class Outcome(NamedTuple):
    """How far a fit has come. `gap` bounds Φ − min Φ, and `allowed` is where it may stop."""

    objective: float
    gap: float
    allowed: float
    steps: int

    @property
    def converged(self) -> bool:
        return self.gap <= self.allowed


Report = Callable[[Outcome], None]


def allowed_gap(tol: float, objective: Any, penalty: Any) -> Array:
    """Under a weak kernel even α = 0 is near the minimum, so a loose tol must shrink with α."""
    return np.clip(4 * tol * penalty, min(tol, 1e-6) * objective, tol * objective)


@dataclass(frozen=True)
class Score:
    """Ψ at one setting of the kernel."""

    value: float
    gradient: Array  # in the logarithms of the variances, the weights and the widths
    noise: float  # the standard error of `value`
    mass: Array  # |d(α·Kα)|: how much of the fit each parameter governs


def total(parts: list[tuple[float, Array, Array]], weights: Array) -> Score:
    """Add up the folds' values and slopes. Their held-out rows' losses give the noise."""
    values, slopes, losses = zip(*parts, strict=True)
    loss, (gradient, mass) = np.concatenate(losses), np.sum(slopes, axis=0)
    noise = np.sqrt(weights @ (loss - np.average(loss, weights=weights)) ** 2)
    return Score(float(sum(values)), gradient, float(noise), np.abs(mass))


class Criterion(ABC):
    """A problem's folds. Each fit starts where that fold's last one ended."""

    problem: Problem
    longest_step: ClassVar[float]  # that the search may take in a log parameter
    patience: ClassVar[float]  # steps in a row that may lose before the search ends
    folds: int  # how many of them Ψ sums over
    held_weights: Array  # of the rows that those hold out
    outcomes: list[Outcome]  # of the fits behind `answers`

    @abstractmethod
    def __call__(self, tol: float) -> Score:
        """Ψ and its gradient, from fits and linear systems solved to the relative `tol`."""

    @abstractmethod
    def answers(self, tol: float) -> Iterator[Batch]:
        """Finish every fold, and give the logits of the rows that it held out."""

    @abstractmethod
    def start(self, rows: int) -> Array | None:
        """After `answers`, an α from which to fit all `rows` of the user's X."""


class Solver(ABC):
    """A way to minimise Φ. It keeps nothing between problems."""

    name: ClassVar[str]  # as the estimators' `solver`
    step: ClassVar[str]  # what `Outcome.steps` counts

    def ending(self, fit: Outcome) -> str:
        """Why a fit stopped, as the end of a sentence."""
        steps = f"{fit.steps} {self.step}{'s' * (fit.steps != 1)}"
        how = f"converged in {steps}" if fit.converged else f"reached its limit of {steps}"
        gap = f"at most {fit.gap:.2g} above its minimum, where {fit.allowed:.2g} is allowed"
        return f"{how}: the objective is {gap}"

    @abstractmethod
    def bytes_needed(self, problem: Problem) -> float:
        """For one fit, beside the kernel."""

    @abstractmethod
    def fit(
        self, problem: Problem, tol: float, report: Report, start: Array | None = None
    ) -> tuple[Array, Outcome]:
        """α, as (rows, classes), within `tol` of the minimum unless the outcome says otherwise."""

    @abstractmethod
    def criterion(self, problem: Problem) -> Criterion:
        """Ψ for the problem's folds."""

    @abstractmethod
    def learning_sizes(self, problem: Problem, parameters: int) -> list[int]:
        """On how many rows to learn so many parameters, in stages that each start from the last."""
