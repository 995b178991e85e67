import pytest

from coverleaf.errors import InputError
from coverleaf.tables.cells import read_cells
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.source import Format

INCOMES = {"x": {"decimal": None, "low": 300, "high": 3000}}
GRADES = {"x": {"decimal": None, "low": 1, "high": 5}}


def column(save, text, known=None):
    return read_columns(read_cells(save(text), ["x"], Format()), {"x": True}, known).x.tolist()


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("x\n2.415\n2.953", INCOMES),
        ("x\n850\n2.415", None),
        ("x\n85\n2.400", None),
        ("x\ty\n2.400\t37,5", None),
        ("x;y\n2.400;a", None),
    ],
)
def test_a_point_that_may_mark_thousands_needs_the_option(save, text, known):
    with pytest.raises(InputError, match="give --decimal"):
        column(save, text, known)


@pytest.mark.parametrize(
    ("text", "known", "values"),
    [
        ("x\n2.400\n3", GRADES, [2.4, 3]),
        ("x\n2.400\n0\n850.000", None, [2.4, 0, 850]),
        ("x\n1.125\n2", None, [1.125, 2]),
        ("x\n2.400\n2.5", INCOMES, [2.4, 2.5]),
        ("x;y\n2.400;37,5", None, [2400]),
    ],
)
def test_a_point_that_the_file_or_the_model_settles(save, text, known, values):
    assert column(save, text, known) == values
