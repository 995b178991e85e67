"""The public face of a taxonomy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from coverleaf.taxonomy.decisions import checked_proba, deepest_confident, least_loss, node_mass
from coverleaf.taxonomy.nodes import PRIVATE, Nodes
from coverleaf.taxonomy.paths import (
    NodePath,
    Pairs,
    checked_paths,
    is_blank,
    items,
    parent_paths,
    prefix_path,
    spell,
)

if TYPE_CHECKING:
    import pandas as pd

NodeNames = Mapping[Any, str] | None


class Taxonomy:
    """An immutable tree whose leaves, at any depths, are the classes.

    A node is its whole path, so a code may recur under different parents. Nodes are numbered
    from the root, 0, and a parent comes before its children. A label that is also an inner node
    has a private leaf under it, "unspecified". `names` gives titles, by a node's code or path.
    """

    __slots__ = ("_names", "_nodes", "_paths")

    def __init__(self, paths: Pairs, names: NodeNames = None) -> None:
        self._paths = checked_paths(paths)
        self._nodes = Nodes(self._paths)
        titles = {
            tuple(map(spell, key)) if isinstance(key, tuple) else spell(key): str(title)
            for key, title in items({} if names is None else names)
            if not is_blank(title)
        }
        self._names = {
            path: title
            for path in self._nodes.paths[1:]
            if (title := titles.get(path, titles.get(path[-1]))) is not None
        }

    @classmethod
    def from_paths(cls, paths: Pairs, names: NodeNames = None) -> Taxonomy:
        """From each label's path, which leaves out the root and ends at the label's own node."""
        return cls(paths, names)

    @classmethod
    def from_prefixes(
        cls,
        codes: Iterable[Any],
        names: NodeNames = None,
        *,
        lengths: Sequence[int] | None = None,
        separator: str | None = None,
    ) -> Taxonomy:
        """From codes whose prefixes are their ancestors: all, or those the options pick."""
        if lengths is not None and separator is not None:
            raise ValueError("Give lengths or separator, not both.")
        return cls({code: prefix_path(code, lengths, separator) for code in set(codes)}, names)

    @classmethod
    def from_parents(cls, parents: Pairs, names: NodeNames = None) -> Taxonomy:
        """From (child, parent) pairs. Nodes with no parent hang from the root."""
        return cls(parent_paths(parents), names)

    @classmethod
    def flat(cls, labels: Iterable[Any], names: NodeNames = None) -> Taxonomy:
        """The tree of depth one."""
        return cls({label: (label,) for label in set(labels)}, names)

    @property
    def labels(self) -> np.ndarray:
        """Every class label, sorted."""
        return self._nodes.labels

    @property
    def parent(self) -> np.ndarray:
        """Each node's parent; −1 for the root."""
        return self._nodes.parent

    @property
    def depth(self) -> np.ndarray:
        """Each node's number of edges below the root."""
        return self._nodes.depth

    @property
    def n_nodes(self) -> int:
        """The number of nodes, with the root."""
        return len(self.parent)

    def leaves(self, labels: Iterable[Any]) -> np.ndarray:
        """Each label's node."""
        return self._nodes.find(labels, inner=False)

    def path(self, node: int) -> NodePath:
        """The codes from below the root down to this node."""
        return tuple("unspecified" if step == PRIVATE else step for step in self._nodes.paths[node])

    def code(self, node: int) -> str:
        """A leaf's label or an inner node's own code, as text; empty for the root."""
        path = self._nodes.paths[node]
        return spell(self._nodes.label_of.get(node, path[-1])) if path else ""

    def name(self, node: int) -> str:
        """The node's title, or its code if it has none."""
        path = self._nodes.paths[node]
        if path and path[-1] == PRIVATE:
            return f"{self.name(self.parent[node])} (unspecified)"
        return self._names.get(path, self.code(node))

    def with_labels(self, y: Iterable[Any]) -> Taxonomy:
        """This tree, with a private leaf under each inner node that occurs in `y`."""
        new = [label for label in dict.fromkeys(y) if label not in self._paths]
        if not new:
            return self
        paths = [self._nodes.paths[node] for node in self._nodes.find(new, inner=True)]
        return Taxonomy([*self._paths.items(), *zip(new, paths, strict=True)], self._names)

    def with_names(self, names: Mapping[Any, str]) -> Taxonomy:
        """This tree, with these titles in place of its own where both have one."""
        return Taxonomy(self._paths, self._names | Taxonomy(self._paths, names)._names)

    def node_proba(self, proba: Any, classes: Any) -> np.ndarray:
        """The probability of every node, (rows, n_nodes), from any model's `predict_proba`."""
        return node_mass(self.parent, *self._columns(proba, classes))

    def decide(self, proba: Any, classes: Any, loss: str = "taxo") -> np.ndarray:
        """Each row's class of least expected loss: "taxo", "parent" or "zero-one"."""
        tree = self.with_labels(classes)
        return np.asarray(classes)[least_loss(tree.parent, *tree._columns(proba, classes), loss)]

    def top_k(self, proba: Any, classes: Any, k: int = 3) -> tuple[np.ndarray, np.ndarray]:
        """Each row's `k` most probable classes and their probabilities, best first."""
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k!r}.")
        _, proba = self._columns(proba, classes)
        order = np.argsort(-proba, axis=1, kind="stable")[:, :k]
        return np.asarray(classes)[order], np.take_along_axis(proba, order, axis=1)

    def back_off(self, proba: Any, classes: Any, confidence: float = 0.9) -> pd.DataFrame:
        """Each row's deepest node with a probability of at least `confidence`.

        The columns are node, code, name, depth, is_leaf and probability. A row that is not sure
        of any branch gets the root, whose code is empty.
        """
        import pandas as pd  # Slow to import, and nothing else in this package needs it.

        mass = self.node_proba(proba, classes)
        nodes = deepest_confident(self.depth, mass, confidence)
        return pd.DataFrame(
            {
                "node": nodes,
                "code": [self.code(node) for node in nodes],
                "name": [self.name(node) for node in nodes],
                "depth": self.depth[nodes],
                "is_leaf": ~np.isin(nodes, self.parent),
                "probability": mass[np.arange(len(nodes)), nodes].clip(max=1),
            }
        )

    def _columns(self, proba: Any, classes: Any) -> tuple[np.ndarray, np.ndarray]:
        nodes = self._nodes.find(classes, inner=True)
        seen, counts = np.unique(nodes, return_counts=True)
        if (counts > 1).any():
            raise ValueError(f"Class {self.code(seen[counts.argmax()])!r} is listed twice.")
        return nodes, checked_proba(proba, len(nodes))

    def _to_state(self) -> dict[str, Any]:
        return {
            "labels": list(self._paths),
            "paths": [list(path) for path in self._paths.values()],
            "names": [[list(path), title] for path, title in self._names.items()],
        }

    @classmethod
    def _from_state(cls, state: Mapping[str, Any]) -> Taxonomy:
        names = {tuple(path): title for path, title in state["names"]}
        return cls(zip(state["labels"], state["paths"], strict=True), names)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copied array would be writable again.
        return type(self), (self._paths, self._names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Taxonomy):
            return NotImplemented
        return (self._paths, self._names) == (other._paths, other._names)

    def __hash__(self) -> int:
        return hash(tuple(self._paths.items()))

    def __repr__(self) -> str:
        size = f"{len(self.labels)} labels, {self.n_nodes} nodes, depth {self.depth.max()}"
        return f"Taxonomy({size})"
