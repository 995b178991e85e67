"""Passes up and down the tree, for each row and fold of a (rows, folds, classes) array.

`parent` numbers the root 0, then the inner nodes with a parent before its children, and last the
classes in their order. Rows go a tile at a time, so that each step is a vector operation.
"""

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.threads import compiled
from coverleaf.kernel.vectors import row_adder

TILE = 16
_add = row_adder(TILE)


@compiled
def _sum_up(parent: Array, x: Array, first: int, height: int, b: int, sums: Array) -> None:
    """sums[node, r] = x[first + r, b] summed over the node's classes."""
    inner = len(parent) - x.shape[2]
    leaves = sums[inner:]
    sums[: inner if height == TILE else len(sums)] = 0
    for r in range(height):
        for c in range(x.shape[2]):
            leaves[c, r] = x[first + r, b, c]
    for node in range(len(parent) - 1, 0, -1):
        _add(sums, parent[node], 1, sums, node)


@compiled
def mix(start: int, stop: int, x: Array, parent: Array, variance: Array, shift: Array) -> None:
    """In place: sum x up the tree, scale each node by its variance, sum down, add `shift`."""
    classes = x.shape[2]
    if len(parent) == classes + 1:
        for i in range(start, stop):
            for b in range(x.shape[1]):
                for c in range(classes):
                    x[i, b, c] = variance[c + 1] * x[i, b, c] + shift[b, c]
        return
    up, down = np.empty((len(parent), TILE), x.dtype), np.empty((len(parent), TILE), x.dtype)
    leaves = down[len(parent) - classes :]
    for first in range(start, stop, TILE):
        height = min(TILE, stop - first)
        for b in range(x.shape[1]):
            _sum_up(parent, x, first, height, b, up)
            down.fill(0)
            for node in range(1, len(parent)):
                _add(down, node, variance[node], up, node)
                _add(down, node, 1, down, parent[node])
            for r in range(height):
                for c in range(classes):
                    x[first + r, b, c] = leaves[c, r] + shift[b, c]


@compiled
def unmix(start: int, stop: int, x: Array, parent: Array, variance: Array) -> None:
    """In place: the row that sums to zero and that `mix` takes to x, but for a constant.

    This is Gaussian inference on the tree with a free root. Going up, each node gathers what its
    children's values say of its own; going down, it weighs that against its parent's value.
    """
    nodes, classes = len(parent), x.shape[2]
    inner = nodes - classes
    evidence, trust = np.zeros(inner), np.empty(nodes)  # precisions: from below, and passed up
    for node in range(nodes - 1, 0, -1):
        trust[node] = 1 / (variance[node] + (1 / evidence[node] if node < inner else 0))
        evidence[parent[node]] += trust[node]
    value = np.empty(inner)
    for i in range(start, stop):
        for b in range(x.shape[1]):
            value.fill(0)
            for c in range(classes):
                value[parent[inner + c]] += trust[inner + c] * x[i, b, c]
            for node in range(inner - 1, 0, -1):
                value[node] /= evidence[node]
                value[parent[node]] += trust[node] * value[node]
            value[0] /= evidence[0]
            for node in range(1, inner):
                value[node] += trust[node] / evidence[node] * (value[parent[node]] - value[node])
            for c in range(classes):
                x[i, b, c] = trust[inner + c] * (x[i, b, c] - value[parent[inner + c]])


@compiled
def node_products(w: Array, x: Array, y: Array, parent: Array) -> Array:
    """For each node, w·y and x·y, after each is summed over the node's classes."""
    sums, out = np.empty((2, len(parent), TILE), x.dtype), np.zeros((2, len(parent), TILE))
    left, right = sums[0].ravel(), sums[1].ravel()
    for first in range(0, len(x), TILE):
        height = min(TILE, len(x) - first)
        for b in range(x.shape[1]):
            _sum_up(parent, y, first, height, b, sums[1])
            for j in range(2):
                _sum_up(parent, x if j else w, first, height, b, sums[0])
                total = out[j].ravel()
                for k in range(len(total)):
                    total[k] += left[k] * right[k]
    return out.sum(axis=2)


@compiled
def column_sums(x: Array) -> Array:
    """x summed over rows, in float64."""
    rows = x.reshape(len(x), -1)
    out = np.zeros(rows.shape[1])
    for i in range(rows.shape[0]):
        for c in range(rows.shape[1]):
            out[c] += rows[i, c]
    return out.reshape(x.shape[1:])
