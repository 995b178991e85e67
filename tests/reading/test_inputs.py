import numpy as np
import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table

N = 60
RNG = np.random.default_rng(0)
K = np.repeat(["no", "yes"], N // 2)
FAIR = RNG.normal(size=N).round(2)
RISING = np.cumsum(RNG.integers(5, 90, N))


@pytest.fixture
def read(tmp_path):
    """Read a table of a fair column, the target k, and the column c."""

    def load(column, k=K, **options):
        pd.DataFrame({"fair": FAIR, "c": column, "k": k}).to_csv(tmp_path / "t.csv", index=False)
        return load_table(tmp_path / "t.csv", target="k", **options)

    return load


@pytest.mark.parametrize(
    ("column", "k"),
    [
        (range(N), K),
        ([f"p{n * 7}" for n in range(N)], K),
        ([f"Ann Lee the {n}th" for n in range(N)], K),
        (pd.date_range("2024-01-01", periods=N), K),
        (RISING, ["no", "yes"] * (N // 2)),
        (np.char.upper(K), K),
        ([f"{n % 3}{n % 4}" for n in range(N)], [n % 3 for n in range(N)]),
        ([f"Title {'abcdef'[n % 6]}" for n in range(N)], [n % 6 for n in range(N)]),
    ],
)
def test_a_column_that_would_mislead_is_left_out_unless_it_is_asked_for(read, column, k):
    data = read(column, k)
    assert (list(data.X), list(data.numbers), data.notes) == (["fair"], ["fair"], ())
    assert "Left out column 'c'" in data.remarks[0]
    for asked in "as_is", "categorical":
        assert list(read(column, k, **{asked: "c"}).X) == ["fair", "c"]


@pytest.mark.parametrize(
    "column",
    [
        RNG.choice(10**6, N),
        np.sort(RNG.integers(20, 90, N)),
        [*np.arange(N - 3) % 50, 900, 9000, 90000],
        [f"{n % 12 * 5}-{n % 12 * 5 + 4}" for n in range(N)],
        [f"0{1000 + n % 25}" for n in range(N)],
        [f"{n % 3 * 12} months" for n in range(N)],
    ],
)
def test_an_honest_column_stays(read, column):
    data = read(column, RNG.permutation(K))
    assert (list(data.X), data.notes, data.remarks) == (["fair", "c"], (), ())


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([20 + n % 40 if n % 9 else -999 for n in range(N)], "--missing -999"),
        (np.repeat(RNG.choice(9000, N // 2, replace=False), 2), "one person or firm.*--groups"),
        (RISING, "sorted by column 'c'.*--drop 'c'"),
        ([f"{n % 25} kg" for n in range(N)], "'0 kg' in column 'c' is no plain number"),
        ([n * 1.5 if n % 3 else "refused" for n in range(N)], r"lines 2, 5.*'refused'.*--missing"),
    ],
)
def test_a_column_that_may_be_misread_stops_the_reading(read, column, message):
    with pytest.raises(InputError, match=message):
        read(column)
    assert "c" in read(column, as_is="c").X


def test_the_id_is_kept_beside_the_rows(read):
    data = read([f"{n}.0" for n in range(N)])
    assert (data.id_column, data.ids[:2].tolist()) == ("c", ["0", "1"])
    with pytest.raises(InputError, match=r"no column to learn from.*--as-is 'c'"):
        read(range(N), drop="fair")


def test_the_spellings_of_a_category_are_merged(read):
    towns = ["Ghent", "Ghent", "GHENT", "Liège", None, "liège "] * (N // 6)
    assert set(read(towns).X["c"].dropna()) == {"Ghent", "Liège"}
    assert read(towns).X["c"].isna().sum() == N // 6
    assert set(read(towns, text="fair", with_columns="c").extra["c"].dropna()) == {"Ghent", "Liège"}
    assert read(towns, as_is="c").X["c"].nunique() == 4
    assert set(read(["AA", "Aa", "aa"] * (N // 3)).X["c"]) == {"AA", "Aa", "aa"}


def test_a_column_that_alone_tells_the_class_is_kept_and_named(read):
    data = read(FAIR / 10 + (K == "yes"))
    assert list(data.X) == ["fair", "c"]
    assert [note[:22] for note in data.notes] == ["Column 'c' alone tells"]


def test_copied_rows_are_no_sign_that_a_column_tells_the_class(save):
    rows = "".join(f"{n * 37 % 41}.5,{'ab'[n % 3 % 2]}\n" for n in range(40))
    data = load_table(save("size,k\n" + rows * 3), target="k")
    assert (list(data.X), data.notes) == (["size"], ())


@pytest.mark.parametrize("name", ["age", "Income", "x"])
def test_a_quantity_that_happens_to_count_the_rows_stays(save, name):
    rows = "".join(f"{30 + n},{n // 20}\n" for n in range(40))
    assert list(load_table(save(f"{name},k\n{rows}"), target="k").X) == [name]
