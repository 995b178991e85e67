"""`compare`: describe a user's table in a config, run the workflow on it, and rank the methods."""

import re
import unicodedata
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from ruamel.yaml import YAML

from coverleaf.bench.report.run import read_run
from coverleaf.bench.workflow import launch, paths
from coverleaf.commands import training
from coverleaf.config import load, require
from coverleaf.errors import InputError
from coverleaf.files import atomic
from coverleaf.model.outcomes import FEW_CLASSES
from coverleaf.pages.numbers import rounded_up
from coverleaf.reading.spec import FLAGS, TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import binding_keys, count_repeats
from coverleaf.rows.splits import has_fixed_test, make_folds, split_rows

SUITE = "compare"
BANNER = "# Written by `coverleaf compare`, which replaces this file on every run.\n"
MANY_CLASSES = 20  # a covering machine fits one machine a class, which is then no longer readable
SHOWN = {
    "accuracy": ("accuracy %", "{:.1f}"),
    "spread": ("± sd", "{:.1f}"),
    "taxo": ("taxo loss", "{:.3f}"),
    "log_loss": ("log loss", "{:.3f}"),
    "conditions": ("conditions", "{:.1f}"),
    "balls": ("balls", "{:.1f}"),
    "bound": ("risk bound %", "{:.1f}"),
    "fit_seconds": ("fit seconds", "{:.2f}"),
}


def compare(args: Namespace) -> int:
    data, spec = training.read(training.table_spec(args))
    config = _config(args, data, spec)
    with launch.hold(args.out):
        return _run(args, config, data.y)


def _run(args: Namespace, config: dict[str, Any], labels: np.ndarray) -> int:
    own = args.out / launch.OWN_CONFIG
    if own.exists() and not own.read_bytes().startswith(BANNER.encode()):
        raise InputError(f"{own} is your own config; choose another --out")
    with atomic(own) as scratch, scratch.open("wb") as file:
        file.write(BANNER.encode())
        YAML().dump(config, file)

    report = args.out / paths.REPORT.format(suite=SUITE)
    page, results = report / "index.html", report / "results.csv"
    before = page.stat().st_mtime_ns if page.exists() else None
    code = launch.run(
        SUITE,
        configfiles=[*args.configfile, own],
        cores=args.cores,
        profile=args.profile,
        directory=args.out,
        extra=args.extra,
    )
    # After a failure, a report that was not written anew belongs to an earlier run.
    is_current = page.exists() and (code == 0 or page.stat().st_mtime_ns != before)
    if is_current and not {"-n", "--dry-run", "--dryrun"}.intersection(args.extra):
        rows = args.out / paths.GATHERED.format(suite=SUITE) / "rows.csv.gz"
        found = [*recalls(rows, labels), *_first_rule(report)]
        print(f"\n{ranking(results)}", *found, f"Report: {page}", sep="\n\n")
    return code


def recalls(outcomes: Path, labels: np.ndarray) -> list[str]:
    """A table of the share of each class's test rows that each method found, if they are few."""
    rows = pd.read_csv(outcomes, dtype={"method": str}, keep_default_na=False)
    if rows.empty or len(set(labels)) > FEW_CLASSES:
        return []
    found = 100 * rows.groupby(["method", labels[rows["row"]]])["correct"].mean().unstack()
    table = found.rename_axis(None).to_string(float_format="{:.1f}".format)
    return [f"Recall, the % of each class's rows that were found:\n{table}"]


def _first_rule(report: Path) -> list[str]:
    found = [cell for cell in read_run(report)["cells"] if cell.get("rule")]
    return [f"What {c['method']} found on the first split:\n{c['rule']}" for c in found[:1]]


def _config(args: Namespace, data: Dataset, spec: TableSpec) -> dict[str, Any]:
    known = load(args.configfile)
    methods = list(dict.fromkeys(args.methods)) or _methods_for(data)
    if args.tune:
        added = ["tuned"] if args.methods else ["tuned", "fine-tuned"]
        methods = list(dict.fromkeys([*added, *methods]))
    require(methods, known["methods"], "there is no method")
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
    return {
        "datasets": {name: dataset},
        "experiments": {SUITE: experiment},
        "suites": {SUITE: [SUITE]},
    }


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


def ranking(results: Path) -> str:
    """The methods by mean test accuracy, with whichever other scores they have."""
    rows = pd.read_csv(
        results, dtype={"method": str}, keep_default_na=False, na_values={"value": ""}
    )
    if not (rows["metric"] == "accuracy").any():
        return "No method finished."
    scores = rows.pivot_table(index="method", columns="metric", values="value")
    scores["spread"] = rows[rows["metric"] == "accuracy"].groupby("method")["value"].std()
    if "bound" in scores:
        scores["bound"] = scores["bound"].map(lambda bound: rounded_up(bound, 1))
    scores = scores.sort_values("accuracy", ascending=False, kind="stable")
    shown = {
        title: scores[metric].map(form.format, na_action="ignore").fillna("")
        for metric, (title, form) in SHOWN.items()
        if metric in scores and scores[metric].notna().any()
    }
    table = (
        pd.DataFrame(shown).rename_axis(None).to_string(col_space={t: len(t) + 2 for t in shown})
    )
    majority = 100 - scores["majority_error"].mean()
    idle = ", ".join(scores.index[scores["accuracy"] <= majority + 1e-6])
    warning = f" No better than that: {idle}." if idle else ""
    return f"{table}\nThe commonest class alone gets {majority:.1f}%.{warning}"
