import pytest

from coverleaf.bench.studies import serving
from coverleaf.errors import InputError


def test_made_up_texts_have_fifteen_words_and_codes_of_one_length():
    table = serving.made_up(5000, 200)
    assert set(table["title"].str.split().str.len()) == {15}
    assert table["code"].nunique() == 200 and set(table["code"].str.len()) == {3}


def test_a_command_that_fails_gives_its_message_and_no_time():
    assert serving._run("--help")["peak_memory_mb"] > 1
    with pytest.raises(InputError, match="invalid choice"):
        serving._run("fitt")
