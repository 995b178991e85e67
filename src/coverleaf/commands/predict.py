"""`predict`: add a saved model's predictions to the rows of a table."""

import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from coverleaf.commands.training import warn
from coverleaf.errors import InputError
from coverleaf.model.allowed import Allowed
from coverleaf.model.predicting import Asked, added_columns
from coverleaf.model.rows import is_libsvm, read_rows
from coverleaf.model.saved import Model
from coverleaf.tables.answers import added_sets
from coverleaf.tables.cells import Cells, read_cells
from coverleaf.tables.header import name_key
from coverleaf.tables.source import Format
from coverleaf.tables.writing import check_table_destination, is_xlsx, write_rows


def predict(args: Namespace) -> None:
    model, form, allowed = open_model(args)
    options = args.top, args.back_off, args.accuracy, args.threshold, args.explain, args.model_id
    asked = Asked(*options, args.level, args.audit, args.seed, titles=is_xlsx(args.out))
    asked.check(model, allowed)
    if args.out:
        check_out(args, model)
    rows, table = read_rows(model, args.table, form, allowed)
    if args.out and args.out.is_file() and not is_libsvm(model):
        _keep_review(args.out, table, model.target)
    added, notes = added_columns(model, rows, asked)
    if args.back_off is not None:
        print(
            "--back-off has no guarantee; a threshold for a --level can have one.", file=sys.stderr
        )
    if "review" in added:
        print(_basis(model, asked), _marked(added), file=sys.stderr)
        if allowed is not None:
            print(
                "A threshold holds only under the restriction that it was certified with.",
                file=sys.stderr,
            )
    is_for_review = (is_xlsx(args.out) or bool(args.audit)) and not is_libsvm(model)
    if is_for_review:
        table = table.with_empty(model.target)
    names, renamed = _free_names(list(added.columns), table.names)
    cells = added.astype(object).where(added.notna(), "").to_numpy().tolist()
    body = [own + new for own, new in zip(table.frame.to_numpy().tolist(), cells, strict=True)]
    entry = table.find(model.target) if is_for_review else None
    written = write_rows([table.names + names, *body], args.out, args.verbatim, entry=entry)
    warn([*rows.notes, *notes, *renamed, *written])
    if args.out:
        place = f" The reviewer's code goes in the column {entry!r}." * is_for_review
        print(f"Wrote {len(body):,} rows to {args.out}.{place}", file=sys.stderr)


def open_model(args: Namespace) -> tuple[Model, Format, Allowed | None]:
    """The model, how to read the table that it is given, and the codes that its rows may have."""
    model = Model.load(args.model).reading(args.text)
    missing = (*model.record.missing, *args.missing)
    form = Format(args.encoding, args.separator, args.decimal, args.sheet, args.header, missing)
    return model, form, args.allowed and Allowed.read(args.allowed, model, args.encoding)


def check_out(args: Namespace, model: Model) -> None:
    check_table_destination(args.out, [args.model, args.table, args.allowed])
    if args.out.is_file() and model.record.has_source(args.out):
        raise InputError(f"--out {args.out} would replace a file that the model was fitted on")


def _keep_review(out: Path, table: Cells, target: str) -> None:
    """Running the same command again must not wipe out the codes that reviewers have entered."""
    try:
        old = read_cells(out, [target], Format())
    except InputError:
        return
    entered, given = ((own.with_empty(target).column(target) != "").sum() for own in (old, table))
    is_review = any("review" in added for added in added_sets(old.names))
    if is_review and entered > given and (not given or len(old.frame) == len(table.frame)):
        raise InputError(
            f"--out {out} has {entered - given:,} codes from a review, which would be lost; "
            "choose another name"
        )


def _marked(added: pd.DataFrame) -> str:
    marked = added["review"] == "yes"
    if "chance" not in added:
        return f"{marked.sum():,} of {len(added):,} need review."
    unsure = (added["chance"] == 1).sum()
    drawn = f"The audit adds {marked.sum() - unsure:,} of the others."
    return f"{unsure:,} of {len(added):,} need review. {drawn}"


def _basis(model: Model, asked: Asked) -> str:
    if asked.accuracy is None:
        return f"With a confidence below {asked.threshold},"
    threshold, support = model.held_out.threshold(asked.accuracy)
    if not support:
        return f"No confidence gave {100 * asked.accuracy:g}% accuracy on held-out rows, so"
    return (
        f"Held-out rows reached {100 * asked.accuracy:g}% accuracy at a confidence of {threshold} "
        f"or more ({support:,} of {len(model.held_out):,} rows). By that estimate,"
    )


def _free_names(added: list[str], own: list[str]) -> tuple[list[str], list[str]]:
    """The added columns' names, all numbered alike if the table already has one of them."""
    taken, names, number = set(map(name_key, own)), added, 1
    while taken.intersection(map(name_key, names)):
        number += 1
        names = [f"{name}_{number}" for name in added]
    note = f"The table has columns named like ours, so the new ones end in _{number}."
    return names, [note] if number > 1 else []
