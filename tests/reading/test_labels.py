import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table
from coverleaf.reading.spellings import respelt

CODES = ["01.11", "06.20", "10.71"] * 10


@pytest.fixture
def read(tmp_path):
    """Read a table of texts for each list of labels."""

    def load(*lists, **options):
        paths = [tmp_path / f"{'abc'[number]}.csv" for number in range(len(lists))]
        for path, labels in zip(paths, lists, strict=True):
            pd.DataFrame({"text": "a job", "code": labels}).to_csv(path, index=False)
        return load_table(*paths, target="code", text="text", **options)

    return load


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("Yes", "yes"),
        ("Not sure", "NOT  SURE"),
        ("Other", "Other."),
        ("4312", "4312.0"),
        ("J30.4", "j304"),
        ("A1", "Ａ１"),
    ],
)
def test_the_spellings_of_one_label_are_merged(read, usual, other):
    data = read([other, usual, "No"], [usual, "No"])
    assert data.y.tolist() == [usual, usual, "No", usual, "No"]
    assert (f"{other!r} as {usual!r}" in data.remarks[0], data.notes) == (True, ())
    assert other in read([other, usual, "No"] * 2, as_is="code").y
    assert respelt(pd.Series([other, "new"]), data.y[1:3]).tolist() == [usual, "new"]


@pytest.mark.parametrize(
    "labels",
    [
        ["1.1", "1.10", "11"],
        ["0110", "110"],
        ["B+", "B-", "B"],
        ["AA", "Aa", "aa"],
        ["-1", "1"],
        ["A1.1", "A11", "A1.11", "A11.1"],
        ["+", "-"],
    ],
)
def test_different_labels_stay_apart(read, labels):
    assert read(labels * 2).y.tolist() == labels * 2


def test_a_table_that_lost_its_leading_zeros_gets_them_back(read):
    assert read(["0110", "2200"], ["110", "2200"]).y.tolist() == ["0110", "2200"] * 2


def test_the_file_of_parents_decides_the_spelling(read, save):
    parents = save("child,parent\nSaw,Tool\nKite,Toy\n", "parents.csv")
    data = read(["saw", "saw", "Saw", "Kite"], taxonomy={"parents": parents})
    assert data.y.tolist() == ["Saw", "Saw", "Saw", "Kite"]


@pytest.mark.parametrize("gap", ["?", "NA", "#N/A", "NULL", "nan"])
def test_a_word_for_a_gap_is_no_label(read, gap):
    data = read(["yes", "no", gap, "", "no"])
    assert data.y.tolist() == ["yes", "no", "no"]
    assert "(lines 4, 5): no 'code'" in data.remarks[1]
    assert gap in read(["yes", "no", gap, "no"], as_is="code").y


def test_not_applicable_may_be_an_answer(read):
    answers = ["yes", "no", "N/A"] * 2
    with pytest.raises(InputError, match=r"lines 4, 7.*--missing N/A.*--as-is"):
        read(answers)
    assert set(read(answers, missing="N/A").y) == {"yes", "no"}
    assert read([*CODES, "N/A"]).y.tolist() == CODES


def test_na_is_a_class_among_regions_or_in_a_book(read, save):
    assert "NA" in read(["EU", "NA", "AS"] * 2).y
    book = save("code,parent,title\nX,,All\nNA,X,Sodium\nK,X,Potassium\n", "book.csv")
    assert "NA" in read(["K", "NA"] * 2, code_book=book).y


@pytest.mark.parametrize(
    "label",
    ["2024-11-01", "01.11.2024", "1/11/2024", "01-Nov", "Nov-01", "01:11:00", "1.20E+04", "#REF!"],
)
def test_a_code_that_a_spreadsheet_spoilt_stops_the_reading(read, label):
    with pytest.raises(InputError, match=r"\(lines 32, 33\).*--as-is 'code'"):
        read([*CODES, label, label])
    assert label in read([*CODES, label, label], as_is="code").y


def test_classes_may_be_dates(read):
    assert len(set(read(["2024-01-01", "2024-07-01", "never"] * 2).y)) == 3


def test_a_header_that_goes_on_is_no_row(read):
    data = read(["Response", *CODES, "99.99"])
    assert (data.y.tolist(), "line 2 of a.csv" in data.remarks[0]) == ([*CODES, "99.99"], True)
    assert read(["55.55", *CODES]).y[0] == "55.55"
    with pytest.raises(InputError, match=r"line 2 of a.csv.*header may go on"):
        read(["Response", *["yes", "no"] * 15])


@pytest.mark.parametrize(
    "cell", ["01.11; 06.20", "01.11,06.20", "01.11 or 06.20", "01.11/06.20", "01.11 06.20", "77|88"]
)
def test_several_codes_in_a_cell_stop_the_reading(read, cell):
    with pytest.raises(InputError, match=r"line 32 of a.csv.*several codes"):
        read([*CODES, cell])


@pytest.mark.parametrize(
    "labels",
    [
        ["Farming, forestry", "Mining; quarrying"],
        ["(0, 10]", "(10, 20]"],
        ["A61K 31/00", "A61P 35/00"],
        ["grey", "soil", "grey soil"],
    ],
)
def test_a_label_may_have_a_separator_of_its_own(read, labels):
    assert read(labels * 2).y.tolist() == labels * 2


def test_codes_of_an_upper_level_need_a_tree(read):
    with pytest.raises(InputError, match=r"of b.csv.*'A' .* upper level.*--code-book"):
        read(["A1", "A2", "B1", "B2"] * 2, ["A", "B", "A"])


def test_a_separator_parts_the_codes_of_a_cell(read):
    cells = ["A1; b2", "B2", "B2;A1;A1;", ";", "A; A2", "A2", "B2", "C1;A"]
    data = read(cells, code_separator=";", taxonomy="prefixes", inner_codes="open")
    assert data.taxonomy.labels.tolist() == ["A1", "A2", "B2", "C1"]
    assert [" ".join(codes) for codes in data.sets.classes] == (
        ["A1 B2", "B2", "B2 A1", "A2", "A2", "B2", "C1 A1 A2"]
    )
    assert data.sets.is_open.tolist() == [False] * 6 + [True]
    assert data.with_plain_labels("It").y.tolist() == ["A1", "B2", "B2", "A2", "A2", "B2"]


@pytest.mark.parametrize("stray", ["01.11 Cereals", "01.11?", "O1.11", "ok", "-", '"', "1.11"])
def test_what_a_reviewer_left_in_place_of_a_code_is_no_class(read, stray):
    with pytest.raises(InputError, match=r"line 3 of b.csv.*--missing.*--as-is"):
        read(CODES, ["06.20", stray])
    assert read(CODES, ["06.20", stray, "99.99"], missing=stray).y[-2:].tolist() == [
        "06.20",
        "99.99",
    ]


def test_a_later_table_may_bring_a_class_but_not_another_coding(read):
    assert len(set(read(["yes", "no"] * 2, ["not sure"]).y)) == 3
    with pytest.raises(InputError, match="unlike all labels of the first"):
        read(["yes", "no"] * 2, ["1", "0"])


@pytest.mark.parametrize("labels", [["CO", "Co", "Fe"], ["EU", "NA", "APAC"]])
def test_a_class_that_may_be_a_slip_or_a_gap_is_not_lost(read, labels):
    with pytest.raises(InputError, match="--as-is 'code'"):
        read(labels * 12)
    assert set(read(labels * 12, as_is="code").y) == set(labels)
    assert set(read(["Y", "y", "N", "n"] * 12).y) == {"Y", "N"}


def with_a_rare_label(save, label):
    labels = ["typical", "yes"] * 20 + [label]
    return save("x,y\n" + "".join(f"{row % 7},{label}\n" for row, label in enumerate(labels)))


@pytest.mark.parametrize("slip", ["yse", "yess", "typcal", "tpyical"])
def test_a_slip_of_a_common_word_is_no_class(save, slip):
    with pytest.raises(InputError, match=f"line 42 .*'{slip}' .* may be a slip"):
        load_table(with_a_rare_label(save, slip), target="y")
    assert slip in load_table(with_a_rare_label(save, slip), target="y", as_is="y").y


@pytest.mark.parametrize("label", ["atypical", "topical", "no"])
def test_another_word_is_a_class_however_rare(save, label):
    assert label in load_table(with_a_rare_label(save, label), target="y").y
