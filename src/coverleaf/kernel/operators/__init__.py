"""Products with the kernel K: each base kernel over the rows, and the tree over the classes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coverleaf.kernel.operators import linear, rbf, tree

__all__ = ["linear", "rbf", "tree"]


def __getattr__(name: str) -> Any:
    # These need Numba, which a model that predicts by its weights alone must not wait for.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
