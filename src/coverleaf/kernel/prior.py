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

    tree: sweeps.Tree
    group: Array  # the variance's index for each class, then each inner node; -1 for the root
    names: list[str]  # of the variances

    def node_variances(self, variance: Array, dtype: np.dtype) -> tuple[Array, Array]:
        """The variances of the classes' own nodes, and of the inner nodes."""
        values = np.append(variance, 0)[self.group].astype(dtype)
        classes = len(self.tree[1])
        return values[:classes], values[classes:]

    def mix(self, x: Array, variance: Array, shift: Array) -> Array:
        """Multiply each row of x by the covariance and add `shift`, in place."""
        leaf, inner = self.node_variances(variance, x.dtype)
        over_rows(sweeps.mix, x, self.tree, leaf, inner, shift.astype(x.dtype))
        return x

    def slopes(self, x: Array, y: Array, variance: Array) -> Array:
        """The derivative of x·mix(y) in the logarithm of each variance."""
        by_node = sweeps.node_products(x, y, self.tree)
        return variance * np.bincount(self.group + 1, by_node)[1:]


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
    above = np.searchsorted(inner, parent[leaves])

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

    by_parent = np.argsort(above, kind="stable")
    sibling_rank = np.arange(len(above)) - np.searchsorted(above[by_parent], above[by_parent])
    order = by_parent[np.argsort(sibling_rank, kind="stable")]
    # Unsigned indices spare the compiled loops a test for negative ones.
    order, above, parent = (
        index.astype(np.uint32) for index in (order, above, np.searchsorted(inner, parent[inner]))
    )
    return Prior((order, above, parent), np.insert(group, len(leaves), -1), names)
