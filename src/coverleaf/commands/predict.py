"""`predict`: add a saved model's predictions to the rows of a table."""

import hashlib
import math
import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from coverleaf.checksums import file_checksum
from coverleaf.commands.warning import warn
from coverleaf.errors import InputError
from coverleaf.model.allowed import Allowed
from coverleaf.model.certificate import Certificate, read_certificate
from coverleaf.model.levels import Level
from coverleaf.model.predicting import Asked, added_columns
from coverleaf.model.rows import Rows, is_libsvm, read_rows
from coverleaf.model.saved import Model, load
from coverleaf.tables.answers import STAMP, Entry, Stamp
from coverleaf.tables.cells import Cells
from coverleaf.tables.header import name_key
from coverleaf.tables.marks import mark_to_stamp
from coverleaf.tables.source import Format
from coverleaf.tables.writing import check_table_destination, is_xlsx, write_table


def predict(args: Namespace) -> None:
    model, form, allowed = open_model(args)
    certificate = None
    if isinstance(args.threshold, Path):
        certificate = read_certificate(args.threshold, model.id, args.level, args.allowed)
    asked = Asked(
        top=args.top,
        back_off=args.back_off,
        accuracy=args.accuracy,
        threshold=certificate.threshold if certificate else args.threshold,
        explain=args.explain,
        model_id=args.model_id,
        level=args.level,
        audit=args.audit,
        seed=args.seed,
        titles=is_xlsx(args.out),
    )
    asked.check(model, allowed)
    if args.out:
        check_out(args, model)
    rows, table = read_rows(model, args.table, form, allowed)
    added, notes = added_columns(model, rows, asked)
    if "review" in added:
        print(_basis(model, asked, certificate), _marked(added), file=sys.stderr)

    stamp = _stamp(model, asked, table, args.allowed)
    if is_xlsx(args.out) or "review" in added or stamp.level or stamp.decimal:
        added[STAMP] = str(stamp)
    entry = None
    if (is_xlsx(args.out) or args.audit) and not is_libsvm(model):
        table = table.with_empty(model.target)
        entry = Entry(table.find(model.target), _valid_codes(model, rows, args.level))
    names, renamed = _free_names(list(added.columns), table.names)
    answers = added.astype(object).where(added.notna(), "").to_numpy().tolist()
    body = [row + new for row, new in zip(table.frame.to_numpy().tolist(), answers, strict=True)]
    lines = [table.names + names, *body]
    write_table(lines, args.out, sheet="predictions", entry=entry, verbatim=args.verbatim)
    warn([*rows.notes, *notes, *renamed])
    if args.out:
        place = f" The reviewer's code goes in the column {entry.column!r}." if entry else ""
        print(f"Wrote {len(body):,} rows to {args.out}.{place}", file=sys.stderr)


def open_model(args: Namespace) -> tuple[Model, Format, Allowed | None]:
    """The model, how to read the table that it is given, and the codes that its rows may have."""
    model = load(args.model, args.encoder).reading(args.text)
    missing = (*model.record.missing, *args.missing)
    form = Format(
        args.encoding, args.separator, args.decimal, args.sheet, args.header, missing, args.quotes
    )
    return model, form, args.allowed and Allowed.read(args.allowed, model, args.encoding)


def check_out(args: Namespace, model: Model) -> None:
    check_table_destination(args.out, [args.model, args.table, args.allowed])
    if args.out.is_file() and model.record.has_source(args.out):
        raise InputError(f"--out {args.out} would replace a file that the model was fitted on")


def _stamp(model: Model, asked: Asked, table: Cells, allowed: Path | None) -> Stamp:
    row_hashes = pd.util.hash_pandas_object(table.frame, index=False).to_numpy()
    return Stamp(
        model=model.id,
        level=asked.level,
        threshold=asked.threshold_for(model),
        audit=asked.audit,
        allowed=file_checksum(allowed)[:12] if allowed else None,
        decimal=mark_to_stamp(table),
        rows=len(table.frame),
        batch=hashlib.sha256(row_hashes.tobytes()).hexdigest()[:8],
    )


def _valid_codes(model: Model, rows: Rows, level: int | None) -> list[str]:
    """Those of the answers' level, also where no training row had them."""
    codes = list(rows.classes(model))
    if model.taxonomy is not None:
        codes.extend(model.taxonomy.labels)
    return sorted(set(Level(model, level).codes(codes).tolist()))


def _marked(added: pd.DataFrame) -> str:
    marked = added["review"] == "yes"
    if "chance" not in added:
        return f"{marked.sum():,} of {len(added):,} need review."
    unsure = (added["chance"] == 1).sum()
    drawn = f"The audit adds {marked.sum() - unsure:,} of the others."
    return f"{unsure:,} of {len(added):,} need review. {drawn}"


def _basis(model: Model, asked: Asked, certificate: Certificate | None) -> str:
    """What the threshold rests on, as the start of a sentence about the rows that it marks."""
    if certificate and math.isinf(certificate.threshold):
        return f"{certificate.folder} could certify no threshold, so"
    if certificate:
        return (
            f"{certificate.folder} certifies {100 * certificate.accuracy:g}% accuracy, with "
            f"{100 * (1 - certificate.delta):g}% confidence, for this model on rows drawn like its "
            f"own. With a confidence below {certificate.threshold},"
        )
    if asked.accuracy is None:
        return (
            "A bare number has no guarantee; give --threshold the folder of `coverleaf evaluate` "
            f"for one. With a confidence below {asked.threshold},"
        )
    threshold, support = model.held_out.threshold(asked.accuracy)
    if not support:
        return f"No confidence gave {100 * asked.accuracy:g}% accuracy on held-out rows, so"
    return (
        f"Held-out rows reached {100 * asked.accuracy:g}% accuracy at a confidence of {threshold} "
        f"or more ({support:,} of {len(model.held_out):,} rows). By that estimate,"
    )


def _free_names(added: list[str], present: list[str]) -> tuple[list[str], list[str]]:
    """The added columns' names, all numbered alike if the table has one of them; and a note."""
    taken, names, number = set(map(name_key, present)), added, 1
    while taken.intersection(map(name_key, names)):
        number += 1
        names = [f"{name}_{number}" for name in added]
    note = f"The table has columns named like ours, so the new ones end in _{number}."
    return names, [note] if number > 1 else []
