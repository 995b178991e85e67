"""How rows become features, and which learner takes them: a config's entries, typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self


@dataclass(frozen=True)
class FeatureSpec:
    recipe: str = "auto"
    language: str | None = "english"
    embeddings: str | bool = False  # an encoder's name or folder; True means the default one
    scale: str = "none"
    ranges: dict[str, list[Any]] = field(default_factory=dict)

    KEYS = ("features", "language", "embeddings", "tune", "scale", "ranges")

    @classmethod
    def from_config(cls, dataset: Mapping[str, Any]) -> Self:
        language = dataset.get("language", "english")
        return cls(
            recipe=dataset.get("features", "auto"),
            language=None if language == "none" else language,
            embeddings=dataset.get("embeddings") or dataset.get("tune", False),
            # Columns with a stated range span 0 to 1, so the others should too.
            scale=dataset.get("scale", "range" if "ranges" in dataset else "none"),
            ranges=dataset.get("ranges", {}),
        )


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
    raw: bool | str = False
    tune: bool = False
    inputs: list[str] | None = None
    rows: int | None = None
    labels: str = "typed"

    @classmethod
    def from_config(cls, method: Mapping[str, Any]) -> Self:
        return cls(**{key.name: method[key.name] for key in fields(cls) if key.name in method})

    @property
    def maker(self) -> str:
        return self.make or self.study or ""

    @property
    def can_follow_tuning(self) -> bool:
        """Whether it can learn on one fold's vectors, and then make its last fit on others."""
        is_ours = self.maker.startswith("coverleaf.") and self.maker.endswith("KernelLogisticCV")
        reads_meaning = self.inputs is None or "meaning" in self.inputs
        return is_ours and reads_meaning and self.grid is None and "cv" not in self.params
