"""Refuse a target that cannot be learned, and warn of columns that would mislead."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from coverleaf.equality import value_keys
from coverleaf.errors import InputError
from coverleaf.tables.header import lines_of
from coverleaf.tables.limits import check_limit
from coverleaf.tables.numbers import GAPS, KnownNumbers, Readings

FEW = 20  # fewer rows or values than this are no evidence of anything
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|key|no|nr|number|row)\.?$)|[a-z]I[dD]$")
# What a spreadsheet makes of a code such as 01.11, 1-11, MAR1 or 12E3, in its own file or a CSV.
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
CONVERTED = re.compile(
    r"((19|20)\d\d-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)( [\d:]+)?|\d+:\d\d:\d\d"
    rf"|\d\d?(-|\. ?){_MONTH}(-\d+)?|{_MONTH}[- ]\d\d|\d([.,]\d+)?[Ee]\+\d\d"
)


def check_target(
    labels: pd.Series, are_codes: bool, has_book: bool = False, may_be_book: bool = False
) -> list[str]:
    """Return warnings. `are_codes` says that numeric labels are known to be classes.

    Texts in a tree `may_be_book`: one row a code, which describes it.
    """
    classes = labels.unique()
    where = f"the target {labels.name!r}"
    if len(classes) < 2 and not has_book:
        found = f"only the class {classes[0]!r}" if len(classes) else "no values"
        raise InputError(f"{where} has {found}; at least two classes are needed")
    if not are_codes and len(classes) > FEW:
        values = Readings.of(labels).either()
        share = len(classes) / len(labels)
        if np.isfinite(values).all() and share > (0.05 if (values % 1 > 0).any() else 0.5):
            raise InputError(
                f"{where} looks continuous, with {len(classes)} different numbers in {len(labels)} "
                "rows; bin it, or name it in --categorical if these are class codes"
            )
    check_limit("classes", len(classes), where)
    if len(classes) == len(labels) > 2 and not (has_book or may_be_book):
        raise InputError(
            f"{where} differs in every row, so there is nothing to learn; "
            "if the file lists the codes, give it as --code-book"
        )
    notes = [
        f"The label {label!r} is taken as a class; if it means no label, give --missing."
        for label in sorted(GAPS.intersection(classes))
    ]
    converted = list(filter(CONVERTED.fullmatch, classes))
    if 0 < len(converted) < len(classes):
        notes.append(
            f"Labels such as {converted[0]!r}, in {labels.isin(converted).sum():,} rows, are "
            "dates, times or powers of ten among codes. A spreadsheet may have converted what was "
            "typed; if so, format the column as text and enter those codes again."
        )
    return notes + [
        f"The labels {alike} are taken as different classes." for alike in _alike(classes)
    ]


def doubt_first_rows(labels: pd.Series, file: str) -> list[str]:
    """A header may go on for a few rows, whose words would be learned as classes of one row."""
    is_single = ~labels.duplicated(keep=False).to_numpy()
    if len(labels) < FEW or not is_single[0]:
        return []
    has_digit = labels.str.contains(r"\d").to_numpy()
    in_words = labels.str.contains(r"[^\W\d]{3}").to_numpy()
    for is_odd in (is_single, is_single & in_words, is_single & ~has_digit):
        # The first rows stand out if nothing below them is odd in the same way.
        if 0 < (count := is_odd.sum()) <= 3 and is_odd[:count].all():
            return [
                f"The label {labels.iloc[0][:40]!r} is unlike all others, so the header may go on "
                f"in {lines_of(labels.index[:count].tolist(), file)}. If it does, delete that "
                "part, or give its labels to --missing."
            ]
    return []


def doubt_columns(
    X: pd.DataFrame, y: np.ndarray, stated: Collection[str], texts: np.ndarray | None = None
) -> list[str]:
    """`stated` are the columns that the user has called categorical. `texts` lie beside them."""
    if X.columns.empty:
        return []
    notes = []
    classes = pd.factorize(y)[0]
    # A row's copy has its label, but is no evidence that any column tells the label.
    is_first = ~pd.DataFrame({"row": value_keys(X), "text": texts, "y": y}).duplicated().to_numpy()
    for name, column in X.items():
        known = column.notna().to_numpy()
        values, labels = column.to_numpy()[known], classes[known]
        if values.dtype == object and name not in stated:
            notes += _doubt_levels(name, pd.unique(values))
        if values.dtype != object:
            notes += _doubt_extremes(name, values)
        if len(values) < FEW:
            continue
        if _is_id(name, values):
            notes.append(f"Column {name!r} looks like an id or free text; consider --drop.")
        elif _gives_away(values[is_first[known]], labels[is_first[known]]):
            notes.append(f"Column {name!r} gives the target away; consider --drop.")
    return notes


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


def _doubt_extremes(name: str, values: np.ndarray) -> list[str]:
    """A value far from all others takes up the column's whole scale."""
    distinct = np.unique(values)
    if len(distinct) < 6:
        return []
    trim = 1 + len(distinct) // 100
    low, high = distinct[trim], distinct[-1 - trim]
    worst = max(distinct[[0, -1]], key=lambda value: abs(value - (low + high) / 2))
    if abs(worst - (low + high) / 2) < 100 * (high - low):
        return []
    return [
        f"Column {name!r} has the extreme value {worst:.15g}, while most lie from {low:g} to "
        f"{high:g}, so scaling will hide their differences. Correct it, or if it stands for a gap "
        f"give --missing {worst:.15g}."
    ]


def doubt_texts(texts: np.ndarray, y: np.ndarray) -> list[str]:
    notes = []
    if not any(texts):
        raise InputError("the text is empty in every row")
    if empty := int((texts == "").sum()):
        notes.append(f"The text is empty in {empty} of {len(texts)} rows, which are kept.")
    quoted = np.mean(
        [len(label) > 2 and label in text for text, label in zip(texts, y, strict=True)]
    )
    if len(y) >= FEW and quoted > 0.95:
        notes.append("Nearly every text contains its own label, which gives the target away.")
    return notes


def _doubt_levels(name: str, levels: Collection[str]) -> list[str]:
    numeric = [level for level in levels if re.match(r"[^\w\s]{0,2}\d", level)]
    if len(numeric) <= max(FEW / 2, len(levels) / 2):
        return [f"Column {name!r} has {alike} as different levels." for alike in _alike(levels)[:1]]
    odd = min(levels, key=lambda level: bool(re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?", level)))
    return [
        f"Column {name!r} is read as categories, since {odd!r} is no plain number. If it holds "
        "quantities, name it in --numeric, and declare any gaps with --missing."
    ]


def _alike(names: Iterable[str]) -> list[str]:
    """A few sets of names that differ only as slips of typing or saving do, each as a phrase."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        # J30.4 and J304 are one code, while 1.11 and 11.1 are two.
        plain = plain.replace(".", "") if re.fullmatch(r"[a-z]+\d+\.\w+", plain) else plain
        spellings.setdefault(re.sub(r"\.0?$", "", plain), []).append(repr(name))
    return [" and ".join(alike) for alike in spellings.values() if len(alike) > 1][:5]


def _is_id(name: str, values: np.ndarray) -> bool:
    distinct = len(pd.unique(values)) / len(values)
    if distinct < 0.9 or values.dtype == object:
        return distinct >= 0.9
    if (values % 1 != 0).any():
        return False
    counts_rows = distinct == 1 and np.ptp(values) < 1.2 * len(values)
    return bool(counts_rows or (np.diff(values) >= 0).all() or ID_NAME.search(name))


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
