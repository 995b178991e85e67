import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.features import words
from coverleaf.reading.spec import CONFIG, FLAGS, RECIPES, TableSpec
from coverleaf.rows.dataset import Dataset

TABLE = Dataset(pd.DataFrame({"Age": [1.0], "pay": [2.0], "town": ["a"]}), ["x"], "table")


def test_the_scale_is_the_stated_one_or_else_the_entrances_own():
    assert TableSpec().for_rows(TABLE, FLAGS).scale == "standard"
    assert TableSpec().for_rows(TABLE, CONFIG).scale == "none"
    assert TableSpec(scale="none").for_rows(TABLE, FLAGS).scale == "none"


@pytest.mark.parametrize("defaults", [FLAGS, CONFIG])
def test_ranges_find_their_columns_and_scale_the_others(defaults):
    spec = TableSpec.of({"ranges": {"age": [0, 9], "": [0, 1]}}).for_rows(TABLE, defaults)
    assert (spec.scale, spec.ranges) == ("range", {"Age": [0, 9], "pay": [0, 1]})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"header": "top"}, "header: .*integer.*'top'"),
        ({"features": "word"}, "Did you mean 'words'"),
        ({"taxonomy": {"level": ["a"]}}, "taxonomy must be"),
        ({"groups": "a", "order": "b"}, "only one of"),
        ({"language": "german"}, "--language applies to text"),
    ],
)
def test_a_wrong_key_is_named(keys, cause):
    with pytest.raises(InputError, match=cause):
        TableSpec.of(keys).for_rows(TABLE, CONFIG)


def test_every_file_is_relocated():
    keys = {"path": ["a", "b"], "test": "c", "taxonomy": {"parents": "d"}, "names": {"file": "e"}}
    spec = TableSpec.of(keys).relocated(str.upper)
    assert [*spec.path, spec.test, *map(str, spec.book_files)] == list("ABCDE")


def test_every_recipe_can_be_named():
    assert set(RECIPES) == set(words.RECIPES)
