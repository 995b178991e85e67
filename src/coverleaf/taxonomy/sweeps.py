"""Sums up and down a tree, for many rows at once.

A tree is its `parent` array: node 0 is the root, and a parent comes before its children.
Values are (rows, nodes). With A[p, q] = 1 where p is q or an ancestor of q, the sweeps
multiply by Aᵀ and A in one pass over the nodes.
"""

import numpy as np


def sum_up(parent: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each node's value plus those of all nodes under it."""
    sums = np.array(values.T, dtype=float, order="C")
    for node in range(len(parent) - 1, 0, -1):
        sums[parent[node]] += sums[node]
    return sums.T


def sum_down(parent: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each node's value plus those of all its ancestors."""
    sums = np.array(values.T, dtype=float, order="C")
    for node in range(1, len(parent)):
        sums[node] += sums[parent[node]]
    return sums.T


def path_length(parent: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The number of edges between each pair of nodes."""
    edges = np.zeros(len(first), dtype=int)
    while (apart := first != second).any():
        # The later of two nodes cannot be the other's ancestor, so it is the one to climb.
        earlier, later = np.minimum(first, second), np.maximum(first, second)
        first, second = earlier, np.where(apart, parent[later], later)
        edges += apart
    return edges
