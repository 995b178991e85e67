"""Start the shipped workflow in any folder."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from coverleaf.bench.config import load
from coverleaf.bench.plan import Plan
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

OWN_CONFIG = "coverleaf.yaml"


def run(
    suite: str | None,
    *,
    mirror: str | Path | None = None,
    only: str | None = None,
    configfiles: Sequence[str | Path] = (),
    cores: str | int = "all",
    profile: str | None = None,
    directory: str | Path | None = None,
    extra: Sequence[str] = (),
) -> int:
    """Run a suite in `directory` and return Snakemake's exit code.

    With no `configfiles`, the folder's coverleaf.yaml is used if there is one.
    """
    suite = suite or "quick"
    folder = Path(directory or ".").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    files = [Path(file).resolve() for file in configfiles] or list(folder.glob(OWN_CONFIG))
    overrides = {"only": only} if only else {}
    if mirror:
        if not Path(mirror).is_dir():
            raise InputError(f"The mirror {mirror} is not a folder.")
        overrides["mirror"] = str(Path(mirror).resolve())
    with chdir(folder):
        Plan(load(files) | overrides).gather(suite)  # a mistake is one line here, a page later

    command = [sys.executable, "-m", "snakemake", suite, "--snakefile", str(SHIPPED / "Snakefile")]
    if files:
        command += ["--configfile", *map(str, files)]
    if overrides:
        command += ["--config", *(f"{key}={json.dumps(v)}" for key, v in overrides.items())]
    if profile:
        shipped = SHIPPED / "profiles" / profile
        command += ["--profile", str(shipped) if shipped.is_dir() else profile]
    return subprocess.run([*command, "--cores", str(cores), *extra], cwd=folder).returncode


def init(path: str | Path = OWN_CONFIG) -> None:
    """Write a config to edit."""
    try:
        with Path(path).open("xb") as file:
            file.write((SHIPPED / "workflow/template.yaml").read_bytes())
    except FileExistsError:
        raise InputError(f"{path} exists already. Move it away to start afresh.") from None
