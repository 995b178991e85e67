"""A numeric and a text sample, saved in the ways that people save them."""

import gzip
import zipfile

import numpy as np
import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table
from coverleaf.tables.cells import read_cells, read_sheets
from coverleaf.tables.source import Format

NUMERIC = "size,colour,kind\n1234.5,red,0110\n-0.25,None,110\n,,None\n3,red,110\n"
TEXT = 'story,kind\n"Café, ""big""; a\nfall",0110\ncut,110\nburn,None\nslip,110\n'
LABELS = ["0110", "110", "None", "110"]
STORIES = ['Café, "big"; a\nfall', "cut", "burn", "slip"]

ANY_FILE = {
    "clean": lambda s: s,
    "byte-order mark": lambda s: "\ufeff" + s,
    "crlf": lambda s: s.replace("\n", "\r\n"),
    "cr": lambda s: s.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "title": lambda s: "Claims, 2024\n\n" + s,
    "title that is the target's name": lambda s: "kind\n" + s,
    "export details": lambda s: "Exported,today\nRows,4\n" + s,
    "separator line": lambda s: "sep=,\n" + s,
    "code fence": lambda s: f"```csv\n{s}```\n",
    "empty rows": lambda s: s.replace("0110\n", "0110\n\n  \n,,\n") + ",,\n",
    "header's case": lambda s: s.replace("kind", " KIND ").replace("story", "Story"),
    "stray spaces": lambda s: s.replace(",0110", " , 0110\xa0").replace(",110", ",110 "),
    "spaces after quotes": lambda s: s.replace("kind", '"kind" ').replace('fall"', 'fall"  '),
    "trailing separator": lambda s: s.replace("110\n", "110,\n").replace("kind", "kind,"),
    "repeated header": lambda s: s + s.splitlines()[0],
    "separate accents": lambda s: s.replace("é", "e\u0301"),
    "padding": lambda s: s.replace("0110", "0110\0\0"),
}
NUMERIC_ONLY = {
    "semicolons": lambda s: s.replace(",", ";"),
    "tabs": lambda s: s.replace(",", "\t"),
    "decimal commas": lambda s: s.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda s: s.replace("1234.5", '"1234,5"').replace("-0.25", '"-0,25"'),
    "thousands commas": lambda s: s.replace("1234.5", '"$1,234.50"'),
    "thousands points": lambda s: s.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands spaces": lambda s: s.replace("1234", "1\u202f234"),
    "brackets": lambda s: s.replace("-0.25", "(0.25)"),
    "trailing minus": lambda s: s.replace("-0.25", "0.25-"),
    "typographic minus": lambda s: s.replace("-", "−"),
    "percent": lambda s: s.replace("-0.25", "-25%"),
    "exponent": lambda s: s.replace("1234.5", "1.2345E+03"),
    "full width": lambda s: s.replace("1234.5", "１２３４．５"),
    "NA": lambda s: s.replace(",,None", "NA,NA,None"),
    "question marks": lambda s: s.replace(",,None", "?, ?,None"),
    "units": lambda s: s.replace("kind\n", "kind\ncm,,\n"),
    "totals": lambda s: s + "Total,,4\n",
    "an index column": lambda s: "".join(
        f"{n or ''},{line}\n" for n, line in enumerate(s.splitlines())
    ),
}


def assert_numeric(data):
    np.testing.assert_array_equal(data.X["size"], [1234.5, -0.25, np.nan, 3])
    assert data.X["colour"].fillna("gap").tolist() == ["red", "None", "gap", "red"]
    assert data.X.shape == (4, 2)
    assert data.y.tolist() == LABELS


@pytest.mark.parametrize("form", ANY_FILE | NUMERIC_ONLY)
def test_numeric_sample(save, form):
    assert_numeric(load_table(save((ANY_FILE | NUMERIC_ONLY)[form](NUMERIC)), target="kind"))


@pytest.mark.parametrize("form", ANY_FILE)
def test_text_sample(save, form):
    data = load_table(save(ANY_FILE[form](TEXT)), target="kind", text="story")
    assert (data.X.tolist(), data.y.tolist()) == (STORIES, LABELS)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_another_encoding_is_refused_until_it_is_named(save, encoding):
    path = save(TEXT.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        load_table(path, target="kind", text="story")
    assert load_table(path, target="kind", text="story", encoding=encoding).X.tolist() == STORIES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_the_first_bytes_settle_the_encoding(save, encoding):
    data = load_table(save(TEXT.encode(encoding)), target="kind", text="story", encoding="cp1252")
    assert data.X.tolist() == STORIES


def test_compressed_files(save, tmp_path):
    assert_numeric(load_table(save(gzip.compress(NUMERIC.encode()), "t.csv.gz"), target="kind"))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", NUMERIC)
    assert_numeric(load_table(tmp_path / "t.zip", target="kind"))


@pytest.mark.parametrize("texts", [['"Hi" he said', "b", "c"], ['"open', "b", 'shut"']])
def test_bare_quotes_in_a_tsv_swallow_no_row(save, texts):
    rows = "".join(f"{label}\t{text}\n" for label, text in zip("xyx", texts, strict=True))
    assert load_table(save("k\tt\n" + rows), target="k", text="t").X.tolist() == texts


def test_a_separator_that_breaks_the_quotes_loses(save):
    rows = [["code", "name", "notes", "from", "to"], *([f"{n}", "a", "b, c, d"] for n in range(9))]
    path = save("".join(";".join(f'"{cell}"' for cell in row) + "\n" for row in rows))
    assert [cells for _, cells in read_sheets(path, None, "utf-8")[""]] == rows
    with pytest.raises(InputError, match="not closed"):
        read_sheets(save('code,"name\n1,a\n2,b\n'), None, "utf-8")


def test_no_header(save):
    data = load_table(save("1,a\n2,b\n3,a\n"), target="2", header=0)
    assert data.X["1"].tolist() == [1, 2, 3]


def test_a_workbook_keeps_labels_as_typed(workbook):
    rows = [["Claims"], [], [None, "size", "colour", "Kind"]]
    rows += [[None, 1234.5, "red", 110], [None, -0.25, "None", 110.0]]
    rows += [[None, "?", None, "None"], [], [None, "3", "red", "110"]]
    path = workbook({"Notes": [["About this"]], "Data": rows}, {"D4": "0000"})
    assert_numeric(load_table(path, target="kind"))


def test_a_workbook_keeps_the_zeros_of_dotted_codes(workbook):
    rows = [["x", "k"], [1, 1.5], [2, 10.2], [3, 1.1], [4, 1.1], [5, 1.125], [6, 1.1]]
    path = workbook({"S": rows}, {"B2": "00.00", "B3": "00.00", "B4": "0.00", "B6": "0.00"})
    labels = ["01.50", "10.20", "1.10", "1.1", "1.125", "1.1"]
    assert load_table(path, target="k").y.tolist() == labels


def test_arff(save):
    head = "% claims\n@RELATION r\n@attribute size numeric\n@attribute 'colour' string\n"
    head += "@attribute kind {0110,110,None}\n\n@data\n"
    rows = "1234.5,'red',0110\n-0.25,None,110\n% gaps\n?,?,None\n{0 3,1 red,2 110}\n"
    data = load_table(save(head + rows, "t.arff"), target="kind")
    assert_numeric(data)
    assert data.origin["line"].tolist() == [8, 9, 11, 12]


ARFF = "@relation r\n@attribute x integer\n@attribute k {a,b,5%}\n@data\n1.9,a\n-0.7,b\n2.0,5%\n"
WEKA = {
    "plain": lambda s: s,
    "tabs": lambda s: s.replace(" ", "\t").replace("1.9,", "1.9\t"),
    "comments": lambda s: s.replace("\n", " % it's a note\n"),
    "a range": lambda s: s.replace("integer", "real [0,1]"),
    "no space before the values": lambda s: s.replace("k {", "k{"),
    "a weight of 1": lambda s: s.replace("1.9,a", "{0 1.9}, {1}"),
}


@pytest.mark.parametrize("form", WEKA)
def test_arff_as_weka_reads_it(save, form):
    table = read_cells(save(WEKA[form](ARFF), "t.arff"), [], Format())
    assert table.frame.to_numpy().tolist() == [["1.9", "a"], ["-0.7", "b"], ["2", "5%"]]
    assert not table.notes


def test_arff_loses_no_digit_and_no_weight_in_silence(save):
    table = read_cells(save(ARFF + "12345678901234567891,a,{5}\n", "t.arff"), [], Format())
    assert table.column("x")[8] == "12345678901234567891"
    assert table.column(table.weight_column).tolist() == ["1", "1", "1", "5"]


@pytest.mark.parametrize("name", ["t.data", "t.txt", "t.csv"])
def test_arff_is_known_by_its_start(save, name):
    table = read_cells(save("% about\n\n" + ARFF, name), ["k"], Format())
    assert table.column("k").tolist() == ["a", "b", "5%"]


@pytest.mark.parametrize("row", ["inf,a", "one,a", "1,c", "1,7%", "1,a,5%", "1,'a"])
def test_a_faulty_arff_row_is_named(save, row):
    with pytest.raises(InputError, match="line 9"):
        read_cells(save(f"\n{ARFF}{row}\n", "t.arff"), [], Format())


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "arff"])
def test_a_file_that_is_not_what_its_name_says(save, suffix):
    with pytest.raises(InputError, match=f"t.{suffix}"):
        load_table(save(NUMERIC, f"t.{suffix}"), target="kind")


def test_two_likely_sheets_need_a_choice(workbook):
    path = workbook({year: [["x", "k"], [int(year), "a"], [0, "b"]] for year in ("2023", "2024")})
    with pytest.raises(InputError, match="--sheet"):
        load_table(path, target="k")
    assert load_table(path, target="k", sheet="2024").X["x"].tolist() == [2024, 0]


def test_a_formula_with_no_result_is_not_a_gap(workbook):
    with pytest.raises(InputError, match="cell A3"):
        load_table(workbook({"S": [["x", "k"], [1, "a"], ["=A2+1", "b"]]}), target="k")


def test_libsvm(save):
    path = save("\ufeff# note\r\n+1 1:0.5 3:2\r\n\r\n01 2:1 # why\r\n+1\r\n", "t.libsvm")
    data = load_table(path, test=save("01 1:7 9:1\n", "u.libsvm"))
    assert data.y.tolist() == ["+1", "01", "+1", "01"]
    assert data.X.to_numpy().tolist() == [[0.5, 0, 2], [0, 1, 0], [0, 0, 0], [7, 0, 0]]
    assert data.is_test.tolist() == [False, False, False, True]
    wide = load_table(save("a 5000:2\nb 1:1\n"))
    assert (wide.kind, wide.X[0, 5000]) == ("vectors", 2)


def test_libsvm_labels_are_numbers_and_indices_may_be_unsorted(save):
    data = load_table(save("+1 10:3 2:1\n-1 1:1\n", "t.svm"), test=save("1 1:1\n", "u.svm"))
    assert data.y.tolist() == ["+1", "-1", "+1"]
    assert data.X.loc[0, ["2", "10"]].tolist() == [1, 3]


@pytest.mark.parametrize("row", ["1,2 1:1", "1 1:x", "1 1:1 1:2", "1 1:1e300"])
def test_a_faulty_libsvm_row_is_named(save, row):
    with pytest.raises(InputError, match="line 3"):
        load_table(save(f"1 1:1\n2 1:2\n{row}\n2 1:3\n", "t.svm"))
