"""Keep a spreadsheet from running a cell of a CSV as a formula, by a ' that reading takes off."""

import re

# A cell that has such apostrophes already gets one more, so that taking one off restores it.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(
    r"[\s=+\-@]+"  # signs alone
    r"|\s*[+-][$€£¥₹]?[\d.,][\d.,'’\s]*([eE][+-]?\d+)?[%$€£¥₹]?\s*"  # a number
)


def guarded(cell: str) -> str:
    """The cell as a CSV should hold it: `=1+1` becomes `'=1+1`, while `-5` stays."""
    if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return f"'{cell}"
    return cell


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    if cell.startswith("'") and guarded(cell[1:]) == cell:
        return cell[1:]
    return cell
