"""Where the shipped files are, and how a file is written whole, and never over another's."""

import os
import shutil
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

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
    if _is_stream(path):
        with TemporaryDirectory() as folder:
            yield Path(folder, path.name)
            with Path(folder, path.name).open("rb") as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        return
    with _scratch(path) as scratch:
        yield scratch
        _keep_mode(path, scratch)
        scratch.replace(path.resolve())


def write_together(
    folder: Path, files: Mapping[str, str | bytes], outdated: Iterable[Path] = ()
) -> None:
    """Write `files` by their names in `folder` and delete the `outdated`, or else change nothing.

    The old files all leave before a new one comes, so even a killed process mixes no two sets.
    """
    with ExitStack() as scratches, ExitStack() as undo:
        ready = {}
        for name, content in files.items():
            scratch = scratches.enter_context(_scratch(folder / name))
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
            _keep_mode(folder / name, scratch)
            ready[(folder / name).resolve()] = scratch
        leaving = [*ready, *(path for path in outdated if path.resolve() not in ready)]
        for path in filter(Path.is_file, leaving):
            aside = path.replace(scratches.enter_context(_scratch(path, "old.")))
            undo.callback(aside.replace, path)
        for path, scratch in ready.items():
            undo.callback(path.unlink, missing_ok=True)
            scratch.replace(path)
        undo.pop_all()


@contextmanager
def _scratch(path: Path, mark: str = "") -> Iterator[Path]:
    """A hidden name beside the file that `path` leads to, with the same ending."""
    scratch = path.resolve().with_name(f".{os.getpid()}.{mark}{path.name[-60:]}")
    scratch.parent.mkdir(parents=True, exist_ok=True)
    try:
        if path.is_file():  # before the content, so that a private file is never open to others
            scratch.touch(0o600)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def _keep_mode(path: Path, scratch: Path) -> None:
    if path.is_file():
        shutil.copymode(path, scratch)


def check_destination(
    out: Path, inputs: Iterable[Path | None], is_ours: Callable[[Path], bool], flag: str = "--out"
) -> None:
    """Refuse, before any work, a file that cannot be written or that holds something else.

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
    if out.exists() and not os.access(out, os.W_OK):
        raise InputError(f"{flag} {out} is read-only")
    if not _is_stream(out):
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


def _is_stream(path: Path) -> bool:
    return path.exists() and not stat.S_ISREG(path.stat().st_mode) and not path.is_dir()
