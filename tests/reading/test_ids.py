import numpy as np
import pandas as pd
import pytest

from coverleaf.reading.ids import id_key, id_keys, is_id, row_ids
from coverleaf.tables.cells import frame_cells

RNG = np.random.default_rng(0)
SCATTERED = RNG.choice(10**6, 60, replace=False)


def cells(values):
    return pd.Series(list(map(str, values)), dtype=object)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", range(1, 61)),
        ("n", [f"{n}.0" for n in RNG.permutation(60)]),
        ("n", [n for n in range(90) if n % 4]),
        ("PassengerId", SCATTERED),
        ("Sample code number", SCATTERED),
        ("Unnamed: 0", SCATTERED),
        ("subjid", SCATTERED),
        ("patient_id", np.repeat(SCATTERED, 5)),
        ("patient", [f"P{n}" for n in range(30)] * 4),
        ("x", [f"{n:x}-{n % 7}f" for n in SCATTERED]),
        ("x", [f"{n:08}" for n in SCATTERED]),
        ("id", [4, 9, 2]),
    ],
)
def test_an_id_is_known_by_its_name_or_its_cells(name, values):
    assert is_id(name, [cells(values)])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", SCATTERED),
        ("income", np.sort(SCATTERED)),
        ("acid", SCATTERED),
        ("price index", SCATTERED),
        ("mass index", RNG.normal(25, 4, 60).round(3)),
        ("size", [f"{value:.3e}" for value in RNG.random(60)]),
        ("hour", list(range(24)) * 3),
        ("shop_id", [1, 2, 3] * 20),
        ("subject", [f"about order {n}" for n in range(60)]),
        ("day", pd.date_range("2024-01-01", periods=60).date),
        ("x", [1, 2, 3]),
    ],
)
def test_a_measurement_or_a_category_is_none(name, values):
    assert not is_id(name, [cells(values)])


def test_tables_may_count_their_rows_afresh():
    assert is_id("n", [cells(range(40)), cells(range(30))])


def test_the_forms_of_one_id_are_equal_unless_they_tell_rows_apart():
    forms = "1200", "001200", "1200.0", "1200,00", "1,200", "1 200", "1.2E+03"
    assert set(map(id_key, forms)) == {"1200"}
    assert id_key("1" * 24 + ".0") != id_key("1" * 23 + "2.0")
    assert id_keys([cells(["07", "7"]), cells(["7.0"])])[0].tolist() == ["07", "7"]


def test_the_rows_id_is_the_one_of_their_unit():
    rows = pd.DataFrame({"n": range(120), "shop_id": [*range(20)] * 6, "patient": [*range(40)] * 3})
    table = frame_cells(rows)
    name, ids = row_ids([table], rows)
    assert (name, len(set(ids))) == ("patient", 40)
    name, ids = row_ids([table, table], ["shop_id", "n"])
    assert (name, len(set(ids))) == ("n", 240)
    assert row_ids([table], ["shop_id"]) == (None, None)
    assert row_ids([table], rows, "Shop ID")[0] == "shop_id"
