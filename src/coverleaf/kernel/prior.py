"""Which nodes have a latent function, and which of them share a variance."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray as Array

from coverleaf.kernel import sweeps
from coverleaf.kernel.threads import over_rows
from coverleaf.taxonomy import Taxonomy


@dataclass(frozen=True)
class Prior:
    """The classes' covariance: the sum of the variances on the part of two paths they share."""

    parent: Array  # of the root, the inner nodes and the classes, as `sweeps` numbers them
    group: Array  # each node's index among the variances; −1 for the root, which has none
    names: list[str]  # of the variances
    classes: int

    @property
    def is_flat(self) -> bool:
        return len(self.parent) == self.classes + 1

    def mix(self, x: Array, variance: Array, shift: Array) -> Array:
        """Multiply each row of x by the covariance and add `shift`, in place."""
        by_node = self._by_node(variance).astype(x.dtype)
        over_rows(sweeps.mix, x, self.parent, by_node, shift.astype(x.dtype))
        return x

    def carry(self, x: Array, old: Array, new: Array) -> None:
        """Change coefficients in place, so that `new` variances give the functions `old` gave."""
        self.mix(x, old, np.zeros(x.shape[1:]))
        over_rows(sweeps.unmix, x, self.parent, self._by_node(new))

    def slopes(self, x: Array, y: Array, variance: Array) -> Array:
        """The derivative of x·mix(y) in the logarithm of each variance."""
        by_node = sweeps.node_products(x, y, self.parent)
        return variance * np.bincount(self.group + 1, by_node)[1:]

    def _by_node(self, variance: Array) -> Array:
        return np.append(variance, 0)[self.group]


def build_prior(taxonomy: Taxonomy | None, classes: Array, structure: str, sharing: str) -> Prior:
    """Lay out the tree for the sweeps. With no taxonomy, every class hangs from the root."""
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
