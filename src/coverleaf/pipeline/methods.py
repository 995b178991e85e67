"""Which of the config's methods a table gets."""

from collections.abc import Sequence
from pathlib import Path

from coverleaf import config
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.rows.dataset import Dataset


def default_method(data: Dataset) -> str:
    if data.kind == "table":
        return "kernel-logistic"
    return "hierarchical" if data.has_hierarchy else "flat"


def read_methods(files: Sequence[Path] = ()) -> dict[str, MethodSpec]:
    """The shipped methods and those of a user's config `files`. Nothing else there is read."""
    entries = config.load(files)["methods"]
    return {name: MethodSpec.from_config(entry, name) for name, entry in entries.items()}
