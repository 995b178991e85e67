"""One spelling for each label or category, however it was typed or saved."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import pandas as pd

from coverleaf.errors import InputError
from coverleaf.tables.cells import some

_SYMBOL = re.compile(r"(?i)(?!([fmnty]|no|ok)$)[a-z]{1,2}")  # but no usual answer


def spelling_key(cell: str) -> str:
    """Equal for cells that differ in case, spacing, a final dot or .0, or as J30.4 and J304 do."""
    key = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    if re.fullmatch(r"[a-z]\d\d\.\w+", key):  # with the dot elsewhere, A1.11 and A11.1 are two
        return key.replace(".", "")
    if whole := re.fullmatch(r"(-?\d+)[.,]0", key):
        return whole[1]
    return re.sub(r"(?<=\w)\.$", "", key)


def merged_spellings(cells: pd.Series, listed: Collection[str] = ()) -> dict[str, str]:
    """For each cell that is another's in a rarer spelling, that other. `listed` ones never change.

    Where the spelling is all that a column says, as with the genotypes AA, Aa and aa, it stays.
    """
    counts = cells[cells != ""].value_counts(sort=False)
    # 4312.0 is what a program made of 4312, however often.
    ranked = sorted(counts.index, key=lambda cell: (cell.endswith((".0", ",0")), -counts[cell]))
    kept: dict[str, str] = {}
    for cell in [*listed, *ranked]:
        kept.setdefault(spelling_key(cell), cell)
    if len(kept) < 2:
        return {}
    spelt = {cell: kept[spelling_key(cell)] for cell in ranked if cell not in listed}
    changes = {cell: spelling for cell, spelling in spelt.items() if spelling != cell}
    # A letter or two may mean another thing in another case, unless that is a rare slip.
    symbols = [cell for cell in changes if _SYMBOL.fullmatch(cell) and counts[cell] >= 10]
    if changes and len(symbols) == len(changes) and not listed:
        cell = max(symbols, key=counts.get)
        if 4 * counts[cell] > counts[changes[cell]]:
            raise InputError(
                f"column {cells.name!r} has both {cell!r} and {changes[cell]!r} in many rows. If "
                f"they are one thing, spell them alike; if not, give --as-is {cells.name!r}"
            )
    return changes


def respelt(cells: pd.Series, known: Iterable[str]) -> pd.Series:
    """New cells as the training rows spelt them. One that could be two of those stays as it is."""
    spellings: dict[str, list[str]] = {}
    for level in known:
        spellings.setdefault(spelling_key(level), []).append(level)
    options = {cell: spellings.get(spelling_key(cell), []) for cell in cells.dropna().unique()}
    return changed(cells, {cell: fits[0] for cell, fits in options.items() if len(fits) == 1})


def changed(cells: pd.Series, changes: dict[str, str]) -> pd.Series:
    """As `Series.replace`, which goes through all cells once for each change."""
    return cells.map(changes).where(cells.isin(list(changes)), cells).astype(object)


def told(changes: dict[str, str], where: str) -> str:
    """The remark that these cells were read as others."""
    return f"In {where}, read {some(f'{old!r} as {new!r}' for old, new in changes.items())}."


def lost_zeros(cells: pd.Series, others: pd.Series) -> dict[str, str]:
    """The codes of `others` that these cells are, if a spreadsheet took them all for numbers."""
    if cells.str.match(r"0\d").any():
        return {}
    codes = pd.Series(others.unique(), dtype=object)
    padded = codes[codes.str.fullmatch(r"0\d+")]
    short = padded.map(lambda code: code.lstrip("0") or "0")
    is_clear = ~short.duplicated(keep=False) & ~short.isin(codes) & short.isin(cells)
    return dict(zip(short[is_clear], padded[is_clear], strict=True))
