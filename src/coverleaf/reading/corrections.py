"""Let a later table's row replace an earlier one's that has the same id."""

from dataclasses import replace

import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables.cells import Cells


def corrected(
    tables: list[Cells], name: str, texts: list[str]
) -> tuple[list[Cells], str, list[str]]:
    """The tables that still have rows, a remark on what was replaced, and doubts.

    A row with no id replaces none, and stays.
    """
    ids = _ids(tables, name)
    rows = pd.concat(
        [
            pd.DataFrame({"id": own, "text": _text(table, texts)})
            for table, own in zip(tables, ids, strict=True)
        ],
        keys=range(len(tables)),
    )
    is_replaced = rows.id.duplicated(keep="last") & (rows.id != "")
    kept = [
        replace(table, frame=table.frame[~is_replaced[place]]) for place, table in enumerate(tables)
    ]
    remark = f"{is_replaced.sum():,} of the rows gave way to a later one with the same {name!r}."
    differ = (rows.text != rows.text.groupby(rows.id).transform("last"))[is_replaced]
    doubts = [note for table in kept if table.frame.empty for note in table.notes]
    if differ.mean() > 1 / 2:
        doubts.append(
            f"Of the rows that were replaced, {differ.sum():,} had another text than their "
            f"successor. If each table counts its {name!r} afresh, leave out --id."
        )
    return [table for table in kept if not table.frame.empty], remark, doubts


def _ids(tables: list[Cells], name: str) -> list[pd.Series]:
    """A spreadsheet drops the zeros of 007, so they count only if they tell two rows apart."""
    typed = [table.column(name) for table in tables]
    for table, own in zip(tables, typed, strict=True):
        if (again := own.duplicated() & (own != "")).any():
            raise InputError(
                f"{table.file}, line {again.idxmax()}: the {name!r} {own[again].iloc[0]!r} occurs "
                "twice in this table, so --id cannot tell which row is meant"
            )
    bare = [own.str.replace(r"^0+(?=\d+$)", "", regex=True) for own in typed]
    return (
        bare if all(a.nunique() == b.nunique() for a, b in zip(bare, typed, strict=True)) else typed
    )


def _text(table: Cells, texts: list[str]) -> pd.Series | str:
    return table.column(texts[0]).str.casefold().str.split().str.join(" ") if texts else ""
