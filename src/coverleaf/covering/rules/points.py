"""Grow a table of points by forward selection under the logistic loss, and round its weights."""

import numpy as np
from scipy.special import expit

from coverleaf.covering.rules.pool import Pick, Pool
from coverleaf.covering.rules.rule import MOST_POINTS, Rule
from coverleaf.covering.rules.scans import best_term

_RIDGE = 1.0
_POINT_PRICE = 0.02  # in log likelihood, so that small numbers win where they do as well


class _Logistic:
    """Ridge logistic regression on some conditions, for each class against the rest.

    Weights are (classes, conditions + 1), the intercept last. Rows that pass the same conditions
    are fitted as one, so a Newton step costs no more on a long table.
    """

    def __init__(self, pool: Pool, cost: np.ndarray, picks: list[Pick], start: np.ndarray) -> None:
        self.pool, self.cost, self.picks, self.rows = pool, cost, picks, np.flatnonzero(cost)
        fired = pool.fired([(pick,) for pick in picks])[:, self.rows]
        first, self.group = patterns(fired)
        self.X = X = fired[:, first].astype(float)
        self.y = pool.y[self.rows] == np.arange(len(pool.classes))[-len(start) :, None]
        self.mass = mass = np.bincount(self.group, cost[self.rows])
        hits = np.array([np.bincount(self.group, cost[self.rows] * flags) for flags in self.y])
        ridge = np.append(np.full(len(picks), _RIDGE), 1e-3)

        def loss(w: np.ndarray) -> float:
            logits = w @ X
            return (np.logaddexp(0, logits) * mass - hits * logits).sum() + (w**2 @ ridge).sum() / 2

        self.w, self.loss = start, loss(start)
        for _ in range(50):
            self.chance = chance = expit(self.w @ X)
            self.hessian = ((chance * (1 - chance) * mass)[:, None] * X) @ X.T + np.diag(ridge)
            slope = (hits - chance * mass) @ X.T - ridge * self.w
            step = np.linalg.solve(self.hessian, slope[..., None])[..., 0]
            if (step * slope).sum() < 1e-3:
                break
            while (after := loss(self.w + step)) > self.loss * (1 + 1e-9):
                step /= 2
            self.w, self.loss = self.w + step, after

    @property
    def merit(self) -> float:
        return -self.loss - sum(self.pool.handicap[axis] for axis, _, _ in self.picks)

    def without_first(self) -> "_Logistic":
        start = self.w[:, 1:].copy()
        start[:, -1] += self.w[:, 0] * (self.X[0] @ self.mass) / self.mass.sum()
        return _Logistic(self.pool, self.cost, self.picks[1:], start)

    def extended(self) -> "_Logistic | None":
        """With the condition that promises most, if any gains."""
        curvature = (self.chance * (1 - self.chance))[:, None]
        explained = np.linalg.solve(np.linalg.cholesky(self.hessian), curvature * self.X)
        shared = np.concatenate([-self.chance[:, None], curvature, explained], axis=1)
        lanes, width = np.concatenate(shared).T.take(self.group, axis=0), shared.shape[1]
        lanes[:, ::width] += self.y.T
        lanes *= self.cost[self.rows, None]
        used = np.array(self.picks, dtype=int).reshape(-1, 3)
        pick = best_term(self.pool.arrays, self.rows, lanes, width, _RIDGE, used)
        if pick[0] < 0:
            return None
        return _Logistic(self.pool, self.cost, [*self.picks, pick], np.insert(self.w, -1, 0, 1))

    def rounded(self) -> Rule:
        """Whole points, at the scale where rounding costs the least likelihood."""
        w, hessian, tops = self.w, self.hessian, np.arange(1, MOST_POINTS + 1)
        half = 0.5 * (len(w) == 1)  # so that no total lies on the line between two classes
        scales = ((np.abs(w[:, :-1]).max(initial=0) or np.abs(w).max() or 1) / tops)[:, None, None]
        points = np.round((w / scales).round(6))
        # The start takes up what rounding did to the other lines.
        slip = ((w - scales * points)[..., :-1] * hessian[:, -1, :-1]).sum(axis=-1)
        start = (w[:, -1] + slip / hessian[:, -1, -1]) / scales[:, 0]
        points[..., -1] = np.round(start.round(6) - half) + half
        error = w - scales * points
        lost = np.einsum("ski,kij,skj->s", error, hessian, error) / 2
        best = (lost + _POINT_PRICE * tops).argmin()
        values = points[best].T + 0.0
        weight = np.abs(values[:-1]).max(axis=1)
        kept = [at for at in np.argsort(-weight, kind="stable") if weight[at]]
        lines = tuple((self.picks[at],) for at in kept)
        return Rule("points", lines, self.pool.classes, values[[*kept, -1]], scales[best].item())


def patterns(fired: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct pattern, and each row's pattern."""
    group = np.zeros(fired.shape[1], dtype=np.int64)
    for at in range(0, len(fired), 24):
        bits = fired[at : at + 24]
        keys = (group << 24) + (bits << np.arange(len(bits))[:, None]).sum(axis=0)
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first, group


def grow_points(pool: Pool, cost: np.ndarray, most: int, thorough: bool) -> list[Rule]:
    """The table after 0, 1, … `most` steps. If `thorough`, a step also chooses older lines anew."""
    fit = _Logistic(
        pool, cost, [], np.zeros((1 if len(pool.classes) == 2 else len(pool.classes), 1))
    )
    path = [fit.rounded()]
    while len(path) <= most and (longer := fit.extended()):
        fit = latest = longer
        for _ in range(len(fit.picks) - 1 if thorough else 0):
            latest = latest.without_first().extended() or latest
            fit = latest if latest.merit > fit.merit + 1e-2 else fit
        path.append(fit.rounded())
    return path
