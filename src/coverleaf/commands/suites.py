"""`run`, `init`, `verify` and `publish`: the shipped suites, from any folder."""

from argparse import Namespace
from pathlib import Path

from coverleaf.bench import launch, paths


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
    launch.init(args.path)
    print(f"Wrote {args.path}.")


def verify(args: Namespace) -> int:
    from coverleaf.report import reference  # brings in pandas, which `run` does not need

    differences = reference.verify(args.suite, Path(paths.REPORT.format(suite=args.suite)))
    print("\n".join(differences) or f"reports/{args.suite} agrees with the reference.")
    return int(bool(differences))


def publish(args: Namespace) -> None:
    from coverleaf.report import reference

    reference.publish(args.suite, Path(paths.REPORT.format(suite=args.suite)))
    print(f"Copied reports/{args.suite} to reports/reference/{args.suite}.")
