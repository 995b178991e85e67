"""The workflow's steps: `python -m coverleaf.bench.workflow STEP`, with a spec as JSON on stdin.

Each step imports what it needs when it runs, since a job should not pay for the others' libraries.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.specs import Download, EmbedJob, Encoder, GatherJob, PrepareJob
from coverleaf.errors import InputError
from coverleaf.files import atomic


def _download(spec: str, mirror: str = "") -> None:
    from coverleaf.bench.data.download import fetch

    file, failure = Download.from_json(spec), ""
    target = Path(paths.DOWNLOAD.format(name=file.name))
    try:
        fetch(
            file.name, file.urls, file.sha256, target, Path(mirror).expanduser() if mirror else None
        )
    except InputError as error:
        print(failure := str(error), file=sys.stderr)
    with atomic(Path(paths.FETCHED.format(name=file.name))) as scratch:
        scratch.write_text(failure, encoding="utf-8")


def _encoder(spec: str) -> None:
    from coverleaf.bench.workflow.running.embed import fetch_encoder

    fetch_encoder(Encoder.from_json(spec))


def _embed(spec: str) -> None:
    from coverleaf.bench.workflow.running.embed import embed

    embed(EmbedJob.from_json(spec))


def _prepare(spec: str) -> None:
    from coverleaf.bench.workflow.running.prepare import prepare

    prepare(PrepareJob.from_json(spec))


def _compile(spec: str, output: str) -> None:
    from coverleaf.bench.workflow.running.cache import use_cache

    Path(output).mkdir(parents=True, exist_ok=True)
    use_cache(output)
    from coverleaf.bench.workflow.running.warmup import warm_up

    start = time.perf_counter()
    warm_up(json.loads(spec))
    Path(output, "seconds").write_text(f"{time.perf_counter() - start:.1f}")


def _gather(spec: str) -> None:
    from coverleaf.bench.workflow.running.gather import gather

    job = GatherJob.from_json(spec)
    gather(job, Path(paths.GATHERED.format(suite=job.suite)))


def _check(spec: str) -> None:
    from coverleaf.bench.workflow.running.check import check

    check(GatherJob.from_json(spec))


_STEPS: dict[str, Any] = {
    "download": _download,
    "encoder": _encoder,
    "embed": _embed,
    "prepare": _prepare,
    "compile": _compile,
    "gather": _gather,
    "check": _check,
}

if __name__ == "__main__":
    step, *arguments = sys.argv[1:]
    try:
        _STEPS[step](sys.stdin.read(), *arguments)
    except InputError as error:
        sys.exit(str(error))
