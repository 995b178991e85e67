import numpy as np
import pandas as pd
import pytest

from coverleaf.equality import value_keys
from coverleaf.files import SHIPPED
from coverleaf.rows.units import labelled_keys, one_of_each, table_units, why_copied


def source(name, random, rows):
    levels = pd.DataFrame(random.integers(3, size=(rows, 4))).astype(str)
    town = random.zipf(1.5, rows).clip(max=300)
    measured = random.normal(size=(rows, 4)).round(2)
    X = {
        "measurements": pd.DataFrame(measured).mask(random.random((rows, 4)) < 0.1),
        "whole numbers": pd.DataFrame(random.integers(50, size=(rows, 4))),
        "categories": levels,
        "one-hot": pd.get_dummies(levels).astype(float),
        "one category": levels[[0]],
        "one age": pd.DataFrame(random.integers(100, size=rows)),
        "codes and names": pd.DataFrame({"code": town, "name": -town}).astype(str),
        "many all zeros": pd.DataFrame(measured * (random.random((rows, 1)) < 0.6)),
    }[name]
    # A label that follows from the row is the hard case: no two equal rows disagree.
    return X, (value_keys(X) % 2).astype(int)


RICH = ["measurements", "whole numbers", "many all zeros"]
FEW = ["categories", "one-hot", "one age", "codes and names"]


@pytest.mark.parametrize("name", [*RICH, *FEW, "one category"])
def test_independent_draws_are_not_taken_for_copies(name):
    for seed, rows in enumerate([20, 50, 100, 300, 1000, 3000] * 3):
        assert why_copied(labelled_keys(*source(name, np.random.default_rng(seed), rows))) is None


@pytest.mark.parametrize("name", ["breastw", "bupa", "haberman", "heart"])
def test_real_tables_keep_their_bounds(name):
    table = pd.read_csv(SHIPPED / f"data/examples/{name}.csv")
    X, y = table.iloc[:, :-1], pd.factorize(table.iloc[:, -1])[0]
    assert why_copied(labelled_keys(X, y)) is None
    assert len(np.unique(table_units(X, y))) > 0.97 * len(y)


@pytest.mark.parametrize("name", ["categories", "one-hot", "one age"])
def test_repeats_by_nature_are_separate_units(name):
    assert len(np.unique(table_units(*source(name, np.random.default_rng(0), 1000)))) > 980


@pytest.mark.parametrize("name", [*RICH, *FEW])
@pytest.mark.parametrize("times", [2, 3, 7])
def test_a_table_entered_several_times_is_caught(name, times):
    X, y = source(name, np.random.default_rng(times), 100)
    rows = np.tile(np.arange(100), times)
    assert f"of the {100 * times} rows repeat" in why_copied(labelled_keys(X.iloc[rows], y[rows]))


@pytest.mark.parametrize("name", RICH[:2])
def test_uneven_copies_of_detailed_rows_are_one_unit_in_any_order(name):
    random = np.random.default_rng(0)
    X, y = source(name, random, 300)
    for times in (random.geometric(0.5, 300), 1 + (random.random(300) < 0.04), 1 + 4 * y):
        rows = random.permutation(np.repeat(np.arange(300), times))
        units = table_units(X.iloc[rows], y[rows])
        assert sorted(rows[one_of_each(units)]) == list(range(300))


def test_part_of_a_table_of_categories_entered_twice_is_caught():
    X = np.random.default_rng(0).integers(2, size=(1000, 14))[np.r_[:1000, :500]]
    assert why_copied(labelled_keys(X, X[:, 0]))
