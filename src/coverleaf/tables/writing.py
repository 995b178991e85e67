"""Write a table so that a spreadsheet shows it safely, and Coverleaf reads it back the same."""

import bz2
import csv
import gzip
import io
import lzma
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from coverleaf.errors import InputError
from coverleaf.files import check_destination, is_model, is_stream, write_output
from coverleaf.formulas import guarded
from coverleaf.ledger import was_written
from coverleaf.tables.answers import Entry
from coverleaf.tables.source import plain_suffix

TABLES = (".csv", ".tsv", ".xlsx")
UNSPECIFIC = ("", ".txt", ".dat", ".out", ".tmp")  # endings that promise no format, and get CSV
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}


def check_table_destination(out: Path, inputs: Iterable[Path | None], flag: str = "--out") -> None:
    """Refuse an ending that promises another format, and a file that must not be replaced."""
    ending, is_packed = plain_suffix(out), out.suffix.lower() in PACKERS
    is_known = ending in (*TABLES, *UNSPECIFIC) and not (ending == ".xlsx" and is_packed)
    if not is_known and not is_stream(out):
        raise InputError(
            f"{flag} {out}: {''.join(out.suffixes[-2:]) if is_packed else ending} files cannot be "
            "written; use .csv or .tsv, which may be followed by .gz, .bz2 or .xz, or use .xlsx"
        )
    check_destination(out, inputs, _is_table, flag)


def _is_table(path: Path) -> bool:
    if plain_suffix(path) in TABLES or was_written(path):
        return not is_model(path)
    with path.open("rb") as file:  # the name says nothing, so it must be an output of ours
        header = file.readline(1 << 20)
    return b",confidence" in header or b",estimate,low" in header


def is_xlsx(path: Path | None) -> bool:
    return path is not None and plain_suffix(path) == ".xlsx"


def write_table(
    rows: Sequence[Sequence[Any]],
    path: Path | None,
    *,
    sheet: str = "table",
    entry: Entry | None = None,
    verbatim: bool = False,
) -> None:
    """Write a header and rows in the form that the suffix of `path` names, or else print CSV.

    `sheet` and `entry` are for a workbook. With `verbatim`, a CSV has no guard against formulas.
    """
    if path is None and not hasattr(sys.stdout, "buffer"):  # as in a notebook
        sys.stdout.write(_delimited(rows, ",", verbatim).decode())
    elif path is None:
        sys.stdout.buffer.write(_delimited(rows, ",", verbatim))
        sys.stdout.buffer.flush()
    elif is_xlsx(path):
        from coverleaf.tables.workbook.writing import xlsx_bytes  # slow to import

        write_output(path, xlsx_bytes(rows, sheet, entry))
    else:
        content = _delimited(rows, "\t" if plain_suffix(path) == ".tsv" else ",", verbatim)
        write_output(path, PACKERS.get(path.suffix.lower(), bytes)(content))


def _delimited(rows: Iterable[Sequence[Any]], separator: str, verbatim: bool) -> bytes:
    if not verbatim:
        rows = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()
