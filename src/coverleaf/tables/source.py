"""A file's bytes and text, and the options that say how it was saved."""

import bz2
import gzip
import json
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coverleaf.errors import InputError
from coverleaf.tables.limits import LIMITS, check_limit

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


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


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its suffix says that it is compressed."""
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no file {path}")
    check_limit("bytes", path.stat().st_size, path.name)
    suffix = path.suffix.lower()
    try:
        with _member(path) if suffix == ".zip" else OPENERS.get(suffix, open)(path, "rb") as stream:
            content = stream.read(LIMITS["bytes"] + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as why:
        raise InputError(f"cannot read {path}: {why}") from why
    check_limit("bytes", len(content), path.name)
    return content


def plain_suffix(path: Path) -> str:
    """The suffix of the file once unpacked."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def read_text(path: Path, encoding: str) -> str:
    """The file's text. `encoding` is for a file whose first bytes do not say that it is Unicode."""
    content = read_bytes(path)
    if (declared := json.detect_encoding(content)) != "utf-8":
        encoding = declared
    try:
        return content.decode(encoding).replace("\0", "")  # fixed-width exports pad cells with it
    except LookupError as why:
        raise InputError(f"--encoding {encoding} is not a known encoding") from why
    except UnicodeError as why:
        raise InputError(
            f"{path.name} is not {encoding} text ({why}); give --encoding, such as cp1252 for "
            "a CSV from Windows"
        ) from why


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
