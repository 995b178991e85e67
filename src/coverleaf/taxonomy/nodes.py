"""The numbered nodes of a tree, and the way from a label to its node."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from coverleaf.taxonomy.paths import NodePath, plain, spell

# The last step of a private leaf's path. No real step is empty, so it clashes with none.
PRIVATE = ""


class Nodes:
    """Every prefix of the labels' paths, numbered level by level from the root."""

    def __init__(self, label_paths: Mapping[Any, NodePath]) -> None:
        inner = {path[:end] for path in label_paths.values() for end in range(len(path))}
        ends = {
            label: (*path, PRIVATE) if path in inner else path
            for label, path in label_paths.items()
        }
        self.paths = sorted(inner | set(ends.values()), key=lambda path: (len(path), path))
        number = {path: node for node, path in enumerate(self.paths)}
        self.labels = _frozen(list(label_paths))
        self.parent = _frozen([-1, *(number[path[:-1]] for path in self.paths[1:])])
        self.depth = _frozen([len(path) for path in self.paths])
        self.leaf_of = {label: number[path] for label, path in ends.items()}
        self.label_of = {node: label for label, node in self.leaf_of.items()}
        self._unlabelled: dict[str, list[int]] = {}
        for path in sorted(inner - set(label_paths.values()) - {()}):
            self._unlabelled.setdefault(path[-1], []).append(number[path])

    def find(self, labels: Iterable[Any], *, inner: bool) -> np.ndarray:
        """Each label's leaf or else, if `inner`, the one inner node that has it as its code."""
        labels = [plain(label) for label in labels]
        node_of = {label: self._find(label, inner) for label in dict.fromkeys(labels)}
        if missing := [label for label, node in node_of.items() if node is None]:
            raise ValueError(self._complaint(missing))
        return np.array([node_of[label] for label in labels], dtype=int)

    def _find(self, label: Any, inner: bool) -> int | None:
        if label in self.leaf_of:
            return self.leaf_of[label]
        nodes = self._unlabelled.get(spell(label), []) if inner and self._same_kind(label) else []
        if len(nodes) > 1:
            first, second = (self.paths[node] for node in nodes[:2])
            raise ValueError(
                f"Label {label!r} could be the node {first} or {second}. "
                "Give it a path of its own in Taxonomy.from_paths."
            )
        return nodes[0] if nodes else None

    def _same_kind(self, label: Any) -> bool:
        return isinstance(label, str) == (self.labels.dtype.kind == "U")

    def _complaint(self, missing: list[Any]) -> str:
        listed = ", ".join(map(repr, missing[:5]))
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        message = f"Not among the taxonomy's labels: {listed}{more}."
        if not self._same_kind(missing[0]):
            kind = "strings" if self.labels.dtype.kind == "U" else "numbers"
            return f"{message} Its labels are {kind}, such as {plain(self.labels[0])!r}."
        if spell(missing[0]) in self._unlabelled:
            return f"{message} {missing[0]!r} is an inner node: with_labels gives it a leaf."
        return message


def _frozen(values: list[Any]) -> np.ndarray:
    array = np.array(values)
    array.flags.writeable = False
    return array
