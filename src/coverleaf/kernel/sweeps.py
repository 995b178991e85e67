"""Sweeps up and down the tree, for each row of a (rows, folds, classes) array.

A tree is `(order, above, parent)`. `above[c]` is the inner node above class c, and `parent[p]`
the one above inner node p. Inner node 0 is the root, and a parent comes before its children.
`order` lists the classes with siblings far apart, so that one sum need not wait for the last.
"""

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel.threads import compiled

Tree = tuple[Array, Array, Array]


@compiled
def _sum_up(tree: Tree, x: Array, i: int, b: int, sums: Array) -> None:
    order, above, parent = tree
    sums[:] = 0
    if len(parent) > 1:
        for c in order:
            sums[above[c]] += x[i, b, c]
        for p in range(len(parent) - 1, 0, -1):
            sums[parent[p]] += sums[p]


@compiled
def mix(
    start: int, stop: int, x: Array, tree: Tree, leaf: Array, inner: Array, shift: Array
) -> None:
    """In place: sum x up the tree, scale each node by its variance, sum down, add `shift`."""
    _, above, parent = tree
    sums = np.empty(len(parent), x.dtype)
    for i in range(start, stop):
        for b in range(x.shape[1]):
            if len(parent) == 1:
                for c in range(x.shape[2]):
                    x[i, b, c] = leaf[c] * x[i, b, c] + shift[b, c]
                continue
            _sum_up(tree, x, i, b, sums)
            sums[0] = 0
            for p in range(1, len(parent)):
                sums[p] = inner[p] * sums[p] + sums[parent[p]]
            for c in range(x.shape[2]):
                x[i, b, c] = leaf[c] * x[i, b, c] + sums[above[c]] + shift[b, c]


@compiled
def node_products(x: Array, y: Array, tree: Tree) -> Array:
    """For each class and then each inner node, (x summed over its leaves)·(y summed likewise)."""
    classes, nodes = x.shape[2], len(tree[2])
    out = np.zeros(classes + nodes)
    x_sums, y_sums = np.empty(nodes, x.dtype), np.empty(nodes, x.dtype)
    for i in range(x.shape[0]):
        for b in range(x.shape[1]):
            _sum_up(tree, x, i, b, x_sums)
            _sum_up(tree, y, i, b, y_sums)
            for c in range(classes):
                out[c] += x[i, b, c] * y[i, b, c]
            for p in range(nodes):
                out[classes + p] += x_sums[p] * y_sums[p]
    return out


@compiled
def column_sums(x: Array) -> Array:
    """x summed over rows, in float64."""
    rows = x.reshape(len(x), -1)
    out = np.zeros(rows.shape[1])
    for i in range(rows.shape[0]):
        for c in range(rows.shape[1]):
            out[c] += rows[i, c]
    return out.reshape(x.shape[1:])
