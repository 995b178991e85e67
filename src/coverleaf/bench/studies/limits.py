"""How near the kernel's products come to the machine's limit, and how much of a fit they are."""

import timeit
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from coverleaf.bench.studies import ResultRow
from coverleaf.bench.workflow.running.measure import timed_fit
from coverleaf.kernel import KernelLogistic
from coverleaf.kernel.operators.base import Storage
from coverleaf.kernel.operators.rbf import HalfRBF
from coverleaf.kernel.threads import computing
from coverleaf.pipeline.split import Split


def product_rate(dataset: str, splits: list[Split]) -> Iterator[ResultRow]:
    """The share of one fit spent outside products and, for a table, the dense product's rate."""
    for split in splits:
        X, y = split.X_train, split.y_train
        is_text = sparse.issparse(X)
        kernel = "linear" if is_text else "rbf"
        model = KernelLogistic(kernel=kernel, variance=30, taxonomy=split.taxonomy)
        seconds = timed_fit(model, X, y)["fit_seconds"]
        metrics = {
            "fit_seconds": seconds,
            "products": model.n_products_,
            "outside_products_percent": 100 * (1 - model.product_seconds_ / seconds),
        }
        if not is_text:
            metrics |= _dense_rates(X, model.width_, len(split.folds) * (len(model.classes_) - 1))
        for metric, value in metrics.items():
            yield dataset, f"{kernel} kernel", split.seed, metric, value


def _dense_rates(X: np.ndarray, width: Any, columns: int) -> dict[str, float]:
    """Our product with the columns of all folds, beside sgemm on that shape and on squares."""
    rng = np.random.default_rng(0)
    rows = len(X)
    thin, square = (rng.random(shape, np.float32) for shape in ((rows, columns), (rows, rows)))
    base = HalfRBF(X - X.mean(axis=0), X.mean(axis=0), width, Storage(np.dtype(np.float32)))
    a = rng.random((rows, columns, 1), np.float32)
    with computing():
        ours = _gflops(lambda: base.multiply(a, np.empty_like(a)), rows * rows * columns)
    return {
        "product_gflops": ours,
        "sgemm_same_shape_gflops": _gflops(lambda: square @ thin, rows * rows * columns),
        "sgemm_gflops": _gflops(lambda: square @ square, rows**3, tries=2),
    }


def _gflops(product: Callable[[], Any], multiplications: int, tries: int = 20) -> float:
    return 2e-9 * multiplications / min(timeit.repeat(product, number=1, repeat=tries))
