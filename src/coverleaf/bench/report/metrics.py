"""The heading of each metric in a report, and how its values are summed up."""

import math
from collections.abc import Collection

import numpy as np

from coverleaf.pages.document import TableCell
from coverleaf.pages.numbers import number, rounded_up, written

# metric: (heading, decimals). Without decimals, three significant digits are shown.
_METRICS: dict[str, tuple[str, int | None]] = {
    "error": ("Test error (%)", 2),
    "errors": ("Test errors", 1),
    "accuracy": ("Accuracy (%)", 1),
    "majority_error": ("Majority-class error (%)", 1),
    "weighted_error": ("Weighted error (%)", 2),
    "majority_weighted_error": ("Constant answer's weighted error (%)", 1),
    "balanced_accuracy": ("Balanced accuracy", 3),
    "recall": ("Recall", 3),
    "roc_auc": ("ROC AUC", 3),
    "log_loss": ("Log loss", 3),
    "calibration_error": ("Calibration error (%)", 1),
    "calibration_error_5": ("Calibration error, five bins (%)", 1),
    "calibration_error_floor": ("Its floor (%)", 1),
    "back_off": ("Given a node at 0.9 (%)", 1),
    "back_off_accuracy": ("Right among them, at 0.9 (%)", 1),
    "file_mb": ("Model file (MB)", None),
    "cold_start_cpu_seconds": ("Cold start (CPU s)", None),
    "row_ms": ("One row (ms)", None),
    "peer_row_ms": ("One row, peer (ms)", None),
    "row_ratio": ("One row, ours ÷ peer", None),
    "fit_seconds": ("Time (s)", None),
    "fit_cpu_seconds": ("CPU time (s)", None),
    "peak_memory_mb": ("Peak memory (MB)", 0),
    "final_fit_seconds": ("Final fit (s)", None),
    "cv_fold_seconds": ("One CV fold (s)", None),
    "support_vectors": ("Support vectors", 1),
    "products": ("Kernel products", 0),
    "evaluations": ("CV evaluations", 0),
    "balls": ("Balls", 1),
    "margin": ("Margin γ", None),
    "fitted_margin": ("Fitted margin", 3),
    "conditions": ("Conditions", 1),
    "reject_error": ("Mean error on the rows kept (%)", 2),
    "cv_error": ("CV error (%)", 1),
    "bound": ("Default bound (%)", 1),
    "bound_paper": ("Paper's Bayes bound (%)", 1),
    "bound_holdout": ("Hold-out bound (%)", 1),
    "prec": ("Prec (%)", 1),
    "taxo": ("Taxo loss", 3),
    "taxo_argmax": ("Taxo, top leaf", 3),
    "pacc": ("Parent acc. (%)", 1),
    "pacc_argmax": ("Parent acc., top leaf (%)", 1),
    "coded_90": ("Coded at 90% (%)", 1),
    "coded_90_accuracy": ("Right among them, 90% (%)", 1),
    "hindsight_90": ("Coded at 90%, in hindsight (%)", 1),
    "train_rows": ("Training rows", 0),
    "unseen_rows": ("Test rows", 0),
    "unseen_accuracy": ("Right among them (%)", 1),
    "coded_95": ("Coded at 95% (%)", 1),
    "coded_95_accuracy": ("Right among them, 95% (%)", 1),
    "objective": ("Objective", 2),
    "mean_bound": ("Mean bound (%)", 1),
    "mean_risk": ("Mean true risk (%)", 1),
    "product_gflops": ("Our product (GFLOP/s)", None),
    "sgemm_same_shape_gflops": ("sgemm, same shape (GFLOP/s)", None),
    "sgemm_gflops": ("sgemm, square (GFLOP/s)", None),
    "outside_products_percent": ("Time outside products (%)", 1),
}


def heading(metric: str) -> str:
    if metric not in _METRICS and metric.startswith("bound_"):
        return f"{metric.removeprefix('bound_').replace('_', ' ').capitalize()} bound (%)"
    return _METRICS.get(metric, (metric[:1].upper() + metric[1:].replace("_", " "),))[0]


def decimals(metric: str) -> int | None:
    return 1 if metric.startswith("bound_") else _METRICS.get(metric, ("", None))[1]


def mean_and_spread(values: Collection[float]) -> tuple[float, float]:
    """The mean, NaN for no values, and the standard deviation, which is zero for one value."""
    array = np.fromiter(values or [math.nan], float)
    finite = len(array) > 1 and np.isfinite(array).all()
    return float(array.mean()), float(array.std(ddof=1)) if finite else 0.0


def summary(values: Collection[float], metric: str) -> TableCell | str:
    """Mean ± standard deviation over repeats; the median for what is picked from a grid."""
    if values and metric in ("C", "width", "margin"):
        return number(float(np.median(list(values))))
    mean, spread = mean_and_spread(values)
    places = decimals(metric)
    if math.isnan(mean):
        return ""
    text = written(rounded_up(mean, 1) if "bound" in metric.split("_") else mean, places)
    if len(values) == 1 or not places:
        return TableCell(text, {"": mean})
    return TableCell(f"{text} ± {written(spread, places)}", {"": mean, " sd": spread})
