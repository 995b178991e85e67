"""`run`, `init`, `verify` and `publish`: the shipped suites, from any folder."""

from argparse import Namespace
from pathlib import Path

from coverleaf.bench.workflow import launch, paths
from coverleaf.config import load


def run(args: Namespace) -> int:
    return launch.run(
        args.suite,
        mirror=args.mirror,
        only=args.only,
        configfiles=args.configfile,
        cores=args.cores,
        profile=args.profile,
        extra=args.extra,
    )


def init(args: Namespace) -> None:
    print(f"Wrote {', '.join(map(str, launch.init(args.path)))}.")


def _parts(suite: str) -> list[str]:
    """The suites that a shipped suite is made of, if it is nothing else. Each has a reference."""
    named = load()["suites"].get(suite, [])
    is_union = all(part.startswith("suite:") for part in named)
    return [part.removeprefix("suite:") for part in named] if is_union else []


def verify(args: Namespace) -> int:
    from coverleaf.bench.report import reference  # brings in pandas, which `run` does not need

    folder = Path(paths.REPORT.format(suite=args.suite))
    differences = reference.verify(args.suite, folder, _parts(args.suite))
    print("\n".join(differences) or f"{folder} agrees with the reference.")
    return int(bool(differences))


def publish(args: Namespace) -> None:
    from coverleaf.bench.report import reference

    parts = _parts(args.suite)
    reference.publish(args.suite, Path(paths.REPORT.format(suite=args.suite)), parts)
    for suite in parts or [args.suite]:
        print(f"Copied reports/{suite} to reports/reference/{suite}.")
