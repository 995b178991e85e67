"""Time and memory of a hierarchical fit against its rows and its classes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coverleaf.bench.studies import ResultRow
from coverleaf.bench.workflow.running.measure import isolated_fit
from coverleaf.kernel import KernelLogistic
from coverleaf.pipeline.split import Split
from coverleaf.taxonomy import Taxonomy


def curves(
    dataset: str, splits: list[Split], shares: Sequence[float] = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
) -> Iterator[ResultRow]:
    """Fit shares of the rows with the whole tree, and all rows with shares of the leaves."""
    split = splits[0]
    tree, X, y = split.taxonomy, split.X_train, split.y_train
    if tree is None:
        raise ValueError(f"{dataset} has no taxonomy.")
    shuffled = np.random.default_rng(split.seed).permutation(len(y))
    for point, share in enumerate(shares):
        rows = shuffled[: round(share * len(y))]
        yield from _point((dataset, "rows", point), len(rows), X[rows], y[rows], tree)
        merged, coarse = merge_neighbours(tree, y, round(1 / share))
        yield from _point((dataset, "classes", point), len(coarse.labels), X, merged, coarse)


def merge_neighbours(tree: Taxonomy, y: np.ndarray, count: int) -> tuple[np.ndarray, Taxonomy]:
    """The labels and the tree after every run of `count` leaves has become its first."""
    kept = tree.labels[::count]
    paths = {label: tree.path(node) for label, node in zip(kept, tree.leaves(kept), strict=True)}
    return kept[np.searchsorted(tree.labels, y) // count], Taxonomy.from_paths(paths)


def _point(
    key: tuple[str, str, int], size: int, X: Any, y: Any, tree: Taxonomy
) -> Iterator[ResultRow]:
    model = KernelLogistic(kernel="linear", variance=5, intercept_variance=0.01, taxonomy=tree)
    model, measured = isolated_fit(model, X, y, "kernel")
    for metric, value in (measured | {"size": size, "products": model.n_products_}).items():
        yield *key, metric, value
