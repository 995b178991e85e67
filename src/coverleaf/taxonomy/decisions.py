"""The choice with the least expected loss, given probabilities on the nodes of a tree.

`proba` is (rows, classes) with rows that sum to one, and `nodes` holds each column's node.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from coverleaf.taxonomy.sweeps import sum_down, sum_up

# Sums of single-precision probabilities are good to about this much.
ROUNDING = 1e-6


def checked_proba(proba: Any, n_classes: int) -> np.ndarray:
    """Probabilities as floats, each row scaled to sum to one."""
    proba = np.asarray(proba, dtype=float)
    if proba.ndim != 2 or proba.shape[1] != n_classes:
        raise ValueError(
            f"Expected one column for each of {n_classes} classes, got shape {proba.shape}."
        )
    total = proba.sum(axis=1, keepdims=True)
    valid = np.isfinite(total[:, 0]) & (total[:, 0] > 0) & (proba >= 0).all(axis=1)
    if not valid.all():
        raise ValueError(
            f"Row {np.argmin(valid)} does not hold probabilities: they must be finite, "
            "not negative and not all zero."
        )
    return proba / total


def node_mass(parent: np.ndarray, nodes: np.ndarray, proba: np.ndarray) -> np.ndarray:
    """The probability that the true class is at or under each node."""
    placed = np.zeros((len(parent), len(proba)))
    placed[nodes] = proba.T
    return sum_up(parent, placed.T)


def expected_taxo(parent: np.ndarray, nodes: np.ndarray, proba: np.ndarray) -> np.ndarray:
    """Half the expected path length from each class to the true one.

    From the root, the path crosses the edge above node p with probability m_p, the mass under p.
    Stepping down that edge lengthens the path with probability 1 − m_p and shortens it with m_p.
    """
    mass = node_mass(parent, nodes, proba)
    steps = 1 - 2 * mass
    steps[:, 0] = mass[:, 1:].sum(axis=1)
    return sum_down(parent, steps)[:, nodes] / 2


def _expected_wrong_parent(parent: np.ndarray, nodes: np.ndarray, proba: np.ndarray) -> np.ndarray:
    family = np.zeros((len(parent), len(proba)))
    np.add.at(family, parent[nodes], proba.T)
    return 1 - family[parent[nodes]].T


_EXPECTED_LOSSES: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]] = {
    "taxo": expected_taxo,
    "parent": _expected_wrong_parent,
    "zero-one": lambda parent, nodes, proba: 1 - proba,
}


def least_loss(parent: np.ndarray, nodes: np.ndarray, proba: np.ndarray, loss: str) -> np.ndarray:
    """Each row's column of least expected loss; among equals, the most probable."""
    if loss not in _EXPECTED_LOSSES:
        raise ValueError(f"loss must be one of {list(_EXPECTED_LOSSES)}, not {loss!r}.")
    expected = _EXPECTED_LOSSES[loss](parent, nodes, proba)
    best = expected <= expected.min(axis=1, keepdims=True) + 1e-12
    return np.where(best, proba, -1).argmax(axis=1)


def deepest_confident(depth: np.ndarray, mass: np.ndarray, confidence: float) -> np.ndarray:
    """Each row's deepest node whose mass reaches `confidence`; among equals, the most probable."""
    if not 0 < confidence <= 1:
        raise ValueError(f"confidence must be above 0 and at most 1, not {confidence!r}.")
    # A mass is at most 1, so a step in depth outweighs any difference in mass.
    return np.where(mass >= confidence * (1 - ROUNDING), 2 * depth + mass, -1).argmax(axis=1)
