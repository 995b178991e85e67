"""A nested state as a zip of JSON and plain arrays. Reading one runs none of its content."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from coverleaf.errors import InputError
from coverleaf.files import MODEL_INDEX, atomic

FORMAT = "coverleaf model"
VERSION = 4


def write_archive(path: Path, state: dict[str, Any]) -> None:
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:

        def add(name: str, content: bytes) -> None:
            # A ZipInfo has a fixed date, so that one model always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: plain(item) for key, item in value.items()}
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            if isinstance(value, np.generic):
                return plain(value.item())
            if isinstance(value, float) and not math.isfinite(value):
                return {"$float": repr(value)}  # JSON has no infinity
            if isinstance(value, np.ndarray):
                name, buffer = f"arrays/{len(archive.namelist())}.npy", io.BytesIO()
                np.save(buffer, value, allow_pickle=False)
                add(name, buffer.getvalue())
                return {"$array": name}
            return value

        index = {"format": FORMAT, "version": VERSION, "state": plain(state)}
        index["checksum"] = _checksum(index["state"], archive)
        add(MODEL_INDEX, json.dumps(index, allow_nan=False).encode())


def read_archive(path: Path) -> tuple[dict[str, Any], int]:
    """The state, and the version of the format that it is in."""
    if not path.is_file():
        raise InputError(f"there is no model file {path}")
    foreign = InputError(f"{path} is not a Coverleaf model; `coverleaf fit` writes those")
    with path.open("rb") as file:
        if not b"PK\x03\x04".startswith(file.read(4)):
            raise foreign
    try:
        with zipfile.ZipFile(path) as archive:
            index = (
                json.loads(archive.read(MODEL_INDEX)) if MODEL_INDEX in archive.namelist() else None
            )
            if not isinstance(index, dict) or index.get("format") != FORMAT:
                raise foreign
            if index["version"] > VERSION:
                raise InputError(
                    f"{path} has format version {index['version']}, and this Coverleaf reads up "
                    f"to version {VERSION}; upgrade Coverleaf"
                )
            is_sealed = index["version"] != 1 or "checksum" in index
            if is_sealed and index["checksum"] != _checksum(index["state"], archive):
                raise ValueError("its contents were changed after `fit`")
            return _restored(index["state"], archive), index["version"]
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(KeyError, TypeError, ValueError),
    ) as why:
        raise damaged(path, why) from why


def _checksum(state: Any, archive: zipfile.ZipFile) -> str:
    """Of the state and its arrays. Reading an array checks it against its CRC."""
    arrays = {each.filename: each.CRC for each in archive.infolist() if ".npy" in each.filename}
    return hashlib.sha256(json.dumps([state, arrays], sort_keys=True).encode()).hexdigest()


def damaged(path: Path, why: Exception) -> InputError:
    return InputError(f"{path} is cut off or damaged ({why}); copy or fit it again")


def _restored(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_restored(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "$float" in value:
        return float(value["$float"])
    if "$array" in value:
        return np.load(io.BytesIO(archive.read(value["$array"])), allow_pickle=False)
    return {key: _restored(item, archive) for key, item in value.items()}
