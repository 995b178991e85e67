"""Columns that name or number the rows, and so say nothing of a row to come."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from coverleaf.tables.cells import Cells
from coverleaf.tables.spelling import GAPS

FEW = 20  # fewer rows or values than this are no evidence of anything
NEARLY_ALL = 0.9

_UNIT = (
    "account|applicant|case|client|customer|employee|household|member|participant|patient|person"
    "|record|respondent|row|serial|student|subject|user"
)
# Names that only an id has, and names that a quantity may have too, as a body mass index does.
_UNIT_NAME = re.compile(rf"({_UNIT}) ?(id|no|nr|num|number)?|(hh|p|pat|resp|subj|u) ?id")
_ID_NAME = re.compile(rf"(.* )?(id|identifier|uuid|guid)|id .*|{_UNIT_NAME.pattern}|unnamed 0")
_NUMBER_NAME = re.compile(r"(.* )?(idx|key|no|nr|num|number|ref|row)|(row )?index|.*nummer|")
# In a small or a sorted table these may count the rows by chance. A capital X is R's row number.
QUANTITY_NAME = re.compile(r"[xyz]\d?|(?i:age|amount|dose|height|income|price|salary|size|weight)")
_NUMBER = re.compile(r"\d{1,25}([.,]\d+)?([eE]\+?\d\d?)?")
_GROUPED = re.compile(r"\d{1,3}([,. '’]\d{3})+")
# Quantities and dates that look like tokens: 1.5e-03, 15kg, 2024-03-15.
_MEASURE = r"\W?[\d.,]+(e[-+]?\d+|[^\W\d]{0,3})$|(19|20)\d\d-\d\d-\d\d|\d\d?-\d\d?-\d{4}$"


def id_columns(tables: Sequence[Cells], names: Iterable[str]) -> list[str]:
    """Those of the `names`, which every table has, that are ids."""
    return [name for name in names if is_id(name, [table.column(name) for table in tables])]


def row_ids(
    tables: Sequence[Cells], names: Iterable[str], declared: str | None = None
) -> tuple[str | None, np.ndarray | None]:
    """The column that says which rows are of one person or record, and its ids; "" is a gap.

    That is the `declared` one, or else the id among `names` that recurs most. Not every id that
    recurs is one: rows that share a shop_id are different rows all the same.
    """
    options = {}
    for name in [declared] if declared else id_columns(tables, names):
        parts = id_keys([table.column(name) for table in tables])
        if not (declared or _UNIT_NAME.fullmatch(_words(name))):
            if _words(name) != "id" and any(ids[ids != ""].duplicated().any() for ids in parts):
                continue
            if len(parts) > 1:  # each table may count afresh
                parts = [ids.mask(ids != "", f"{n} " + ids) for n, ids in enumerate(parts)]
        options[tables[0].find(name)] = np.concatenate([ids.to_numpy(str) for ids in parts])
    if not options:
        return None, None
    return max(options.items(), key=lambda option: _repeats(option[1]))


def _repeats(ids: np.ndarray) -> int:
    return int(pd.Series(ids[ids != ""]).duplicated().sum())


def is_id(name: str, parts: Sequence[pd.Series]) -> bool:
    """Whether a column is an id, given its cells in each table. Each may count its rows afresh.

    An id by name may recur, as after a join. Any other must differ in nearly every row.
    """
    parts = [cells[~cells.isin(GAPS)] for cells in parts]
    cells = max(parts, key=len)
    distinct = cells.nunique()
    words = _words(name)
    is_named = bool(_ID_NAME.fullmatch(words))
    if distinct < FEW:
        return is_named and distinct == len(cells) > 2 and words.endswith("id")
    if not is_named and distinct < NEARLY_ALL * len(cells):
        return False
    keys = pd.Series(cells.unique()).map(id_key)
    if not keys.str.isdecimal().all():  # then a token such as P-0173, but no quantity or text
        is_token = ~keys.str.contains(r"\s") & keys.str.contains(r"[^\W\d_]|\d-\d")
        return bool(is_token.mean() >= NEARLY_ALL and keys.str.match(_MEASURE).mean() < 1 / 2)
    if is_named or cells.str.match(r"0\d+$").any():
        return True
    if cells.str.fullmatch(_GROUPED.pattern).any():  # 1.234 is seldom an id, and often a quantity
        return False
    if QUANTITY_NAME.fullmatch(name):
        return False
    numbers = keys.astype(float)
    counts_rows = distinct == len(cells) and np.ptp(numbers) < 1.2 * distinct
    steps_by_one = (np.abs(np.diff(numbers)) == 1).mean() > 1 / 2
    return bool(counts_rows or steps_by_one or _NUMBER_NAME.fullmatch(words))


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().casefold()


def id_key(cell: str) -> str:
    """Equal for the forms in which programs save one id: 7, 007, 7.0; 1,200, 1.2E+03; p7, P7."""
    if cell.isdecimal():
        return cell.lstrip("0") or "0"
    if _GROUPED.fullmatch(cell) and not cell.startswith("0"):
        return re.sub(r"\D", "", cell)
    if _NUMBER.fullmatch(cell) and (number := Decimal(cell.replace(",", "."))) == int(number):
        return str(int(number))
    return cell.casefold()


def id_keys(parts: Sequence[pd.Series]) -> list[pd.Series]:
    """Each table's ids in one form, or as typed if the form is all that tells two rows apart."""
    keys = [cells.mask(cells.isin(GAPS), "") for cells in parts]
    plain = [cells.map(id_key) for cells in keys]
    is_safe = all(a.nunique() == b.nunique() for a, b in zip(plain, keys, strict=True))
    return plain if is_safe else keys
