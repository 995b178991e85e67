"""Fetch one file from a mirror folder or its URLs, and check its SHA-256."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from coverleaf.errors import InputError
from coverleaf.files import atomic


def fetch(
    name: str,
    urls: Sequence[str],
    sha256: str,
    target: Path,
    mirror: Path | None = None,
    retries: int = 2,
) -> None:
    """Put the file at `target`, which never holds anything but the bytes with that checksum.

    `name` is the file's path inside a mirror. The mirror is tried first, then each URL in turn,
    `retries` more times after a failure.
    """
    if target.is_file() and pooch.file_hash(str(target)) == sha256.lower():
        return
    faults = []
    with atomic(target) as scratch:
        if mirror is not None:
            if (mirror / name).is_file():
                shutil.copyfile(mirror / name, scratch)
                if pooch.file_hash(str(scratch)) == sha256.lower():
                    return
                faults.append(f"{mirror / name} has the wrong SHA-256")
            else:
                faults.append(f"{mirror / name} does not exist")
        for url in urls:
            try:
                _download(url, sha256, scratch, retries)
                return
            except OSError as error:  # which every error of requests is
                status = getattr(getattr(error, "response", None), "status_code", None)
                cause = f"HTTP {status}" if status else type(error).__name__
                faults.append(f"{url} failed ({cause})")
            except ValueError:
                faults.append(f"{url} has the wrong SHA-256")
        raise InputError(
            f"Could not get {name}: {'; '.join(faults)}. To work offline, save it as DIR/{name} "
            "and give that folder as `--mirror DIR` (to Snakemake, `--config mirror=DIR`)."
        )


def _download(url: str, sha256: str, target: Path, retries: int) -> None:
    with TemporaryDirectory(dir=target.parent, prefix=".download-") as folder:
        store = pooch.create(
            folder,
            base_url="",
            registry={"file": f"sha256:{sha256}"},
            urls={"file": url},
            retry_if_failed=retries,
        )
        Path(store.fetch("file", progressbar=True)).replace(target)
