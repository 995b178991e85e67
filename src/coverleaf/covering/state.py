"""An estimator's parameters and labels as plain data, for model files."""

from numbers import Integral
from typing import Any

import numpy as np


def plain_params(params: dict[str, Any]) -> dict[str, Any]:
    """Parameters as JSON values. Splitters, scorers and generators only steer a fit: left out."""
    plain = {}
    for name, value in params.items():
        if name == "cv" and not isinstance(value, Integral):
            continue
        if isinstance(value, dict):
            plain[name] = {"labels": _plain(list(value)), "weights": _plain(list(value.values()))}
        elif value is None or np.isscalar(value) or isinstance(value, list | tuple | np.ndarray):
            plain[name] = _plain(value)
    return plain


def restore_params(plain: dict[str, Any]) -> dict[str, Any]:
    """The inverse of `plain_params`."""
    params = dict(plain)
    for name, value in plain.items():
        if isinstance(value, dict):
            params[name] = dict(zip(value["labels"], value["weights"], strict=True))
        elif isinstance(value, list):
            params[name] = tuple(value)
    return params


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
