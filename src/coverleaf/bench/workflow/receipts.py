"""A fetch leaves a receipt: an empty file, or why it failed, which becomes a gap in the report."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coverleaf.errors import InputError
from coverleaf.files import atomic


@contextmanager
def writing(receipt: str) -> Iterator[None]:
    """An `InputError` of the block goes into the receipt and the job's log, and no further."""
    failure = ""
    try:
        yield
    except InputError as error:
        print(failure := str(error), file=sys.stderr)
    with atomic(Path(receipt)) as scratch:
        scratch.write_text(failure, encoding="utf-8")


def check(receipt: str) -> None:
    """Raise the failure that a receipt holds, if there is one."""
    if Path(receipt).exists() and (failure := Path(receipt).read_text(encoding="utf-8")):
        raise InputError(failure)
