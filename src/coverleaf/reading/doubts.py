"""Columns that would mislead a model: leave them out, or stop where the rows cannot tell."""

import re

import numpy as np
import pandas as pd
from scipy.stats import kruskal

from coverleaf.equality import value_keys
from coverleaf.errors import InputError
from coverleaf.reading.ids import FEW, NEARLY_ALL, QUANTITY_NAME
from coverleaf.reading.places import places_of
from coverleaf.reading.targets import doubtful
from coverleaf.tables.header import name_key
from coverleaf.tables.numbers import KnownNumbers

_NUMBER = re.compile(r"-?(0|[1-9]\d*)([.,]\d+)*")
_HOLDS = "The scores hold for new rows that have it before they are coded."


def why_useless(column: pd.Series, y: pd.Series) -> str | None:
    """Why no model should learn from this column, if so. Both are indexed as `placed` cells."""
    y, column = y[column.notna()], column.dropna()
    distinct = column.nunique()
    if len(column) < FEW:
        return None
    if column.dtype == object and distinct >= NEARLY_ALL * len(column):
        return "it differs in nearly every row (for words, give --text)"
    if _gives_away(column.to_numpy(), pd.factorize(y)[0]):
        # Among a few classes, one honest column may well have a value for each.
        is_named = name_key(str(y.name)) in name_key(str(column.name)).split()
        is_renamed = distinct == y.nunique() and (distinct >= 5 or is_named)
        cells = column.astype(str).str.removesuffix(".0").str.casefold()
        if is_renamed or all(map(str.startswith, cells, y.str.casefold())):
            return "it is the target in another form"
    if column.dtype == object or distinct < len(column) or (column % 1).any():
        return None
    is_sorted = column.is_monotonic_increasing or column.is_monotonic_decreasing
    if not is_sorted or QUANTITY_NAME.fullmatch(str(column.name)):
        return None
    if y.nunique() > 1 and kruskal(*(part for _, part in column.groupby(y))).pvalue < 0.01:
        raise InputError(
            f"the rows are sorted by column {column.name!r}, in which no number recurs. If it is "
            f"an id, give --drop {column.name!r}; if a quantity, --as-is {column.name!r}"
        )
    return "it rises or falls with the rows, as an id does"


def refuse_quantities(column: pd.Series) -> None:
    """Many numbers that are no plain ones, for a unit or a few words, would become categories."""
    column = column.dropna()
    levels = pd.Series(column.unique(), dtype=object)
    forms = levels.str.replace(_NUMBER, "#", n=1, regex=True)
    is_quantity = forms.str.match(r"[^\w#]{0,2}#\D*$")
    if is_quantity.sum() > FEW and forms.nunique() <= 4 and not forms.str.contains(r"\d").any():
        odd = column[column.isin(levels[forms != "#"])]
        if len(odd):
            raise doubtful(
                odd,
                "is no plain number, so the column's quantities would be taken for categories",
                "Take off any unit, and declare words for a gap with --missing",
            )


def refuse_extremes(column: pd.Series) -> None:
    """A value far from all nearer ones would take up the column's whole scale.

    A heavy tail has no such gap. A recurring 999 or -99 needs less of one.
    """
    distinct = np.unique(column.dropna())
    if len(distinct) < 6:
        return
    middle = np.median(distinct)
    outwards = distinct[np.argsort(np.abs(distinct - middle), kind="stable")]
    for place in range(len(distinct) - 2 - len(distinct) // 100, len(distinct)):
        worst, low, high = outwards[place], outwards[:place].min(), outwards[:place].max()
        is_a_code = re.fullmatch(r"-?99+", f"{worst:.15g}") and (column == worst).sum() > 2
        if abs(worst - middle) < (2 if is_a_code else 100) * (high - low):
            continue
        raise InputError(
            f"{places_of(column[column == worst])}: {worst:.15g} in column {column.name!r} would "
            f"hide the differences of the others, which lie from {low:g} to {high:g}. Correct it, "
            f"or declare it a gap with --missing {worst:.15g}; or, if the column is right as it "
            f"stands, give --as-is {column.name!r}"
        )


def refuse_clusters(column: pd.Series, y: np.ndarray) -> None:
    """Many recurring numbers that each have one class, in no order, name a person or a firm.

    A join with their visits or orders does that. The rows are then no independent draws.
    """
    known = column.notna().to_numpy()
    classes = pd.Series(pd.factorize(y[known])[0]).groupby(column.to_numpy()[known])
    recurs = FEW <= classes.ngroups <= known.sum() / 2 and (classes.size() > 1).mean() > 1 / 2
    if not recurs or classes.nunique().max() > 1:
        return
    n_stretches = 1 + np.count_nonzero(np.diff(classes.first()))
    if n_stretches > max(classes.ngroups / 4, 2 * len(set(y))):
        raise InputError(
            f"each number in column {column.name!r} recurs with one class, as if its rows were "
            "of one person or firm, and would vouch for one another. If so, name a column of "
            f"theirs in --groups; if not, give --as-is {column.name!r}"
        )


def doubt_columns(X: pd.DataFrame, y: np.ndarray, texts: np.ndarray | None = None) -> list[str]:
    """Warn of a column that alone tells every row's class. `texts` lie beside the columns."""
    if X.columns.empty:
        return []
    notes = []
    classes = pd.factorize(y)[0]
    # A row's copy has its label, but is no evidence that any column tells the label.
    is_first = ~pd.DataFrame({"row": value_keys(X), "text": texts, "y": y}).duplicated().to_numpy()
    for name, column in X.items():
        known = column.notna().to_numpy()
        judged = known & is_first
        if known.sum() >= FEW and _gives_away(column.to_numpy()[judged], classes[judged]):
            notes.append(f"Column {name!r} alone tells each row's class. {_HOLDS}")
    return notes


def doubt_texts(texts: np.ndarray, y: np.ndarray) -> list[str]:
    quoted = [len(label) > 2 and label in text for text, label in zip(texts, y, strict=True)]
    if len(y) >= FEW and np.mean(quoted) > 0.95:
        return [f"Nearly all texts contain their own label. {_HOLDS}"]
    return []


def doubt_ranges(X: pd.DataFrame, record: KnownNumbers) -> list[str]:
    """Warn of new values that lie far outside the range of the training rows."""
    notes = []
    for name in X.columns.intersection(list(record)):
        low, high = record[name]["low"], record[name]["high"]
        far = X[name][(X[name] - (low + high) / 2).abs() > 3 * (high - low)]
        if len(far) and high > low:
            notes.append(
                f"Column {name!r} lies far outside the training rows' range, {low:g} to {high:g}, "
                f"in {len(far)} of {len(X)} rows, as with {far.iloc[0]:g}. Check its unit."
            )
    return notes


def _gives_away(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether each value goes with one class, or each class has a stretch of the number line."""
    codes, distinct = pd.factorize(values, sort=True)
    label_of = np.empty(len(distinct), dtype=int)
    label_of[codes] = labels
    n_classes = len(np.unique(labels))
    if n_classes < 2 or (label_of[codes] != labels).any():
        return False
    in_stretches = values.dtype != object and np.count_nonzero(np.diff(label_of)) == n_classes - 1
    return bool(len(distinct) <= max(n_classes, len(values) / 2) or in_stretches)
