"""Where the shipped files are, and how a file is written whole, and never over another's."""

import glob
import os
import shutil
import signal
import stat
import sys
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from coverleaf import ledger
from coverleaf.errors import InputError

PACKAGE = Path(__file__).resolve().parent

# The folder with Snakefile, config.yaml, workflow/, data/ and reports/reference/:
# inside the package in a wheel, the repository's root in a checkout.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]

MODEL_INDEX = "model.json"  # the entry that tells a saved model from any other zip file


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, whose content becomes that of `path` if the block ends well.

    A link is followed, a pipe or device is written into, and a file keeps its mode.
    """
    if is_stream(path):
        with TemporaryDirectory() as folder:
            yield Path(folder, path.name)
            with Path(folder, path.name).open("rb") as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        return
    with _scratch(path) as scratch:
        yield scratch
        _keep_mode(path, scratch)
        scratch.replace(path.resolve())


def write_output(path: Path, content: str | bytes) -> None:
    """Write a file that a person may go on to edit, and lose no such edit of an earlier one."""
    content = content.encode() if isinstance(content, str) else content
    with atomic(path) as scratch:
        scratch.write_bytes(content)
        if not is_stream(path):
            ledger.record(path, content)
            ledger.keep_a_copy(path)


def write_together(
    folder: Path, files: Mapping[str, str | bytes], outdated: Iterable[Path] = ()
) -> None:
    """Write `files` by their names in `folder` and delete the `outdated`, or else change nothing.

    The old files all leave before a new one comes, so even a killed process mixes no two sets.
    Edits are kept as by `write_output`.
    """
    with ExitStack() as scratches, ExitStack() as undo:
        ready = {}
        for name, content in files.items():
            scratch = scratches.enter_context(_scratch(folder / name))
            content = content.encode() if isinstance(content, str) else content
            scratch.write_bytes(content)
            ledger.record(folder / name, content)
            _keep_mode(folder / name, scratch)
            ready[(folder / name).resolve()] = scratch
        leaving = [*ready, *(path for path in outdated if path.resolve() not in ready)]
        for path in filter(Path.is_file, leaving):
            ledger.keep_a_copy(path)
            aside = path.replace(scratches.enter_context(_scratch(path, "old")))
            undo.callback(aside.replace, path)
        for path, scratch in ready.items():
            undo.callback(path.unlink, missing_ok=True)
            scratch.replace(path)
        undo.pop_all()


@contextmanager
def _scratch(path: Path, role: str = "new") -> Iterator[Path]:
    """A hidden name beside the file that `path` leads to, with the same ending."""
    folder, ending = path.resolve().parent, path.name[-50:]
    folder.mkdir(parents=True, exist_ok=True)
    for left in folder.glob(f".coverleaf-[0-9]*-???.{glob.escape(ending)}"):
        process = left.name.split("-")[1]
        if process.isdecimal() and not psutil.pid_exists(int(process)):  # it was killed outright
            left.unlink(missing_ok=True)
    scratch = folder / f".coverleaf-{os.getpid()}-{role}.{ending}"
    with _unwinding_on_kill():
        try:
            if path.is_file():  # before the content, so that a private file is never open to others
                scratch.touch(0o600)
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def _unwinding_on_kill() -> Iterator[None]:
    """Let `kill` end the process by an exception, so that `finally` blocks run."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _keep_mode(path: Path, scratch: Path) -> None:
    if path.is_file():
        shutil.copymode(path, scratch)


def check_destination(
    out: Path, inputs: Iterable[Path | None], is_ours: Callable[[Path], bool], flag: str = "--out"
) -> None:
    """Refuse, before any work, a file that cannot be written, holds something else or was edited.

    `is_ours` says whether an existing file is of the kind that is about to be written.
    """
    if out.is_dir():
        raise InputError(f"{flag} {out} is a folder; name the file")
    if out.is_file():
        if any(path and path.exists() and out.samefile(path) for path in inputs):
            raise InputError(f"{flag} {out} would replace an input")
        if out.stat().st_size and not is_ours(out):
            raise InputError(
                f"{flag} {out} would replace a file of another kind; delete it, or choose "
                "another name"
            )
        if out.stat().st_size and ledger.was_edited(out):
            raise InputError(
                f"{flag} {out} was changed after Coverleaf wrote it, and the changes would be "
                "lost; move it away, or choose another name"
            )
    if out.exists() and not os.access(out, os.W_OK):
        raise InputError(f"{flag} {out} is read-only")
    if not is_stream(out):
        try:
            folder = next(parent for parent in out.resolve().parents if parent.exists())
            TemporaryDirectory(dir=folder, prefix=".").cleanup()
        except (OSError, RuntimeError) as why:  # a loop of links is a RuntimeError before 3.13
            cause = getattr(why, "strerror", why)
            raise InputError(f"{flag} {out} cannot be written: {cause}") from why


def is_model(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return MODEL_INDEX in archive.namelist()


def is_stream(path: Path) -> bool:
    return path.exists() and not stat.S_ISREG(path.stat().st_mode) and not path.is_dir()
