"""One adapter for each family of learners. Nothing else asks what kind an estimator is."""

from collections.abc import Mapping
from typing import Any

from coverleaf.pipeline.families.base import Family
from coverleaf.pipeline.names import resolve

# A package's adapters are imported by name, and only for its own classes. So a job's fingerprint
# has the code of its own learner, and an edit to one learner reruns none of the other's jobs.
_PACKAGES = ("covering", "kernel")


def family_of(make: Any) -> type[Family]:
    """The adapter for a class or its subclasses. Any other class or function gets the plain one."""
    for parent in getattr(make, "__mro__", ()):
        for package in _PACKAGES:
            if parent.__module__.startswith(f"coverleaf.{package}."):
                adapters = resolve(f"{__name__}.{package}").ADAPTERS
                return next((family for kind, family in adapters if issubclass(make, kind)), Family)
    return Family


def adapt(estimator: Any, costs: Mapping[str, float] | None = None) -> Any:
    """A fitted estimator in its family's adapter."""
    return family_of(type(estimator))(estimator, costs)
