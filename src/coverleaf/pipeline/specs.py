"""Which learner takes the rows, and how: a method of the config, typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from coverleaf.errors import InputError

# The keys of a method that say where and how it is shown, and cannot change a result.
DESCRIPTIVE_KEYS = ("peer", "needs", "absent", "experiments", "role", "title", "notes")


@dataclass(frozen=True)
class MethodSpec:
    """The keys of a method that can change a result. docs/config.md explains them."""

    make: str | None = None
    study: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[Any]] | None = None
    scoring: str = "accuracy"
    jobs: int | None = None
    timeout: float | None = None
    raw: bool | Literal["text"] = False
    tune: bool = False
    inputs: list[str] | None = None
    rows: int | None = None
    labels: Literal["typed", "text"] = "typed"
    class_weight: dict[str, float] | Literal["balanced"] | None = None

    @classmethod
    def from_config(cls, entry: Mapping[str, Any], name: str = "") -> Self:
        from coverleaf.config import require, validated  # which `predict` need not wait for

        keys = [key.name for key in fields(cls)]
        require(entry, [*keys, *DESCRIPTIVE_KEYS], f"config.methods.{name} has the unknown key")
        try:
            return validated(cls, {key: entry[key] for key in keys if key in entry})
        except InputError as why:
            raise InputError(f"config.methods.{name}.{why}") from None

    @property
    def maker(self) -> str:
        return self.make or self.study or ""

    @property
    def can_follow_tuning(self) -> bool:
        """Whether it can learn on one fold's vectors, and then make its last fit on others."""
        is_ours = self.maker.startswith("coverleaf.") and self.maker.endswith("KernelLogisticCV")
        reads_meaning = self.inputs is None or "meaning" in self.inputs
        return is_ours and reads_meaning and self.grid is None and "cv" not in self.params
