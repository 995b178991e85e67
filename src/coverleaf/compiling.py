"""Numba's `njit`, with a cache wherever one can be written."""

from collections.abc import Callable
from typing import Any

import numba


def njit(cache: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """As `numba.njit(...)`, which raises if it is to cache and finds no folder to write into."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=cache, **options)(function)
        except RuntimeError:  # a read-only install with no home: each process compiles for itself
            return numba.njit(**options)(function)

    return decorate
