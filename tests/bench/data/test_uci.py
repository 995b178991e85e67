import numpy as np
import pytest

from coverleaf.bench.data.uci import read_panel, read_uci


@pytest.fixture
def read(tmp_path):
    def read(name, *texts):
        files = [tmp_path / str(number) for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        return read_uci(*files, name=name)

    return read


def test_ids_and_incomplete_rows_are_dropped_and_counted(read):
    data = read("breastw", "77,1,2,2\n78,?,3,4\n79,5,6,4\n")
    assert data.X.to_numpy().tolist() == [[1, 2], [5, 6]]
    assert data.y.tolist() == ["benign", "malignant"]
    assert data.notes == ("1 rows with a missing value are left out.",)


def test_categories_stay_text(read):
    data = read("credit", "a,01.5,+\nb,2,-\n")
    assert data.X.to_dict("list") == {"A1": ["a", "b"], "A2": [1.5, 2.0]}


def test_glass_has_two_classes(read):
    data = read("glass", "1,1.5,1\n2,1.5,2\n3,1.5,3\n4,1.5,7\n")
    assert data.y.tolist() == ["float", "other", "float", "other"]


def test_only_contradictory_rows_leave_haberman(read):
    data = read("haberman", "1,1,1\n1,1,2\n2,2,1\n2,2,1\n3,3,2\n")
    assert data.X["A1"].tolist() == [2, 2, 3]


def test_a_missing_vote_is_zero(read):
    data = read("usvotes", "left,y,?\nright,n,y\n")
    assert data.X.to_numpy().tolist() == [[1, 0], [-1, 1]]
    assert data.y.tolist() == ["left", "right"]


def test_a_second_file_is_the_test_rows(read):
    assert read("satimage", "1 2 3\n4 5 7\n", "7 8 3\n").is_test.tolist() == [False, False, True]


def test_spambase_is_in_logarithms(read):
    assert read("spambase", "0,1\n9,0\n").X["A1"].tolist() == pytest.approx([0, np.log(10)])


def test_a_panel_table_keeps_its_gaps_and_sets_the_commonest_class_against_the_rest(tmp_path):
    path = tmp_path / "table.data"
    path.write_text("title\n7 1.5  2 a\n8 ? 1 b\n9 3 ? b\n10 4 2 c\n")
    options = {"target": 4, "separator": "space", "skip_lines": 1, "drop": [1], "categorical": [3]}
    data = read_panel(path, **options)
    assert data.y.tolist() == ["rest", "b", "b", "rest"]
    assert data.X.fillna({"A2": -1, "A3": "gap"}).to_dict("list") == {
        "A2": [1.5, -1, 3, 4],
        "A3": ["2", "1", "gap", "2"],
    }
    assert read_panel(path, classes="own", **options).y.tolist() == list("abbc")
