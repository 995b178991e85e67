import re

import pytest

from coverleaf.pages.document import Table, TableCell
from coverleaf.pages.formats.latex import to_latex

NAMES = ["<b>", "[x]", "*", "50%_a", "$\\frac$", "a&b#", "~^", "W" * 90, "a b " * 40]
HARD = Table(
    "hard", "A table that is too wide and too long.\n\\oops",
    ["Data set", "Method", *(f"Measurement number {column}" for column in range(20))],
    [
        [TableCell(f"d{row // 9}"), TableCell(NAMES[row % 9])]
        + [TableCell(f"−{row}.{column:02} ± 10.25", {"": 1.0}) for column in range(20)]
        for row in range(90)
    ],
)  # fmt: skip


@pytest.mark.parametrize("points", [10, 12])
def test_a_wide_and_long_table_fits_the_page(overflows, points):
    assert overflows({"hard": to_latex(HARD)}, points) == []


def test_an_overflow_is_noticed(overflows):
    tables = {"wide": r"\noindent\rule{346pt}{1pt}", "long": r"\rule{1pt}{600pt}", "fine": "a"}
    assert overflows(tables) == ["wide", "long"]


def test_a_table_that_is_cut_loses_no_cell():
    latex = to_latex(HARD)
    assert len(set(re.findall(r"\}(\d+\.\d\d) ", latex))) == 90 * 20
    assert latex.count("\\begin{tabular}") > 2
