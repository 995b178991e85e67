"""`compare`: describe a user's table in a config, run the workflow on it, and rank the methods."""

import io
import re
import unicodedata
from argparse import Namespace
from copy import copy
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from coverleaf.bench.report.run import load_experiments
from coverleaf.bench.workflow import launch, paths
from coverleaf.commands import training
from coverleaf.commands.costs import read_costs
from coverleaf.commands.standings import standings
from coverleaf.config import load, require
from coverleaf.errors import InputError
from coverleaf.files import write_output
from coverleaf.ledger import rewriting
from coverleaf.pipeline.costs import can_weigh
from coverleaf.pipeline.names import resolve
from coverleaf.reading.spec import FLAGS, TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import binding_keys, count_repeats
from coverleaf.rows.splits import has_fixed_test, make_folds, split_rows

SUITE = "compare"
BANNER = "# Written by `coverleaf compare`, which replaces this file on every run.\n"
MANY_CLASSES = 20  # a covering machine fits one machine a class, which is then no longer readable


def compare(args: Namespace) -> int:
    data, spec = training.read(training.table_spec(args))
    data = training.with_plain_labels(data, "The comparison")
    config = _config(args, data, spec)
    with launch.hold(args.out):
        return _run(args, config)


def _run(args: Namespace, config: dict[str, Any]) -> int:
    written = args.out / launch.OWN_CONFIG
    if written.exists() and not written.read_bytes().startswith(BANNER.encode()):
        raise InputError(f"{written} is your own config; choose another --out")
    YAML().dump(config, text := io.StringIO())
    write_output(written, BANNER + text.getvalue())

    report = args.out / paths.REPORT.format(suite=SUITE)
    page = report / "index.html"
    before = page.stat().st_mtime_ns if page.exists() else None
    with rewriting(report):
        code = launch.run(
            SUITE,
            configfiles=[*args.configfile, written],
            cores=args.cores,
            profile=args.profile,
            directory=args.out,
            extra=args.extra,
        )
    # After a failure, a report that was not written anew belongs to an earlier run.
    is_current = page.exists() and (code == 0 or page.stat().st_mtime_ns != before)
    if is_current and not {"-n", "--dry-run", "--dryrun"}.intersection(args.extra):
        (experiment,) = load_experiments(args.out / paths.GATHERED.format(suite=SUITE))
        print("\n" + "\n\n".join([*standings(experiment), f"Report: {page}"]))
    return code


def _config(args: Namespace, data: Dataset, spec: TableSpec) -> dict[str, Any]:
    known = load(args.configfile)
    methods = list(dict.fromkeys(args.methods)) or _methods_for(data)
    if args.tune:
        added = ["tuned"] if args.methods else ["tuned", "fine-tuned"]
        methods = list(dict.fromkeys([*added, *methods]))
    require(methods, known["methods"], "there is no method")
    weighted = _weighted({name: known["methods"][name] for name in methods}, args, data)
    split: dict[str, Any] = {"test": args.test_share}
    # Test rows that the user chose, or whole groups, are taken as they are.
    keys = None if has_fixed_test(data) or data.groups is not None else binding_keys(data)
    if keys is not None and (repeated := count_repeats(keys)):
        split["distinct"] = FLAGS.distinct
        training.show_field(
            "Repeats",
            f"{repeated:,} of {len(keys):,} rows equal an earlier one. Equal rows stay on one side "
            "of each split, so the scores are for new rows that repeat none of these.",
        )
    train, test = split_rows(data, 0, **split)
    if len(set(data.y[train])) < 2:
        raise InputError("the training rows all have one class; split the rows another way")
    is_table = data.kind == "table"
    folds = 5 if is_table else 3
    make_folds(data.y[train], None if data.groups is None else data.groups[train], folds, 0)
    repeats = args.repeats or (5 if is_table and not has_fixed_test(data) else 1)
    training.show_field("Splits", f"{repeats}, with {len(train):,} to train, {len(test):,} to test")
    training.show_field("Methods", ", ".join(methods))

    name, title = _name(args.tables[0], known["datasets"]), ", ".join(t.name for t in args.tables)
    # The run is in another folder.
    dataset = spec.relocated(lambda file: str(Path(file).absolute())).stated()
    dataset |= {"title": title, "split": split}
    experiment = {
        "title": f"Methods compared on {title}",
        "section": "generic",
        "datasets": [name],
        "methods": methods,
        "repeats": repeats,
        "folds": folds,
        "coding": not is_table,
    }
    return weighted | {
        "datasets": {name: dataset},
        "experiments": {SUITE: experiment},
        "suites": {SUITE: [SUITE]},
    }


def _weighted(entries: dict[str, Any], args: Namespace, data: Dataset) -> dict[str, Any]:
    """The part of the config that gives `--class-weight` to all these methods, if it was asked."""
    costs = read_costs(args.class_weight, data)
    if costs is None:
        return {}
    if unable := [name for name, entry in entries.items() if _cannot_weigh(entry)]:
        raise InputError(
            f"{', '.join(unable)} cannot learn from weighted rows, as --class-weight needs; "
            "choose others with --methods"
        )
    if costs != "balanced":
        costs = {label: cost for label, cost in costs.items() if cost != 1} or costs
    # Copies, since YAML would write one shared mapping as an alias.
    return {"methods": {name: {"class_weight": copy(costs)} for name in entries}}


def _cannot_weigh(entry: dict[str, Any]) -> bool:
    """What cannot be told here, such as of a module in the run's folder, is left to its job."""
    try:
        make = resolve(entry.get("make", ""))
    except (ImportError, AttributeError, ValueError):
        return False
    return isinstance(make, type) and not can_weigh(make)


def _methods_for(data: Dataset) -> list[str]:
    if data.kind != "table":
        return ["flat", *(["hierarchical"] if data.has_hierarchy else []), "linear-svc"]
    covering = ["scm", "scm-pb-fixed"] if len(set(data.y)) <= MANY_CLASSES else []
    return ["rules", "cart", *covering, "kernel-logistic", "svm"]


def _name(table: Path, taken: dict[str, Any]) -> str:
    """A name that is safe in a path, and will not be merged with a shipped data set's entry."""
    letters = unicodedata.normalize("NFKD", table.name.split(".")[0]).encode("ascii", "ignore")
    name = re.sub(r"[^A-Za-z0-9]+", "-", letters.decode())[:40].strip("-") or "table"
    while name in taken:
        name = f"my-{name}"
    return name
