"""Start the shipped workflow in any folder."""

import json
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.planning.config import OWN_CONFIG, for_run
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.bench.workflow.planning.spelling import check_spelling
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

_HELD: dict[Path, int] = {}  # the locks of this process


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
    files = [Path(file).resolve() for file in configfiles]
    overrides = {"only": only} if only else {}
    if mirror:
        if not Path(mirror).is_dir():
            raise InputError(f"The mirror {mirror} is not a folder.")
        overrides["mirror"] = str(Path(mirror).resolve())
    with chdir(folder):
        # A mistake is one line here, and a page once Snakemake has started.
        check_spelling(Plan(for_run(files, overrides)).gather(suite).config)

    command = [sys.executable, "-P", "-m", "snakemake", suite, "--snakefile", paths.SNAKEFILE]
    # Left to look for this, Snakemake takes anything called `default` in the folder.
    command += ["--workflow-profile", str(SHIPPED / "profiles/default")]
    if files:
        command += ["--configfile", *map(str, files)]
    if overrides:
        command += ["--config", *(f"{key}={json.dumps(v)}" for key, v in overrides.items())]
    if profile:
        shipped = SHIPPED / "profiles" / profile
        command += ["--profile", str(shipped) if shipped.is_dir() else profile]
    with hold(folder) as lock:
        # Snakemake inherits the lock, which then lasts as long as either process does.
        command += ["--cores", str(cores), *extra]
        return subprocess.run(command, cwd=folder, pass_fds=[lock]).returncode


@contextmanager
def hold(folder: Path) -> Iterator[int]:
    """Keep other runs out of a folder. The system drops the lock of a run that is killed."""
    import fcntl  # which, like the workflow, needs Unix

    path = folder.resolve() / paths.LOCK
    if path in _HELD:
        yield _HELD[path]
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another run is working in {folder}. Wait for it, or use another folder."
            ) from None
        except OSError as why:  # some clusters' file systems have no locks
            warnings.warn(f"Cannot lock {folder} against a second run: {why}", stacklevel=1)
        _HELD[path] = file.fileno()
        try:
            yield file.fileno()
        finally:
            del _HELD[path]


def init(path: str | Path = OWN_CONFIG) -> list[Path]:
    """Write a config to edit, and beside it what plain `snakemake` needs. Give the files written.

    A folder that has a workflow of its own gets just the config.
    """
    path, template = Path(path), SHIPPED / "workflow/template"
    try:
        with path.open("xb") as file:
            file.write((template / OWN_CONFIG).read_bytes())
    except FileExistsError:
        raise InputError(f"{path} exists already. Move it away to start afresh.") from None
    profile = "profiles/default/config.yaml"
    taken = ("Snakefile", "snakefile", "workflow/Snakefile", "workflow/snakefile", "profiles")
    if any((path.parent / name).exists() for name in taken):
        return [path]
    (path.parent / profile).parent.mkdir(parents=True)
    shutil.copyfile(template / "Snakefile", path.parent / "Snakefile")
    shutil.copyfile(SHIPPED / profile, path.parent / profile)
    return [path, path.parent / "Snakefile", path.parent / profile]
