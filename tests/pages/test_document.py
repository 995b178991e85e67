from coverleaf.pages.document import table
from coverleaf.pages.numbers import number


def shown(records):
    (block,) = table("name", "", records)
    return block.header, [[cell.text for cell in row] for row in block.shown_rows()]


def test_a_table_has_no_empty_column_and_without_rows_is_no_block():
    assert shown([{"a": "x", "b": ""}, {"c": "y"}]) == (["a", "c"], [["x", ""], ["", "y"]])
    assert table("name", "", []) == []


def test_a_group_of_rows_is_named_once_but_a_number_is_repeated():
    assert shown([{"a": name} for name in "xxy"])[1] == [["x"], [""], ["y"]]
    assert shown([{"a": number(7, 0)}] * 2)[1] == [["7"], ["7"]]
