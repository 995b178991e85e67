"""From any model's scores to logits whose probabilities are true, at every level of a tree.

1. One temperature gives the held-out rows their least log loss.
2. That leaves high confidences too high and low ones too low. So a logistic curve says how often
   an answer of each confidence was right, and each row gets the temperature that gives it that.
3. Further curves say how often a wrong answer still had the right parent, how often one with a
   wrong parent had the right grandparent, and so on. The other classes share the rest by those.

No step changes a row's best class.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit

from coverleaf.taxonomy import Taxonomy

EDGE = 1e-3  # a curve sees a probability squeezed this far from 0 and 1, so no one row sways it
PULL = 2.0  # of a curve towards changing nothing: about as much as ten rows have
SHARPNESS = 0.05, 4.0  # the limits of step 2, since no temperature parts a tie
NEWTON_STEPS = 5
LOWEST = -600.0  # a logit this far below the best stands for any lower one


@dataclass(frozen=True, eq=False)
class Calibrator:
    """`curves` has three numbers for the answer, then for each level of `ancestors`: see `_basis`.

    With no curves it divides by the temperature, and does no more.
    """

    temperature: float = 1.0
    curves: Array = field(default_factory=lambda: np.empty((0, 3)))
    ancestors: Array = field(default_factory=lambda: np.empty((0, 0), int))

    @classmethod
    def fit(
        cls, scores: Array, truth: Any, weights: Array, ancestors: Array, limit: float = 50.0
    ) -> Self:
        """Learn from held-out rows. The arguments are those of `best_temperature`."""
        temperature, _ = best_temperature(scores, truth, weights, limit)
        labels, best = _as_shares(truth, scores.shape[1]), scores.argmax(axis=1)
        rings = _rings(best, ancestors)
        truly = _by_ring(labels.toarray(), rings, len(ancestors))
        confidence = _softmax(scores.astype(float) / temperature).max(axis=1)
        first = _curve(confidence, weights * truly[:, 0], weights * (1 - truly[:, 0]))

        answer = cls(temperature, np.array([first]))
        stops = _stops(_by_ring(_softmax(answer(scores)), rings, len(ancestors)))
        curves = [first]
        for ring in range(1, len(ancestors) + 1):
            counted = weights * _is_open(stops[:, ring])
            inside, beyond = truly[:, ring], truly[:, ring + 1 :].sum(axis=1)
            curves.append(_curve(stops[:, ring], counted * inside, counted * beyond))
        return replace(answer, curves=np.array(curves), ancestors=ancestors)

    def __call__(self, scores: Array) -> Array:
        """The logits, (rows, classes)."""
        if not len(self.curves):
            return scores.astype(float, copy=False) / self.temperature
        logits = scores * self.sharpness(scores)[:, None]
        if len(self.ancestors):
            logits += self._shifts(logits)
        return logits

    def sharpness(self, scores: Array) -> Array:
        """One over each row's temperature."""
        sharpness = np.ones(len(scores))
        if len(self.curves):
            gaps = (scores - scores.max(axis=1, keepdims=True)).astype(float) / self.temperature
            gaps[np.arange(len(gaps)), gaps.argmax(axis=1)] = -np.inf
            np.maximum(gaps, LOWEST, out=gaps)
            goal = None
            # Newton's method on the log odds against the best class, which are convex in this.
            for _ in range(NEWTON_STEPS):
                others = np.exp(np.maximum(sharpness[:, None] * gaps, LOWEST))
                odds = others.sum(axis=1)
                if goal is None:
                    goal = -_basis(1 / (1 + odds)) @ self.curves[0]
                slope = np.einsum("ic,ic->i", others, gaps) / odds - 1e-12
                sharpness = np.clip(sharpness - (np.log(odds) - goal) / slope, *SHARPNESS)
        return sharpness / self.temperature

    def _shifts(self, logits: Array) -> Array:
        """What step 3 adds to the logits."""
        proba = _softmax(logits)
        rings = _rings(logits.argmax(axis=1), self.ancestors)
        mass = _by_ring(proba, rings, len(self.ancestors))
        stops = _stops(mass)[:, 1:]
        bent = expit((_basis(stops[:, :-1]) * self.curves[1:]).sum(axis=-1))
        stops[:, :-1] = np.where(_is_open(stops[:, :-1]), bent, stops[:, :-1])
        wanted = stops * mass[:, 1:].sum(axis=1, keepdims=True)
        wanted[:, 1:] *= np.cumprod(1 - stops[:, :-1], axis=1)
        growth = np.zeros_like(mass)
        growth[:, 1:] = wanted / np.maximum(mass[:, 1:], 1e-300) - 1
        growth = np.take_along_axis(growth, rings, axis=1)

        # Go only so far that no class reaches the best.
        room = 0.99 * (mass[:, :1] - proba)
        gain = growth * proba
        part = np.divide(room, gain, out=np.ones_like(room), where=gain > room).min(axis=1)
        return np.log(np.maximum(1 + part[:, None] * growth, 1e-12))


def best_temperature(
    scores: Array, truth: Any, weights: Array, limit: float = 50.0
) -> tuple[float, float]:
    """The T, within a factor `limit` of 1, of least log loss under softmax(scores / T); and that.

    `truth` has each row's column, or is a sparse matrix of soft targets. `scores` are −∞ for a
    class that the fit lacked. No temperature helps the rows of such a class, so they do not count.
    """
    gaps = scores - scores.max(axis=1, keepdims=True)
    labels = _as_shares(truth, scores.shape[1]).tocoo()
    of_truth = np.bincount(labels.row, labels.data * gaps[labels.row, labels.col], len(gaps))
    counted = np.isfinite(of_truth) & (weights > 0)
    if not counted.any():
        return 1.0, 0.0
    gaps, of_truth, shares = gaps[counted], of_truth[counted], weights[counted]

    def loss(log_sharpness: float) -> float:
        sharpness = float(np.exp(log_sharpness))
        totals = np.exp(np.maximum(sharpness * gaps, -60)).sum(axis=1, dtype=float)
        return float(np.average(np.log(totals) - sharpness * of_truth, weights=shares))

    best = minimize_scalar(loss, bounds=(-np.log(limit), np.log(limit)), options={"xatol": 0.002})
    return float(np.exp(-best.x)), float(best.fun)


def ancestors_of(tree: Taxonomy | None, classes: Any) -> Array:
    """Each class's node at each depth above the deepest, upwards: (levels, classes).

    A short path repeats its leaf.
    """
    levels = []
    if tree is not None:
        tree = tree.with_labels(classes)
        nodes = tree.leaves(classes)
        for depth in range(tree.depth.max() - 1, 0, -1):
            nodes = np.where(tree.depth[nodes] > depth, tree.parent[nodes], nodes)
            levels.append(nodes)
    return np.array(levels, dtype=np.int32).reshape(len(levels), len(classes))


def _as_shares(truth: Any, classes: int) -> Any:
    if sparse.issparse(truth):
        return truth
    rows = len(truth)
    return sparse.csr_array((np.ones(rows), truth, np.arange(rows + 1)), (rows, classes))


def _softmax(logits: Array) -> Array:
    proba = np.exp(logits - logits.max(axis=1, keepdims=True))
    return proba / proba.sum(axis=1, keepdims=True)


def _rings(best: Array, ancestors: Array) -> Array:
    """The steps up from each row's best class to its first node that is over each class."""
    rings = (np.arange(ancestors.shape[1]) != best[:, None]).astype(np.int8)
    for nodes in ancestors:
        rings += nodes != nodes[best, None]
    return rings


def _by_ring(values: Array, rings: Array, levels: int) -> Array:
    """Each row's sums over its rings, of which the last is the root's."""
    return np.column_stack([np.einsum("ic,ic->i", values, rings == k) for k in range(levels + 2)])


def _stops(mass: Array) -> Array:
    """The probability that the truth lies in each ring, given that it lies in no smaller one."""
    return mass / np.maximum(np.cumsum(mass[:, ::-1], axis=1)[:, ::-1], 1e-300)


def _is_open(stops: Array) -> Array:
    """Whether there are classes both in a ring and beyond it."""
    return (stops > 0) & (stops < 1)


def _basis(proba: Array) -> Array:
    """1, log p and −log(1 − p), of which a curve makes log odds (beta calibration, Kull et al.).

    Two slopes let it flatten at the top alone, as it must where some labels are wrong.
    """
    proba = EDGE + (1 - 2 * EDGE) * proba
    return np.stack([np.ones_like(proba), np.log(proba), -np.log1p(-proba)], axis=-1)


def _curve(proba: Array, hits: Array, misses: Array) -> Array:
    """The rising logistic curve that best gives the rows' weights of hits and of misses."""
    unchanged, basis = np.array([0.0, 1.0, 1.0]), _basis(proba)

    def loss(curve: Array) -> tuple[float, Array]:
        logits, away = basis @ curve, curve - unchanged
        value = hits @ np.logaddexp(0, -logits) + misses @ np.logaddexp(0, logits)
        slopes = ((hits + misses) * expit(logits) - hits) @ basis
        return value + PULL * away @ away / 2, slopes + PULL * away

    return minimize(loss, unchanged, jac=True, bounds=[(None, None), (0.1, None), (0.1, None)]).x
