"""Put the workflow, its data and the commit into the wheel. Editable installs need none of it."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = (
    "Snakefile",
    "config.yaml",
    "config",
    "workflow",
    "profiles",
    "data/examples",
    "data/published",
)


class ShipWorkflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        if version == "editable":
            return
        root = Path(self.root)
        references = [*root.glob("reports/reference/*/results.csv")]
        references += root.glob("reports/reference/*/run.json")
        for path in [*(root / name for name in SHIPPED), *references]:
            place = f"coverleaf/shipped/{path.relative_to(root).as_posix()}"
            build_data["force_include"][str(path)] = place
        if (root / ".git").exists():
            command = ["git", "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
            commit = Path(self.scratch.name, "COMMIT")
            commit.write_bytes(subprocess.check_output(command, cwd=root))
            build_data["force_include"][str(commit)] = "coverleaf/shipped/COMMIT"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
