"""Learn the kernel's parameters: the search, in stages, on the criterion."""

from collections.abc import Callable
from time import perf_counter

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.criterion import Criterion, Evaluation
from coverleaf.kernel.search import Found, search

REACH = np.log(1e5)  # how far a log parameter may move from its start


class Learner:
    """Leaves the criterion's kernel at the best parameters that it finds."""

    def __init__(
        self, criterion: Criterion, max_variance: float, min_gain: float, say: Callable[[str], None]
    ) -> None:
        self.criterion, self.kernel = criterion, criterion.kernel
        self.max_variance, self.min_gain, self.say = max_variance, min_gain, say
        self.seconds: list[float] = []  # of each evaluation

    def learn(self, variance: Array, width: Array, evaluations: int) -> bool:
        """Search from these values, and say whether the search ended before its limit."""
        count = len(variance)
        point = np.log(np.append(np.minimum(variance, self.max_variance), width))
        low, high = point - REACH, point + REACH
        high[:count] = np.log(self.max_variance)
        if len(width) > 1 and np.ptp(width) == 0 and evaluations > 1:
            # One kernel for all classes is far cheaper, and goes most of the way.
            tied = slice(count + 1)
            found = self._search(point[tied], low[tied], high[tied], count, evaluations // 2)
            point = np.append(found.point[:count], np.full(len(width), found.point[-1]))
        found = self._search(point, low, high, count, evaluations - len(self.seconds))
        self._set(found.point, count)
        return found.converged

    def _set(self, point: Array, count: int) -> None:
        values = np.exp(point)
        self.kernel.set(np.minimum(values[:count], self.max_variance), values[count:])

    def _search(self, start: Array, low: Array, high: Array, count: int, limit: int) -> Found:
        def evaluate(point: Array, tol: float) -> Evaluation:
            began = perf_counter()
            self._set(point, count)
            result = self.criterion(tol)
            self.seconds.append(perf_counter() - began)
            self.say(
                f"Evaluation {len(self.seconds)}: held-out log loss "
                f"{result.value / self.criterion.held_weights.sum():.4f}"
                f"{_brief('variance', self.kernel.variance)}{_brief('width', self.kernel.width)}, "
                f"{len(self.kernel.seconds)} products"
            )
            return result

        return search(evaluate, start, low, high, self.min_gain, limit)


def _brief(name: str, values: Array) -> str:
    if len(values) > 6:
        return f", {name} {values.min():.3g} to {values.max():.3g}"
    return f", {name} " + " ".join(f"{value:.3g}" for value in values) if len(values) else ""
