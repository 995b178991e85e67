"""`evaluate`: score a saved model on coded rows, and certify a threshold."""

import json
import math
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from coverleaf.checksums import file_checksum
from coverleaf.commands import evaluation_page as page
from coverleaf.commands.evaluation_summary import summary
from coverleaf.commands.predict import open_model
from coverleaf.commands.training import show_field, warn
from coverleaf.errors import InputError
from coverleaf.files import check_destination, write_together
from coverleaf.model.evaluation import DELTA, Evaluation, assess, interval, share
from coverleaf.model.rows import read_groups
from coverleaf.model.sample import Told, read_sample
from coverleaf.model.saved import Model
from coverleaf.pages.formats import document_files

FORMAT = "coverleaf evaluation"


def evaluate(args: Namespace) -> None:
    model, form, allowed = open_model(args)
    if args.out.exists() and not args.out.is_dir():
        raise InputError(f"--out {args.out} is a file; name a folder")
    outputs = [args.out / name for name in (*page.FILES, "scores.json")]
    is_ours = _is_ours(args.out)
    for path in outputs:
        if path.exists() or path.parent == args.out:
            check_destination(path, [args.model, args.table, args.allowed], lambda _: is_ours)
    sample = read_sample(model, args.table, form, told_by(args), allowed)
    evaluation = assess(model, sample, args.accuracy)
    groups = None
    if args.by:
        checked = replace(sample.table, frame=sample.table.frame[sample.checked])
        groups = read_groups(checked, args.by).set_axis(evaluation.all_rows.index)
    sentences = summary(model, evaluation, args.table.name, args.out)
    if sample.sets is not None:
        sentences["Right"] = "A row with several is right if its answer is one of its codes."
    document = page.compose(evaluation, sentences, args.table.name, groups)
    scores = json.dumps(_scores(model, evaluation, args), indent=2, allow_nan=False) + "\n"
    files = {"scores.json": scores} | document_files(document)
    write_together(args.out, files, outputs if is_ours else ())
    for name, sentence in sentences.items():
        show_field(name, sentence)
    show_field("Page", str(args.out / "index.html"))
    warn(evaluation.notes)


def told_by(args: Namespace) -> Told:
    """What the options of `evaluate` or `count` say of the rows."""
    names = {field.name for field in fields(Told)}
    return Told(**{name: value for name, value in vars(args).items() if name in names})


def _is_ours(folder: Path) -> bool:
    marker = folder / "scores.json"
    return marker.is_file() and FORMAT.encode() in marker.read_bytes()


def _file(path: Path) -> dict[str, str]:
    return {"name": path.name, "sha256": file_checksum(path)}


def _scores(model: Model, evaluation: Evaluation, args: Namespace) -> dict[str, Any]:
    """Rates are fractions here. JSON has no infinity, so a threshold that codes no row is null."""
    rows = evaluation.rows
    coded = evaluation.checked[evaluation.checked.confidence >= evaluation.threshold]
    losses = ("log_loss", "taxo")
    return {
        "format": FORMAT,
        "model_id": model.id,
        "table": _file(args.table),
        "level": evaluation.level.depth,
        "allowed": args.allowed and _file(args.allowed),
        "weight": args.weight,
        "rows": len(rows),
        "seen_rows": int(evaluation.all_rows.seen.sum()),
        "units": rows.unit.nunique() if "unit" in rows else None,
        "unknown_label_rows": int((~rows.known).sum()),
        "accuracy": share(rows.right, rows),
        "accuracy_interval": interval(rows.right, rows),
        "recall": evaluation.outcomes.recalls,
        "level_accuracy": [share(rows[level], rows) for level in [*evaluation.levels, "right"]],
        **{
            name: value / (1 if name in losses else 100)
            for name, value in evaluation.scores.items()
        },
        "target_accuracy": evaluation.accuracy,
        "delta": DELTA,
        "threshold": evaluation.threshold if math.isfinite(evaluation.threshold) else None,
        "coded_share": len(coded) / max(len(evaluation.checked), 1)
        if evaluation.accuracy
        else None,
        "coded_accuracy": coded.right.mean() if len(coded) else None,
        "rows_needed": evaluation.rows_needed,
    }
