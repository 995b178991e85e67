"""Checks of the arrays that a fit is given: X, the rows' weights, variances and widths."""

import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils import check_array

HUGE = 1e150  # past this, or below its inverse, squares leave the range of float64
MAX_ENTRY = 1e12  # of the kernel: past it, rounding swamps the logits even in float64
MAX_SHARE = 1 - 1e-6  # of the spread in one column, past which the others count for nothing


def positive(name: str, value: Any, count: int) -> Array:
    """One positive number, or `count` of them, as an array of `count`."""
    try:
        values = np.broadcast_to(np.asarray(value, dtype=np.float64), count).copy()
    except (TypeError, ValueError):
        values = np.zeros(1)
    if not (np.isfinite(values) & (values > 0)).all():
        several = f", or {count} of them" if count > 1 else ""
        raise ValueError(f"{name} must be a positive number{several}, not {value!r}.")
    return values


def read_weights(given: Any, rows: int) -> Array:
    """`sample_weight` as an array."""
    if given is None or isinstance(given, Real):
        given = np.full(rows, 1.0 if given is None else given)
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows.")
    if (weights < 0).any():
        raise ValueError("Negative values in sample_weight: a weight counts copies of a row.")
    if not weights.any():
        raise ValueError("Every sample weight is zero.")
    return weights


def check_range(X: Any, names: Sequence[Any], fitting: bool) -> None:
    """Refuse values whose squares overflow and, in a fit, rows whose squares all vanish."""
    values = X.data if sparse.issparse(X) else X
    top = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    if top > HUGE or (fitting and 0 < top < 1 / HUGE):
        fault = "overflow" if top > 1 else "vanish"
        raise ValueError(f"{_largest(X, names)}, whose squares {fault}: scale the features.")


def check_entries(X: Any, names: Sequence[Any], largest: float) -> None:
    """Refuse a kernel whose `largest` entry no solver could get past."""
    if largest > MAX_ENTRY:
        raise ValueError(
            f"{_largest(X, names)}, and the kernel reaches {largest:.2g}, which is too large to "
            "fit: scale the features, as with StandardScaler, or lower the variance or the weights."
        )


def check_spread(X: Any, names: Sequence[Any]) -> None:
    """Warn if one column of a dense X makes up all the distance between rows."""
    spread = np.zeros(1) if sparse.issparse(X) else X.var(axis=0)
    if np.count_nonzero(spread) > 1 and spread.max() > MAX_SHARE * spread.sum():
        warnings.warn(
            f"Column {names[int(spread.argmax())]} of X varies so much more than the others that "
            "the RBF kernel sees nothing else. Scale the features, and look for a stray value.",
            stacklevel=5,
        )


def _largest(X: Any, names: Sequence[Any]) -> str:
    sizes = abs(X).max(axis=0)
    sizes = sizes.toarray().ravel() if sparse.issparse(sizes) else sizes
    return f"Column {names[sizes.argmax()]} of X has values of size {sizes.max():.2g}"
