"""Grow a rule of each shape one condition at a time, keeping the rule of every size."""

import numpy as np
from scipy.special import expit

from coverleaf.covering.rules.pool import Pick, Pool
from coverleaf.covering.rules.rule import MOST_POINTS, Rule
from coverleaf.covering.rules.scans import best_moves, best_term

Lines = tuple[tuple[Pick, ...], ...]
BEAM = 3
RIDGE = 1.0
EXTEND = 1.0
SWAP = 0
PRUNE = 1


def grow(pool: Pool, shape: str, cost: np.ndarray, most: int) -> list[Rule]:
    """Rules of at most 0, 1, … `most` conditions, for rows of these costs."""
    if shape == "points" and len(pool.classes) > 1:
        path = _grow_points(pool, cost, most)
    else:
        path = _grow_list(pool, shape, cost, most)
    return path + path[-1:] * (most + 1 - len(path))


def _grow_list(pool: Pool, shape: str, cost: np.ndarray, most: int) -> list[Rule]:
    """A beam search on purity. A conjunction is a list with a line for every class but one."""
    rows, classes = np.flatnonzero(cost), len(pool.classes)
    y, weight = pool.y[rows], cost[rows]
    shares = np.bincount(y, weight, classes) / weight.sum()
    scale = (classes - 1) / 2 / max(1 - shares @ shares, 1e-9)
    longest = classes - 1 if shape == "conjunction" else most

    def sort_rows(lines: Lines) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        fired = pool.fired(lines)[:, rows]
        first = fired.argmax(axis=0)
        fired[first, np.arange(len(rows))] = first == len(lines)
        leaves = np.bincount(first * classes + y, weight, len(fired) * classes)
        return first, fired.argmax(axis=0), leaves.reshape(-1, classes)

    def finish(lines: Lines) -> Rule:
        leaves = sort_rows(lines)[2] + shares
        answers = leaves.round(9).argmax(axis=1)
        if PRUNE and lines and answers[-1] == answers[-2]:
            return finish(lines[:-1])
        return Rule(shape.replace('points', 'list'), lines, pool.classes, (leaves / leaves.sum(axis=1, keepdims=True)).round(12))

    beam: list[tuple[Lines, float]] = [((), 0.0)]
    path = [finish(())]
    for _ in range(most):
        offers: dict[Lines, float] = {}
        for lines, merit in beam:
            first, second, leaves = sort_rows(lines)
            pairs, route = np.unique(first * len(leaves) + second, return_inverse=True)
            routes = np.column_stack(np.divmod(pairs, len(leaves)))
            lane = route * classes + y
            gains, picks = best_moves(pool.arrays, rows, lane, weight, routes, leaves, scale)
            for extends, at in np.argwhere(np.isfinite(gains)).tolist():
                axis, cut, variant = picks[extends, at].tolist()
                if extends or len(lines) < longest:
                    # A last line splits the rest alike either way round, but then grows otherwise.
                    flip = 3 if pool.arrays[3][axis] else 1
                    for way in (variant, variant ^ flip)[: 1 + (at == len(lines))]:
                        line = (*(lines[at] if extends else ()), (axis, cut, way))
                        longer = (*lines[:at], line, *lines[at + extends :])
                        offers[longer] = round(merit + gains[extends, at], 6)
        if not offers:
            break
        beam = sorted(offers.items(), key=lambda offer: -offer[1])[:BEAM]
        path.append(finish(beam[0][0]))
    return path


class _Logistic:
    """Ridge logistic regression on some lines, for each class against the rest."""

    def __init__(self, pool: Pool, lines: Lines, cost: np.ndarray, start: np.ndarray) -> None:
        self.pool, self.lines, self.rows = pool, lines, np.flatnonzero(cost)
        self.X = X = pool.fired(lines)[:, self.rows].astype(float)
        self.weight = weight = cost[self.rows]
        self.y = y = pool.y[self.rows] == np.arange(len(pool.classes))[-len(start) :, None]
        ridge = np.append(np.full(len(lines), RIDGE), 1e-3)

        def loss(w: np.ndarray) -> float:
            logits = w @ X
            return ((np.logaddexp(0, logits) - y * logits) @ weight + w**2 @ ridge / 2).sum()

        w, self.loss = start, loss(start)
        for _ in range(30):
            chance = expit(w @ X)
            self.gradient, self.curvature = (y - chance) * weight, chance * (1 - chance) * weight
            self.hessian = (self.curvature[:, None] * X) @ X.T + np.diag(ridge)
            slope = self.gradient @ X.T - ridge * w
            step = np.linalg.solve(self.hessian, slope[..., None])[..., 0]
            if (step * slope).sum() < 1e-3:
                break
            while (after := loss(w + step)) > self.loss + 1e-9:
                step /= 2
            w, self.loss = w + step, after
        self.w = w

    def without(self, at: int, cost: np.ndarray) -> "_Logistic":
        lines = self.lines[:at] + self.lines[at + 1 :]
        start = np.delete(self.w, at, axis=1)
        start[:, -1] += self.w[:, at] * np.average(self.X[at], weights=self.weight)
        return _Logistic(self.pool, lines, cost, start)

    def extended(self, stem: tuple[Pick, ...], cost: np.ndarray) -> "_Logistic | None":
        """With one more line: `stem` and the condition that promises most."""
        at = np.flatnonzero(self.pool.fired((stem,))[0, self.rows])
        gradient, curvature = self.gradient[:, None, at], self.curvature[:, None, at]
        explained = np.linalg.inv(np.linalg.cholesky(self.hessian)) @ (curvature * self.X[:, at])
        lanes = np.concatenate([gradient, curvature, explained], axis=1)
        flat = np.ascontiguousarray(np.concatenate(lanes).T)
        used = [line[-1] for line in self.lines if line[:-1] == stem] + list(stem)
        pick = best_term(self.pool.arrays, self.rows[at], flat, lanes.shape[1], RIDGE, np.array(used, dtype=int).reshape(-1, 3), not stem)
        if pick[0] < 0:
            return None
        return _Logistic(self.pool, (*self.lines, (*stem, pick)), cost, np.insert(self.w, -1, 0, 1))

    def rounded(self) -> Rule:
        """Whole points, at the scale where rounding costs the least likelihood."""
        w, best = self.w, (np.inf, self.w, 1.0)
        half = 0.5 * (len(w) == 1)  # so that no total lies on the line between two classes
        largest = np.abs(w[:, :-1]).max(initial=0) or np.abs(w).max() or 1.0
        for top in range(1, MOST_POINTS + 1):
            scale = largest / top
            points = np.round(w / scale)
            # The start takes up what rounding did to the other lines.
            slip = ((w - scale * points)[:, :-1] * self.hessian[:, -1, :-1]).sum(axis=1)
            start = (w[:, -1] + slip / self.hessian[:, -1, -1]) / scale
            points[:, -1] = np.round(start - half) + half
            error = w - scale * points
            lost = np.einsum("ki,kij,kj", error, self.hessian, error) / 2 + 0.02 * top
            best = min(best, (lost, points, scale), key=lambda each: each[0])
        values = best[1].T + 0.0
        kept = np.append(values[:-1].any(axis=1), True)
        lines = tuple(line for line, keep in zip(self.lines, kept, strict=False) if keep)
        return Rule("points", lines, self.pool.classes, values[kept], float(best[2]))


def _grow_points(pool: Pool, cost: np.ndarray, most: int) -> list[Rule]:
    """Forward selection: each step adds a line, or narrows one by a further condition."""
    fit = _Logistic(pool, (), cost, np.zeros((1 if len(pool.classes) == 2 else len(pool.classes), 1)))
    path = [fit.rounded()]
    for _ in range(most):
        offers = [(fit.extended((), cost), 0.0)]
        if EXTEND < 99:
            offers += [(fit.without(at, cost).extended(line, cost), EXTEND) for at, line in enumerate(fit.lines)]
        found = [(each.loss + extra + pool.arrays[4][each.lines[-1][-1][0]], each) for each, extra in offers if each]
        if not found:
            break
        fit = min(found, key=lambda offer: round(offer[0], 3))[1]
        for _ in range(SWAP * (len(fit.lines) - 1)):
            other = fit.without(0, cost).extended(fit.lines[0][:-1], cost)
            fit = other or fit
        path.append(fit.rounded())
    return path
