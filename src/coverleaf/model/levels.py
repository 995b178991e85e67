"""A model's codes and answers at one depth of its tree."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.model.estimate import DIGITS
from coverleaf.model.fitted import FittedPipeline
from coverleaf.pipeline.families.base import Predictions
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath


class Level:
    """The nodes at `depth`, counted from 1, and the classes that end above it.

    With no depth they are the model's own classes. `tree` is the model's, cut off there.
    """

    def __init__(self, model: FittedPipeline, depth: int | None = None) -> None:
        self.model, self.depth, self.tree = model, depth, model.taxonomy
        if depth is None:
            return
        if self.tree is None:
            raise InputError("--level needs a model that was fitted with a taxonomy")
        if depth not in range(1, tree_depth(self.tree) + 1):
            raise InputError(
                f"--level must be from 1 to {tree_depth(self.tree)}, the depth of the model's "
                f"tree, not {depth!r}"
            )
        self._paths, self._cut = node_paths(self.tree), depth
        labels = {path: label for label, path in self.tree._paths.items()}
        ends = {path[:depth]: labels.get(path[:depth], path[:depth][-1]) for path in labels}
        times = Counter(ends.values())
        self._codes = {
            path: code if times[code] == 1 or path in labels else " > ".join(path)
            for path, code in ends.items()
        }
        steps = {pair for path in labels for pair in pairwise(path)}
        self._by_prefix = bool(steps) and all(child.startswith(parent) for parent, child in steps)
        widths = {len(path[-1]) for path in ends if len(path) == depth}
        self._width = widths.pop() if self._by_prefix and len(widths) == 1 else None
        paths = {code: path for path, code in self._codes.items()}
        self.tree = Taxonomy.from_paths(paths, self.tree._names)

    def codes(self, labels: Iterable[str]) -> np.ndarray:
        """Each label's code here. One that is no class may be an inner node, or extend a code."""
        place, distinct = pd.factorize(np.asarray(labels, dtype=object))
        codes = distinct if self.depth is None else list(map(self._code, distinct))
        return np.array(codes, dtype=object)[place]

    def names(self, codes: Iterable[str]) -> list[str]:
        """Each code's title; empty if the model has none."""
        is_named = self.tree is not None and self.model.record.has_names
        titles = _titles(self.tree) if is_named else {}
        return [titles.get(code, "") for code in codes]

    def answers(self, said: Predictions) -> Predictions:
        """From predictions of classes to those of these codes, whose probabilities are sums."""
        if self.depth is None:
            return said
        if not said["is_probability"]:
            raise InputError("--level needs probabilities, which a covering machine lacks")
        codes, column = np.unique(self.codes(said["classes"]).astype(str), return_inverse=True)
        under = sparse.csr_array((np.ones(len(column)), (np.arange(len(column)), column)))
        worth = gains(said["scores"], said["classes"], self.model.record.costs)
        return decided(codes, said["scores"] @ under, worth @ under)

    def _code(self, label: str) -> str:
        sizes = range(len(label), 0, -1) if self._by_prefix else [len(label)]
        path = next((self._paths[label[:n]] for n in sizes if label[:n] in self._paths), ())
        if len(path) >= self._cut:
            return self._codes[path[: self._cut]]
        # A new code under a known node is cut like its siblings, if they are all of one length.
        is_new = bool(path) and label not in self._paths and len(path[-1]) < (self._width or 0)
        return label[: self._width] if is_new else label


def tree_depth(tree: Taxonomy | None) -> int:
    return 1 if tree is None else max(map(len, tree._paths.values()))


@lru_cache(maxsize=8)  # a served model is asked for them with every row
def _titles(tree: Taxonomy) -> dict[str, str]:
    # The leaves come again last, so that each keeps a code that an inner node shares.
    nodes = [*range(tree.n_nodes), *tree.leaves(tree.labels)]
    return {tree.code(node): tree.name(node) for node in nodes}


def node_paths(tree: Taxonomy) -> dict[str, NodePath]:
    """The path of each class, and of each inner node. One whose code recurs goes by its path."""
    inner = {path[:end] for path in tree._paths.values() for end in range(1, len(path))}
    times = Counter(path[-1] for path in inner)
    codes = {path[-1] if times[path[-1]] == 1 else " > ".join(path): path for path in inner}
    return codes | tree._paths


def gains(proba: np.ndarray, classes: np.ndarray, costs: Mapping[str, float] | None) -> np.ndarray:
    """The expected cost that answering each class would save."""
    return proba * np.array([costs.get(code, 1.0) for code in classes]) if costs else proba


def decided(classes: np.ndarray, proba: np.ndarray, worth: np.ndarray) -> Predictions:
    best = worth.argmax(axis=1)
    return {
        "predicted": classes[best],
        "classes": classes,
        "scores": proba,
        "confidence": proba[np.arange(len(best)), best].astype(float).round(DIGITS),
        "is_probability": np.array(True),
    }
