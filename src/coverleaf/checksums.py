"""The checksum of a file."""

import hashlib
from pathlib import Path


def file_checksum(path: Path) -> str:
    """The SHA-256 of its content, in hexadecimal digits."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
