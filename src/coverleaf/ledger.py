"""Tell an output that is as Coverleaf wrote it from one that a person may have edited.

A folder's ledger is a hidden file, with a line for each output that was written there: the SHA-256
of its content, and its name. Lines are only ever added, so commands may run side by side.
"""

import hashlib
import itertools
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from coverleaf.checksums import file_checksum

LEDGER = ".coverleaf-outputs"


def record(path: Path, content: bytes) -> None:
    """Note that `content` is about to be written to `path`."""
    _add(path, hashlib.sha256(content).hexdigest())


@contextmanager
def rewriting(folder: Path) -> Iterator[None]:
    """For a folder that another program writes anew in the block. It counts as one output."""
    keep_a_copy(folder)
    try:
        yield
    finally:
        if folder.is_dir():
            _add(folder, _digest(folder))


def was_written(path: Path) -> bool:
    """Whether Coverleaf has written an output of this name."""
    return bool(_recorded(path))


def was_edited(path: Path) -> bool:
    """Whether Coverleaf wrote this file, and it has changed since."""
    return was_written(path) and _digest(path) not in _recorded(path)


def keep_a_copy(path: Path) -> None:
    """Before an output is replaced or deleted: copy it, unless the ledger vouches for it."""
    if not path.exists() or not path.stat().st_size or _digest(path) in _recorded(path):
        return
    names = (path.with_name(f"kept-{number}.{path.name[-200:]}") for number in itertools.count(1))
    copy = next(name for name in names if not name.exists())
    if path.is_dir():
        shutil.copytree(path, copy, symlinks=True)
    else:
        shutil.copy2(path, copy)
    warnings.warn(f"{path} may hold someone's edits, so it was kept as {copy.name}.", stacklevel=2)


def _add(path: Path, digest: str) -> None:
    ledger = path.resolve().with_name(LEDGER)
    if not ledger.exists():
        ledger.touch()
        ledger.chmod(ledger.parent.stat().st_mode & 0o666)  # for all who may write in the folder
    if digest not in _recorded(path):
        with ledger.open("a", encoding="ascii") as file:
            file.write(f"{digest} {_name(path)}\n")


def _recorded(path: Path) -> set[str]:
    ledger = path.resolve().with_name(LEDGER)
    if not ledger.is_file():
        return set()
    ending = f" {_name(path)}"
    lines = ledger.read_text("ascii", "replace").splitlines()
    return {line.removesuffix(ending) for line in lines if line.endswith(ending)}


def _name(path: Path) -> str:
    return quote(path.resolve().name, errors="surrogateescape")


def _digest(path: Path) -> str:
    if path.is_dir():
        parts = [f"{_name(part)} {_digest(part)}" for part in sorted(path.glob("[!.]*"))]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()
    return file_checksum(path)
