"""Sheets, descriptions, and a book together with a table."""

import copy
import pickle

import pytest

from coverleaf import read_code_book
from coverleaf.books import read_book
from coverleaf.errors import InputError
from coverleaf.reading.load import load_table
from coverleaf.tables import limits

HEADER = ["Code", "Title"]
JOBS = [HEADER, ["1", "Land"], ["11", "Farmer"], ["12", "Forester"], ["2", "Food"], ["21", "Baker"]]
PLACES = [HEADER, ["7", "North"], ["71", "Hills"], ["72", "Lakes"], ["8", "South"], ["81", "Coast"]]
BOOK = """code,title
01,Farming
01.1,Crops
01.11,Grain
01.10,Roots
01.2,Fruit
01.21,Grapes
10,Food
10.1,Meat
10.11,Beef
10.12,Poultry
"""


@pytest.fixture
def load(save):
    def read(labels, book=BOOK, **options):
        table = save("text,code\n" + "".join(f"a job,{label}\n" for label in labels.split()))
        return load_table(
            table, target="code", text="text", code_book=save(book, "b.csv"), **options
        )

    return read


def test_two_books_in_one_file_need_a_choice_or_the_labels(workbook, save):
    path = workbook({"Notes": [["About this file"]], "Jobs": JOBS, "Places": PLACES})
    with pytest.raises(InputError, match=r"\['Jobs', 'Places'\].*--book-sheet"):
        read_code_book(path)
    assert read_code_book(path, "places").labels.tolist() == ["71", "72", "81"]
    data = load_table(save("t,c\na,11\nb,21\n"), target="c", text="t", code_book=path)
    assert data.taxonomy.labels.tolist() == ["11", "12", "21"]
    assert "sheet 'Jobs': codes in 'Code', with prefixes as parents" in data.book.reading


def test_sheets_that_repeat_the_upper_levels_are_passed_over(workbook):
    path = workbook({"Groups": [JOBS[0], JOBS[1], JOBS[4]], "All": JOBS})
    assert read_code_book(path).labels.tolist() == ["11", "12", "21"]


def test_a_column_a_level_with_padded_codes_of_their_own(workbook):
    rows = [["Description", "SECTION", "Division", "Class", "Sub Class", "Lowest level"]]
    rows += [
        ["Farming", " A", "na", "na", "na", " A"],
        ["Crops", " A", "01", "na", "na", "01"],
        ["Grain", " A", "01", "011", "na", "0110"],
        ["Animals", " A", "01", "012", "na", "0120"],
        ["Cows", " A", "01", "012", "0121", "0121"],
        ["Pigs", " A", "01", "012", "0129", "0129"],
        ["Forests", " A", "02", "na", "na", "02"],
        ["Mining", " B", "na", "na", "na", " B"],
        ["Coal", " B", "05", "na", "na", "05"],
    ]
    tree = read_code_book(workbook({"S": rows}))
    assert tree.labels.tolist() == ["0110", "0121", "0129", "02", "05"]
    assert tree.path(tree.leaves(["0129"])[0]) == ("A", "01", "0120", "0129")


def test_descriptions_leave_out_what_a_code_excludes(save):
    text = "code,title,includes,excludes\n1,Land,,\n11,Farmer,Grows wheat. Excludes: trees,Fish\n"
    assert read_book(save(text + "12,Forester,,\n")).texts == {"11": ("Grows wheat.",)}


def test_the_entries_of_an_index_are_examples(save):
    rows = ["11,Farmer,Crofter", "11,Farmer,Rancher", "11,Farmer,Grower"]
    rows += ["21,Baker,Pastry cook", "21,Baker,Oven hand"]
    book = read_book(save("\n".join(["Code,Title,Direct Match Title", *rows])))
    assert [book.taxonomy.name(node) for node in (1, 2)] == ["Farmer", "Baker"]
    assert book.texts["21"] == ("Pastry cook", "Oven hand")


def test_codes_with_no_rows_stay_and_a_row_may_have_an_inner_code(load):
    data = load("01.11 10.1")
    assert data.taxonomy.labels.tolist() == ["01.10", "01.11", "01.21", "10.1", "10.11", "10.12"]
    assert data.taxonomy.name(data.taxonomy.leaves(["10.1"])[0]) == "Meat (unspecified)"
    assert data.remarks == data.notes == ()


@pytest.mark.parametrize("labels", ["1.11 10.12", "0111 1012", "111 1012", "grain Poultry"])
def test_labels_are_matched_where_one_code_fits(load, labels):
    data = load(labels)
    assert data.y.tolist() == ["01.11", "10.12"]
    assert "as '01.11'" in data.remarks[0]


@pytest.mark.parametrize(
    ("labels", "message"),
    [("01.11 77 -1", "not in the code book: '-1', '77'"), ("1.1 10", "'01.1' or '01.10'")],
)
def test_other_labels_are_listed(load, labels, message):
    with pytest.raises(InputError, match=message):
        load(labels)


def test_a_label_that_extends_a_code_is_kept_under_it(load):
    data = load("01.11 10.11 10.12.5")
    assert data.taxonomy.path(data.taxonomy.leaves(["10.12.5"])[0])[-2] == "10.12"
    assert "10.12" not in data.taxonomy.labels
    assert "'10.12.5'" in data.notes[0]


def test_a_book_past_the_limit_keeps_the_codes_that_have_rows(load, save, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "classes", 3)
    data = load("01.11 10.12")
    assert data.taxonomy.labels.tolist() == ["01.11", "10.12"]
    assert "only the 2 codes that rows have" in data.notes[0]
    with pytest.raises(InputError, match="more than 3 classes"):
        load_table(code_book=save(BOOK))


def test_a_flat_book_takes_its_tree_from_prefixes_on_request(load):
    tree = load(
        "11 21", "code,title\n11,Farmer\n12,Forester\n21,Baker\n", taxonomy="prefixes"
    ).taxonomy
    assert tree.path(tree.leaves(["12"])[0]) == ("1", "12")
    with pytest.raises(InputError, match="has a tree of its own"):
        load("01.11 10.12", taxonomy="prefixes")


def test_a_book_alone(save):
    data = load_table(code_book=save(BOOK))
    assert (len(data.y), data.kind, len(data.taxonomy.labels)) == (0, "text", 5)
    with pytest.raises(InputError, match="--weight has no meaning without a table"):
        load_table(code_book=save(BOOK), weight="w")


def test_every_label_that_would_be_refused_is_listed_at_once(load):
    strangers = [f"x{n}" for n in range(30)]
    with pytest.raises(InputError) as refusal:
        load(" ".join(["1.1", "10", "10.12.5", *strangers]))
    assert all(repr(label) in str(refusal.value) for label in ["1.1", *strangers])
    assert "10.12.5" not in str(refusal.value)


def test_a_summary_does_not_stand_in_for_a_refused_sheet(workbook, save):
    whole = [*JOBS, ["11", "Miller"]]
    path = workbook({"Final codes": [HEADER, JOBS[2], JOBS[3], JOBS[5]], "All": whole})
    with pytest.raises(InputError, match=r"sheet 'All'.*--book-sheet"):
        load_table(save("t,c\na,11\nb,21\n"), target="c", text="t", code_book=path)


def test_the_tree_of_a_book_keeps_the_book_when_it_is_copied(save):
    tree = read_code_book(
        save("code,title,includes\n1,Land,\n11,Farmer,Grows wheat\n12,Forester,\n")
    )
    for twin in (copy.deepcopy(tree), pickle.loads(pickle.dumps(tree))):
        assert twin == tree == twin.book.taxonomy
        assert twin.book.texts == {"11": ("Grows wheat",)}
