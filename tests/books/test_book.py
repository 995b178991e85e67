"""Sheets, descriptions, and a book together with a table."""

import copy
import pickle

import pytest

from coverleaf import read_code_book
from coverleaf.books import read_book
from coverleaf.errors import InputError
from coverleaf.reading.load import load_table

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


@pytest.mark.parametrize("labels", ["1.11 10.12", "0111 1012", "111 1012", "grain Poultry"])
def test_labels_are_matched_where_one_code_fits(load, labels):
    data = load(labels)
    assert data.y.tolist() == ["01.11", "10.12"]
    assert "as '01.11'" in data.remarks[0]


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
