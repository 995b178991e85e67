"""Where the shipped files are, and how a file is written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# The folder with Snakefile, config.yaml, workflow/, data/ and reports/reference/:
# inside the package in a wheel, the repository's root in a checkout.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, and move it onto `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
