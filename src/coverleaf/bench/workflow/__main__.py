"""The workflow's steps: `python -m coverleaf.bench.workflow STEP`, with a spec as JSON on stdin.

Each step imports what it needs when it runs, since a job should not pay for the others' libraries.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

from coverleaf.bench.workflow import paths, receipts
from coverleaf.errors import InputError


def _download(spec: str, mirror: str = "") -> None:
    from coverleaf.bench.data.download import fetch

    file = json.loads(spec)
    target = Path(paths.DOWNLOAD.format(name=file["name"]))
    fetch(**file, target=target, mirror=Path(mirror).expanduser() if mirror else None)


def _try_download(spec: str, mirror: str = "") -> None:
    with receipts.writing(paths.FETCHED.format(name=json.loads(spec)["name"])):
        _download(spec, mirror)


def _spelling(spec: str) -> None:
    from coverleaf.bench.workflow.running.spelling import check_spelling

    try:
        with redirect_stdout(sys.stderr):  # for what a user's module prints
            check_spelling(json.loads(spec))
    except InputError as mistake:
        print(mistake)


def _encoder(spec: str) -> None:
    from coverleaf.bench.workflow.running.embed import fetch_encoder
    from coverleaf.bench.workflow.specs import Encoder

    fetch_encoder(Encoder.from_json(spec))


def _embed(spec: str) -> None:
    from coverleaf.bench.workflow.running.embed import embed
    from coverleaf.bench.workflow.specs import EmbedJob

    embed(EmbedJob.from_json(spec))


def _prepare(spec: str) -> None:
    from coverleaf.bench.workflow.running.prepare import prepare
    from coverleaf.bench.workflow.specs import PrepareJob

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
    from coverleaf.bench.workflow.specs import GatherJob

    job = GatherJob.from_json(spec)
    gather(job, Path(paths.GATHERED.format(suite=job.suite)))


def _check(spec: str) -> None:
    from coverleaf.bench.workflow.running.check import check
    from coverleaf.bench.workflow.specs import GatherJob

    check(GatherJob.from_json(spec))


_STEPS: dict[str, Callable[..., None]] = {
    "download": _download,
    "try_download": _try_download,
    "spelling": _spelling,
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
