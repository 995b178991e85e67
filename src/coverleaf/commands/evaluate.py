"""`evaluate`: score a saved model on coded rows, and certify a threshold."""

import json
import math
from argparse import Namespace
from pathlib import Path
from typing import Any

from coverleaf.commands import evaluation_page as page
from coverleaf.commands.predict import open_model
from coverleaf.commands.training import show_field, warn
from coverleaf.errors import InputError
from coverleaf.files import check_destination, write_together
from coverleaf.model.evaluation import DELTA, Evaluation, assess, share
from coverleaf.model.levels import Level
from coverleaf.model.record import checksum
from coverleaf.model.rows import read_groups
from coverleaf.model.sample import Named, read_sample
from coverleaf.model.saved import Model
from coverleaf.pages.formats import document_files

FORMAT = "coverleaf evaluation"


def evaluate(args: Namespace) -> None:
    model, form, allowed = open_model(args)
    level = Level(model, args.level)
    if args.out.exists() and not args.out.is_dir():
        raise InputError(f"--out {args.out} is a file; name a folder")
    own, is_ours = [args.out / name for name in (*page.FILES, "scores.json")], _is_ours(args.out)
    for path in own:
        if path.exists() or path.parent == args.out:
            check_destination(path, [args.model, args.table, args.allowed], lambda _: is_ours)
    if args.accuracy and model.seen is None and model.record.has_source(args.table):
        raise InputError(
            f"no threshold can be certified on {args.table}: the model was fitted on it"
        )
    named = Named(args.target, args.weight, args.chance, args.by)
    sample = read_sample(model, args.table, form, named, allowed)
    groups = read_groups(sample.table, args.by) if args.by else None
    found = assess(model, sample, level, args.accuracy)
    document = page.compose(model, found, args.table.name, groups)
    scores = json.dumps(_scores(model, found, args), indent=2, allow_nan=False) + "\n"
    files = {"scores.json": scores} | document_files(document)
    write_together(args.out, files, own if is_ours else ())
    for name, sentence in page.summary(model, found, args.table.name).items():
        show_field(name, sentence)
    show_field("Page", str(args.out / "index.html"))
    warn(found.notes)


def _is_ours(folder: Path) -> bool:
    marker = folder / "scores.json"
    return marker.is_file() and FORMAT.encode() in marker.read_bytes()


def _file(path: Path) -> dict[str, str]:
    return {"name": path.name, "sha256": checksum(path)}


def _scores(model: Model, found: Evaluation, args: Namespace) -> dict[str, Any]:
    """Rates are fractions here. JSON has no infinity, so a threshold that codes no row is null."""
    rows = found.rows
    coded = found.checked[found.checked.confidence >= found.threshold]
    losses = ("log_loss", "taxo")
    return {
        "format": FORMAT,
        "model_id": model.id,
        "table": _file(args.table),
        "level": args.level,
        "allowed": args.allowed and _file(args.allowed),
        "weight": args.weight,
        "rows": len(rows),
        "seen_rows": int(rows.seen.sum()),
        "unknown_label_rows": int((~rows.known).sum()),
        "accuracy": share(rows.right, rows),
        "accuracy_interval": page.interval(rows.right, rows),
        "recall": found.outcomes.recalls,
        "level_accuracy": [share(rows[level], rows) for level in [*found.levels, "right"]],
        **{name: value / (1 if name in losses else 100) for name, value in found.scores.items()},
        "target_accuracy": found.accuracy,
        "delta": DELTA,
        "threshold": found.threshold if math.isfinite(found.threshold) else None,
        "coded_share": len(coded) / max(len(found.checked), 1) if found.accuracy else None,
        "coded_accuracy": coded.right.mean() if len(coded) else None,
        "rows_needed": found.rows_needed,
    }
