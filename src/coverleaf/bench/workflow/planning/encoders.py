"""Which encoder a job uses, down to its revision, which is part of the job's name.

Only planning a suite may ask the hub. A job on a cluster plans itself anew, from the hub's cache.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from coverleaf.bench.workflow import fingerprint, paths
from coverleaf.bench.workflow.specs import Encoder
from coverleaf.errors import InputError
from coverleaf.features.encoders import files


def encoder(model: str, way: Literal["best", "torch"]) -> Encoder:
    revision = files.cached_revision(model)
    content = _content(Path(model).expanduser()) if files.is_folder(model) else revision
    key = fingerprint.digest(model, content, way)
    return Encoder(model, revision, way, paths.ENCODER.format(key=key))


def look_up(model: str) -> None:
    """Learn the revision of a name that is new to this machine. The fetch reports a failure."""
    if not files.is_folder(model) and files.cached_revision(model) is None:
        with suppress(InputError):
            files.latest_revision(model)


def _content(folder: Path) -> list[str]:
    """Retrained weights keep their size, so the files are read."""
    contents = [file for file in sorted(folder.rglob("*.*")) if file.is_file()]
    return [fingerprint.checksum(file) for file in contents if not _is_hidden(file, folder)]


def _is_hidden(file: Path, folder: Path) -> bool:
    return any(part.startswith(".") for part in file.relative_to(folder).parts)
