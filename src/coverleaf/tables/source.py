"""A file's bytes and text, and the options that say how it was saved."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from coverleaf.errors import InputError
from coverleaf.tables.limits import LIMITS, check_limit

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
CHUNK = 4_000_000  # bytes or characters at a time, of a file that may be too large to hold
_OPENING_QUOTE = re.compile(r'(?:^|[,;\t|]) *"')


@dataclass(frozen=True)
class Format:
    """What a user may say about a file. None means: tell it from the file."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header: int | None = None  # the header's line, or 0 if there is none
    missing: Sequence[str] = ()
    quotes: str | None = None  # "standard" if they enclose cells, "plain" if they are text

    def __post_init__(self) -> None:
        if self.separator in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"--separator must be one character or 'tab', not {self.separator!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', not {self.decimal!r}")
        if self.quotes not in (None, "standard", "plain"):
            raise InputError(f"--quotes must be standard or plain, not {self.quotes!r}")
        if self.header is not None and self.header < 0:
            raise InputError("--header must be a line number, or 0 for a file with no header")


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no file {path}")
    check_limit("bytes", path.stat().st_size, path.name)


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its suffix says that it is compressed."""
    with _unpacked(path) as stream:
        content = stream.read(LIMITS["bytes"] + 1)
    check_limit("bytes", len(content), path.name)
    return content


def plain_suffix(path: Path) -> str:
    """The suffix of the file once unpacked."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def read_text(path: Path, encoding: str) -> str:
    """The file's text. `encoding` is for a file that is not Unicode."""
    content = read_bytes(path)
    encoding = _encoding_of(content, encoding)
    try:
        return content.decode(encoding).replace("\0", "")  # fixed-width exports pad cells with it
    except UnicodeError as why:
        raise InputError(
            f"{path.name} is not {encoding} text ({why}); give --encoding, such as cp1252 for "
            "a CSV from Windows"
        ) from why


def read_start(path: Path, encoding: str) -> str:
    """The first characters of a file, well enough to tell its format."""
    with _skimmed(path, encoding) as stream:
        return stream.read(100_000)


def check_rows(path: Path, encoding: str, header: int = 1, comments: tuple[str, ...] = ()) -> None:
    """Refuse a text file that is past the limit on rows, in little time and memory.

    `header` lines are no rows, and nor are those that start with one of `comments`.
    """
    rows, size, is_quoted = -header, 0, False
    with _skimmed(path, encoding) as stream:
        while chunk := stream.read(CHUNK) + stream.readline(CHUNK):
            for line in chunk.split("\n"):
                if not is_quoted and line.strip(' ,;|"\t\0') and not line.startswith(comments):
                    rows += 1
                if line.count('"') % 2 and (is_quoted or _OPENING_QUOTE.search(line)):
                    is_quoted = not is_quoted
            size += len(chunk)
            check_limit("rows", rows, path.name)
            check_limit("bytes", size, path.name)


def _encoding_of(content: bytes, stated: str) -> str:
    """One option serves all of a command's files, so it must not garble those that are Unicode."""
    try:
        codec = codecs.lookup(stated).name
    except LookupError as why:
        raise InputError(f"--encoding {stated} is not a known encoding") from why
    if (unicode := json.detect_encoding(content)) != "utf-8":  # by a byte-order mark, or by zeros
        return unicode
    # UTF-16 and ISO 2022 can pass for UTF-8, but for their zeros and their escapes.
    if codec == "utf-8" or b"\0" in content or (codec.startswith("iso2022") and b"\x1b" in content):
        return stated
    return "utf-8" if content.decode(errors="ignore").encode() == content else stated


@contextmanager
def _skimmed(path: Path, encoding: str) -> Iterator[IO[str]]:
    with _unpacked(path) as stream:
        encoding = _encoding_of(stream.read(1000), encoding)
        stream.seek(0)
        yield io.TextIOWrapper(stream, encoding, "replace")


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    check_file(path)
    suffix = path.suffix.lower()
    try:
        with _member(path) if suffix == ".zip" else OPENERS.get(suffix, open)(path, "rb") as stream:
            yield stream
    except UnicodeError as why:  # UTF-16 with no byte-order mark fails whatever the handler
        raise InputError(f"cannot read {path}: {why}; give another --encoding") from why
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as why:
        raise InputError(f"cannot read {path}: {why}") from why


def _member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [
            entry.filename
            for entry in archive.infolist()
            if not entry.is_dir() and not entry.filename.startswith("__MACOSX/")
        ]
        if len(names) != 1:
            raise InputError(f"{path.name} holds {len(names)} files; unpack it and name one")
        return archive.open(names[0])
