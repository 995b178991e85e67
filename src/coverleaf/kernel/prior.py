"""Which nodes have a latent function, and which of them share a variance."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel import operators
from coverleaf.kernel.threads import over_rows
from coverleaf.taxonomy import Taxonomy


@dataclass(frozen=True)
class Prior:
    """The classes' covariance: the sum of the variances on the part of two paths they share."""

    parent: Array  # of the root, the inner nodes and the classes, as `operators.tree` numbers them
    group: Array  # each node's index among the variances; −1 for the root, which has none
    names: list[str]  # of the variances
    classes: int

    @property
    def is_flat(self) -> bool:
        return len(self.parent) == self.classes + 1

    def mix(self, x: Array, variance: Array, shift: Array) -> Array:
        """Multiply each row of x by the covariance and add `shift`, in place."""
        by_node = self._by_node(variance).astype(x.dtype)
        over_rows(operators.tree.mix, x, self.parent, by_node, shift.astype(x.dtype))
        return x

    def carry(self, x: Array, old: Array, new: Array) -> None:
        """Change coefficients in place, so that `new` variances give the functions `old` gave."""
        self.mix(x, old, np.zeros(x.shape[1:]))
        over_rows(operators.tree.unmix, x, self.parent, self._by_node(new))

    def slopes(self, f: Array, alpha: Array, y: Array, variance: Array) -> Array:
        """The derivatives of f·mix(y) and of α·mix(y) in the logarithm of each variance."""
        by_node = operators.tree.node_products(f, alpha, y, self.parent)
        return variance * np.array([np.bincount(self.group + 1, row)[1:] for row in by_node])

    def diagonal(self, variance: Array) -> Array:
        """Each class's variance."""
        by_node, nodes = self._by_node(variance), np.arange(len(self.parent))[-self.classes :]
        total = np.zeros(self.classes)
        while nodes.any():
            total, nodes = total + by_node[nodes], self.parent[nodes]
        return total

    def short_tree(self, variance: Array) -> tuple[Array, Array, Array, Array]:
        """The same covariance with each chain of only children as one node.

        Gives the parents of the classes and of the inner nodes, then the variances of both.
        """
        parent, by_node = self.parent.copy(), self._by_node(variance)
        children = np.bincount(parent[1:], minlength=len(parent))
        kept = children != 1
        kept[0] = True
        while (skip := ~kept[parent]).any():
            by_node[skip] += self._by_node(variance)[parent[skip]]
            parent[skip] = self.parent[parent[skip]]
        inner, depth = np.flatnonzero(kept[: -self.classes]), np.zeros(len(parent), int)
        for node in inner[1:]:
            depth[node] = depth[parent[node]] + 1
        # By depth, with siblings apart, so that no step of a pass waits for the one before it.
        inner = inner[np.lexsort((inner * 0.618 % 1, depth[inner]))]
        place, leaves = np.zeros(len(parent), np.uint32), slice(-self.classes, None)
        place[inner] = np.arange(len(inner))
        by_node = by_node.astype(np.float32)
        return place[parent[leaves]], place[parent[inner]], by_node[leaves], by_node[inner]

    def _by_node(self, variance: Array) -> Array:
        return np.append(variance, 0)[self.group]


def build_prior(taxonomy: Taxonomy | None, classes: Array, structure: str, sharing: str) -> Prior:
    """Lay out the tree for its products. With no taxonomy, every class hangs from the root."""
    if taxonomy is None:
        leaves = np.arange(1, len(classes) + 1)
        parent = np.append(-1, np.zeros_like(leaves))
        paths = [(), *((label,) for label in classes.tolist())]
    else:
        leaves, parent = taxonomy.leaves(classes), np.asarray(taxonomy.parent)
        paths = [taxonomy.path(node) for node in range(len(parent))]
    depth, top = np.zeros_like(parent), np.arange(len(parent))
    for node in range(1, len(parent)):
        depth[node] = depth[parent[node]] + 1
        top[node] = top[parent[node]] if parent[node] else node
    if structure == "flat":
        parent = np.minimum(parent, 0)
    inner = np.unique(parent[1:])

    nodes = np.concatenate([leaves, inner[1:]])
    keys = {"shared": 0 * nodes, "level": depth[nodes], "subtree": top[nodes], "class": nodes}
    kinds, first, group = np.unique(keys[sharing], return_index=True, return_inverse=True)
    if sharing == "class":  # in the order of the classes, then the inner nodes
        kinds, group = nodes, first[group]
    if sharing == "shared":
        names = ["all"]
    elif sharing == "level":
        names = [f"level {level}" for level in kinds]
    else:
        names = [" > ".join(map(str, paths[node])) for node in kinds]

    above = np.searchsorted(inner, parent[np.concatenate([inner, leaves])])
    group = np.append(-1, np.roll(group, len(inner) - 1))
    return Prior(above, group, names, len(leaves))
