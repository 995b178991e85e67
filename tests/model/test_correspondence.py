"""Correspondences as their publishers lay them out."""

import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.model.correspondence import read_correspondence
from coverleaf.tables.cells import frame_cells, read_cells
from coverleaf.tables.source import Format
from coverleaf.taxonomy import Taxonomy

TREE = Taxonomy.from_prefixes(["011", "012", "013", "121", "122"], {"011": "Oats", "121": "Cod"})
TABLE = frame_cells(pd.DataFrame({"title": ["a", "b"], "old": ["7", "8"], "code": ["011", "121"]}))
PAIRS = {("7", "011"), ("7", "012"), ("7", "013"), ("8", "121")}


def read(save, text):
    return read_correspondence(read_cells(save(text), (), Format()), TABLE, TREE, "code")


@pytest.mark.parametrize(
    "text",
    [
        "old,new\n7,011\n,012\n,013\n8,121",
        'old,new\n7,"011, 012 and 013"\n8,121',
        'old,new\n7,"011\n012\n013"\n8,121\n9,\n10,n/a',
        "old,new\n7,011-013\n8,121",
        "old,new\n7,011*\n7,ex 012\n7,013 (part)\n8,121p",
        'old,new\n7,"011 Oats, wild"\n7,012 Rye\n7,013 - Rice\n8,121 Cod',
        "new,old\n011,7\n012,7\n013,7\n121,8",
        "code,old\n011,7\n012,7\n013,7\n121,8",
        "old,title,new,title\n7,Grain,011,Oats\n,,012,Rye\n,,013,Rice\n8,Fish,121,Cod",
        "title,code,old\nOats,011,7\nRye,012,7\nRice,013,7\nCod,121,8",
    ],
)
def test_each_layout_gives_the_same_pairs(save, text):
    column, pairs = read(save, text)
    assert (column, set(pairs)) == ("old", PAIRS)


def test_several_values_may_share_a_cell_or_a_code(save):
    for text in 'old,new\n"7, 8",011', "new,old\n011,7\n,8":
        assert {("7", "011"), ("8", "011")} <= set(read(save, text)[1])


@pytest.mark.parametrize("header", ["old,code", "code,old", "new,old"])
def test_old_codes_that_the_model_has_too_are_told_from_the_new(save, header):
    column, pairs = read(save, f"{header}\n011,012\n012,011\n")
    assert (column, set(pairs)) == ("old", {("011", "012"), ("012", "011")})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("old,new\n7,011\n8,see the note", "line 3 .*'see the note'"),
        ("old,new\n7,011\n8,12100", "line 3 .*'12100'.*--code-book"),
        ("old,new\n,011\n8,121", "line 2 .*no 'old' beside it"),
        ("before,new\n7,011", "no column 'before'"),
    ],
)
def test_an_unclear_file_is_refused_with_its_lines(save, text, message):
    with pytest.raises(InputError, match=message):
        read(save, text)
