"""`predict`: add a saved model's answers to the rows of a table."""

import sys
from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.commands.output import write_rows
from coverleaf.commands.training import warn
from coverleaf.datasets.tables.header import name_key
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError
from coverleaf.pipeline import predictions
from coverleaf.pipeline.model import Model
from coverleaf.pipeline.rows import read_rows
from coverleaf.pipeline.thresholds import threshold_for

BLOCK = 5000  # rows at a time, since their probabilities take rows x classes of memory
DIGITS = 4


def predict(args: Namespace) -> None:
    model = Model.load(args.model)
    _check(args, model)
    missing = (*model.about["missing"], *args.missing)
    form = Format(args.encoding, args.separator, args.decimal, args.sheet, args.header, missing)
    rows = read_rows(model, args.table, form)
    starts = range(0, len(rows.cells), BLOCK)
    added = pd.concat([_answers(model, rows.X[at : at + BLOCK], args) for at in starts])
    if args.accuracy:
        added["review"] = _review(model, added["confidence"].to_numpy(), args.accuracy)
    names, renamed = _free_names(list(added.columns), rows.names)
    answers = added.round(DIGITS).to_numpy(dtype=object).tolist()
    body = [cells + answer for cells, answer in zip(rows.cells, answers, strict=True)]
    warn(rows.notes + renamed + write_rows([rows.names + names, *body], args.out, args.verbatim))
    if args.out:
        print(f"Wrote {len(body):,} rows to {args.out}.", file=sys.stderr)


def _check(args: Namespace, model: Model) -> None:
    if args.out and args.out.exists() and any(map(args.out.samefile, (args.model, args.table))):
        raise InputError(f"--out {args.out} would replace an input")
    if args.out and args.out.is_dir():
        raise InputError(f"--out {args.out} is a folder; name the file")
    if args.back_off and model.taxonomy is None:
        raise InputError("--back-off needs a model that was fitted with a taxonomy")
    if args.back_off and not model.has_probabilities:
        raise InputError("--back-off needs probabilities, which a covering machine lacks")


def _answers(model: Model, rows: Any, args: Namespace) -> pd.DataFrame:
    X = rows if model.features is None else model.features.transform(rows)
    said = predictions.predict(model.estimator, X)
    tree, classes, scores = model.taxonomy, said["classes"], said["scores"].astype(float)
    added: dict[str, Any] = {"prediction": said["predicted"]}
    if tree is not None and model.about["has_names"]:
        added["prediction_name"] = [tree.name(leaf) for leaf in tree.leaves(said["predicted"])]
    confidence = said["confidence"].astype(float)
    if not model.has_probabilities:
        confidence = np.interp(confidence, model.held_out["lead"], model.held_out["chance"])
    added["confidence"] = confidence
    if args.top:
        best = np.argsort(-scores, axis=1, kind="stable")[:, : args.top]
        for rank, column in enumerate(best.T, start=1):
            added[f"top_{rank}"] = classes[column]
            if model.has_probabilities:
                added[f"top_{rank}_confidence"] = scores[np.arange(len(scores)), column]
    if args.back_off and tree is not None:
        nodes = tree.back_off(scores, classes, confidence=args.back_off)
        added["node"] = nodes["code"]
        if model.about["has_names"]:
            added["node_name"] = nodes["name"]
        added["node_confidence"] = nodes["probability"]
    return pd.DataFrame(added)


def _review(model: Model, confidence: np.ndarray, accuracy: float) -> np.ndarray:
    threshold = threshold_for(model.held_out["confidence"], model.held_out["correct"], accuracy)
    doubtful = confidence < threshold
    support = (model.held_out["confidence"] >= threshold).sum()
    why = (
        f"Held-out rows reached {100 * accuracy:g}% accuracy at a confidence of {threshold:.3f} or "
        f"more ({support:,} of {model.about['rows']:,} rows)"
        if support
        else f"No confidence gave {100 * accuracy:g}% accuracy on held-out rows"
    )
    print(f"{why}, so {doubtful.sum():,} of {len(doubtful):,} need review.", file=sys.stderr)
    return np.where(doubtful, "yes", "no")


def _free_names(added: list[str], own: list[str]) -> tuple[list[str], list[str]]:
    """The added columns' names, all numbered alike if the table already has one of them."""
    taken, names, number = set(map(name_key, own)), added, 1
    while taken.intersection(map(name_key, names)):
        number += 1
        names = [f"{name}_{number}" for name in added]
    note = f"The table has columns named like ours, so the new ones end in _{number}."
    return names, [note] if number > 1 else []
