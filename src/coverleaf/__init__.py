"""Set covering machines and kernel logistic regression over a taxonomy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coverleaf.books import read_code_book
    from coverleaf.covering import (
        PacBayesSCM,
        PacBayesSCMCV,
        RuleMachineCV,
        SetCoveringMachine,
        SetCoveringMachineCV,
    )
    from coverleaf.features.meaning import TextEmbeddings
    from coverleaf.features.words import TextFeatures
    from coverleaf.kernel import KernelLogistic, KernelLogisticCV, LinearKernel, RBFKernel
    from coverleaf.model.saved import load
    from coverleaf.pipeline.thresholds import certify_threshold
    from coverleaf.pipeline.tuned_classifier import TunedTextClassifier
    from coverleaf.taxonomy import Taxonomy

    SNAKEFILE: str  # of the benchmark, for a workflow that builds on it

__all__ = [
    "SNAKEFILE",
    "KernelLogistic",
    "KernelLogisticCV",
    "LinearKernel",
    "PacBayesSCM",
    "PacBayesSCMCV",
    "RBFKernel",
    "RuleMachineCV",
    "SetCoveringMachine",
    "SetCoveringMachineCV",
    "Taxonomy",
    "TextEmbeddings",
    "TextFeatures",
    "TunedTextClassifier",
    "certify_threshold",
    "load",
    "read_code_book",
]

_HOMES = {
    "KernelLogistic": "kernel",
    "KernelLogisticCV": "kernel",
    "LinearKernel": "kernel",
    "PacBayesSCM": "covering",
    "PacBayesSCMCV": "covering",
    "RBFKernel": "kernel",
    "RuleMachineCV": "covering",
    "SNAKEFILE": "bench.workflow.paths",
    "SetCoveringMachine": "covering",
    "SetCoveringMachineCV": "covering",
    "Taxonomy": "taxonomy",
    "TextEmbeddings": "features.meaning",
    "TextFeatures": "features.words",
    "TunedTextClassifier": "pipeline.tuned_classifier",
    "certify_threshold": "pipeline.thresholds",
    "load": "model.saved",
    "read_code_book": "books",
}


def __getattr__(name: str) -> Any:
    # Numba and scikit-learn take seconds to import, which `coverleaf --help` must not pay.
    if name not in _HOMES:
        raise AttributeError(f"module 'coverleaf' has no attribute {name!r}")
    return getattr(import_module(f"coverleaf.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
