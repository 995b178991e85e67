"""Numba's cache in a run, which holds for as long as the code does.

Numba drops a function's cache when any byte of its file changes, or its line, or the place of the
install. A run's cache folder is named by a digest of the code that ignores all three, so every job
would compile again and no rule would refill the folder. Here the folder's name alone decides.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import config
from numba.core.caching import UserProvidedCacheLocator

from coverleaf.files import PACKAGE


def use_cache(folder: str | Path) -> None:
    """Keep compiled code in `folder`. Call this before any module with such code is imported."""
    os.environ["NUMBA_CACHE_DIR"] = str(Path(folder).resolve())
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = (
        f"{__name__}.Locator,UserProvidedCacheLocator,ZipCacheLocator"
    )
    config.reload_config()


class Locator(UserProvidedCacheLocator):
    """Finds our own functions by their modules and names, and leaves all others to Numba."""

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> Any:
        is_ours = Path(py_file).resolve().is_relative_to(PACKAGE)
        return super().from_function(py_func, py_file) if is_ours else None

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return str(Path(py_file).resolve().parent.relative_to(PACKAGE))

    def get_source_stamp(self) -> str:
        return ""

    def get_disambiguator(self) -> str:
        return ""
