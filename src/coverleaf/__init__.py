"""Set covering machines and kernel logistic regression over a taxonomy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coverleaf.covering import (
        PacBayesSCM,
        PacBayesSCMCV,
        SetCoveringMachine,
        SetCoveringMachineCV,
    )
    from coverleaf.datasets.text import TextFeatures
    from coverleaf.kernel import KernelLogistic, KernelLogisticCV
    from coverleaf.taxonomy import Taxonomy

__all__ = [
    "KernelLogistic",
    "KernelLogisticCV",
    "PacBayesSCM",
    "PacBayesSCMCV",
    "SetCoveringMachine",
    "SetCoveringMachineCV",
    "Taxonomy",
    "TextFeatures",
]

_HOMES = {
    "KernelLogistic": "kernel",
    "KernelLogisticCV": "kernel",
    "LinearKernel": "kernel",
    "RBFKernel": "kernel",
    "RuleMachineCV": "covering",
    "TextEmbeddings": "datasets.embeddings",
    "certify_threshold": "pipeline.thresholds",
    "load": "pipeline.model",
    "read_code_book": "datasets.books",
    "PacBayesSCM": "covering",
    "PacBayesSCMCV": "covering",
    "SetCoveringMachine": "covering",
    "SetCoveringMachineCV": "covering",
    "Taxonomy": "taxonomy",
    "TextFeatures": "datasets.text",
}


def __getattr__(name: str) -> Any:
    # Numba and scikit-learn take seconds to import, which `coverleaf --help` must not pay.
    if name not in _HOMES:
        raise AttributeError(f"module 'coverleaf' has no attribute {name!r}")
    return getattr(import_module(f"coverleaf.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
