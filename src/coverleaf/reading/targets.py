"""Refuse labels that cannot be learned, or that are no classes though they would pass for some."""

import re

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.reading.ids import FEW
from coverleaf.reading.places import places_of
from coverleaf.tables.limits import check_limit
from coverleaf.tables.spelling import Readings

# What a spreadsheet makes of a code such as 01.11, 1-11, MAR1 or 12E3, in its own file or a CSV.
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CONVERTED = re.compile(
    r"((19|20)\d\d-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)( [\d:]+)?|\d+:\d\d:\d\d"
    rf"|\d\d?(-|\. ?){_MONTH}(-\d+)?|{_MONTH}[- ]\d\d|\d([.,]\d+)?[Ee]\+\d\d"
)
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")
_MARK = re.compile(r"[-–—.?\"'”〃]+")  # for no answer, or for "the same as above"
_LIST_MARK = re.compile(r"\s*[;|\n]\s*|,\s+")
_ANY_MARK = re.compile(r"\s*[;|\n,/+&]\s*|\s+or\s+")
_COMMON = 20  # rows of a label, beside which one or two rows that are a letter off seem slips
_CODE = re.compile(r"(?=.*\d)(?!.*[^\W\d]{4})\w(.*\w)?")  # it has a digit, and no word


def check_target(
    labels: pd.Series, are_codes: bool, has_book: bool = False, may_be_book: bool = False
) -> None:
    """`are_codes` says that numeric labels are known to be classes.

    Texts in a tree `may_be_book`: one row a code, which describes it.
    """
    classes = labels.unique()
    where = f"the target {labels.name!r}"
    if len(classes) < 2 and not has_book:
        content = f"only the class {classes[0]!r}" if len(classes) else "no values"
        raise InputError(f"{where} has {content}; at least two classes are needed")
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


def doubtful(cells: pd.Series, doubt: str, cure: str) -> InputError:
    """The error for some `placed` cells that may also be meant as they stand."""
    return InputError(
        f"{places_of(cells)}: {cells.iloc[0][:40]!r} in column {cells.name!r} {doubt}. {cure}; "
        f"or, if the column is right as it stands, give --as-is {cells.name!r}"
    )


def refuse_converted(labels: pd.Series) -> None:
    """The code is lost where a spreadsheet took it for a date, or where a formula failed."""
    classes = labels.unique()
    if errors := list(filter(_ERROR.fullmatch, classes)):
        raise doubtful(labels[labels.isin(errors)], "is a formula's error", "Enter the code")
    converted = list(filter(_CONVERTED.fullmatch, classes))
    # Classes that are dates may have one more, such as "never", but no codes beside them.
    if converted and any(re.search(r"\d", label) for label in set(classes) - set(converted)):
        raise doubtful(
            labels[labels.isin(converted)],
            "is a date, a time or a power of ten among codes, as a spreadsheet makes of some",
            "Format the column as text and enter those codes again",
        )


def several_codes(labels: pd.Series, listed: set[str]) -> dict[str, str]:
    """The labels that are lists of codes, each with its separator. `listed` are known codes."""
    classes = set(labels)
    known, lists = classes | listed, {}
    for label in sorted(classes - listed):
        for mark, is_code in (
            (_LIST_MARK, _CODE.fullmatch),
            (_ANY_MARK, known.__contains__),
            (re.compile(r" and | +"), lambda part: part in known and _CODE.fullmatch(part)),
        ):
            parts = list(filter(None, mark.split(label)))
            if len(parts) > 1 and all(map(is_code, parts)):
                separator = mark.findall(label)[0]
                lists[label] = separator.strip() if re.search(r"[^\w\s]", separator) else separator
                break
    return lists


def refuse_several(labels: pd.Series, listed: set[str], has_book: bool = False) -> None:
    """Cells with several codes need their separator named, or each would be a class."""
    if lists := several_codes(labels, listed):
        cells = labels[labels.isin(list(lists))]
        cure = f"If each is right, give --code-separator {lists[cells.iloc[0]]!r}"
        if has_book:  # which takes no label as it stands
            raise InputError(f"{places_of(cells)}: {cells.iloc[0][:40]!r} is several codes. {cure}")
        raise doubtful(cells, "is several codes", cure)


def refuse_strays(labels: pd.Series, listed: set[str]) -> None:
    """Marks and remarks that a coder left in place of a code. `listed` are known codes."""
    counts = labels.value_counts()
    first = set(labels[labels.index.get_level_values("table") == 0])
    forms = set(map(_form, first))
    starts = {code[:end] for code in first for end in range(1, len(code))}
    common = [word for word in counts.index[counts >= _COMMON] if _form(word) == "words"]
    for label in counts.index.difference(list(listed | starts)):
        if _MARK.fullmatch(label) and "+" not in counts:
            doubt = "is a mere mark"
        elif _form(label) not in forms:
            doubt = "is unlike all labels of the first table"
        elif 4 * counts[label] < counts.get(f"0{label}", 0):
            doubt = f"may be '0{label}' without its zero"
        elif counts[label] <= 2 and (meant := _mistyped(label, common)):
            doubt = f"may be a slip for {meant!r}"
        else:
            continue
        cure = "Enter the code, or name it in --missing"
        raise doubtful(labels[labels == label], doubt, cure)


def _mistyped(label: str, words: list[str]) -> str | None:
    """The word that gives this label if a letter is lost, doubled, or swapped with the next.

    A letter that is changed or added may well make another word, as in "type B" and "atypical".
    """
    for word in words:
        if abs(len(word) - len(label)) > 1 or len(word) < 3:
            continue
        for at, letter in enumerate(word):
            before, after = word[:at], word[at + 1 :]
            slips = [before + letter + letter + after, before + after[:1] + letter + after[1:]]
            if 0 < at < len(word) - 1:
                slips.append(before + after)
            if letter.isalpha() and label in slips:
                return word
    return None


def _form(label: str) -> str:
    """Equal for all words, and for codes that have their letters, digits and signs alike."""
    if not re.search(r"\d", label) or re.match(r"[^\W\d]{4}", label):
        return "words"
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", label))


def refuse_upper_codes(labels: pd.Series, levels: pd.Series) -> None:
    """Without a tree, a table that was coded at an upper level would bring classes of its own.

    `levels` has the level at which each row was reviewed, or NaN.
    """
    is_upper = levels.notna() & ~labels.isin(labels[levels.isna()]) & levels.isna().any()
    for number, cells in labels.groupby(level="table"):
        others = set(labels.drop(number, level="table"))
        starts = {code[:end] for code in others for end in range(1, len(code))} - others
        if cells.isin(starts).mean() > 1 / 2:
            is_upper[number] = cells.isin(starts).to_numpy()
    if is_upper.any():
        raise doubtful(
            labels[is_upper],
            "is a code of an upper level",
            "Give the tree, as with --code-book or --prefix-codes",
        )
