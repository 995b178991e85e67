"""The columns that a user names."""

import pytest

from coverleaf.books import read_book
from coverleaf.errors import InputError

BOOK = """Key,Up,Code,Name,Realm,Realm name,Rank,Trail,Words
5,,1,Land,X,Dry,1,Land,Soil
6,5,11,Oats,X,Dry,2,Land/Oats,Grain
7,6,12,Rye,X,Dry,3,Land/Oats/Rye,Bread
8,,2,Sea,Y,Wet,1,Sea,Salt
9,8,21,Cod,Y,Wet,2,Sea/Cod,Fish
"""


def read(save, columns, text=BOOK):
    return read_book(save(text), columns=columns.split(","))


@pytest.mark.parametrize(
    ("columns", "leaves"),
    [
        ("Code,Name", "1/11 1/12 2/21"),
        ("title=Name,code=3", "1/11 1/12 2/21"),
        ("id=Code", "1 11 12 2 21"),
        ("Key,Up,Name", "5/6/7 8/9"),
        ("id=Key,parent=Up,code=Code", "1/11/12 2/21"),
        ("code=Code,depth=Rank", "1/11/12 2/21"),
        ("code=Code,path=Trail", "1/11/12 2/21"),
        ("Realm,Code", "X/1/11 X/1/12 Y/2/21"),
        ("Realm,Realm name,Code,Name", "X/1/11 X/1/12 Y/2/21"),
        ("level=Realm,level=Code", "X/1 X/11 X/12 Y/2 Y/21"),
        ("Realm name,Key", "Dry/5 Dry/6 Dry/7 Wet/8 Wet/9"),
        ("Realm name,Name,Words", "Dry/Land Dry/Oats Dry/Rye Wet/Sea Wet/Cod"),
    ],
)
def test_one_file_gives_whichever_tree_is_named(save, columns, leaves):
    tree = read(save, columns).taxonomy
    assert {"/".join(tree.path(leaf)) for leaf in tree.leaves(tree.labels)} == set(leaves.split())


def test_titles_for_each_level_and_descriptions(save):
    book = read(save, "level=Realm,id=Key,title=Realm name,title=Words,text=Name")
    assert [book.taxonomy.name(node) for node in (1, 2, 3)] == ["Dry", "Wet", "Soil"]
    assert book.texts["9"] == ("Cod",)


def test_numbers_count_the_files_columns_though_a_cell_holds_code_and_title(save):
    text = "1 Land,70\n11 Oats,14\n2 Sea,55\n21 Cod,33\n"
    tree = read(save, "id=2,title=1.2", text).taxonomy
    assert (tree.labels.tolist(), tree.name(1)) == (["14", "33", "55", "70"], "Oats")


def test_the_further_titles_of_a_code_may_be_examples(save):
    book = read(save, "id=c,title=t,text=t", "c,t\n14,Baker\n27,Smith\n14,Oven hand\n")
    assert book.texts == {"14": ("Oven hand",)}
    index = "c,t\n14,Baker\n27,Smith\n14,Oven hand\n27,Farrier\n"
    assert read(save, "id=c,title=t", index).texts == {"14": ("Oven hand",), "27": ("Farrier",)}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("code=Cod", "no column 'Cod'"),
        ("code=Code,code=Key", "only one column can be the code"),
        ("code=Code,parent=Up,depth=Rank", "not from both"),
        ("code=Code,digits=two", "digits= takes numbers"),
        ("parent=Up", "name the column of the codes"),
        ("code=Code,Name", "give 'Name' a role"),
        ("code=Code,title=Name,title=Words", "one for each level"),
    ],
)
def test_roles_that_make_no_sense(save, columns, message):
    with pytest.raises(InputError, match=message):
        read(save, columns)
