"""Learn the kernel's parameters: the search, in stages, on the criterion.

These save work:

- The folds are solved loosely, each from its last solution, and Ψ is corrected for what was left
  undone. They are finished more closely before they give held-out answers.
- The row solver learns on the first folds alone, once they hold out enough rows, and stops when
  steps in a row lose by less than the noise.
- Newton's method first learns an RBF kernel on a quarter of a long table or less.
- A width for each class starts from a shared one.
"""

from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.covariance import Parameters
from coverleaf.kernel.progress import Progress
from coverleaf.kernel.search import Stop, search
from coverleaf.kernel.solvers.base import Score

REACH = np.log(1e5)  # how far a log parameter may move from its start
STIFFER = 4  # Ψ bends about so much more in a term's weight than in a variance, on text
USUAL = 6  # evaluations, from which the time left is guessed


class Learner:
    """Leaves the criterion's kernel at the best parameters that it finds.

    The variances carry the kernel's scale, so the terms' weights keep the mean diagonal that they
    start with. A single term's weight therefore stays as it is.
    """

    def __init__(
        self, criterion: Any, max_variance: float, min_gain: float, progress: Progress
    ) -> None:
        self.criterion, self.kernel = criterion, criterion.kernel
        self.max_variance, self.min_gain, self.progress = max_variance, min_gain, progress
        self.seconds: list[float] = []  # of each evaluation
        self.path: list[tuple[Parameters, float]] = []  # where each was, and its mean log loss

    def learn(self, start: Parameters, evaluations: int) -> Stop:
        """Search from these values, and say why the search ended."""
        start = replace(start, variance=np.minimum(start.variance, self.max_variance))
        if start.width.shape[1] > 1 and not np.ptp(start.width, axis=1).any() and evaluations > 1:
            # One kernel for all classes is far cheaper, and goes most of the way.
            tied, _ = self._search(replace(start, width=start.width[:, :1]), evaluations // 2)
            start = replace(tied, width=np.broadcast_to(tied.width, start.width.shape))
        best, stop = self._search(start, evaluations - len(self.seconds))
        self.kernel.set(best)
        return stop

    def _search(self, start: Parameters, limit: int) -> tuple[Parameters, Stop]:
        count, terms, sizes = len(start.variance), len(start.weight), self.kernel.sizes
        first = np.log(np.concatenate([start.variance, start.weight, start.width.ravel()]))
        weights = slice(count, count + terms)
        free = np.ones(len(first), bool)
        free[weights] = np.count_nonzero(sizes) > 1

        def parameters(point: Array) -> Parameters:
            values = first.copy()
            values[free] = point
            variance, weight, width = np.split(np.exp(values), [count, count + terms])
            scale = (start.weight @ sizes) / (weight @ sizes) if free[count] else 0
            weight = weight * scale if scale else start.weight
            variance = np.minimum(variance, self.max_variance)
            return Parameters(variance, weight, width.reshape(start.width.shape))

        def evaluate(point: Array, tol: float) -> Score:
            began = perf_counter()
            self.kernel.set(parameters(point))
            result = self.criterion(tol)
            self.seconds.append(perf_counter() - began)
            loss = result.value / self.criterion.held_weights.sum()
            self.path.append((self.kernel.parameters, float(loss)))
            self._report(loss)
            gradient = result.gradient.copy()
            gradient[weights] -= self.kernel.shares * gradient[weights].sum()
            mass = result.mass.copy()
            mass[weights] *= STIFFER
            return replace(result, gradient=gradient[free], mass=mass[free])

        low, high = first - REACH, first + REACH
        high[:count] = np.log(self.max_variance)
        found = search(
            evaluate,
            first[free],
            low[free],
            high[free],
            self.min_gain,
            limit,
            self.criterion.longest_step,
            self.criterion.patience,
        )
        return parameters(found.point), found.stop

    def _report(self, loss: float) -> None:
        done, now = len(self.seconds), self.kernel.parameters
        weight = _brief("weight", now.weight) if len(now.weight) > 1 else ""
        self.progress.say(
            done / max(USUAL, done + 2),
            f"Evaluation {done}: held-out log loss {loss:.4f}"
            f"{_brief('variance', now.variance)}{weight}{_brief('width', now.width.ravel())}, "
            f"{len(self.kernel.seconds)} products",
        )


def _brief(name: str, values: Array) -> str:
    if len(values) > 6:
        return f", {name} {values.min():.3g} to {values.max():.3g}"
    return f", {name} " + " ".join(f"{value:.3g}" for value in values) if len(values) else ""
