import numpy as np
import pandas as pd
import pytest

from coverleaf.reading.load import load_table

LEAVES = [f"{top}{n}" for top in "AB" for n in range(1, 5)]


def rows(count, seed, codes=LEAVES):
    """Each code has some words, and a place on the line x, of its own."""
    rng = np.random.default_rng(seed)
    code = rng.choice(codes, count)
    words = rng.integers(12, size=(count, 3))
    text = [f"{c}w{a} {c}w{b} noise{n}" for c, (a, b, n) in zip(code, words, strict=True)]
    x = [int(c.ljust(2, "0"), 16) for c in code] + rng.normal(0, 0.3, count)
    return pd.DataFrame({"text": text, "x": x, "code": code})


def coarse(table):
    return table.assign(code=table.code.str[0])


def reviewed(table):
    return table.assign(prediction="A", confidence=0.5, coverleaf="model=ab level=1")


@pytest.fixture(params=[{"text": "text"}, {"drop": "text"}])
def open_count(request, tmp_path):
    """Read some tables, and count the rows that mean "some code under this"."""

    def read(*tables, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for table, path in zip(tables, paths, strict=True):
            table.to_csv(path, index=False)
        options = options if "code_book" in options else {"taxonomy": "prefixes"} | options
        data = load_table(*paths, target="code", **request.param | options)
        return 0 if data.sets is None else data.sets.is_open.sum()

    return read


@pytest.mark.parametrize("count", [5, 100, 600])
def test_rows_that_were_coded_less_finely_are_open_in_any_table(open_count, count):
    fine, upper = rows(200, 0), coarse(rows(count, 1))
    assert open_count(fine, upper) == open_count(pd.concat([fine, upper])) == count
    assert open_count(fine, upper, inner_codes="own") == 0


def test_a_code_that_is_kept_for_rows_of_their_own_kind_is_a_class(open_count):
    table = rows(200, 0, [*LEAVES, "A"])
    assert open_count(table) == open_count(table, rows(12, 1, ["A", "B1", "B2"])) == 0
    assert open_count(table, inner_codes="open") == (table.code == "A").sum()
    assert open_count(table, coarse(rows(50, 1))) == 50


def test_a_review_knows_its_level(open_count):
    table, review = rows(200, 0, [*LEAVES, "A"]), reviewed(coarse(rows(4, 1)))
    assert open_count(table, review) == open_count(table, review, inner_codes="own") == 4


def test_a_slip_does_not_split_a_code(open_count):
    table = rows(200, 0)
    table.loc[0, "code"] = "A11"
    assert open_count(table) == 0


def test_a_book_splits_a_code_but_not_all_of_them(open_count, save):
    codes = sorted([*"AB", *LEAVES, "A11", "A12"])
    book = save("code,title\n" + "".join(f"{code},Kind {code}\n" for code in codes), "book.csv")
    table = rows(200, 0)
    assert open_count(table, code_book=book) == (table.code == "A1").sum()
    assert open_count(coarse(table), code_book=book) == 0


def test_an_only_child_is_meant_only_if_a_book_says_so(open_count, save):
    fine, upper = rows(60, 0, ["A1", "B1", "B2"]), coarse(rows(20, 1, ["A1"]))
    book = save("code,title\nA,Farms\nA1,Cows\nB,Mines\nB1,Coal\nB2,Salt\n", "book.csv")
    assert (open_count(fine, upper), open_count(fine, upper, code_book=book)) == (20, 0)
