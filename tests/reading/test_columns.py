import numpy as np
import pytest

from coverleaf.errors import InputError
from coverleaf.reading.doubts import doubt_ranges
from coverleaf.reading.load import load_table
from coverleaf.tables.cells import read_cells
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.source import Format

JOBS = "title,shop,pay,duties,w,code\n" + "".join(
    f"cook,shop {n % 2},{n * n % 7}.5,does task {n},{1 + n % 3},{n % 3}\n" for n in range(18)
)


def test_columns_beside_a_text_and_weights(save):
    beside = ["shop", "pay", "duties"]
    data = load_table(save(JOBS), target="code", text="title", with_columns=beside, weight="w")
    assert (list(data.extra), data.extra_texts) == (beside, ("duties",))
    assert data.extra["pay"][:3].tolist() == [0.5, 1.5, 4.5]
    assert data.weights[:4].tolist() == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "title", "categorical": ["shop"]}, "only with --with"),
        ({"with_columns": ["shop"]}, "adds columns to a --text"),
        ({"text": "title", "with_columns": ["code"]}, "another option names too"),
        ({"numeric": ["pay"], "categorical": ["pay"]}, "cannot be both"),
        ({"weight": "shop"}, "line 2"),
        ({"sheet": "Jobs"}, "no workbook"),
        ({"book_columns": ["a"]}, "apply to --code-book"),
        ({"date_format": "%Y"}, "without --order"),
    ],
)
def test_an_option_is_used_or_refused(save, options, message):
    with pytest.raises(InputError, match=message):
        load_table(save(JOBS), target="code", **options)


def test_several_tables_are_matched_by_name(save):
    data = load_table(save("x,k\n1.5,a\n2,b\n"), save("K;z;X\na;0;3,5\n", "b.csv"), target="k")
    assert (data.X["x"].tolist(), data.y.tolist()) == ([1.5, 2, 3.5], ["a", "b", "a"])
    assert data.origin.to_numpy().tolist() == [["table.csv", 2], ["table.csv", 3], ["b.csv", 2]]
    assert "column 'z' of b.csv" in data.remarks[0]


def test_padded_quantities_and_columns_named_by_numbers(save):
    data = load_table(save("015,a\n100,b\n007,a\n"), target=2, header=0, numeric=[1])
    assert data.X["1"].tolist() == [15, 100, 7]


def test_a_gap_code_matches_however_it_is_spelt(save):
    data = load_table(save("x,k\n-999.0,a\n1,b\n-999,a\n"), target="k", missing=[-999])
    np.testing.assert_array_equal(data.X["x"], [np.nan, 1, np.nan])


def test_new_rows_keep_the_decimal_mark_and_are_checked_against_the_range(save):
    data = load_table(save("x,k\n1.000,a\n3.000,b\n1.100,a\n"), target="k", decimal=",")
    new = read_cells(save("x\n2.500\n90.000\n", "new.csv"), ["x"], Format())
    frame = read_columns(new, {"x": True}, data.numbers)
    assert frame["x"].tolist() == [2500, 90000]
    assert "1000 to 3000, in 1 of 2 rows" in doubt_ranges(frame, data.numbers)[0]


def test_an_extreme_value_stops_the_reading_where_it_would_set_the_scale(save):
    rows = "x,k\n" + "".join(f"{n}.5,{n % 2}\n" for n in range(9))
    path = save(rows + "99999999,0\n")
    with pytest.raises(InputError, match=r"line 11 of table.csv.*--missing 99999999.*--as-is 'x'"):
        load_table(path, target="k")
    assert load_table(path, target="k", missing=["99999999"]).X["x"].max() == 8.5
    for harmless in {"as_is": "x"}, {"scale": "none"}, {"ranges": {"x": [0, 9]}}:
        assert load_table(path, target="k", **harmless).X["x"].max() == 99999999
    with pytest.raises(InputError, match="line 11: '1e200' in column 'x' is too large"):
        load_table(save(rows + "1e200,0\n"), target="k")
