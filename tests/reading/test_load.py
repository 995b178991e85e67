import re

import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table
from coverleaf.tables.limits import LIMITS


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


PLAIN = table("x,kind", [(n, "ab"[n % 2]) for n in range(10)])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("x,kind\n", {}, "no rows"),
        (PLAIN, {"target": "knid"}, "did you mean 'kind'"),
        (PLAIN, {"target": None}, "needs --target"),
        (PLAIN, {"drop": ["x"]}, "no column to learn from"),
        (PLAIN, {"text": "KIND"}, "both the text and the target"),
        (PLAIN, {"encoding": "klingon"}, "not a known encoding"),
        (PLAIN, {"groups": "x", "order": "x"}, "only one of"),
        (PLAIN, {"taxonomy": "prefix"}, "taxonomy: Input should be 'prefixes'"),
        (PLAIN + "about 3,a\n", {}, "line 12: 'about 3' in column 'x'"),
        (PLAIN + "inf,a\n", {}, "line 12: 'inf'"),
        (PLAIN + '1.5,a\n"2,5",b\n', {}, "line 13: '2,5'"),
        (PLAIN + "1,a,extra\n", {}, "line 12: 3 cells"),
        (PLAIN + '"1,a\n2,b\n', {}, "line 12: a quoted cell is not closed"),
        ("x,x,kind\n1,2,a\n3,4,b\n", {}, "2 columns called 'x'"),
        ("x,kind\n1,a\n2,a\n", {}, "only the class 'a'"),
        ("x,kind\n,a\n,b\n", {"text": "x"}, "empty in every row"),
        (table("x,kind", [(n, n % 50 / 7) for n in range(200)]), {}, "looks continuous"),
        ("x;kind\n1.234;a\n5;b\n", {}, "--decimal"),
        ('x,kind\n"1,234",a\n5,b\n', {}, "--decimal"),
    ],
)
def test_a_mistake_is_named(save, content, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_table(save(content), **{"target": "kind"} | options)


@pytest.mark.parametrize(("decimal", "value"), [(".", 1.234), (",", 1234)])
def test_an_option_or_another_column_settles_the_decimal_mark(save, decimal, value):
    stated = load_table(save("x;k\n1.234;a\n5;b\n"), target="k", decimal=decimal)
    implied = load_table(save(f"x;z;k\n1.234;0{decimal}5;a\n5;1;b\n"), target="k")
    assert stated.X["x"][0] == implied.X["x"][0] == value


@pytest.mark.parametrize("what", ["bytes", "rows", "columns", "classes", "levels of taxonomy"])
def test_limits(save, monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 1)
    with pytest.raises(InputError, match=f"more than 1 {what}"):
        load_table(save(PLAIN.replace("a", "abc")), target="kind", taxonomy="prefixes")


def test_the_training_file_decides_the_types_of_the_test_file(save):
    train = save("zip,x,k\n01234,1,a\n99999,2,b\n")
    data = load_table(train, target="k", test=save("K;X;Zip\nc;2,5;99999\n", "test.csv"))
    assert data.X.to_dict("list") == {"zip": ["01234", "99999", "99999"], "x": [1, 2, 2.5]}
    assert data.is_test.tolist() == [False, False, True]


@pytest.mark.parametrize(
    "values",
    [
        ["10", "9", "100"],
        ["2024-02-01", "2024-01-02", "2024-02-01 10:00"],
        ["01/02/2024", "13/01/2024", "02/02/2024"],
        ["2/1/2024", "1/13/2024", "2/2/2024"],
        ["1 Feb 2024", "13 Jan 2024", "2 Apr 2024"],
    ],
)
def test_order(save, values):
    path = save(table("when,x,k", zip(values, "123", "aba", strict=True)))
    data = load_table(path, target="k", order="when")
    assert (data.order.tolist(), list(data.X)) == ([1, 0, 2], ["x"])


def test_ambiguous_dates_need_a_format(save):
    path = save("when,x,k\n01/02/2024,1,a\n02/01/2024,2,b\n")
    with pytest.raises(InputError, match="--date-format"):
        load_table(path, target="k", order="when")
    assert load_table(path, target="k", order="when", date_format="%d/%m/%Y").order.tolist() == [
        1,
        0,
    ]


def test_groups_are_no_feature(save):
    data = load_table(save("who,x,k\n07,1,a\n7,2,b\n07,3,a\n"), target="k", groups="Who")
    assert (data.groups.tolist(), list(data.X)) == (["07", "7", "07"], ["x"])


CODED = [(f"text {n}", ["01.11", "06.20", "10.71"][n % 3]) for n in range(30)]


def coded(save, above=(), below=()):
    return load_table(save(table("Q1,Q2", [*above, *CODED, *below])), target="Q2", text="Q1")


def test_a_surveys_further_header_rows_are_left_out(save):
    data = coded(save, [("Your job?", "Code"), ['"{""ImportId"":""QID1""}"'] * 2])
    assert data.y.tolist() == [code for _, code in CODED]
    assert data.remarks == (
        "Left out 2 rows of table.csv (lines 2, 3): the rest of a survey's header.",
    )


def test_a_refusal_tells_of_the_rows_left_out(save):
    with pytest.raises(InputError, match=r"differs in every row.*Left out 2 rows"):
        load_table(save("x,k\n1,a\n2,\n3,b\n4,\n5,c\n"), target="k")


def test_a_row_of_weight_0_counts_nowhere(save):
    data = load_table(save("x,k,w\n1,a,2\nmany,c,0\n3,b,1\n"), target="k", weight="w")
    assert (data.X["x"].tolist(), data.y.tolist()) == ([1, 3], ["a", "b"])
    assert data.weights.tolist() == [2, 1]
    assert data.remarks == ("Left out line 3 of table.csv: a weight of 0.",)


def test_the_weights_of_an_arff_file_are_weights(save):
    head = "@relation r\n@attribute x real\n@attribute k {a,b}\n@data\n"
    path = save(head + "1,a,{3}\n2,b\n", "t.arff")
    data = load_table(path, target="k")
    assert (list(data.X), data.weights.tolist()) == (["x"], [3, 1])
    assert load_table(path, target="k", drop="instance_weight").weights is None
