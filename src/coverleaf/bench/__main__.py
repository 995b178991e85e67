"""The workflow's steps: `python -m coverleaf.bench STEP OUTPUT`, with a JSON spec on stdin.

Each step imports what it needs when it runs, since a job should not pay for the others' libraries.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from coverleaf.errors import InputError


def _download(spec: dict[str, Any], output: Path, mirror: str = "") -> None:
    from coverleaf.datasets.download import fetch

    folder = Path(mirror).expanduser() if mirror else None
    fetch(spec["name"], spec["urls"], spec["sha256"], output, folder)


def _prepare(spec: dict[str, Any], output: Path) -> None:
    from coverleaf.bench.prepare import prepare

    prepare(spec, output)


def _compile(spec: dict[str, Any], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    os.environ["NUMBA_CACHE_DIR"] = str(output.resolve())
    from coverleaf.bench.warmup import warm_up

    start = time.perf_counter()
    warm_up(spec["learner"])
    (output / "seconds").write_text(f"{time.perf_counter() - start:.1f}")


def _fit(spec: dict[str, Any], output: Path) -> None:
    from coverleaf.bench.supervise import supervise

    supervise(spec, output)


def _gather(spec: dict[str, Any], output: Path) -> None:
    from coverleaf.bench.gather import gather

    gather(spec, output.parent)


def _check(spec: dict[str, Any], output: Path) -> None:
    """Fail if a job failed, and set its record aside so that the next run tries it again."""
    from coverleaf.bench.record import FAILURES, Record

    faults = []
    for path in map(Path, spec["records"]):
        record = Record.read(path, arrays=False)
        if record.status in FAILURES:
            path.replace(path.with_suffix(".failed"))
            faults.append(
                f"{path.parts[-3]}/{path.parts[-2]} {record.status}. {record.message} "
                f"See {path.with_suffix('.log')}."
            )
    if faults:
        raise InputError("\n".join(["The report is written, but has gaps:", *faults]))
    output.touch()


_STEPS: dict[str, Any] = {
    "download": _download,
    "prepare": _prepare,
    "compile": _compile,
    "fit": _fit,
    "gather": _gather,
    "check": _check,
}

if __name__ == "__main__":
    step, target, *rest = sys.argv[1:]
    try:
        _STEPS[step](json.load(sys.stdin), Path(target), *rest)
    except InputError as error:
        sys.exit(str(error))
