"""Numba's `njit`, with a message for an install in which no cache can be written."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(**options)(function)
        except RuntimeError as why:
            raise PermissionError(
                "there is no folder in which to keep compiled code; set NUMBA_CACHE_DIR to one "
                "that can be written, such as /tmp/numba"
            ) from why

    return decorate
