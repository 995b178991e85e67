from itertools import product

import pytest

from coverleaf.formulas import guarded, unguarded


@pytest.mark.parametrize("cell", ["=1+1", " @SUM(A1)", "+ve", "-A1", "-1-2", "\t=A1", "'=A1"])
def test_a_formula_gets_an_apostrophe(cell):
    assert guarded(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "-", "--", "-5", "+1", "-1.234,5", "-2e-3", "-25%", "'tis"])
def test_numbers_signs_and_words_stay(cell):
    assert guarded(cell) == unguarded(cell) == cell


def test_every_cell_comes_back():
    cells = ["".join(parts) for parts in product(["", "'", " ", "-", "=", "1", "a"], repeat=5)]
    assert [unguarded(guarded(cell)) for cell in cells] == cells
