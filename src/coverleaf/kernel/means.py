"""An RBF model over the means of a few near rows, in place of the rows (microaggregation)."""

from dataclasses import replace

import numpy as np
from numpy import ndarray as Array
from sklearn.utils.extmath import row_norms

from coverleaf.kernel import operators
from coverleaf.kernel.fitted import Expansion, Part

GROUP = 3  # rows in a mean, at the least
MOST_MEANS = 4000  # past which groups grow, since the solve takes the cube of their number
JITTER = 1e-8  # on the diagonal, as two means may all but coincide


def over_means(expansion: Expansion, rows: list[Array], distinct: bool) -> Expansion:
    """The functions with each RBF term written over means of its training `rows`.

    With `distinct`, equal rows count as one, so that no mean is of three copies of a row.
    """
    parts = []
    for (part, coef), X in zip(expansion.with_coef(), rows, strict=True):
        if len(part.width):
            means = group_means(np.unique(X, axis=0) if distinct else X)
            part = _interpolated(part, coef, np.unique(means, axis=0) - part.origin)
        parts.append(part)
    is_shared = any(part.coef is None for part in parts)
    return Expansion(parts, expansion.coef if is_shared else None, expansion.intercept)


def group_means(X: Array) -> Array:
    """The means of disjoint groups of near rows. The outermost rows choose their groups first."""
    size, middle = max(GROUP, -(-len(X) // MOST_MEANS)), X.mean(axis=0)
    X = X - middle
    squares = row_norms(X, squared=True)
    is_free, means = np.ones(len(X), bool), []
    for row in np.argsort(-squares, kind="stable"):
        if is_free[row]:
            group = np.flatnonzero(is_free)
            if len(group) >= 2 * size:
                distances = (squares - 2 * (X @ X[row]))[group]
                group = group[np.argpartition(distances, size)[:size]]
            is_free[group] = False
            means.append(X[group].mean(axis=0))
    return np.array(means) + middle


def _interpolated(part: Part, coef: Array, centres: Array) -> Part:
    """The term over `centres` that has this one's values there.

    That is the nearest such term in the kernel's own norm. On thirty tables it also lost less
    accuracy than a least-squares fit to the training rows' logits.
    """
    values = np.split(part.values(centres, coef), len(part.width), axis=1)
    solved = []
    for width, wanted in zip(part.width, values, strict=True):
        among = operators.rbf.rbf_block(centres, centres, width, np.float64)
        among[np.diag_indices_from(among)] += JITTER
        solved.append(np.linalg.solve(among, wanted))
    return replace(part, centres=centres, coef=np.hstack(solved))
