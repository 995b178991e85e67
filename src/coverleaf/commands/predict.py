"""`predict`: add a saved model's predictions to the rows of a table."""

import sys
from argparse import Namespace

from coverleaf.commands.output import check_table_destination, write_rows
from coverleaf.commands.training import warn
from coverleaf.datasets.tables.header import name_key
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError
from coverleaf.model.predicting import Asked, added_columns
from coverleaf.model.record import checksum
from coverleaf.model.rows import read_rows
from coverleaf.model.saved import Model


def predict(args: Namespace) -> None:
    model, form = open_model(args)
    asked = Asked(
        args.top, args.back_off, args.accuracy, args.threshold, args.explain, args.model_id
    )
    asked.check(model)
    if args.out:
        check_table_destination(args.out, [args.model, args.table])
        sources = [file.sha256 for file in model.record.files]
        if args.out.is_file() and checksum(args.out) in sources:
            raise InputError(f"--out {args.out} would replace a file that the model was fitted on")
    rows, table = read_rows(model, args.table, form)
    added, notes = added_columns(model, rows, asked)
    if "review" in added:
        marked = f"{(added['review'] == 'yes').sum():,} of {len(added):,} need review."
        print(_basis(model, asked), marked, file=sys.stderr)
    names, renamed = _free_names(list(added.columns), table.names)
    cells = added.to_numpy(dtype=object).tolist()
    body = [own + new for own, new in zip(table.frame.to_numpy().tolist(), cells, strict=True)]
    written = write_rows([table.names + names, *body], args.out, args.verbatim)
    warn([*rows.notes, *notes, *renamed, *written])
    if args.out:
        print(f"Wrote {len(body):,} rows to {args.out}.", file=sys.stderr)


def open_model(args: Namespace) -> tuple[Model, Format]:
    """The model, and how to read the table that it is given."""
    model = Model.load(args.model).reading(args.text)
    missing = (*model.record.missing, *args.missing)
    return model, Format(
        args.encoding, args.separator, args.decimal, args.sheet, args.header, missing
    )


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
